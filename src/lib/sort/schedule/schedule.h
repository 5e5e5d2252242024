// The passes made on one grid, in order. Any of them follows from the seed and its number alone.
#pragma once

#include "lib/engine.h"
#include "lib/sort/keys/survey.h"
#include "lib/sort/schedule/curve.h"
#include "lib/sort/schedule/window.h"

typedef struct {
    SortOptions options;
    Frame frame;
    uint32_t movable;
    CurveKind curves;
    bool uses_lut; // the device's lists are the opacity LUT, if so, and then the curves, if any
    uint32_t passes;
    uint32_t seeking_passes; // those toward aims; the rest polish, or dither
    uint32_t clique_rounds;  // passes made with each clique
    struct {
        bool mirrors;
        Window window;
    } fixed;
    struct {
        uint32_t levels;         // each has a radius and aims of its own
        uint32_t opening_levels; // the first, which seek opening_aims instead
        bool refines;            // the layout is settled already
        uint32_t heat;           // of every level, for vectors
        uint32_t evenness, spacing, slack, guide_detail;
        int64_t first_log_radius, last_log_radius; // of the radius in RADIUS_UNITs
    } shrinking;
} Schedule;

// The radius of the disc or core that is summed tap by tap, or 0 where there is none.
uint32_t direct_radius(const SortOptions *options);

// Whether the window is a disc too large to be all core.
bool has_rings(const SortOptions *options);

// Whether such a sort may take its aims from a summed-area table.
bool may_use_table(const SortOptions *options);

// Whether such a sort makes mirror passes, unless its pixels turn out to be sparse.
bool may_mirror(const SortOptions *options, uint32_t width, uint32_t height);

// The passes that a fixed radius makes.
uint32_t fixed_passes(const SortOptions *options);

// Whether a reach or a fade keeps any pixel from any place.
static inline bool is_confined(const SortOptions *options, const Frame *frame) {
    return frame->has_fade ||
           (options->has_reach && options->reach + 1ULL < frame_longer_side(frame));
}

// Whether such a sort, if it is long enough, begins with the opening.
bool schedule_opens(const SortOptions *options, const Survey *survey);

Schedule schedule_make(const SortOptions *options, const Survey *survey);

// For a grid that comes from a sorted coarser one: only the smallest radii are left to do.
Schedule schedule_refine(const SortOptions *options, const Survey *survey, uint32_t passes,
                         bool finest);

// The first and the last window of a shrinking radius. Other schedules give none.
void schedule_end_windows(const Schedule *schedule, Window ends[2]);

static inline WindowBounds schedule_bounds(const Schedule *schedule) {
    return (WindowBounds){schedule->frame.width, schedule->frame.height, schedule->options.edges};
}

typedef struct {
    Window window; // with which aims are worked out first, if any
    Step step;
    uint32_t passes; // that the step makes
    uint32_t radius; // of its level, in RADIUS_UNITs; 0 unless the radius shrinks
} Scheduled;

// The step that begins at `pass`, cut short so as not to go past `stop`.
Scheduled schedule_step(const Schedule *schedule, uint32_t pass, uint32_t stop);
