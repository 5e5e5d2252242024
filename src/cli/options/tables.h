// The options that a table of items takes.
#pragma once

#include "cli/options/command.h"

// How readily an input that is text is taken for a table. `output` is NULL in a batch.
TableHint tables_hint(const Command *command, const char *input, const char *output);

// Refuses an option that has no meaning for an input in this format, which may be TABLE_NONE.
bool tables_check(const Command *command, TableFormat input, Error *error);

// Refuses a name that cannot take a grid.
bool tables_check_output(const char *path, Error *error);
