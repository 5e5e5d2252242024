#include "base/parallel.h"

#include "base/base.h"
#include "system/thread.h"

#include <stdatomic.h>
#include <stdlib.h>

// All the stacks together fit in the 40 MiB that glibc keeps for reuse.
enum { MAX_THREADS = 32, STACK_BYTES = 1 << 20 };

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

typedef struct {
    pthread_t threads[MAX_THREADS - 1];
    size_t count;
} Helpers;

// Starts as many more as the loop has use for. One that cannot start leaves its share to the
// others.
static void recruit(Helpers *helpers, const Loop *loop, void *(*role)(void *), void *argument) {
    size_t cores = loop->count > 1 ? usable_cores() : 1;
    while (helpers->count + 1 < MIN(MIN(cores, loop->count), MAX_THREADS) &&
           loop->next < loop->count &&
           thread_create(&helpers->threads[helpers->count], STACK_BYTES, role, argument) == 0)
        helpers->count++;
}

static void join(Helpers *helpers) {
    while (helpers->count) pthread_join(helpers->threads[--helpers->count], NULL);
}

void parallel_for(size_t count, ParallelBody *body, void *context) {
    Loop loop = {.count = count, .body = body, .context = context};
    Helpers helpers = {0};
    recruit(&helpers, &loop, work, &loop);
    work(&loop);
    join(&helpers);
}

struct Team {
    Helpers helpers;
    pthread_mutex_t lock; // of the rest
    pthread_cond_t posted, idle;
    Loop *loop;  // NULL between loops
    size_t busy; // helpers that are in it
    bool closing;
};

static void *serve(void *argument) {
    Team *team = argument;
    pthread_mutex_lock(&team->lock);
    while (!team->closing) {
        Loop *loop = team->loop;
        if (!loop || loop->next >= loop->count) {
            pthread_cond_wait(&team->posted, &team->lock);
            continue;
        }
        team->busy++;
        pthread_mutex_unlock(&team->lock);
        work(loop);
        pthread_mutex_lock(&team->lock);
        if (!--team->busy) pthread_cond_signal(&team->idle);
    }
    pthread_mutex_unlock(&team->lock);
    return NULL;
}

Team *team_create(Error *error) {
    Team *team = allocate(1, sizeof *team, error);
    if (team)
        *team = (Team){.lock = PTHREAD_MUTEX_INITIALIZER,
                       .posted = PTHREAD_COND_INITIALIZER,
                       .idle = PTHREAD_COND_INITIALIZER};
    return team;
}

void team_free(Team *team) {
    if (!team) return;
    pthread_mutex_lock(&team->lock);
    team->closing = true;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->posted);
    join(&team->helpers);
    pthread_cond_destroy(&team->idle);
    pthread_cond_destroy(&team->posted);
    pthread_mutex_destroy(&team->lock);
    free(team);
}

void team_for(Team *team, size_t count, ParallelBody *body, void *context) {
    Loop loop = {.count = count, .body = body, .context = context};
    pthread_mutex_lock(&team->lock);
    team->loop = &loop;
    pthread_mutex_unlock(&team->lock);
    pthread_cond_broadcast(&team->posted);
    recruit(&team->helpers, &loop, serve, team);
    work(&loop);
    // A helper that is slow to wake finds no loop, and is not waited for.
    pthread_mutex_lock(&team->lock);
    team->loop = NULL;
    while (team->busy) pthread_cond_wait(&team->idle, &team->lock);
    pthread_mutex_unlock(&team->lock);
}
