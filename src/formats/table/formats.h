// All that the rest of the program knows of the formats of tables.
#pragma once

#include "formats/output.h"
#include "formats/probe.h"
#include "formats/source.h"
#include "formats/table/table.h"

// CSV and TSV differ only in what is written: a reader finds the separator for itself.
typedef enum { TABLE_NONE, TABLE_NPY, TABLE_CSV, TABLE_TSV, TABLE_FORMAT_COUNT } TableFormat;

// What the command says of an input that is text.
typedef enum {
    TABLE_IF_NAMED, // it is a table only under the name of one
    TABLE_POSSIBLE, // or if it has numbers, and no line of it is a colour
    TABLE_LIKELY,   // or unless it is a list of colours
    TABLE_CERTAIN,
} TableHint;

// Lower case, with the dot.
const char *table_extension(TableFormat format);

// Both give TABLE_NONE for a file that is no table.
TableFormat table_format_of_name(const char *path);
TableFormat table_format_of_content(const Probe *probe, TableHint hint);

// Reads all of `source` into a zeroed table, which the caller frees even after a failure.
bool table_decode(Source *source, TableFormat format, const TableOptions *options, Table *table,
                  Error *error);

// The same for a file that can only be a table. "-" is stdin, and `options` may be NULL.
bool table_read(const char *path, const TableOptions *options, Table *table, Error *error);

// Finds, before the work, a destination that cannot take a grid.
bool table_check_output(const char *path, TableFormat format, Error *error);

// Writes the cells as .npy, or else the label, row and column of each item that has a cell. The
// caller commits or discards the output. NULL on failure.
Output *table_save_uncommitted(const ItemGrid *grid, const char *path, TableFormat format,
                               Error *error);
