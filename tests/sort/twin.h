// One job on the device and in the reference, side by side.
#pragma once

#include "lib/sort/run.h"
#include "reference.h"

typedef struct {
    Descent descent;
    Reference reference;
    uint32_t *plane;   // room to read one back
    const char *label; // names the job in a failure
    uint32_t pass;     // of the level in hand
} Twin;

Twin twin_start(Sorter *sorter, const SortJob *job, const char *label);
void twin_free(Twin *twin);

static inline Launcher *twin_launcher(Twin *twin) {
    return &twin->descent.levels[twin->descent.level];
}

void twin_compare_goals(Twin *twin, const char *kernel);

// Compares a job step by step, and then as a whole run. Returns a bit for each kind of step that
// swapped anything.
unsigned twin_compare_job(Sorter *sorter, const SortJob *job, const char *label);
