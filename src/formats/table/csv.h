// Tables as text, in the forms that spreadsheets, pandas and NumPy save.
#pragma once

#include "formats/table/formats.h"

// Fills a zeroed table with doubles.
bool csv_read(const Bytes *file, const TableOptions *options, Table *table, Error *error);

// Appends a header, and a line for each item that has a cell. For a terminal, a label's control
// characters are spelled out.
bool csv_print(const ItemGrid *grid, char separator, bool for_terminal, Bytes *file, Error *error);
