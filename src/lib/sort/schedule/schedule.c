#include "lib/sort/schedule.h"
#include "base/maths.h"
#include "lib/sort/schedule/modes.h"
#include "lib/sort/vectors.h"

enum { FINEST_RADIUS = 10 }; // in RADIUS_UNITs

static const Mode *const MODES[] = {[PIXSORT_MODE_FULL] = &SHRINKING_MODE,
                                    [PIXSORT_MODE_RANGE] = &SHRINKING_MODE,
                                    [PIXSORT_MODE_FIXED] = &FIXED_MODE,
                                    [PIXSORT_MODE_TARGET] = &TARGET_MODE};

bool may_use_table(const SortOptions *options) {
    return options->mode != PIXSORT_MODE_TARGET && (has_rings(options) || !direct_radius(options));
}

KernelSpec plan_kernels(const SortOptions *options, uint32_t width, uint32_t height) {
    bool fixed = options->mode == PIXSORT_MODE_FIXED;
    return (KernelSpec){.width = width,
                        .height = height,
                        .axes = vectors_most_axes(options->number_channels),
                        .radius = direct_radius(options),
                        .rings = has_rings(options),
                        .boxes = !direct_radius(options) && may_use_table(options),
                        .mirrors = may_mirror(options, width, height),
                        .wrap = options->edges == PIXSORT_EDGES_WRAP,
                        .reach = options->has_reach && !options->fade,
                        .fade = options->fade != NULL,
                        .proximity = options->proximity != 0,
                        .dither = options->dither || is_clean(options),
                        .grain = is_clean(options),
                        .most_lists = CURVES + fixed,
                        .passes = fixed ? fixed_passes(options) : 0};
}

void schedule_ring_boxes(const Schedule *schedule, Box boxes[RING_BOXES]) {
    window_rings(schedule_bounds(schedule), schedule->options.radius, boxes);
}

int64_t finest_log_radius(void) { return fixed_log2(FINEST_RADIUS); }

int64_t widest_log_radius(const Schedule *schedule) {
    uint32_t radius = grid_longer_side(&schedule->grid) * RADIUS_UNIT / 2;
    // With wrapped edges, all the goals are the same at half the side.
    if (schedule->options.edges == PIXSORT_EDGES_WRAP) radius = radius * 3 / 4;
    if (schedule->options.has_reach) radius = MIN(radius, 2 * schedule->grid.reach * RADIUS_UNIT);
    return fixed_log2(MAX(radius, FINEST_RADIUS));
}

uint32_t passes_wanted(const Schedule *schedule, int64_t span, uint32_t tiny_times) {
    if (schedule->options.has_iters) return schedule->options.iters;
    // A small image gets twice the passes, and a tiny one as much work as `pixels` would take.
    static const struct {
        uint32_t each_octave, pixels, most_times;
    } efforts[] = {
        [PIXSORT_EFFORT_FAST] = {140, 1 << 13, 4},
        [PIXSORT_EFFORT_NORMAL] = {420, 1 << 13, 16},
        [PIXSORT_EFFORT_BEST] = {3500, 1 << 18, 128},
    };
    uint32_t effort = schedule->options.effort;
    // A polishing pass visits still pixels too, and a vector is eight pixels wide.
    uint64_t pixels = (uint64_t)MAX(schedule->grid.width, 8) * (uint64_t)schedule->grid.height;
    uint64_t times = (uint64_t)efforts[effort].pixels * tiny_times / pixels;
    times = MIN(MAX(times, pixels <= SMALL_PIXELS ? 2 : 1), efforts[effort].most_times);
    return (uint32_t)(efforts[effort].each_octave * times * (uint64_t)MAX(span, LOG_ONE) / LOG_ONE);
}

uint32_t rounds_for(uint32_t passes, int64_t span) {
    enum { CLIQUES_EACH_OCTAVE = 8 };
    uint32_t octaves = (uint32_t)divide_up((uint64_t)MAX(span, 1), LOG_ONE);
    return MIN(MAX(passes / (CLIQUES_EACH_OCTAVE * octaves), 1), CLIQUE_ROUNDS);
}

static Near pairing_within(const Schedule *schedule, Random *random, uint32_t bits) {
    const Grid *grid = &schedule->grid;
    if (schedule->curves != CURVE_OF_PLACES)
        return pairing_on_grid(random, grid, bits, schedule->options.edges == PIXSORT_EDGES_WRAP);
    // Such a block holds between all of its pixels and the image's average share of them.
    uint64_t width = (uint64_t)grid->width, height = (uint64_t)grid->height;
    uint32_t full = MIN(bits, ceil_log2(width)) + MIN(bits, ceil_log2(height));
    uint32_t thinning = random_below(random, ceil_log2(width * height / schedule->movable) + 1);
    uint32_t list = schedule->uses_lut + random_below(random, CURVES);
    return pairing_on_curve(random, list * schedule->movable, schedule->movable,
                            MAX(full, thinning + 2) - thinning);
}

Near near_within(const Schedule *schedule, Random *random, uint32_t bits) {
    if (schedule->options.has_reach) bits = MIN(bits, ceil_log2(2ULL * schedule->grid.reach + 2));
    Near near = pairing_within(schedule, random, bits);
    near.least_reach = (1U << bits) / 4; // with less, hardly any partner would be in reach
    return near;
}

uint32_t cooled(uint32_t heat, uint64_t pass, uint64_t count) {
    uint64_t warm = 3 * count;
    return 5 * pass >= warm ? 0 : (uint32_t)((heat * (warm - 5 * pass) + warm / 2) / warm);
}

Schedule schedule_make(const SortOptions *options, const Survey *survey) {
    Schedule schedule = {.options = *options,
                         .grid = survey->grid,
                         .movable = survey->movable,
                         .curves = survey->sparse ? CURVE_OF_PLACES : CURVE_NONE};
    schedule.options.target = NULL; // it is the caller's
    MODES[options->mode]->plan(&schedule, survey);
    schedule.kernels =
        plan_kernels(options, (uint32_t)survey->grid.width, (uint32_t)survey->grid.height);
    schedule.kernels.mirrors = schedule.fixed.mirrors;
    if (survey->movable < 2) {
        schedule.curves = CURVE_NONE;
        schedule.uses_lut = false;
    }
    return schedule;
}

static Scheduled closing_step(const Schedule *schedule, uint32_t pass) {
    Random random = random_for(schedule->options.seed, pass);
    if (is_clean(&schedule->options))
        return (Scheduled){.step = graining_step(schedule, &random), .passes = 1};
    if (schedule->options.dither)
        return (Scheduled){.step = dithering_step(schedule, &random, pass), .passes = 1};
    Polish polish =
        pairing_polish(&random, &schedule->grid, schedule->options.edges == PIXSORT_EDGES_WRAP);
    polish.slack = cooled(schedule->shrinking.slack, pass - schedule->seeking_passes,
                          schedule->passes - schedule->seeking_passes);
    return (Scheduled){.step = {STEP_POLISH, {.polish = polish}}, .passes = 1};
}

Scheduled schedule_step(const Schedule *schedule, uint32_t pass, uint32_t stop) {
    if (pass >= schedule->seeking_passes) return closing_step(schedule, pass);
    uint32_t rounds = schedule->clique_rounds, start = pass / rounds * rounds;
    Random random = random_for(schedule->options.seed, start);
    Scheduled next = MODES[schedule->options.mode]->step(schedule, &random, start);
    next.passes = MIN(MIN(start + rounds, schedule->seeking_passes), stop) - pass;
    if (pass > start) next.window.kind = WINDOW_NONE;
    if (next.step.kind == STEP_NEAR) {
        next.step.as.near.first_round = pass - start;
        next.step.as.near.end_round = pass - start + next.passes;
    }
    return next;
}
