// Which of the named files go on a sheet.
#pragma once

#include "cli/plan/plan.h"

// Fills the pictures of an entry that has its stem. A wildcard may catch the features, and what an
// earlier run wrote under this run's names: those are passed over. Any other file that would be
// replaced stays listed, for clashes_check to refuse.
Status pictures_list(const Command *command, Entry *entry, Error *error);

// Whether a regular file has pixsort's mark and, if it is a PNG, was made with --sheet.
bool file_is_of_a_sheet(const char *path);
