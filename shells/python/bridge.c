// The library's callbacks, for the Python package. They are not written in Python, because Ctrl-C
// raises KeyboardInterrupt as a Python function is entered, and ctypes would print and drop it.
#include <pixsort.h>

#include <stdio.h>
#include <string.h>

// Functions of Python's stable ABI. The caller hands them over, so that this is linked to no
// Python and sees no object's layout.
typedef struct {
    void *(*save_thread)(void);
    void (*restore_thread)(void *thread);
    int (*check_signals)(void);
    void *(*call_function)(void *callable, const char *format, ...);
    void (*release)(void *object);
} Interpreter;

typedef struct {
    const Interpreter *python;
    void *thread, *callback;
} Watch;

enum { NOTES_BYTES = 8192 };

// It is called with the GIL, and releases it. `callback` is a Python object that takes the passes
// so far and in all, or NULL. An exception from it or from a signal's handler cancels the run, and
// is left set.
PIXSORT_API pixsort_status bridge_run(const Interpreter *python, void *callback,
                                      const pixsort_job *job, pixsort_context *context,
                                      uint32_t *origins, pixsort_result *result,
                                      pixsort_error *error);

// These two add a line to the text in `notes`, which has NOTES_BYTES.
PIXSORT_API void bridge_note_notice(void *notes, pixsort_log_level level, const char *line);
PIXSORT_API void bridge_note_device(void *notes, const pixsort_device *device);

static int observe(void *user, pixsort_progress *progress) {
    Watch *watch = user;
    const Interpreter *python = watch->python;
    python->restore_thread(watch->thread);
    int goes_on = python->check_signals() == 0;
    if (goes_on && watch->callback) {
        void *answer =
            python->call_function(watch->callback, "II", progress->passes, progress->total_passes);
        python->release(answer);
        goes_on = answer != NULL;
    }
    watch->thread = python->save_thread();
    return goes_on;
}

pixsort_status bridge_run(const Interpreter *python, void *callback, const pixsort_job *job,
                          pixsort_context *context, uint32_t *origins, pixsort_result *result,
                          pixsort_error *error) {
    Watch watch = {python, python->save_thread(), callback};
    pixsort_status status = pixsort_job_run(job, context, observe, &watch, origins, result, error);
    python->restore_thread(watch.thread);
    return status;
}

void bridge_note_notice(void *notes, pixsort_log_level level, const char *line) {
    size_t used = strlen(notes);
    if (level == PIXSORT_LOG_NOTICE)
        (void)snprintf((char *)notes + used, NOTES_BYTES - used, "%s\n", line);
}

void bridge_note_device(void *notes, const pixsort_device *device) {
    size_t used = strlen(notes);
    (void)snprintf((char *)notes + used, NOTES_BYTES - used, "%s: %s\n", device->kind,
                   device->name);
}
