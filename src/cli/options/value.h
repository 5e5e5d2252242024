// The value of one option, read from its text.
#pragma once

#include "base/base.h"
#include "cli/options/table.h"

typedef struct {
    const char *text;
    const OptionWord *word;
    uint64_t number, last; // `last` is the B of A:B, else 0
    double seconds, decimal;
    double shares[2];
    double degrees; // from 0 to under 360
} Value;

// Fills in the rest of `value` from its text. On failure, `wanted` says what the option takes.
bool value_read(const Option *option, Value *value, Error *wanted);
