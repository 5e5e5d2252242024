// The sort of a task whose cells are tiles. They are judged by their looks, as arrays of numbers,
// unless an option needs the sorter of colours: then by their mean colours.
#pragma once

#include "cli/job/aids.h"
#include "cli/job/task.h"

// Fits the task's options to the sorter that its tiles will have. Under --block, that brings their
// lengths from pixels to tiles.
void tiles_fit_options(Task *task);

// The command's streaks, with their lengths in the cells that are sorted.
pixsort_streaks tiles_streaks(const Command *command);

// Brings the aids from pixels to tiles, and takes `movable`, a byte a tile, as their mask.
bool tiles_frame(const Task *task, uint8_t *movable, Framed *framed, Error *error);

// The row of --features for the picture that starts in a tile.
uint32_t tiles_row(const Task *task, size_t tile);

// Makes the job of a task that sorts numbers.
bool tiles_make_job(Task *task, const Framed *framed);

// Where each tile of the result lay before the sort and any shuffle. The caller frees them. NULL on
// failure.
uint32_t *tiles_trace(const Task *task, Error *error);
