// Where a path leads, however it is spelled, and whether or not its file or folders exist yet.
#pragma once

#include "base/base.h"
#include "system/system.h"

typedef struct {
    char *path;       // with links followed, and no dots among the folders that are missing
    const char *tail; // the part of `path` below `folder`
    FileId folder;    // the deepest one that exists; if it is unknown, `tail` is the whole path
} Place;

// The caller frees its `path`.
bool place_find(const char *path, Place *place, Error *error);
