// What the formats of tables share.
#pragma once

#include "formats/internal.h"

#include <string.h>

// Splits CSV into records and fields, without copying them.

typedef struct {
    const char *at, *end;
    size_t line;    // from 1
    char separator; // a space stands for any run of them
} Cursor;

typedef struct {
    const char *start; // inside any quotes, where a quote is still doubled
    size_t length;
    bool quoted;
    bool escapes;  // a quote in it follows a backslash instead, as R writes it
    bool unclosed; // its quote runs to the end of the file
    bool last;     // of its record
} Field;

static inline Field field_of(const char *text) {
    return (Field){.start = text, .length = strlen(text)};
}

static inline Field field_part(Field field, size_t start, size_t end) {
    return (Field){.start = field.start + start, .length = end - start};
}

// Goes past lines that hold only spaces. False at the end of the file.
bool cursor_find_record(Cursor *cursor);

// These go past what they name if it is next, and tell whether it was. Letter case is ignored.
bool cursor_take_prefix(Cursor *cursor, const char *prefix);
bool cursor_take_blank_record(Cursor *cursor); // whose every field is empty

// Also goes past the separator, or the LF, CRLF or CR, that ends the field. Square brackets
// hold a field together as quotes do, but are part of it.
Field cursor_take_field(Cursor *cursor);

// Without the spaces at its ends.
Field field_trim(Field field);

// Ignores letter case, and the spaces at the field's ends.
bool field_is(Field field, const char *text);

// Appends the text that the field stands for, and a zero byte.
void field_copy(Field field, Bytes *text);

// The start of a field, fit for a message of one line.
typedef struct {
    char text[48];
} Excerpt;

Excerpt field_excerpt(Field field);

// What a field of a CSV holds.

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

// Where the items of a CSV begin, and what each column holds.

enum { CSV_SAMPLE = COLUMN_SAMPLE }; // the records that are judged

// What a column's first cells hold, not counting missing ones. Starts zeroed.
typedef struct {
    Series series;
    size_t counts[CONTENT_COUNT];
    size_t quoted;   // numbers
    size_t length;   // of its first list
    uint64_t suffix; // of its first text,
    size_t suffixed; // and the cells that have the same
} Tally;

typedef struct {
    Cursor body;    // at the first item
    size_t filled;  // the columns up to the last that every row must have
    Tally *tallies; // one for each of the table's columns
    bool has_header;
    bool has_bare_numbers, is_padded; // some number has no quotes, or has spaces round it
} CsvLayout;

// Judges by the first records, and refuses what they leave in doubt. It gives the table its columns
// and their headings. The caller frees the tallies, even after a failure.
bool csv_find_layout(const Bytes *file, TableHeader header, CsvLayout *layout, Table *table,
                     Error *error);

// Takes a record, and adds it to the tallies.
bool csv_tally_record(CsvLayout *layout, const Table *table, Cursor *cursor, Error *error);

// Once every item is in the tallies, sets each column's kind.
void csv_judge_columns(const CsvLayout *layout, Table *table);

// The formats. A reader fills a zeroed table, which the caller frees even after a failure.

bool csv_read(Source *source, const TableOptions *options, Table *table, Error *error);

// Appends a header, and a line for each item that has a cell. For a terminal, a label's control
// characters are spelled out.
void csv_print(const ItemGrid *grid, char separator, bool for_terminal, Bytes *file);

#define NPY_MAGIC "\x93NUMPY"

// The name of a file that gets mistaken for a .npy, which npy_read refuses by it; else NULL.
const char *npy_kin(const Probe *probe);

bool npy_read(Source *source, const TableOptions *options, Table *table, Error *error);

// Appends a (height, width) array of 32-bit integers. The second space before the brace, which
// NumPy never writes, marks the file as pixsort's.
#define NPY_GRID_START "{'descr': '<i4', 'fortran_order': False, 'shape': ("
#define NPY_GRID_END "),  }"
void npy_print(const ItemGrid *grid, Bytes *file);

// The steps that both readers take.

static inline void table_set_value(const Table *table, size_t index, double value) {
    if (table->precise)
        ((double *)table->values)[index] = value;
    else
        ((float *)table->values)[index] = (float)value;
}

// Refuses a table that is empty or past the limits.
bool table_check_size(uint64_t count, uint64_t channels, Error *error);

// From the columns' kinds, sets which are used, the count of channels, and the label.
bool table_choose_columns(Table *table, const TableOptions *options, Error *error);

// Once the values are read, refuses an infinite one and counts those that are missing.
bool table_survey(Table *table, Error *error);
