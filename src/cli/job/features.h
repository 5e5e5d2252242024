// Which row of --features belongs to which file of a sheet.
#pragma once

#include "formats/table.h"

// Sets rows[i] for files[i]. `by` becomes the column that names them, or NULL if none does and the
// rows are taken in order. `label` is --label's value, or NULL.
bool features_match(Table *table, const char *label, const char *const *files, size_t count,
                    uint32_t *rows, const TableColumn **by, Error *error);
