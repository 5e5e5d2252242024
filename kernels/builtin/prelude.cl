// Stands in for an OpenCL runtime, so that clang can compile the kernels as plain functions: the
// defines of a build, and the built-in functions that the kernels use. It has no code of its own
// that could race.
// A runtime defines this, but clang does not. It keeps the host's headers out of types.h.
#define __OPENCL_VERSION__ 120
#include <opencl-c-base.h>

#include "unit.h"

#define BACKEND BACKEND_off
#define LANES 1
#define GROUP 1
#define COLUMN_GROUP 1
#define STRIP_GROUP 1
#define TILE 0
#define ITERATIONS (RESIDENT ? RESIDENT_PASSES : 1)
#define SPAN UNIT_SPAN
#define TOTALS_WIDTH UNIT_TOTALS_WIDTH
#define BLUR_WIDTH UNIT_BLUR_WIDTH
#define BLUR_HEIGHT UNIT_BLUR_HEIGHT

// A unit is for one small disc, or else for all that has no radius compiled in.
#define BOXES (RADIUS == 0)
#define RESIDENT (RADIUS && !RINGS)

// A runtime builds each mix of features anew. Here the grid that is in scope tells them, and a unit
// heeds those of its FEATURES, or else all.
#ifndef FEATURES
#define FEATURES (~0U)
#endif
#define WRAP HAS_FEATURE(FEATURE_WRAP)
#define REACH HAS_FEATURE(FEATURE_REACH)
#define FADE HAS_FEATURE(FEATURE_FADE)
#define PROXIMITY HAS_FEATURE(FEATURE_PROXIMITY)
#define DITHER HAS_FEATURE(FEATURE_DITHER)
#define GRAIN HAS_FEATURE(FEATURE_GRAIN)
#define SMALL_DISC HAS_FEATURE(FEATURE_SMALL_DISC)
#define HAS_FEATURE(feature) ((grid.features & (FEATURES) & (feature)) != 0)

#define kernel static __attribute__((noinline))
#define reqd_work_group_size(...) unused
#define vec_type_hint(...) unused

#define get_global_id(axis) pixsort_unit_group()
#define get_group_id(axis) pixsort_unit_group()
#define get_global_size(axis) pixsort_unit_groups()
#define get_local_id(axis) 0U
#define atomic_add(word, value) __atomic_fetch_add(word, value, __ATOMIC_RELAXED)
#define convert_int16(vector) __builtin_convertvector(vector, int16)
#define convert_short16(vector) __builtin_convertvector(vector, short16)

#define OVERLOADED static inline __attribute__((overloadable, always_inline))

#define DEFINE_BOUNDS(Type)                                                                        \
    OVERLOADED Type min(Type a, Type b) { return a < b ? a : b; }                                  \
    OVERLOADED Type max(Type a, Type b) { return a > b ? a : b; }

DEFINE_BOUNDS(int)
DEFINE_BOUNDS(uint)
DEFINE_BOUNDS(int8)
DEFINE_BOUNDS(uint8)

OVERLOADED int clamp(int value, int least, int most) { return min(max(value, least), most); }

OVERLOADED uint clz(uint bits) { return bits ? __builtin_clz(bits) : 32; }
OVERLOADED int clz(int bits) { return clz((uint)bits); }
OVERLOADED ulong clz(ulong bits) { return bits ? __builtin_clzl(bits) : 64; }
OVERLOADED long clz(long bits) { return clz((ulong)bits); }
OVERLOADED uint popcount(uint bits) { return __builtin_popcount(bits); }
OVERLOADED ulong popcount(ulong bits) { return __builtin_popcountl(bits); }
