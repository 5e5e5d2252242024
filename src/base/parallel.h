// The one pool of threads, which shares out loops.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { PARALLEL_MAX_THREADS = 64 };

typedef void ParallelBody(void *context, size_t index);

// Calls body(context, i) once for each i below `count`, in any order, and waits for them all.
// Loops may nest, and may come from several threads at once. A body may count on 1 MiB of stack, if
// the calling thread has that much, and must not wait for a later index.
void parallel_for(size_t count, ParallelBody *body, void *context);

// How many threads share a loop from here on, the caller included. With 1, none is started. The
// default, 0, is one for each core that the process may use. No more than the most are used.
void parallel_set_threads(uint32_t count);

// What that comes to, from 1. It may size a loop's parts, but no result may depend on it.
uint32_t parallel_threads(void);
