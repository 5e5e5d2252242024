// One job on the device and in the reference, side by side.
#pragma once

#include "reference.h"
#include "sort/launch.h"

typedef struct {
    Launcher launcher;
    Reference reference;
    uint32_t *plane;   // room to read one back
    const char *label; // names the job in a failure
    uint32_t pass;
} Twin;

Twin twin_start(Sorter *sorter, const SortJob *job, const char *label);
void twin_free(Twin *twin);

void twin_compare_targets(Twin *twin, const char *kernel);

// Makes the next step on both sides, and compares all that each kernel wrote.
void twin_step(Twin *twin);

// Compares a job step by step, and then as a whole run. Returns the swaps made.
uint64_t twin_compare_job(Sorter *sorter, const SortJob *job, const char *label);
