// What --sheet adds to a task: its files become one picture of tiles, and a list tells where each
// went.
#pragma once

#include "cli/job/task.h"
#include "cli/report/console.h"

// Finds every fault that needs no decoding, and reads --features. The task's tiling and its
// picture's size are then those of a sheet that holds all the files.
bool album_open(Task *task, Console *console);

// Makes the task's picture and tiling, of the files that can be read.
bool album_gather(Task *task, Console *console);

// Writes --sheet-list, for the caller to commit.
bool album_write_list(Task *task);
