#include "formats/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool bytes_reserve(Bytes *bytes, size_t extra, Error *error) {
    if (bytes->data && extra <= bytes->capacity - bytes->size) return true;
    // Half as much again, so that many small appends take linear time.
    size_t spare = bytes->size + bytes->size / 2 + 64, capacity = 0;
    uint8_t *data = NULL;
    if (!__builtin_add_overflow(spare, extra, &capacity)) data = realloc(bytes->data, capacity);
    if (!data) return refuse_memory(error);
    bytes->data = data;
    bytes->capacity = capacity;
    return true;
}

bool bytes_append(Bytes *bytes, const void *data, size_t size, Error *error) {
    if (!bytes_reserve(bytes, size, error)) return false;
    if (size) memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
    return true;
}

bool bytes_print(Bytes *bytes, Error *error, const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    bool ok = bytes_reserve(bytes, length + 1, error);
    if (ok) bytes->size += vsnprintf((char *)bytes->data + bytes->size, length + 1, format, again);
    va_end(again);
    va_end(arguments);
    return ok;
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}
