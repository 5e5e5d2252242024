// Files that are in place, while those that they replaced can still be put back. An old file
// waits beside the new one, under a hidden name.
#pragma once

#include "formats/bytes.h"

// Starts zeroed, and may not move in memory while it has files.
typedef struct Trial {
    Bytes names; // for each file its path, then the old one's or else an empty one
    struct Trial *next;
} Trial;

// Renames `draft` to `path`, and gives 0 or an errno. After a failure the old file stands.
int trial_place(Trial *trial, const char *draft, const char *path);

// One lets the old files go. The other puts them back, and removes those that replaced nothing.
// Both leave the trial empty.
void trial_confirm(Trial *trial);
void trial_undo(Trial *trial);

// Confirms the trials of all threads, for a process that is about to end. Any later use of a trial
// waits for ever.
void trial_end_all(void);
