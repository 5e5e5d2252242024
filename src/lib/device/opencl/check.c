// The host's side of kernels/device/check.cl, and its plain twin.
#include "lib/device/opencl/check.h"

#include "base/base.h"
#include "kernels/device/check.h"

#include <stdio.h>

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

static OclProgram *build(OclQueue *queue, uint32_t *group, Error *error) {
    for (;;) {
        char options[64];
        (void)snprintf(options, sizeof options, "-cl-std=CL1.2 -w -D GROUP=%u", *group);
        OclProgram *program = ocl_build(queue, check_source, options, error);
        if (!program || ocl_group_limit(program) >= *group) return program;
        while (*group > ocl_group_limit(program)) *group /= 2;
        ocl_program_free(program);
    }
}

bool check_device(OclQueue *queue, const OclDevice *device, const char **mistake, Error *error) {
    uint32_t group = CHECK_ITEMS / 2, words[WORDS], answers[SUM + 1];
    // Such a CPU sorts with one work-item a group, and is slow to compile for many.
    if (device->kind == OCL_CPU && !device->is_scalar) group = 2;
    while (group > MAX(device->max_group, 1)) group /= 2;
    OclProgram *program = build(queue, &group, error);
    if (!program) return false;
    for (uint32_t i = 0; i < WORDS; i++) words[i] = (i + 1) * 0x9E3779B9U;
    OclBuffer *given = ocl_buffer(queue, sizeof words, words);
    OclBuffer *found = ocl_buffer(queue, sizeof answers, NULL);
    ocl_launch(queue, program,
               (OclLaunch){"check", CHECK_ITEMS / group, group,
                           OCL_ARGS(OCL_ARG(given), OCL_ARG(PLAN), OCL_ARG(found))});
    ocl_read(queue, answers, found, sizeof answers);
    bool ran = ocl_finish(queue, error);
    if (ran) *mistake = find_mistake(words, answers, group);
    ocl_buffer_free(given);
    ocl_buffer_free(found);
    ocl_program_free(program);
    return ran;
}
