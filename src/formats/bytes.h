// A growing run of bytes, and the numbers that files store: big-endian, unless the name says le.
#pragma once

#include "base/base.h"

#include <stddef.h>
#include <stdint.h>

// Starts zeroed. It remembers having run out of memory, so that a writer need ask only once, at its
// end.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} Bytes;

// Makes room for `extra` bytes after `size`. It may move `data`.
bool bytes_reserve(Bytes *bytes, size_t extra);
void bytes_append(Bytes *bytes, const void *data, size_t size);
void bytes_append_number(Bytes *bytes, uint32_t value, size_t size); // in up to 4 bytes

// Appends text, and leaves a zero byte just past `size`.
__attribute__((format(printf, 2, 3))) void bytes_print(Bytes *bytes, const char *format, ...);

// Fails if anything was left out for lack of memory.
bool bytes_check(const Bytes *bytes, Error *error);

void bytes_free(Bytes *bytes);

static inline uint32_t load16(const uint8_t *at) { return (uint32_t)at[0] << 8 | at[1]; }
static inline uint32_t load32(const uint8_t *at) { return load16(at) << 16 | load16(at + 2); }

static inline void store16(uint8_t *at, uint32_t value) {
    at[0] = (uint8_t)(value >> 8);
    at[1] = (uint8_t)value;
}

static inline void store32(uint8_t *at, uint32_t value) {
    store16(at, value >> 16);
    store16(at + 2, value);
}

static inline uint32_t load16le(const uint8_t *at) { return (uint32_t)at[1] << 8 | at[0]; }
static inline uint32_t load32le(const uint8_t *at) { return load16le(at + 2) << 16 | load16le(at); }

static inline void store32le(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(value >> 8 * i);
}
