#include "base/base.h"

#include "system/runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void error_set_as(Error *error, pixsort_status status, const char *format, ...) {
    Error fresh = {.status = status}; // the arguments may quote the message being replaced
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void *allocate(size_t count, size_t item_size, Error *error) {
    enum { LARGE_BYTES = 1 << 20 };
    // If the product wraps around, calloc refuses it.
    bool room = count * item_size < LARGE_BYTES || runtime_has_room(count * item_size);
    void *memory = room ? calloc(count ? count : 1, item_size) : NULL;
    if (memory)
        memory_prefer_large_pages(memory, count * item_size);
    else
        error_set_as(error, PIXSORT_NO_MEMORY,
                     "out of memory; close other programs or use a smaller image");
    return memory;
}
