// cmocka, and what every suite adds to it.
#pragma once

#include "base/base.h"
#include "listed.h"

#include <string.h>

// Ends the test with a message unless `condition` holds, in a way that the analyser understands.
#define CHECK(condition, ...)                                                                      \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fail_msg(__VA_ARGS__);                                                                 \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

#define REQUIRE(condition) CHECK(condition, "%s", #condition)

// For a call that reports to a local `error`.
#define SUCCEED(call) CHECK(call, "%s", error.message)

static inline void *zeroed(size_t count, size_t size) {
    Error error;
    void *memory = allocate(count, size, &error);
    SUCCEED(memory);
    return memory;
}
