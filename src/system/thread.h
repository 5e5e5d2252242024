// Threads are POSIX's on every system, as is the clock: on Windows, MinGW-w64 supplies both.
#pragma once

#include <pthread.h>
#include <stddef.h>

// The stack is always stated: musl's default is 128 KiB, and macOS's 512 KiB. Gives 0 or an errno.
static inline int thread_create(pthread_t *thread, size_t stack_bytes, void *(*body)(void *),
                                void *context) {
    pthread_attr_t attributes;
    int cause = pthread_attr_init(&attributes);
    if (cause) return cause;
    cause = pthread_attr_setstacksize(&attributes, stack_bytes);
    if (!cause) cause = pthread_create(thread, &attributes, body, context);
    pthread_attr_destroy(&attributes);
    return cause;
}

// Starts a thread that nobody joins. It takes none of the process's signals, and its code stays
// loaded even if the host unloads the library. Gives 0 or an errno.
int thread_start_background(size_t stack_bytes, void *(*body)(void *));

// Has `in_child` called in the child of each fork.
void thread_on_fork(void (*in_child)(void));

// The cores that the process may use, from 1: fewer than the machine's under taskset, a batch
// system or a container's quota.
size_t usable_cores(void);
