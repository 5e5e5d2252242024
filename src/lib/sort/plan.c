// The planner's table, and its choice of kernels and stages. passes.c plans the passes.
#include "lib/sort/plan.h"

#include <stdio.h>
#include <string.h>

// Under a fade, blocks hold unlike pixels. Each finer level has to part those, so coarse levels
// gain less, and a small radius would gather them in dimples. Wide windows cost more, so there are
// fewer epochs.
//
// The clean finish's wide goals hardly change and are soon met, so it saves passes. Its top level
// does not, as a block that it left astray would stay as a blot. Below the top, heat would only add
// to its noise, and however wide the window is, an assigned block's quarters have few cells to go.
//
// Among a vector's many axes, chance alone makes some swaps look good. So it gets less heat, keeps
// most of its weight in its own goal, and gains little from polish. In a large table, similar items
// fill a patch far wider than four neighbours, and small radii alone would scatter it. So the last
// goals keep something of wider ones, and the polish heeds them. With few axes a vector needs
// what colours do: wide radii and heat, which decide how the third axis folds. An even map is
// assigned so well that no swaps could mend it once heat broke it, and only a loose polish gains.
//
// A cooling toward a target gains more from length than a shrinking radius does.
// clang-format off
static const KindRow KINDS[] = {
    [KIND_SMOOTH] = {
        .closing_share = 12, .slack = 50, .heat = 36, .last_radius = 10, .tiny_times = 1,
        .top = 7, .growth = 18, .saving = 1,
        .refining_radius = 7, .cold_passes = 42, .refining_heat = 64,
        .block_tenths = 14, .block_widths = 2, .refining_epochs = {.roots = 2, .each_octave = 18}},
    [KIND_FADED] = {
        .closing_share = 12, .slack = 50, .heat = 36, .last_radius = 10, .tiny_times = 1,
        .top = 4, .growth = 10, .saving = 1,
        .refining_radius = 28, .cold_passes = 100, .refining_heat = 64,
        .block_tenths = 14, .block_widths = 2, .refining_epochs = {.roots = 1, .extra = 1}},
    [KIND_CLEAN] = {
        .closing_share = 4, .heat = 36, .last_radius = 10, .tiny_times = 1,
        .top = 21, .growth = 18, .saving = 3,
        .block_widths = 4, .refining_epochs = {.extra = 3}},
    [KIND_CLEAN_FADED] = {
        .closing_share = 4, .heat = 36, .last_radius = 10, .tiny_times = 1,
        .top = 12, .growth = 10, .saving = 3,
        .block_tenths = 14, .block_widths = 2, .refining_epochs = {.extra = 3}},
    [KIND_VECTORS] = {
        .closing_share = 60, .heat = 16, .last_radius = 11, .narrower = 9,
        .block_tenths = 12, .block_widths = 1, .work_tenths = 14, .heat_halves = 11,
        .centre_less = 1},
    [KIND_MANY_ITEMS] = {
        .closing_share = 66, .slack = 15, .heat = 14, .last_radius = 5, .narrower = 11,
        .block_tenths = 18, .block_widths = 1, .work_tenths = 19, .heat_halves = 5,
        .centre_less = 4, .averaged_tenths = 2, .goal_eighths = 22, .dwells = true},
    [KIND_FEW_AXES] = {
        .closing_share = 20, .slack = 20, .heat = 36, .last_radius = 11, .narrower = 3,
        .block_tenths = 12, .block_widths = 2, .work_tenths = 11, .heat_halves = 8,
        .centre_less = 4},
    [KIND_EVEN] = {
        .closing_share = 3, .slack = 90, .last_radius = 11, .narrower = 13,
        .block_tenths = 12, .block_widths = 2, .work_tenths = 5, .heat_halves = 8,
        .centre_less = 4},
    [KIND_TARGET] = {.heat = 40, .last_radius = 10, .tiny_times = 8},
    [KIND_FIXED] = {0},
};

static const EffortRow EFFORTS[] = {
    //                         each_octave  tiny_pixels  most_times  level_0  vector_quarters
    [PIXSORT_EFFORT_FAST]   = {        140,     1 << 13,          4,     200,               1},
    [PIXSORT_EFFORT_NORMAL] = {        420,     1 << 13,         16,     700,               4},
    [PIXSORT_EFFORT_BEST]   = {       3500,     1 << 18,        128,   20000,              40},
};
// clang-format on

static bool is_clean(const SortOptions *options) { return options->finish == PIXSORT_FINISH_CLEAN; }

KernelSpec plan_kernels(const SortOptions *options, uint32_t width, uint32_t height) {
    bool fixed = options->mode == PIXSORT_MODE_FIXED;
    bool disc = fixed && options->window == PIXSORT_WINDOW_DISC;
    bool rings = disc && options->radius > MAX_DIRECT_RADIUS;
    uint32_t channels = options->number_channels;
    KernelSpec spec = {
        .width = width,
        .height = height,
        .axes = vectors_most_axes(channels && options->guide ? channels + MAP_AXES : channels),
        .rings = rings,
        .boxes = !disc && options->mode != PIXSORT_MODE_TARGET,
        .wrap = options->edges == PIXSORT_EDGES_WRAP,
        .reach = options->has_reach && !options->fade,
        .fade = options->fade != NULL,
        .proximity = options->proximity != 0,
        .dither = options->dither || is_clean(options),
        .grain = is_clean(options),
        .most_lists = CURVES + fixed};
    if (disc) spec.radius = rings ? CORE_RADIUS : options->radius;
    // Resident tiles know nothing of wrapping or reach, and leave much of a narrow image unpaired.
    spec.resident = disc && !rings && !spec.wrap && !spec.reach && !spec.fade &&
                    MIN(width, height) > RESIDENT_HEIGHT;
    return spec;
}

static Kind kind_of(const SortOptions *options) {
    if (options->mode == PIXSORT_MODE_FIXED) return KIND_FIXED;
    if (options->mode == PIXSORT_MODE_TARGET) return KIND_TARGET;
    if (options->number_channels) return KIND_VECTORS;
    if (is_clean(options)) return options->fade ? KIND_CLEAN_FADED : KIND_CLEAN;
    return options->fade ? KIND_FADED : KIND_SMOOTH;
}

// The eye sees grain in lightness far more than in hue. A larger image has finer steps for grain to
// stand out from, and more pixels in which to hide that of hue.
static int32_t clean_stress(const Grid *grid) {
    enum { AT_SIDE_512 = 38, LEAST = 24, MOST = 96 };
    uint32_t stress =
        integer_sqrt((uint64_t)grid_mean_side(grid) * AT_SIDE_512 * AT_SIDE_512 / 512);
    return (int32_t)MIN(MAX(stress, LEAST), MOST);
}

// A line has room for one axis, and with wrapped edges a map's opposite sides would meet. So there
// only a guide is followed.
static MapSpec plan_map(const Plan *plan, const SortOptions *options, uint32_t strength) {
    enum { LEAST_DETAIL = MAP_DETAIL_ONE / 4, OCTAVES = 8 }; // over all the strengths
    if (!options->number_channels || !plan->is_full || plan->is_confined) return (MapSpec){0};
    if (options->guide && strength) {
        int64_t log_detail = fixed_log2(LEAST_DETAIL) + LOG_ONE * OCTAVES * strength / 100;
        return (MapSpec){MAP_OF_GUIDE, (uint32_t)fixed_exp2(log_detail)};
    }
    if (plan->kernels.wrap || grid_is_line(&plan->keys.grid)) return (MapSpec){0};
    if (options->number_channels == MAP_AXES) return (MapSpec){MAP_OF_COLUMNS, MAP_DETAIL_ONE};
    return (MapSpec){options->number_channels > MAP_AXES ? MAP_OF_PLANE : MAP_NONE, 0};
}

void plan_begin(Plan *plan, const SortOptions *options, uint32_t width, uint32_t height) {
    Grid grid = grid_of_size(width, height);
    // A free sort has a layout of its own, so a reach that is changing counts even where it allows
    // any trip. Once it rests there, the frames are free and follow that one.
    bool reach_binds = options->has_reach &&
                       (options->reach + 1ULL < grid_longer_side(&grid) || options->changed.reach);
    grid.reach = options->fade && !reach_binds ? grid_longer_side(&grid)
                                               : MIN(options->reach, PIXSORT_MAX_SIDE);
    uint32_t strength = options->guide || options->layout ? PIXSORT_DEFAULT_STRENGTH : 0;
    if (options->has_strength) strength = options->strength;
    *plan = (Plan){.options = *options,
                   .kind = kind_of(options),
                   .row = &KINDS[kind_of(options)],
                   .effort = &EFFORTS[options->effort],
                   .is_full = options->mode == PIXSORT_MODE_FULL,
                   .is_confined = reach_binds || options->fade,
                   .builds_up = options->most_iters &&
                                (options->iters < options->most_iters || options->changed.iters),
                   .seed = options->seed,
                   .kernels = plan_kernels(options, width, height),
                   .keys = {grid, options->space, options->translucent, .mixes = options->dither,
                            .dark_edges = options->edges == PIXSORT_EDGES_DARK,
                            .stress = is_clean(options) ? clean_stress(&grid) : 0,
                            .metric = options->metric, .scale = options->scale},
                   .guide = {options->layout, options->space, options->angle, options->reverse,
                             options->edges == PIXSORT_EDGES_WRAP, options->seed,
                             .strength = MIN(strength, PIXSORT_DEFAULT_STRENGTH),
                             .boldness = strength - MIN(strength, PIXSORT_DEFAULT_STRENGTH)}};
    plan->guide.stress = plan->keys.stress;
    plan->map = plan_map(plan, options, strength);
    plan->options.target = plan->options.guide = NULL;
    plan->options.fade = NULL;

    bool colours = !options->number_channels;
    bool target = colours && options->mode == PIXSORT_MODE_TARGET;
    // Assignment sends a pixel anywhere, and only a full sort forgets where its pixels were.
    plan->is_free = colours && plan->is_full && !plan->is_confined;
    // Following would add a frame's passes to those of all before it.
    plan->may_follow = plan->is_free && !plan->builds_up && !options->changed.seed;
    plan->will_follow = plan->may_follow && options->is_frame;
    plan->keys.has_checksum = plan->may_repeat = plan->may_follow && !options->changed.any;
    bool *stages = plan->stages;
    stages[STAGE_KEYS] = colours;
    stages[STAGE_VECTORS] = !colours;
    stages[STAGE_COVERAGE] = target;
    stages[STAGE_TINT] = target && options->dither && options->space != PIXSORT_SPACE_RGB;
    stages[STAGE_FLATS] = target && !options->dither; // a dither stretches no faint difference
    stages[STAGE_FADE] = colours && options->fade;
    // A full sort keeps no edge, and eddies would take pixels past a reach.
    stages[STAGE_SEAMS] = colours && plan->kernels.wrap && !plan->is_full && !plan->is_confined;
    stages[STAGE_SURVEY] = true;
    // A guide is paid for with smoothness, and a last radius above 1 asks for grain.
    stages[STAGE_ORDER] = stages[STAGE_KEEP_ORDERED] =
        plan->kind == KIND_VECTORS && plan->map.source != MAP_OF_GUIDE && options->last_radius <= 1;
    stages[STAGE_MAP] = plan->map.source != MAP_NONE;
    stages[STAGE_GUIDE] = colours && strength;
    // Wrapped edges leave no corner, and a line has room for only one axis of colour. In a clip, a
    // colour that is only just rare would flash.
    stages[STAGE_RARE_COLOURS] = is_clean(options) && plan->is_free && !plan->kernels.wrap &&
                                 !grid_is_line(&grid) && !options->is_frame;
    stages[STAGE_TOP_BY_COLOUR] = plan->is_free;
    stages[STAGE_TOP_IN_PLACE] = stages[STAGE_FADE] && plan->is_full;
    // However few its passes are, a pyramid leaves nothing of the picture.
    if ((stages[STAGE_TOP_BY_COLOUR] || stages[STAGE_TOP_IN_PLACE]) && !plan->builds_up)
        plan->most_depth = MAX_DEPTH;
}

// More of them are an area that is held, which has weight enough. A map that the user gave comes
// first.
uint32_t plan_pins(const Plan *plan, const Survey *survey) {
    bool is_directed = plan->map.source == MAP_OF_GUIDE || plan->map.source == MAP_OF_COLUMNS;
    bool is_free = plan->kind == KIND_VECTORS && plan->is_full && !plan->is_confined;
    bool are_few = survey->pinned <= integer_sqrt(survey->movable);
    return is_free && !is_directed && are_few ? survey->pinned : 0;
}

static void plan_finish(Plan *plan, const Findings *found) {
    // A longer run is asked for a new arrangement even of an image that is sorted already, so it
    // may be a little rougher.
    enum { SHORT_RUN = 1000, LONG_RUNS_PERCENT = 105 };
    const SortOptions *options = &plan->options;
    const Survey *image = &found->image;
    bool is_short = options->has_iters && options->iters < SHORT_RUN;
    bool moves = plan_passes(plan) && image->movable > 1;
    // A sort that is told where its colours may go pays for that with smoothness.
    bool smooths =
        moves && plan->is_full && !plan->kernels.fade && !found->guide_detail[found->depth];
    // A clean sort has grain on purpose, a frame that fell back to its input would flash, and keys
    // show too little of vectors. Dark and wrapped edges ask for more than a smooth inside.
    plan->stages[STAGE_KEEP_INPUT] = smooths && plan->kind == KIND_SMOOTH && !found->follows &&
                                     !plan->builds_up &&
                                     (is_short || options->edges == PIXSORT_EDGES_NEUTRAL);
    plan->keep_percent = is_short ? 100 : LONG_RUNS_PERCENT;
    // Turning a line round changes none of its steps, if all that is visible in it may move.
    plan->stages[STAGE_TURN_LINE] =
        smooths && grid_is_line(&image->grid) && !image->pinned && !plan->is_confined;
    plan->stages[STAGE_STRAYS] = moves && plan->kind == KIND_TARGET && !plan->kernels.fade &&
                                 !plan->kernels.axes && !is_short;
    plan->strays_reach = plan->kernels.reach ? image->grid.reach : ANY_REACH;
    // A dither's dots are far from their targets on purpose, so only a perfect fit is surely
    // better.
    plan->strays_exact = options->dither;
}

// The row for many items spends its time on wide radii. That pays only where their means have a
// plane to follow, the items are free to find any layout, and there are passes to spare.
static Kind kind_of_vectors(const Plan *plan, const Findings *found) {
    enum { MANY_ITEMS = 2048, MOST_ITEMS = 1 << 16, AMPLE_PASSES = 1500 };
    if (found->is_even) return KIND_EVEN;
    if (found->has_few_axes) return KIND_FEW_AXES;
    const SortOptions *options = &plan->options;
    uint32_t items = found->image.movable;
    bool suits = found->plane_percent > 100 / 3 && items >= MANY_ITEMS && items <= MOST_ITEMS;
    bool is_free = plan->is_full && !plan->is_confined && !plan->kernels.wrap &&
                   !found->is_mapped && !grid_is_line(&found->image.grid);
    bool has_time = options->has_iters ? options->iters >= AMPLE_PASSES
                                       : options->effort != PIXSORT_EFFORT_FAST;
    return suits && is_free && has_time ? KIND_MANY_ITEMS : KIND_VECTORS;
}

void plan_complete(Plan *plan, const Findings *found) {
    if (plan->kind == KIND_VECTORS) plan->row = &KINDS[kind_of_vectors(plan, found)];
    plan->depth = found->repeats ? 0 : found->depth;
    plan->assignment = plan_assignment(plan, found);
    plan->holds = (plan->kernels.reach || plan->kernels.fade) && !found->image.grid.reach;
    if (!found->depth) plan->stages[STAGE_TOP_BY_COLOUR] = plan->stages[STAGE_TOP_IN_PLACE] = false;
    plan->stages[STAGE_MAP] = found->is_mapped;
    if (found->repeats)
        plan->levels[0].end = 0;
    else
        plan_levels(plan, found);
    plan_finish(plan, found);
}

void plan_for_iters(Plan *plan, const Findings *found, uint32_t iters) {
    plan->options.has_iters = true;
    plan->options.iters = iters;
    plan_complete(plan, found);
}

// Adds to the text of `line`, as far as there is room.
#define APPEND(line, ...)                                                                          \
    (void)snprintf((line) + strlen(line), PLAN_LINE - strlen(line), __VA_ARGS__)

static void describe_stages(const Plan *plan, Stage first, Stage end, char line[PLAN_LINE]) {
    static const char *const NAMES[] = {[STAGE_KEYS] = "keys",
                                        [STAGE_VECTORS] = "vectors",
                                        [STAGE_COVERAGE] = "colour coverage",
                                        [STAGE_TINT] = "tint",
                                        [STAGE_FLATS] = "flat areas",
                                        [STAGE_FADE] = "fade",
                                        [STAGE_SEAMS] = "seams",
                                        [STAGE_SURVEY] = "survey",
                                        [STAGE_ORDER] = "look for order",
                                        [STAGE_MAP] = "map",
                                        [STAGE_GUIDE] = "guide",
                                        [STAGE_RARE_COLOURS] = "rare colours",
                                        [STAGE_TOP_BY_COLOUR] = "assignment to blocks",
                                        [STAGE_TOP_IN_PLACE] = "blocks in place",
                                        [STAGE_KEEP_INPUT] = "keep a smoother input",
                                        [STAGE_KEEP_ORDERED] = "keep a smoother input",
                                        [STAGE_TURN_LINE] = "turn dark to light",
                                        [STAGE_STRAYS] = "strays"};
    uint32_t count = 0;
    for (Stage stage = first; stage < end; stage++)
        if (plan->stages[stage]) APPEND(line, "%s%s", count++ ? ", " : "", NAMES[stage]);
    if (!count) APPEND(line, "nothing");
}

static double pixels_of(int64_t log_radius) { return (double)fixed_exp2(log_radius) / RADIUS_UNIT; }

static void describe_schedule(const Schedule *schedule, char line[PLAN_LINE]) {
    static const char *const CLOSINGS[] = {
        [CLOSE_POLISH] = "polish", [CLOSE_GRAIN] = "grain", [CLOSE_DITHER] = "dither"};
    const Shrinking *shrinking = &schedule->shrinking;
    APPEND(line, "%dx%d: %u passes ", schedule->grid.width, schedule->grid.height,
           schedule->seeking_passes);
    if (schedule->seeking == SEEK_SHRINKING)
        APPEND(line, "from radius %.1f to %.1f in %u epochs, heat up to %u/%d",
               pixels_of(shrinking->first_log_radius), pixels_of(shrinking->last_log_radius),
               shrinking->epochs, shrinking->heat.most, HEAT_ONE);
    else if (schedule->seeking == SEEK_FIXED)
        APPEND(line, "in a %s of radius %u%s", schedule->kernels.boxes ? "square" : "disc",
               schedule->fixed.radius, schedule->kernels.resident ? ", in resident tiles" : "");
    else
        APPEND(line, "toward the target, heat up to %u/%d", schedule->target.heat, HEAT_ONE);
    if (schedule->curves) APPEND(line, ", along curves");
    if (schedule->passes > schedule->seeking_passes)
        APPEND(line, ", then %u of %s", schedule->passes - schedule->seeking_passes,
               CLOSINGS[schedule->closing]);
}

bool plan_describe(const Plan *plan, uint32_t index, char line[PLAN_LINE]) {
    (void)snprintf(line, PLAN_LINE, "plan: ");
    if (index == 0) {
        APPEND(line, "before the passes: ");
        describe_stages(plan, STAGE_KEYS, FIRST_STAGE_AFTER, line);
    } else if (index <= plan->depth + 1) {
        describe_schedule(&plan->levels[plan->depth + 1 - index].schedule, line);
    } else {
        APPEND(line, "after the passes: ");
        describe_stages(plan, FIRST_STAGE_AFTER, STAGE_COUNT, line);
    }
    return index <= plan->depth + 2;
}
