// A sort makes thousands of launches, some shorter than a thread takes to wake. So one parallel
// loop runs many: each thread goes through them all, and waits between two for the others.
//
// A launch's work-groups are cut into a stretch for each thread. A thread begins with its own,
// whose rows are still in its cache, and then helps with the rest. So one that starts late, or
// never, holds nobody up.
#include "lib/device/builtin/queue.h"

#include "base/parallel.h"
#include "kernels/builtin/unit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMMANDS = 512, MOST_ARGUMENTS = 16, ARGUMENT_WORDS = 48, CACHE_LINE = 64 };

typedef struct {
    DeviceKernels kernels;
    unsigned kernel, groups;
    const void *arguments[MOST_ARGUMENTS];
    uint64_t words[ARGUMENT_WORDS]; // that they point to
} Command;

// It only rises, through all the commands of a run. The padding gives it a cache line of its own.
typedef struct {
    char padding[CACHE_LINE];
    atomic_size_t value;
} Counter;

struct Queue {
    Command commands[MOST_COMMANDS];
    size_t count;
    Counter taken[PARALLEL_MAX_THREADS]; // the work-groups of each stretch
    Counter done;                        // of all the stretches
    Counter sleepers;
    pthread_mutex_t lock;
    pthread_cond_t advanced;
};

static _Thread_local unsigned group_in_hand, groups_in_hand;

unsigned pixsort_unit_group(void) { return group_in_hand; }
unsigned pixsort_unit_groups(void) { return groups_in_hand; }

Queue *queue_create(Error *error) {
    Queue *queue = allocate(1, sizeof *queue, error);
    if (!queue) return NULL;
    queue->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    queue->advanced = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    return queue;
}

void queue_free(Queue *queue) {
    if (!queue) return;
    pthread_mutex_destroy(&queue->lock);
    pthread_cond_destroy(&queue->advanced);
    free(queue);
}

static void run_group(const Command *command, size_t group) {
    if (group >= command->groups) return;
    group_in_hand = (unsigned)group;
    groups_in_hand = command->groups;
    if (!command->kernels.own(command->kernel, command->arguments))
        command->kernels.rest(command->kernel, command->arguments);
}

// Runs what is left of a stretch, which has `length` work-groups from `first`. Its counter stood at
// `base` before this command. Returns how many it ran.
static size_t run_stretch(const Command *command, atomic_size_t *taken, size_t base, size_t first,
                          size_t length) {
    size_t ran = 0;
    for (size_t next = *taken; next < base + length; next = *taken) {
        if (!atomic_compare_exchange_weak(taken, &next, next + 1)) continue;
        run_group(command, first + next - base);
        ran++;
    }
    return ran;
}

// The wait is usually shorter than a sleep. If it is not, another program may need the core.
static void await_done(Queue *queue, size_t wanted) {
    static const double SPIN_SECONDS = 100e-6;
    for (double end = clock_seconds() + SPIN_SECONDS; clock_seconds() < end;)
        if (queue->done.value >= wanted) return;
    pthread_mutex_lock(&queue->lock);
    queue->sleepers.value++;
    while (queue->done.value < wanted) pthread_cond_wait(&queue->advanced, &queue->lock);
    queue->sleepers.value--;
    pthread_mutex_unlock(&queue->lock);
}

static void wake_sleepers(Queue *queue) {
    if (!queue->sleepers.value) return;
    pthread_mutex_lock(&queue->lock);
    pthread_cond_broadcast(&queue->advanced);
    pthread_mutex_unlock(&queue->lock);
}

static void take_part(void *context, size_t member) {
    Queue *queue = context;
    size_t threads = queue->commands->kernels.threads, base = 0;
    for (const Command *command = queue->commands; command < queue->commands + queue->count;
         command++) {
        size_t length = divide_up(command->groups, threads), end = (base + length) * threads;
        size_t ran = 0;
        for (size_t i = 0; i < threads; i++) {
            size_t stretch = (member + i) % threads;
            ran +=
                run_stretch(command, &queue->taken[stretch].value, base, stretch * length, length);
        }
        if (ran && atomic_fetch_add(&queue->done.value, ran) + ran == end)
            wake_sleepers(queue);
        else
            await_done(queue, end);
        base += length;
    }
}

void queue_run(Queue *queue) {
    if (!queue->count) return;
    size_t threads = queue->commands->kernels.threads;
    for (size_t i = 0; i < threads; i++) queue->taken[i].value = 0;
    queue->done.value = 0;
    parallel_for(threads, take_part, queue);
    queue->count = 0;
}

void queue_add(Queue *queue, const DeviceKernels *kernels, unsigned kernel, DeviceLaunch launch) {
    if (queue->count == MOST_COMMANDS || kernels->threads != queue->commands->kernels.threads)
        queue_run(queue);
    Command *command = &queue->commands[queue->count++];
    command->kernels = *kernels;
    command->kernel = kernel;
    command->groups = (unsigned)launch.groups;
    uint64_t *word = command->words;
    for (size_t i = 0; launch.arguments[i].size; i++) {
        command->arguments[i] = memcpy(word, launch.arguments[i].value, launch.arguments[i].size);
        word += divide_up(launch.arguments[i].size, sizeof *word);
    }
}
