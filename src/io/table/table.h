// Items of many channels, as a file lists them, and the grid on which they are laid out.
#pragma once

#include "io/bytes.h"

enum { TABLE_MAX_ITEMS = PIXSORT_MAX_ITEMS, TABLE_MAX_CHANNELS = PIXSORT_MAX_CHANNELS };

// Equal values give an equal table, whatever their type or the file's format.
typedef struct {
    size_t count;
    uint32_t channels;
    uint32_t width, height; // of an array that is a grid already; else 0
    // Finite, an item after another. They are floats unless `precise`, which is for the few tables
    // that floats would blur, and then doubles.
    void *values;
    bool precise;
    const char **labels; // one an item, or NULL if there are none
    Bytes label_text;    // which they point into
    char warning[256];   // for the user, or empty
} Table;

static inline double table_value(const Table *table, size_t index) {
    return table->precise ? ((double *)table->values)[index] : ((float *)table->values)[index];
}

// Accepts a zeroed or half-built table, and leaves its sizes and its warning.
void table_free(Table *table);

// For the readers. Refuses a table that is empty or past the limits.
bool table_check_size(uint64_t count, uint64_t channels, Error *error);

// For the readers, of a table of doubles. Rounds each channel to floats where that loses nothing of
// note, so that a float and the decimal printed for it are one value.
bool table_round(Table *table, Error *error);

enum { GRID_EMPTY = -1 };

typedef struct {
    const int32_t *cells; // in row order: the number of an item, from 0, or GRID_EMPTY
    uint32_t width, height;
    size_t count;              // of the items, of which some may have no cell
    const char *const *labels; // one an item; NULL stands for their numbers
} ItemGrid;
