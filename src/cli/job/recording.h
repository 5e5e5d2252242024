// --animate. With --motion sort, the sort runs twice: a rehearsal finds when the picture changes,
// so that the take can space its frames evenly. With travel, the frames are drawn afterwards.
#pragma once

#include "cli/job/task.h"
#include "cli/report/progress.h"

typedef struct Recording Recording;

// Checks the destination. The task is borrowed until recording_free, which accepts NULL and drops
// an unfinished recording.
Recording *recording_open(Task *task, Error *error);
void recording_free(Recording *recording);

// Writes the first frame and its hold, before any other.
bool recording_begin(Recording *recording, Error *error);

// Whether the next run is the rehearsal. If so, give its result to recording_rehearsed.
bool recording_rehearses(const Recording *recording);
void recording_rehearsed(Recording *recording, const uint32_t *origins);

// Call it from the observer of either run, with that run's `origins`.
bool recording_observe(Recording *recording, pixsort_progress *progress, const uint32_t *origins,
                       Error *error);

// Writes the frames that need the task's result, and sets its `recording_file`. After a run that
// was stopped the recording is shorter. So it is after a signal here, which stops the task.
bool recording_finish(Recording *recording, Progress *bar, Error *error);
