#include "cli/console.h"
#include "system/system.h"

#include <inttypes.h>

#define ADD(json, ...) bytes_print(&(json)->text, __VA_ARGS__)

static void add_name(Json *json, const char *name) {
    if (name)
        ADD(json, "%c\"%s\":", json->text.size ? ',' : '{', name);
    else if (json->text.size && json->text.data[json->text.size - 1] != '[')
        ADD(json, ",");
}

void json_text(Json *json, const char *name, const char *text) {
    add_name(json, name);
    ADD(json, "%s", text ? "\"" : "null");
    if (!text) return;
    while (*text) {
        uint32_t code = 0;
        size_t length = text_decode(text, &code);
        if (!length) {
            code = 0xfffd;
            length = 1;
        }
        // Some readers split lines at U+0085, U+2028 and U+2029 too.
        if (code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 ||
            code == 0xfffd)
            ADD(json, "\\u%04x", code);
        else
            ADD(json, "%s%.*s", code == '"' || code == '\\' ? "\\" : "", (int)length, text);
        text += length;
    }
    ADD(json, "\"");
}

void json_integer(Json *json, const char *name, uint64_t value) {
    add_name(json, name);
    ADD(json, "%" PRIu64, value);
}

void json_decimal(Json *json, const char *name, double value, int places) {
    add_name(json, name);
    ADD(json, "%.*f", places, value);
}

void json_number(Json *json, const char *name, double value) {
    add_name(json, name);
    ADD(json, "%.15g", value);
}

void json_open_array(Json *json, const char *name) {
    add_name(json, name);
    ADD(json, "[");
}

void json_close_array(Json *json) { ADD(json, "]"); }

void json_true(Json *json, const char *name) {
    add_name(json, name);
    ADD(json, "true");
}

int json_print(Json *json) {
    ADD(json, "}\n");
    int cause =
        json->text.failed ? ENOMEM : file_write(STANDARD_OUTPUT, json->text.data, json->text.size);
    bytes_free(&json->text);
    return cause;
}
