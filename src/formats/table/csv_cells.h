// What a field of a CSV holds.
#pragma once

#include "formats/table/csv_fields.h"

typedef enum {
    CONTENT_NUMBER,
    CONTENT_LIST,    // of numbers, as in [0.1, 0.2]
    CONTENT_MISSING, // nothing, NaN, NA and their like
    CONTENT_UNCLEAR, // meant as a number or a list, but with a unit, infinite, or cut short
    CONTENT_TEXT,
    CONTENT_COUNT,
} Content;

typedef struct {
    Content content;
    double value;
    size_t length;      // of a list
    char mark;          // a number's decimal point or comma, or 0
    bool may_be_groups; // as in 1,234, where the mark could be for thousands
    uint64_t suffix;    // of text that is a number and then a word: a hash of the word. Else 0
    const char *fault;  // what is unclear, and how to mend it
} Meaning;

// The first `room` numbers of a list go to `numbers`, with NaN for any that is missing.
void cell_read(Field field, Meaning *meaning, double *numbers, size_t room);

static inline Meaning cell_meaning(Field field) {
    Meaning meaning;
    cell_read(field, &meaning, NULL, 0);
    return meaning;
}
