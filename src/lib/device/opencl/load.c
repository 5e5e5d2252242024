// Finds OpenCL's functions at run time, so that pixsort starts on a machine that lacks them.
#include "lib/device/opencl/opencl.h"
#include "system/runtime.h"

OpenclFunctions cl;

static bool is_whole, is_inherited;

static void find_functions(void) {
    void *loader = runtime_open_loader();
    is_whole = true;
#define FIND(name)                                                                                 \
    cl.name = (__typeof__(cl.name))runtime_find(loader, "cl" #name);                               \
    is_whole = is_whole && cl.name;
    OPENCL_FUNCTIONS(FIND)
}

static void inherit(void) { is_inherited = true; }
static void watch_forks(void) { thread_on_fork(inherit); }

bool opencl_is_inherited(void) { return is_inherited; }

bool opencl_claim(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return !is_inherited ||
           FAIL_AS(error, PIXSORT_NO_RUNTIME,
                   "OpenCL cannot run in a process that was forked after it started");
}

bool opencl_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_functions);
    return is_whole;
}
