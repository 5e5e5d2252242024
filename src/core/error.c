#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, const char *format, ...) {
    Error fresh; // the arguments may quote the message being replaced
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}
