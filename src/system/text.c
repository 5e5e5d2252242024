#include "system/text.h"

#include <stdio.h>
#include <string.h>

// A terminal that is not set to UTF-8 takes a stray byte from 0x80 to 0x9f for a control too.
size_t text_show(const char *text, char *to) {
    size_t used = 0;
    while (*text) {
        uint32_t code = (unsigned char)*text;
        size_t length = code < 0x80 ? 1 : text_decode(text, &code);
        if (!length || code < ' ' || (code >= 0x7f && code < 0xa0)) {
            used += (size_t)snprintf(to + used, sizeof "\\x00", "\\x%02x", (unsigned char)*text++);
        } else {
            memcpy(to + used, text, length);
            used += length;
            text += length;
        }
    }
    to[used] = '\0';
    return used;
}
