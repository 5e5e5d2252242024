// What the device check's kernel and its twin on the host agree on. Both compile this file.
#ifndef PIXSORT_KERNEL_CHECK_H
#define PIXSORT_KERNEL_CHECK_H

#ifdef __OPENCL_VERSION__
typedef uint uint32_t;
typedef long int64_t;
#else
#include <stdint.h>
#endif

#define CHECK_ITEMS 32    // in the launch
#define CHECK_TURNS 70000 // Mesa 22.3 ends a loop after 65,535

typedef struct {
    int64_t factor;
    uint32_t turns, shift;
} CheckPlan;
typedef char CheckPlanHasItsSize[sizeof(CheckPlan) == 16 ? 1 : -1]; // as in types.h

// Each work-item gives these answers. One more word, after all of theirs, takes their atomic sum.
enum { CHECK_LOOP, CHECK_WIDE, CHECK_VECTOR, CHECK_NEIGHBOUR, CHECK_ANSWERS };

#endif
