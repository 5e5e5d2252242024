// Opens a device, which must pass two trials before it sorts. Each is held once for each device,
// driver and version of pixsort, and its verdict is kept in the user's cache.
#include "kernels/device/check.h"
#include "lib/device/opencl/opencl.h"
#include "system/runtime.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

extern const char check_source[];

// The plain twin of kernels/device/check.cl.

enum { LANES = 8, WORDS = CHECK_ITEMS + LANES, SUM = CHECK_ITEMS * CHECK_ANSWERS };

static const CheckPlan PLAN = {.turns = CHECK_TURNS, .factor = -0x3B9ACA07, .shift = 7};

static uint32_t loop_of(uint32_t state) {
    for (uint32_t turn = 0; turn < PLAN.turns; turn++) state = (state ^ state >> 15) + turn;
    return state;
}

static uint32_t wide_of(uint32_t word, uint32_t state, uint32_t divisor) {
    int64_t product = (int32_t)word * PLAN.factor;
    return (uint32_t)((uint64_t)product >> PLAN.shift) + (uint32_t)(product / divisor) +
           (uint32_t)((uint64_t)word * state >> 32) + word % divisor;
}

static uint32_t lane_of(const uint32_t *words, uint32_t lane) {
    uint32_t step = words[lane] >> (PLAN.shift + 16);
    return step && words[lane] <= INT32_MAX ? step * step : words[LANES - 1 - lane];
}

static uint32_t vector_of(const uint32_t *words) {
    uint32_t sum = 0;
    for (uint32_t lane = 0; lane < LANES / 2; lane++) {
        uint32_t low = lane_of(words, lane), high = lane_of(words, lane + LANES / 2);
        sum += (2 * lane + 1) * (MIN(low, high) ^ high >> 1);
    }
    return sum;
}

static const char *find_mistake(const uint32_t *words, const uint32_t *answers, uint32_t group) {
    uint32_t sum = 0;
    for (uint32_t item = 0; item < CHECK_ITEMS; item++) {
        const uint32_t *own = answers + item * CHECK_ANSWERS;
        uint32_t state = loop_of(words[item]);
        if (own[CHECK_LOOP] != state) return "a long loop";
        if (own[CHECK_WIDE] != wide_of(words[item], state, item + 3)) return "64-bit arithmetic";
        if (own[CHECK_VECTOR] != vector_of(words + item)) return "vector arithmetic";
        if (own[CHECK_NEIGHBOUR] != words[item ^ (group - 1)]) return "local memory";
        sum += words[item];
    }
    return answers[SUM] == sum ? NULL : "an atomic sum";
}

static DeviceKernels *build(Sorter *sorter, uint32_t *group, Error *error) {
    for (;;) {
        char options[64];
        (void)snprintf(options, sizeof options, "-cl-std=CL1.2 -w -D GROUP=%u", *group);
        DeviceKernels *kernels = opencl_compile(sorter, check_source, options, error);
        if (!kernels || kernels->group_limit >= *group) return kernels;
        while (*group > kernels->group_limit) *group /= 2;
        opencl_free_kernels(kernels);
    }
}

// Fails if the device cannot build or run the check. Otherwise `mistake` names what it got wrong,
// or is NULL.
static bool run_check(Sorter *sorter, const char **mistake, Error *error) {
    const DeviceInfo *device = &sorter->device;
    uint32_t group = CHECK_ITEMS / 2, words[WORDS], answers[SUM + 1];
    // Such a CPU sorts with one work-item a group, and is slow to compile for many.
    if (device->kind == DEVICE_CPU && !device->is_scalar) group = 2;
    while (group > MAX(device->max_group, 1)) group /= 2;
    DeviceKernels *kernels = build(sorter, &group, error);
    if (!kernels) return false;
    for (uint32_t i = 0; i < WORDS; i++) words[i] = (i + 1) * 0x9E3779B9U;
    DeviceBuffer *given = device_buffer(sorter, sizeof words, words);
    DeviceBuffer *found = device_buffer(sorter, sizeof answers, NULL);
    device_launch(
        sorter, kernels,
        (DeviceLaunch){"check", CHECK_ITEMS / group, group,
                       DEVICE_ARGS(DEVICE_ARG(given), DEVICE_ARG(PLAN), DEVICE_ARG(found))});
    device_read(sorter, answers, found, sizeof answers);
    bool ran = device_finish(sorter, error);
    if (ran) *mistake = find_mistake(words, answers, group);
    device_free(sorter, given);
    device_free(sorter, found);
    opencl_free_kernels(kernels);
    return ran;
}

// A verdict is a note of a trial. Any text but these is damage, and the trial is held again.
static const char PASSED[] = "passed\n", FAILED[] = "failed\n";

typedef struct {
    char name[32], text[16];
    char path[PATH_BYTES]; // if there is a text
} Verdict;

static Verdict recall(const DeviceInfo *device, const char *trial, const char *subject) {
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

// Whether it gets a small sum with a known answer right. Only a wrong answer is held against it:
// failing to run may be for want of memory.
static bool check_answers(Sorter *sorter, Error *error) {
    const DeviceInfo *device = &sorter->device;
    Verdict verdict = recall(device, "check", check_source);
    if (strcmp(verdict.text, PASSED) == 0) return true;
    if (strcmp(verdict.text, FAILED) == 0)
        return FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                       "%s failed its check before; update its driver, or delete %s to check again",
                       device->name, verdict.path);
    sorter_log(sorter, PIXSORT_LOG_DETAIL, "check: %s", device->name);
    const char *mistake = NULL;
    if (!run_check(sorter, &mistake, error)) return false;
    record(&verdict, mistake ? FAILED : PASSED);
    return !mistake || FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                               "%s failed its check, by getting %s wrong; update its driver",
                               device->name, mistake);
}

// Whether it can build the kernels of an ordinary sort.
static bool check_builds(Sorter *sorter, Error *error) {
    static const KernelSpec full_sort = {.width = 1024, .height = 1024, .boxes = true};
    Verdict verdict = recall(&sorter->device, "build", backend_name(sorter->backend));
    if (strcmp(verdict.text, PASSED) == 0) return true;
    if (!sorter_build(sorter, &full_sort, error)) return false;
    record(&verdict, PASSED);
    return true;
}

bool backend_choose(const DeviceInfo *device, pixsort_subgroups *backend, Error *error) {
    if (*backend == PIXSORT_SUBGROUPS_AUTO)
        *backend = device->has_ptx ? PIXSORT_SUBGROUPS_PTX : PIXSORT_SUBGROUPS_OFF;
    bool khr = *backend == PIXSORT_SUBGROUPS_KHR;
    if (khr ? device->has_khr_subgroups : *backend != PIXSORT_SUBGROUPS_PTX || device->has_ptx)
        return true;
    return FAIL_AS(error, PIXSORT_UNSUPPORTED,
                   "%s lacks the %s subgroup back end, which needs %s; leave the choice automatic",
                   device->name, backend_name(*backend),
                   khr ? "cl_khr_subgroup_shuffle and cl_khr_subgroup_ballot" : "NVIDIA's driver");
}

// A last resort is spared the trial build, as there is nothing to turn to if that fails.
bool opencl_open(Sorter *sorter, bool is_last, Error *error) {
    const DeviceInfo *device = &sorter->device;
    if (device->version < 12)
        return FAIL_AS(error, PIXSORT_DEVICE_FAILED,
                       "%s is too old, with OpenCL %u.%u where 1.2 is needed; update its driver",
                       device->name, device->version / 10, device->version % 10);
    sorter->backend = sorter->settings.subgroups;
    return backend_choose(device, &sorter->backend, error) &&
           (sorter->own = allocate(1, sizeof(Opencl), error)) && check_answers(sorter, error) &&
           (is_last || check_builds(sorter, error));
}
