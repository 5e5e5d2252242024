// What a schedule's steps come to for vectors.
#pragma once

#include "lib/sort/schedule/schedule.h"

// Given the two ends of a shrinking radius, sets the passes, levels and heat that suit vectors.
void vectors_plan(Schedule *schedule, bool opens);

enum { MOST_VECTOR_STEPS = 3 }; // for one of the schedule's: the aims take two

// Returns how many steps it wrote. `axes` is the vectors'.
uint32_t vector_steps_of(const Schedule *schedule, const Scheduled *next, uint32_t axes,
                         VectorStep steps[MOST_VECTOR_STEPS]);
