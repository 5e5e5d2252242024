// Reads a sheet's pictures on all cores, with a bound on what is decoded at once.
#pragma once

#include "cli/job/task.h"
#include "cli/report/console.h"

// Makes one of `thumbnails` for each of the entry's pictures. A file that cannot be read is
// reported, and its thumbnail is left zeroed.
void thumbnails_make(const Task *task, Console *console, Image *thumbnails);
