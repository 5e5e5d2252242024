// The version and options that reproduce a result, as a PNG's text chunk records them.
#pragma once

#include "cli/options/command.h"

typedef struct {
    char text[OPTION_COUNT * 48]; // no option takes as much with its value
} Recipe;

// `sort` is the command's, but for the passes that --time chose. A file appears as the word FILE.
Recipe recipe_of(const Command *command, const pixsort_options *sort);
