// The steps by which a new file takes an old one's place. Each gives 0 or an errno.
#pragma once

#include "system/file.h"
#include "system/path.h"

// A file being written. Where the system allows, it vanishes with a process that is killed.
typedef struct {
    File file;
    char path[PATH_BYTES]; // temporary, beside the destination
    bool named;            // whether closing it would leave a file at `path`
    bool is_blocked;       // another program has the destination open, and allows no replacing
} Draft;

// Refuses a `destination` that may not be replaced. The draft takes its permissions. The caller
// has set `path`, and `file` to NO_FILE.
int draft_create(Draft *draft, const char *destination);

// Waits until the disk has its data, and then makes it named.
int draft_settle(Draft *draft);

// Replaces `to` in one step where the system can, and asks that this reach the disk. EBUSY if
// another program prevents it.
int file_rename(const char *from, const char *to);

// Gives a file a second name. Some file systems, such as FAT, cannot.
int file_link(const char *existing, const char *added);
