// The start of a file, by which its format is told.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PROBE_BYTES = 1024 };

typedef struct {
    const char *path;
    const uint8_t *start;
    size_t size; // PROBE_BYTES, or all of a shorter file
} Probe;

typedef struct {
    size_t offset, length;
    const char *magic, *name;
} Signature;

#define SIGNATURE(offset, magic, name)                                                             \
    { offset, sizeof(magic) - 1, magic, name }

// The name of the first of `count` signatures that the file has, or NULL.
const char *probe_find(const Probe *probe, const Signature *table, size_t count);

#define PROBE_HAS(probe, offset, magic)                                                            \
    (probe_find(probe, &(Signature)SIGNATURE(offset, magic, ""), 1) != NULL)

// False if there is a control character of a kind that only binary files have.
bool bytes_are_text(const void *data, size_t size);
