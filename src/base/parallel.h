// Spreads a loop over the cores that the process may use.
#pragma once

#include "base/base.h"

#include <stddef.h>

typedef void ParallelBody(void *context, size_t index);

// Calls body(context, i) once for each i below `count`, in any order, and waits for them all.
// A body may count on 1 MiB of stack, if the calling thread has that much.
void parallel_for(size_t count, ParallelBody *body, void *context);

// Threads that sleep between loops, for work that has several short ones to a frame of a film.
// Starting them for each loop can take as long as their share of it.
typedef struct Team Team;

Team *team_create(Error *error);
void team_free(Team *team); // accepts NULL

// As parallel_for. A team runs one loop at a time, so a body may not use it.
void team_for(Team *team, size_t count, ParallelBody *body, void *context);
