// Items of many channels, as a file lists them, and the grid on which they are laid out.
#pragma once

#include "base/columns.h"
#include "formats/bytes.h"

enum {
    TABLE_MAX_ITEMS = PIXSORT_MAX_ITEMS,
    TABLE_MAX_CHANNELS = PIXSORT_MAX_CHANNELS,
};

// CSV and TSV differ only in what is written: a reader finds the separator for itself.
typedef enum { TABLE_NONE, TABLE_NPY, TABLE_CSV, TABLE_TSV, TABLE_FORMAT_COUNT } TableFormat;

// Lower case, with the dot.
const char *table_extension(TableFormat format);

// TABLE_NONE for any other extension.
TableFormat table_format_of_name(const char *path);

typedef enum { HEADER_AUTO, HEADER_YES, HEADER_NO } TableHeader;

// What the user may say of a table. Zero is the default of each.
typedef struct {
    const char *label;    // a heading, a column's number from 1, or "none"
    const char *channels; // a list of columns, as --channels takes it
    TableHeader header;
    bool flatten;     // an array's first dimension counts its items, whatever the rest
    bool keeps_names; // `cells` are wanted of each column that could name the items
} TableOptions;

typedef struct {
    char *heading; // NULL if it has none
    ColumnKind kind;
    bool is_used;       // it gives channels
    uint32_t channels;  // that it can give: 1, or the length of its lists
    bool is_wide;       // it is one of a few that hold nearly all the variance, through their units
    const char **cells; // its text in each row, if that was kept; else NULL
    Bytes text;         // which they point into
} TableColumn;

typedef struct {
    size_t count; // of rows, of which each is an item unless it is blank
    uint32_t channels;
    uint32_t width, height; // of an array that is a grid already; else 0
    // A row after another: doubles if `precise`, else floats. None is infinite, and NaN is a
    // missing value.
    void *values;
    bool precise;
    uint8_t *is_blank; // for each row of a CSV, whether it is wholly empty
    size_t blanks;

    TableColumn *columns; // an array has one for each channel in the file
    size_t column_count;
    const TableColumn *label; // NULL if the items have only their numbers

    uint64_t missing;  // of the items' values
    char warning[512]; // for the user, or empty
} Table;

static inline double table_value(const Table *table, size_t index) {
    return table->precise ? ((double *)table->values)[index] : ((float *)table->values)[index];
}

// Accepts a zeroed or half-built table, and leaves it zeroed.
void table_free(Table *table);

// A column as a message names it: its heading in quotes, cut if it is long, or else its number.
typedef struct {
    char text[64];
} ColumnName;

ColumnName column_name(const Table *table, const TableColumn *column);

// Takes a column of plain numbers out of the channels, of which it must not be the last.
void table_leave_out(Table *table, size_t index);

// Adds to the warning.
__attribute__((format(printf, 2, 3))) void table_warn(Table *table, const char *format, ...);

enum { GRID_EMPTY = -1 };

typedef struct {
    const int32_t *cells; // in row order: the number of an item, from 0, or GRID_EMPTY
    uint32_t width, height;
    size_t count;              // of the items, of which some may have no cell, or many
    const char *const *labels; // one an item; NULL stands for their numbers
} ItemGrid;
