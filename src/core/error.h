// The reason for a failure, carried up to the one place that prints it.
#pragma once

#include <stdbool.h>

typedef struct {
    char message[1024]; // one line: the cause, then the remedy
} Error;

__attribute__((format(printf, 2, 3))) void error_set(Error *error, const char *format, ...);

// Sets the message and yields false, so that a caller can `return FAIL(error, ...)`.
#define FAIL(error, ...) (error_set((error), __VA_ARGS__), false)
