#include "cli/batch/device.h"

#include "cli/batch/thread.h"
#include "cli/report/advice.h"

void device_init(Device *device, const pixsort_settings *options) {
    *device = (Device){.options = *options,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .changed = PTHREAD_COND_INITIALIZER};
}

static void reach(Device *device, DeviceStage stage) {
    pthread_mutex_lock(&device->lock);
    device->stage = stage;
    pthread_cond_broadcast(&device->changed);
    pthread_mutex_unlock(&device->lock);
}

static pixsort_context *await(Device *device, DeviceStage stage, Error *error) {
    pthread_mutex_lock(&device->lock);
    while (device->stage < stage) pthread_cond_wait(&device->changed, &device->lock);
    pthread_mutex_unlock(&device->lock);
    if (!device->sorter) *error = device->error;
    return device->sorter;
}

static void *start_up(void *argument) {
    Device *device = argument;
    bool opened =
        succeeded(pixsort_open(&device->options, &device->sorter, &device->error), &device->error);
    reach(device, STAGE_OPENED);
    // The run meets the same failure as this, and reports it against its image.
    if (opened && !device->closing)
        pixsort_prepare(device->sorter, &device->sort, device->width, device->height, NULL);
    reach(device, STAGE_READY);
    return NULL;
}

bool device_start(Device *device, const pixsort_options *sort, uint32_t width, uint32_t height,
                  Error *error) {
    if (device->started) return true;
    device->sort = *sort;
    device->width = width;
    device->height = height;
    return device->started = thread_start(&device->thread, start_up, device, error);
}

const pixsort_context *device_opened(Device *device, Error *error) {
    return await(device, STAGE_OPENED, error);
}

pixsort_context *device_ready(Device *device, Error *error) {
    return await(device, STAGE_READY, error);
}

void device_close(Device *device) {
    device->closing = true;
    if (device->started) pthread_join(device->thread, NULL);
    pixsort_close(device->sorter);
}
