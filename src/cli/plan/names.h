// File names: how one is made from another, and how one appears in a message.
#pragma once

#include "base/base.h"
#include "system/system.h"

// Accepts NULL.
bool name_is_dash(const char *path);

// Whether it names a regular file, which a dash or NULL does not. If so, `facts` are that file's.
bool name_is_file(const char *path, FileFacts *facts);

// These give a string for the caller to free, or NULL.
char *name_copy(const char *path, Error *error);
char *name_stem(const char *path, Error *error);
char *name_in_folder(const char *folder, const char *stem, const char *extension, Error *error);
char *name_of_partial(const char *output, const char *extension, Error *error);

bool name_is_partial(const char *path);

// Puts `path` in front of the message, and yields false. A null `path` leaves the message alone.
bool blame(Error *error, const char *path);
