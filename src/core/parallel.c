#include "core/parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { MAX_HELPERS = 15 };

typedef struct {
    atomic_size_t next;
    size_t count;
    ParallelBody *body;
    void *context;
} Loop;

static void *work(void *argument) {
    Loop *loop = argument;
    for (size_t i = loop->next++; i < loop->count; i = loop->next++) loop->body(loop->context, i);
    return NULL;
}

void parallel_for(size_t count, ParallelBody *body, void *context) {
    Loop loop = {.count = count, .body = body, .context = context};
    long cores = count > 1 ? sysconf(_SC_NPROCESSORS_ONLN) : 1;
    pthread_t helpers[MAX_HELPERS];
    size_t started = 0;
    // A thread that cannot start leaves its share to the others.
    while (started < MAX_HELPERS && started + 1 < count && (long)started + 1 < cores &&
           pthread_create(&helpers[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    while (started) pthread_join(helpers[--started], NULL);
}
