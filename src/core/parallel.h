// Spreads a loop over the host's cores.
#pragma once

#include <stddef.h>

typedef void ParallelBody(void *context, size_t index);

// Calls body(context, i) once for each i below `count`, in any order, and waits for them all.
void parallel_for(size_t count, ParallelBody *body, void *context);
