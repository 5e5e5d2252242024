#include "formats/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool bytes_reserve(Bytes *bytes, size_t extra) {
    if (bytes->data && extra <= bytes->capacity - bytes->size) return true;
    // Half as much again, so that many small appends take linear time.
    size_t spare = bytes->size + bytes->size / 2 + 64, capacity = 0;
    uint8_t *data = NULL;
    if (!__builtin_add_overflow(spare, extra, &capacity)) data = realloc(bytes->data, capacity);
    bytes->failed |= !data;
    if (!data) return false;
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

void bytes_append(Bytes *bytes, const void *data, size_t size) {
    if (!size || !bytes_reserve(bytes, size)) return;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

void bytes_append_number(Bytes *bytes, uint32_t value, size_t size) {
    uint8_t whole[4];
    store32(whole, value);
    bytes_append(bytes, whole + sizeof whole - size, size);
}

// Most text fits the room that is there, and is printed only once.
void bytes_print(Bytes *bytes, const char *format, ...) {
    for (size_t length = 0; bytes_reserve(bytes, length + 1);) {
        size_t room = bytes->capacity - bytes->size;
        va_list arguments;
        va_start(arguments, format);
        int printed = vsnprintf((char *)bytes->data + bytes->size, room, format, arguments);
        va_end(arguments);
        if ((length = (size_t)MAX(printed, 0)) >= room) continue;
        bytes->failed |= printed < 0;
        bytes->size += length;
        return;
    }
}

bool bytes_check(const Bytes *bytes, Error *error) {
    return !bytes->failed || refuse_memory(error);
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}
