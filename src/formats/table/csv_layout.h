// Where the items of a CSV begin, and what each column holds. docs/formats.md has the rules.
#pragma once

#include "formats/table/csv_cells.h"
#include "formats/table/table.h"

enum { CSV_SAMPLE = 100 }; // the records, or a column's cells, that are judged

// What a column's first cells hold, not counting missing ones. Starts zeroed.
typedef struct {
    size_t seen, counts[CONTENT_COUNT];
    size_t quoted; // numbers
    size_t length; // of its first list
    double least, most, last;
    bool has_fractions;
    // These two go by the whole column: a cell is not one more than the last, or not more at all.
    bool skips, falls;
    bool repeats;                // a whole number does
    uint32_t wholes[CSV_SAMPLE]; // hashes of those so far
    uint64_t suffix;             // of its first text,
    size_t suffixed;             // and the cells that have the same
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

bool tally_is_text(const Tally *tally);
bool tally_is_counter(const Tally *tally);
bool tally_is_distinct(const Tally *tally); // and whole

// Whether a column is text, or digits that stand for text.
bool csv_holds_names(const CsvLayout *layout, size_t index);

bool csv_refuse_ragged(size_t line, size_t fields, size_t columns, Error *error);

// Takes a record, and adds it to the tallies.
bool csv_tally_record(CsvLayout *layout, const Table *table, Cursor *cursor, Error *error);

// Once every item is in the tallies, sets each column's kind.
void csv_judge_columns(const CsvLayout *layout, Table *table);
