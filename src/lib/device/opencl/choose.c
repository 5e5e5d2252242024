#include "lib/device/opencl/choose.h"

#include "base/base.h"
#include "lib/device/opencl/check.h"
#include "system/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A verdict is a note of a trial. Any text but these is damage, and the trial is held again.
static const char PASSED[] = "passed\n", FAILED[] = "failed\n";

typedef struct {
    char name[32], text[16];
    char path[PATH_BYTES]; // if there is a text
} Verdict;

static Verdict recall(const OclDevice *device, const char *trial, const char *subject) {
    Verdict verdict = {0};
    (void)snprintf(verdict.name, sizeof verdict.name, "%s-%016" PRIx64, trial,
                   hash_text(hash_text(device->identity, PIXSORT_VERSION), subject));
    for (unsigned place = 0; place < NOTE_PLACES; place++) {
        FileFacts facts;
        File file;
        size_t length;
        if (!runtime_note_path(place, verdict.name, false, verdict.path) ||
            file_inspect(verdict.path, &facts) != 0 || facts.kind != KIND_REGULAR ||
            file_open_to_read(verdict.path, &file) != 0)
            continue;
        file_read(file, verdict.text, sizeof verdict.text - 1, &length);
        file_close(file);
        break;
    }
    return verdict;
}

// Parallel runs see a whole verdict or none. Where it cannot be kept, it is dropped.
static void record(const Verdict *verdict, const char *text) {
    for (unsigned place = 0; place < NOTE_PLACES; place++) {
        char path[PATH_BYTES], draft[PATH_BYTES];
        File file;
        if (!runtime_note_path(place, verdict->name, true, path) ||
            path_temporary(path, draft) != 0 || file_create_new(draft, &file) != 0)
            continue;
        bool whole = file_write(file, text, strlen(text)) == 0;
        if (file_close(file) == 0 && whole && file_rename(draft, path) == 0) return;
        file_remove(draft);
    }
}

// Only a wrong answer is held against a device: failing to run may be for want of memory.
static bool passes_check(Sorter *sorter, Error *error) {
    const OclDevice *device = &sorter->device;
    Verdict verdict = recall(device, "check", check_source);
    if (strcmp(verdict.text, PASSED) == 0) return true;
    if (strcmp(verdict.text, FAILED) == 0)
        return FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                       "%s failed its check before; update its driver, or delete %s to check again",
                       device->name, verdict.path);
    sorter_log(sorter, "check: %s", device->name);
    const char *mistake = NULL;
    if (!sorter_start(sorter, error) || !check_device(sorter->queue, device, &mistake, error))
        return false;
    record(&verdict, mistake ? FAILED : PASSED);
    return !mistake || FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                               "%s failed its check, by getting %s wrong; update its driver",
                               device->name, mistake);
}

static bool builds_kernels(Sorter *sorter, Error *error) {
    enum { SIDE = 1024 }; // of an ordinary image
    Verdict verdict = recall(&sorter->device, "build", backend_name(sorter->backend));
    if (strcmp(verdict.text, PASSED) == 0) return true;
    if (!sorter_warm(sorter, &(SortOptions){0}, SIDE, SIDE, error)) return false;
    record(&verdict, PASSED);
    return true;
}

static bool is_able(const OclDevice *device, Error *error) {
    if (device->version < 12)
        return FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                       "%s is too old, with OpenCL %u.%u where 1.2 is needed; update its driver",
                       device->name, device->version / 10, device->version % 10);
    return true;
}

// A last resort is spared the trial build, as there is nothing to turn to if that fails.
static bool try_device(Sorter *sorter, const OclDevice *device, bool last, Error *error) {
    sorter->device = *device;
    sorter->backend = sorter->settings.subgroups;
    return is_able(device, error) && backend_choose(device, &sorter->backend, error) &&
           passes_check(sorter, error) && (last || builds_kernels(sorter, error));
}

// Writes the devices that the settings allow, best first, and returns their count.
static uint32_t list_candidates(const pixsort_settings *settings, const OclDevices *found,
                                const OclDevice **candidates) {
    uint32_t count = 0;
    for (OclKind kind = OCL_GPU; kind <= OCL_OTHER; kind++) {
        for (uint32_t i = 0; i < found->count; i++) {
            bool allowed[] = {[PIXSORT_DEVICE_ANY] = true,
                              [PIXSORT_DEVICE_GPU] = kind == OCL_GPU,
                              [PIXSORT_DEVICE_CPU] = kind == OCL_CPU,
                              [PIXSORT_DEVICE_INDEX] = i == settings->device_index};
            if (found->devices[i].kind == kind && allowed[settings->device])
                candidates[count++] = &found->devices[i];
        }
    }
    return count;
}

static bool explain_absence(const pixsort_settings *settings, const OclDevices *found,
                            Error *error) {
    if (settings->device == PIXSORT_DEVICE_INDEX)
        return FAIL_AS(error, PIXSORT_NO_SUCH_DEVICE,
                       "there is no OpenCL device %u; choose another", settings->device_index);
    bool gpu = settings->device == PIXSORT_DEVICE_GPU;
    return FAIL_AS(error, PIXSORT_NO_SUCH_DEVICE,
                   "OpenCL found no %s; %s, or choose another device", gpu ? "GPU" : "CPU device",
                   gpu ? found->gpu_hint : found->cpu_hint);
}

bool choose_device(Sorter *sorter, Error *error) {
    OclDevices found;
    const OclDevice *candidates[OCL_MAX_DEVICES];
    if (!ocl_find_devices(&found, error)) return false;
    uint32_t count = list_candidates(&sorter->settings, &found, candidates);
    if (!count) return explain_absence(&sorter->settings, &found, error);
    for (uint32_t i = 0; i < count; i++) {
        if (i) sorter_say(sorter, PIXSORT_LOG_NOTICE, "passing over a device: %s", error->message);
        if (try_device(sorter, candidates[i], i + 1 == count, error)) return true;
        sorter_stop(sorter);
        if (error->status == PIXSORT_UNSUPPORTED) return false;
    }
    if (sorter->settings.device != PIXSORT_DEVICE_ANY) return false;
    if (sorter->device.is_pocl) return FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s", error->message);
    return FAIL_AS(error, PIXSORT_NO_RUNTIME, "%s; to sort on the CPU, %s", error->message,
                   found.cpu_hint);
}
