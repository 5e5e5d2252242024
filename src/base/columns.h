// Whether a column's numbers measure a table's items, or only name or count them. The rules serve
// both a CSV and a caller's array, and docs/formats.md states them.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    COLUMN_NUMBERS,
    COLUMN_TEXT,
    COLUMN_ID,      // numbers that name the items, by their heading
    COLUMN_COUNTER, // numbers that count the rows
    COLUMN_EMPTY,
} ColumnKind;

// Such as "id" or "name", and such as "path" or "image_file". NULL is neither.
bool heading_is_for_names(const char *heading);
bool heading_is_for_files(const char *heading);

enum { COLUMN_SAMPLE = 100 }; // the cells that are judged

// The numbers in a column's first cells. Starts zeroed.
typedef struct {
    size_t seen, numbers; // neither counts a missing cell
    double least, most, last;
    bool has_fractions;
    // These two go by the whole column: a cell is not one more than the last, or not more at all.
    bool skips, falls;
    bool repeats;                   // a whole number does
    uint32_t wholes[COLUMN_SAMPLE]; // hashes of those so far
} Series;

// `value` is NaN if the cell is no number. Returns whether the cell is one of the sample.
bool series_add(Series *series, double value, bool is_missing);

// Whether no later cell can change the judgement.
static inline bool series_is_settled(const Series *series) {
    return series->seen >= COLUMN_SAMPLE && series->falls;
}

bool series_is_distinct(const Series *series); // and whole
bool series_is_counter(const Series *series);
bool series_may_vary(const Series *series);

// Numbers, an ID or a counter. `leads` is for the first column of a table that has a header.
ColumnKind series_judge(const Series *series, const char *heading, bool leads);
