#include "cli/devices.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void devices_init(Devices *devices, const pixsort_settings *settings) {
    *devices = (Devices){.settings = *settings,
                         .lock = PTHREAD_MUTEX_INITIALIZER,
                         .changed = PTHREAD_COND_INITIALIZER};
}

__attribute__((format(printf, 3, 4))) static void
say(const Devices *devices, pixsort_log_level level, const char *format, ...) {
    char line[400];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    devices->settings.log(devices->settings.user, level, line);
}

static void reach(Devices *devices, DeviceStage stage) {
    pthread_mutex_lock(&devices->lock);
    devices->stage = stage;
    pthread_cond_broadcast(&devices->changed);
    pthread_mutex_unlock(&devices->lock);
}

static void *start_up(void *argument) {
    Devices *devices = argument;
    Error *error = &devices->error;
    bool opened = succeeded(pixsort_open(&devices->settings, &devices->main, error), error);
    reach(devices, STAGE_OPENED);
    // The run meets the same failure as this, and reports it against its image.
    if (opened && !devices->closing)
        pixsort_recipe_prepare(devices->recipe, devices->main, &devices->like, devices->count,
                               NULL);
    reach(devices, STAGE_READY);
    return NULL;
}

static bool start_main(Devices *devices, const pixsort_recipe *recipe, const pixsort_array *like,
                       size_t count, Error *error) {
    if (devices->started) return true;
    if (pixsort_recipe_create(recipe, &devices->recipe, error)) return false;
    devices->like = *like;
    devices->count = count;
    return devices->started = thread_start(&devices->thread, start_up, devices, error);
}

// False if the build has no built-in device, or an option such as --tile rules it out.
static bool open_builtin(Devices *devices) {
    pixsort_settings settings = devices->settings;
    settings.device = PIXSORT_DEVICE_BUILTIN;
    pthread_mutex_lock(&devices->lock);
    bool is_open = devices->builtin || !pixsort_open(&settings, &devices->builtin, NULL);
    pthread_mutex_unlock(&devices->lock);
    return is_open;
}

// The files to come are taken to be like this one. The past ones count too, so that a stream of
// unknown length loses no more than one start's time.
static DeviceChoice weigh(Devices *devices, double saving, size_t more) {
    double in_all = devices->forgone + saving * ((double)more + 1);
    bool repays = saving > 0 && (devices->started || in_all > PIXSORT_GPU_START_SECONDS);
    if (!repays && !open_builtin(devices)) return DEVICE_MAIN;
    if (!repays) devices->forgone += saving;
    say(devices, PIXSORT_LOG_DETAIL,
        "choice: %s. A GPU would save %.3f s here and %.3f s in all, against %g s to start it",
        repays ? "a GPU, if there is one" : "the built-in device", saving, in_all,
        devices->started ? 0 : PIXSORT_GPU_START_SECONDS);
    return repays ? DEVICE_MAIN : DEVICE_BUILTIN;
}

bool devices_choose(Devices *devices, const pixsort_recipe *recipe, const pixsort_array *like,
                    size_t count, size_t more, DeviceChoice *choice, Error *error) {
    double saving = 0;
    bool is_free = devices->settings.device == PIXSORT_DEVICE_ANY;
    if (is_free && pixsort_recipe_gpu_saving(recipe, like, count, &saving, error)) return false;
    *choice = is_free ? weigh(devices, saving, more) : DEVICE_MAIN;
    return *choice == DEVICE_BUILTIN || start_main(devices, recipe, like, count, error);
}

pixsort_context *devices_await(Devices *devices, DeviceChoice choice, DeviceStage stage,
                               Error *error) {
    if (choice == DEVICE_BUILTIN) return devices->builtin;
    pthread_mutex_lock(&devices->lock);
    while (devices->stage < stage) pthread_cond_wait(&devices->changed, &devices->lock);
    pthread_mutex_unlock(&devices->lock);
    if (!devices->main) *error = devices->error;
    return devices->main;
}

bool devices_fall_back(Devices *devices, DeviceChoice *choice, const Error *error) {
    if (error->status != PIXSORT_TOO_LARGE || *choice != DEVICE_MAIN ||
        devices->settings.device != PIXSORT_DEVICE_ANY || !open_builtin(devices))
        return false;
    const char *name = pixsort_device_name(devices->main);
    if (strcmp(name, pixsort_device_name(devices->builtin)) == 0) return false;
    say(devices, PIXSORT_LOG_NOTICE, "passing over a device: %s has too little memory free", name);
    *choice = DEVICE_BUILTIN;
    return true;
}

void devices_close(Devices *devices) {
    devices->closing = true;
    if (devices->started) pthread_join(devices->thread, NULL);
    pixsort_close(devices->main);
    pixsort_close(devices->builtin);
    pixsort_recipe_free(devices->recipe);
}

bool succeeded(pixsort_status status, Error *error) {
    if (status == PIXSORT_NO_SUCH_DEVICE || status == PIXSORT_TOO_LARGE ||
        status == PIXSORT_DEVICE_FAILED)
        error_set_as(error, status, "%s (--device takes one from --list-devices)", error->message);
    if (status == PIXSORT_UNSUPPORTED)
        error_set_as(error, status, "%s (--subgroups auto)", error->message);
    return status == PIXSORT_OK;
}
