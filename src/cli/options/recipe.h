// The version and options that reproduce a result, as a PNG's text chunk records them.
#pragma once

#include "cli/options/command.h"

typedef struct {
    char text[OPTION_COUNT * 48]; // no option takes as much with its value
} Recipe;

// `run` gives the passes, which --time may have chosen. A file appears as the word FILE.
Recipe recipe_of(const Command *command, const pixsort_options *run);

// The part of such a text that follows the version.
const char *recipe_options(const char *text);
