// The rule for replacing a file. It may go if pixsort wrote it, if it is empty, if the result will
// hold its colours, or with --force. clashes.h also spares the files that the run reads.
#pragma once

#include "cli/plan/plan.h"
#include "formats/format.h"
#include "formats/picture/picture.h"

// Refuses an entry whose result, list or recording would replace any other file. `format` is the
// result's, and `input` is the input as it was read, or NULL if that is no picture or palette.
bool guard_check(const Command *command, const Entry *entry, Format format, const Picture *input,
                 Error *error);

// Whether the entry's partial may take its name, which is asked before the input is read.
bool guard_allows_partial(const Command *command, const Entry *entry);
