// What the fuzzer and the corruption test do with one input.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reads the bytes as a file, after mending a PNG's CRCs so that damage gets past them. Aborts
// unless they are refused in one line, or give a finite table, or a picture that can be saved and
// read back the same. Returns whether they were accepted.
bool exercise(const uint8_t *data, size_t size);
