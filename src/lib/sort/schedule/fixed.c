// A fixed radius: every pass is judged against goals that are current at its start.
#include "lib/sort/schedule.h"
#include "lib/sort/schedule/modes.h"
#include "lib/sort/schedule/trips.h"

enum {
    USUAL_PASSES = 1000,
    // One pass in so many is a far one, which costs several mirror passes.
    FAR_PERIOD = 3,
    FAR_PERIOD_AMONG_MIRRORS = 64,
};

static bool has_disc(const SortOptions *options) {
    return options->mode == PIXSORT_MODE_FIXED && options->window == PIXSORT_WINDOW_DISC;
}

bool has_rings(const SortOptions *options) {
    return has_disc(options) && options->radius > MAX_DIRECT_RADIUS;
}

uint32_t direct_radius(const SortOptions *options) {
    return has_rings(options) ? CORE_RADIUS : has_disc(options) ? options->radius : 0;
}

// A mirror pass knows nothing of wrapping or reach, and leaves too much of a small image unpaired.
bool may_mirror(const SortOptions *options, uint32_t width, uint32_t height) {
    return has_disc(options) && !has_rings(options) && options->edges != PIXSORT_EDGES_WRAP &&
           !options->has_reach && !options->fade && MIN(width, height) > 4 * MIRROR_BAND;
}

uint32_t fixed_passes(const SortOptions *options) {
    return options->has_iters ? options->iters : USUAL_PASSES;
}

static void plan(Schedule *schedule, const Survey *survey) {
    const SortOptions *options = &schedule->options;
    WindowBounds bounds = schedule_bounds(schedule);
    schedule->passes = schedule->seeking_passes = fixed_passes(options);
    schedule->grid.has_flats = survey->smooth;
    schedule->clique_rounds = 1;
    schedule->uses_lut = !is_tethered(&schedule->options, &schedule->grid);
    schedule->fixed.mirrors =
        !survey->sparse && may_mirror(options, (uint32_t)bounds.width, (uint32_t)bounds.height);
    Box boxes[RING_BOXES];
    schedule->fixed.window = has_rings(options) ? window_rings(bounds, options->radius, boxes)
                             : has_disc(options)
                                 ? (Window){.kind = WINDOW_DISC}
                                 : window_square(bounds, options->radius * RADIUS_UNIT);
}

static Scheduled step(const Schedule *schedule, Random *random, uint32_t pass) {
    Window window = schedule->fixed.window;
    uint32_t period = schedule->fixed.mirrors ? FAR_PERIOD_AMONG_MIRRORS : FAR_PERIOD;
    if (schedule->uses_lut && pass % period == 0)
        return (Scheduled){window,
                           .step = {STEP_FAR, {.far = pairing_far(random, schedule->movable)}}};
    if (schedule->fixed.mirrors)
        return (Scheduled){
            .step = {STEP_MIRROR, {.mirror = pairing_mirror(random, &schedule->grid)}}};
    uint32_t bits = MAX(ceil_log2(schedule->options.radius), 2) + 1 + random_below(random, 3);
    // Blocks that overhang an edge leave pixels unpaired, so they stay small beside the image.
    bits = MIN(bits, MAX(ceil_log2(grid_longer_side(&schedule->grid)), 7) - 3);
    if (schedule->grid.has_fade && random_below(random, 2))
        bits = bits_of_any_trip(&schedule->grid, random, 2);
    return (Scheduled){window, .step = {STEP_NEAR, {.near = near_within(schedule, random, bits)}}};
}

const Mode FIXED_MODE = {plan, step};
