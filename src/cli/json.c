#include "cli/json.h"

#include <stdio.h>
#include <string.h>
#include <wchar.h>

void json_print_string(const char *text) {
    if (!text) {
        printf("null");
        return;
    }
    putchar('"');
    for (const char *end = text + strlen(text); text < end;) {
        wchar_t code = 0;
        size_t left = (size_t)(end - text), length = mbrtowc(&code, text, left, &(mbstate_t){0});
        if (length > left || code > 0x10ffff) { // the failure values are huge
            code = 0xfffd;
            length = 1;
        }
        // Some readers split lines at U+0085, U+2028 and U+2029 too.
        if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 ||
            code == 0xfffd)
            printf("\\u%04x", (unsigned)code);
        else
            printf("%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)length, text);
        text += length;
    }
    putchar('"');
}
