// What a sort may be asked to do. A zeroed struct is the default full sort with seed 0.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SORT_MAX_RADIUS 65535U
#define SORT_MAX_ITERS 1000000000U

typedef enum {
    MODE_FULL,   // the radius shrinks from half the longer side to under a pixel
    MODE_RANGE,  // it shrinks from `radius` to `last_radius`
    MODE_FIXED,  // it stays at `radius`
    MODE_TARGET, // pixels seek the colours of a picture, and ignore their neighbours
} SortMode;

typedef enum { EFFORT_NORMAL, EFFORT_FAST, EFFORT_BEST } Effort;
typedef enum { SPACE_LAB, SPACE_OKLAB, SPACE_RGB } Space;
typedef enum { EDGES_NEUTRAL, EDGES_DARK, EDGES_WRAP } Edges;
typedef enum { WINDOW_DISC, WINDOW_BOX } Window;
typedef enum { TRANSLUCENT_AUTO, TRANSLUCENT_KEEP, TRANSLUCENT_MOVE } Translucent;

// Everything here bears on the result.
typedef struct {
    SortMode mode;
    uint32_t radius, last_radius; // radius >= last_radius >= 1
    bool has_iters;               // if not: 1000 passes in MODE_FIXED, else by `effort`
    uint32_t iters;
    Effort effort;
    bool has_reach;
    uint32_t reach;
    Space space;
    Edges edges;   // no meaning in MODE_TARGET
    Window window; // MODE_FIXED only
    Translucent translucent;
    uint64_t seed;
} SortOptions;

// --iters 0, which needs no keys and no device.
static inline bool options_copy_only(const SortOptions *options) {
    return options->has_iters && !options->iters;
}

typedef enum {
    SUBGROUPS_AUTO,
    SUBGROUPS_EMULATED,
    SUBGROUPS_KHR,
    SUBGROUPS_PTX,
    SUBGROUPS_OFF,
} Subgroups;

enum { TILE_AUTO = 0, TILE_OFF = 1 };

typedef enum { DEVICE_ANY, DEVICE_GPU, DEVICE_CPU, DEVICE_INDEX } DeviceChoice;

// Nothing here bears on the result.
typedef struct {
    DeviceChoice device;
    uint32_t device_index;
    Subgroups subgroups;
    uint32_t tile;   // TILE_AUTO, TILE_OFF, 8, 16 or 32
    bool many_sizes; // a batch: build one program for every size, not one for each
    // Takes a line for each device, back end and build. May be NULL.
    void (*log)(void *context, const char *line);
    void *log_context;
} SorterOptions;
