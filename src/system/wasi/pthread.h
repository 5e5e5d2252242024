// WASI's C library has no threads. With only one, no lock is ever contended and nothing waits.
#pragma once

#include <time.h>

typedef int pthread_t, pthread_mutex_t, pthread_cond_t, pthread_once_t;
enum { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER = 0, PTHREAD_ONCE_INIT = 0 };

#define pthread_mutex_lock(mutex) ((void)(mutex))
#define pthread_mutex_unlock(mutex) ((void)(mutex))
#define pthread_mutex_destroy(mutex) ((void)(mutex))
#define pthread_cond_signal(condition) ((void)(condition))
#define pthread_cond_broadcast(condition) ((void)(condition))
#define pthread_cond_destroy(condition) ((void)(condition))
#define pthread_cond_wait(condition, mutex) __builtin_trap()
#define pthread_cond_timedwait(condition, mutex, until) (__builtin_trap(), 0)

static inline void pthread_once(pthread_once_t *once, void (*body)(void)) {
    if (!*once) *once = 1, body();
}
