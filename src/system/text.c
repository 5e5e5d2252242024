#include "system/text.h"

#include <stdio.h>
#include <string.h>

// The length of the first character, or 0 if it is a control or is not UTF-8. A terminal that is
// not set to UTF-8 takes a stray byte from 0x80 to 0x9f for a control too.
static size_t plain_length(const char *text) {
    uint32_t code = (unsigned char)*text;
    size_t length = code < 0x80 ? 1 : text_decode(text, &code);
    return code < ' ' || (code >= 0x7f && code < 0xa0) ? 0 : length;
}

bool text_is_plain(const char *text) {
    for (size_t length; (length = plain_length(text));) text += length;
    return !*text;
}

size_t text_show(const char *text, char *to) {
    size_t used = 0;
    while (*text) {
        size_t length = plain_length(text);
        if (!length) {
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
