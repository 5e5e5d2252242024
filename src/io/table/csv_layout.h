// Where the items of a CSV begin, and what each column is for.
#pragma once

#include "io/table/csv_fields.h"
#include "io/table/formats.h"

typedef enum {
    ROLE_CHANNEL,
    ROLE_LABEL,
    ROLE_UNUSED,
    ROLE_EMPTY, // a spreadsheet's margin, which must stay empty
} Role;

typedef struct {
    Field heading; // empty without a header
    Role role;
    size_t values, texts; // among the first items
} Column;

// By its heading. Numbers under such a one name an item, and do not measure it.
bool column_is_name(const Column *column);

typedef struct {
    Cursor body; // at the first item
    Column *columns;
    size_t count, channels;
    bool padded; // there are spaces around the numbers, so those around a label are not part of it
} CsvLayout;

// Judges by the first records, and refuses what they leave in doubt. It may set the table's
// warning. The caller frees `columns`, even after a failure.
bool csv_find_layout(const Bytes *file, const TableOptions *options, CsvLayout *layout,
                     Table *table, Error *error);

// Sets each column's role from its heading and its counts. `label` is the user's choice, or NULL.
bool csv_choose_roles(CsvLayout *layout, bool has_header, const char *label, Table *table,
                      Error *error);

// A record with another count of fields than the rest.
bool csv_refuse_ragged(size_t line, size_t fields, size_t columns, Error *error);
