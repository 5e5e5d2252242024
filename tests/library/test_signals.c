// What the library leaves as its host had it: the environment, signal handlers and the signal
// stack.
#include "caller.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS = 32 };

static struct sigaction before[SIGNALS];
static char stack_memory[1 << 16];

static void own_handler(int number) { (void)number; }

static void check_unchanged(void) {
    for (int number = 1; number < SIGNALS; number++) {
        struct sigaction now;
        assert_int_equal(sigaction(number, NULL, &now), 0);
        if (now.sa_handler != before[number].sa_handler) fail_msg("signal %d changed", number);
    }
    stack_t stack;
    assert_int_equal(sigaltstack(NULL, &stack), 0);
    assert_ptr_equal(stack.ss_sp, stack_memory);
}

static const pixsort_settings opencl = {.size = sizeof opencl, .device = PIXSORT_DEVICE_OPENCL};

// What a fresh process finds with POCL_CACHE_DIR set so, as a sum of these.
enum { HAS_POCL = 1, VARIABLE_CHANGED = 2, REMEDY_NAMED = 4 };

static int finds(const char *cache, bool init) {
    pid_t child = fork();
    if (!child) {
        setenv("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd", 1);
        unsetenv("OCL_ICD_FILENAMES");
        if (cache) setenv("POCL_CACHE_DIR", cache, 1);
        if (init) pixsort_init();
        pixsort_context *context;
        pixsort_error error = {0};
        bool opens = pixsort_open(&opencl, &context, &error) == PIXSORT_OK;
        const char *now = getenv("POCL_CACHE_DIR");
        _exit((opens ? HAS_POCL : 0) +
              (cache && (!now || strcmp(now, cache) != 0) ? VARIABLE_CHANGED : 0) +
              (strstr(error.message, "pixsort_init") ? REMEDY_NAMED : 0));
    }
    int status = 0;
    assert_true(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

// It comes first, as PoCL does not work in a child once the parent has started it.
TEST(only_pixsort_init_moves_the_cache) {
    if (finds(NULL, false) != HAS_POCL) skip();
    static const char *const unfit[] = {"/dev/null/cache", ""};
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++) {
        assert_int_equal(finds(unfit[i], false), REMEDY_NAMED);
        assert_int_equal(finds(unfit[i], true), HAS_POCL + VARIABLE_CHANGED);
    }
}

// PoCL and LLVM install both as they start.
TEST(handlers_and_stack_stay_the_callers) {
    unsetenv("POCL_SIGFPE_HANDLER"); // the other tests switch that one off
    // LLVM keeps a stack that is large enough, so this one is not.
    stack_t old, own = {.ss_sp = stack_memory, .ss_size = sizeof stack_memory};
    assert_int_equal(sigaltstack(&own, &old), 0);
    assert_true(signal(SIGINT, own_handler) != SIG_ERR && signal(SIGHUP, SIG_IGN) != SIG_ERR);
    for (int number = 1; number < SIGNALS; number++) sigaction(number, NULL, &before[number]);

    pixsort_context *context;
    pixsort_error error;
    SUCCEED(pixsort_open(&opencl, &context, &error));
    check_unchanged();
    static uint8_t rgb[CELLS][3];
    fill_with_noise(rgb, sizeof rgb, 1);
    pixsort_array array = array_of(rgb, 3);
    sort(context, &array, QUICK());
    check_unchanged();
    pixsort_close(context);
    check_unchanged();
    sigaltstack(&old, NULL);
}

int main(void) { return run_listed(NULL, NULL); }
