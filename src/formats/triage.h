// Tells which of a folder's files are pictures, and what the others are.
#pragma once

#include "system/system.h"

typedef enum {
    CLASS_PICTURE, // which may be damaged, or have several frames or pages
    CLASS_SIDECAR,
    CLASS_HIDDEN,
    CLASS_RAW,
    CLASS_FOREIGN, // a picture or a document in a format that has no reader
    CLASS_VIDEO,
    CLASS_PALETTE,
    CLASS_TABLE,
    CLASS_TEXT,
    CLASS_OTHER,
    CLASS_COUNT,
} FileClass;

// By the last part of a path alone: a sidecar, hidden, or else CLASS_PICTURE, which it may yet be.
FileClass triage_name(const char *name, bool is_folder);

// By the first bytes of a regular file of `size` bytes. A sheet of pixsort's sets
// `may_be_marked`, as do some other files. Threads may call it at once.
FileClass triage_content(const char *path, uint64_t size, bool *may_be_marked);
