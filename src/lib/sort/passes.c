// The planner's second half: a schedule for each level, from the plan's rows and the findings.
#include "lib/sort/plan.h"

enum {
    SMALL_PIXELS = 1 << 17,
    // With fewer passes than this for each halving of the radius, a photograph gets rougher.
    LEAST_EACH_OCTAVE = 100,
};

// A fade is a reach that is shorter in places, and the grid's reach is then the greatest.
static bool has_reach(const Plan *plan) { return plan->kernels.reach || plan->kernels.fade; }

// Whether the reach is so short that most partners from anywhere would be out of it.
static bool is_tethered(const Plan *plan, const Grid *grid) {
    return has_reach(plan) && grid->reach < grid_longer_side(grid) / 2;
}

static Schedule schedule_begin(const Plan *plan, const Grid *grid, uint32_t movable,
                               uint64_t seed) {
    Schedule schedule = {.kernels = plan->kernels,
                         .grid = *grid,
                         .bounds = {grid->width, grid->height, plan->options.edges},
                         .seed = seed,
                         .movable = movable,
                         .most_bits = has_reach(plan) ? ceil_log2(2ULL * grid->reach + 2) : 32,
                         .mixes_trips = plan->kernels.fade || plan->kernels.proximity};
    schedule.kernels.width = (uint32_t)grid->width;
    schedule.kernels.height = (uint32_t)grid->height;
    return schedule;
}

static uint32_t octaves_in(int64_t span) {
    return (uint32_t)divide_up((uint64_t)MAX(span, 1), LOG_ONE);
}

// A short run spends fewer rounds on each clique, to have enough of them.
static uint32_t rounds_for(uint32_t passes, int64_t span) {
    enum { CLIQUES_EACH_OCTAVE = 8 };
    return MIN(MAX(passes / (CLIQUES_EACH_OCTAVE * octaves_in(span)), 1), CLIQUE_ROUNDS);
}

// The logarithm of the widest radius that is of any use.
static int64_t widest_log_radius(const Plan *plan, const Grid *grid) {
    uint32_t radius = grid_longer_side(grid) * RADIUS_UNIT / 2;
    // With wrapped edges, all the goals are the same at half the side.
    if (plan->kernels.wrap) radius = radius * 3 / 4;
    if (has_reach(plan)) radius = MIN(radius, 2 * grid->reach * RADIUS_UNIT);
    return fixed_log2(MAX(radius, plan->row->last_radius));
}

// A small image gets twice the effort's passes, and a tiny one more.
static uint64_t colours_each_octave(const Plan *plan, const Grid *grid, uint32_t tiny_times) {
    // A polishing pass visits still pixels too, and a vector is eight pixels wide.
    uint64_t pixels = (uint64_t)MAX(grid->width, 8) * (uint64_t)grid->height;
    uint64_t times = (uint64_t)plan->effort->tiny_pixels * tiny_times / pixels;
    times = MIN(MAX(times, pixels <= SMALL_PIXELS ? 2 : 1), plan->effort->most_times);
    return plan->effort->each_octave * times;
}

static uint64_t vectors_each_octave(const Plan *plan, uint32_t movable) {
    enum { TIMES_SIDE = 72000, LEAST = 250, MOST = 2000 }; // the side of a square as large
    uint64_t normal = MIN(MAX(TIMES_SIDE / (integer_sqrt(movable) + 1), LEAST), MOST);
    return normal * plan->row->work_tenths * plan->effort->vector_quarters / 40;
}

// The options' passes, or those that the effort spends on a radius that shrinks by `span`.
static uint32_t passes_wanted(const Plan *plan, const Schedule *schedule, int64_t span) {
    if (plan->options.has_iters) return plan->options.iters;
    uint64_t each = plan->kind == KIND_VECTORS
                        ? vectors_each_octave(plan, schedule->movable)
                        : colours_each_octave(plan, &schedule->grid, plan->row->tiny_times);
    return (uint32_t)(each * (uint64_t)MAX(span, LOG_ONE) / LOG_ONE);
}

// A fixed radius

// The tiles shift at each launch, often enough that their gutters leave no trace. Only far passes
// carry pixels between islands, or far along a narrow image, so those get more.
static void plan_resident(Schedule *schedule, const Survey *survey) {
    enum { LAUNCHES = 12, FAR_PERIOD = 100, CRAMPED_PERIOD = 8 };
    bool cramped = survey->sparse || MIN(survey->grid.width, survey->grid.height) <= RESIDENT_WIDTH;
    uint32_t each = (uint32_t)divide_up(MAX(schedule->passes, 1), LAUNCHES);
    each = schedule->clique_rounds = MIN(each, cramped ? CRAMPED_PERIOD : RESIDENT_PASSES);
    schedule->fixed.far_period =
        each * (uint32_t)divide_up(cramped ? CRAMPED_PERIOD : FAR_PERIOD, each);
    schedule->curves = CURVE_NONE;
}

static void plan_fixed(Schedule *schedule, const Plan *plan, const Survey *survey) {
    enum { USUAL_PASSES = 1000, FAR_PERIOD = 3 };
    KernelSpec *kernels = &schedule->kernels;
    uint32_t radius = schedule->fixed.radius = plan->options.radius;
    kernels->resident &= !survey->porous;
    schedule->seeking = SEEK_FIXED;
    schedule->passes = schedule->seeking_passes =
        plan->options.has_iters ? plan->options.iters : USUAL_PASSES;
    schedule->clique_rounds = 1;
    schedule->grid.has_flats = survey->smooth;
    schedule->uses_lut = !is_tethered(plan, &schedule->grid);
    schedule->fixed.far_period = FAR_PERIOD;
    if (kernels->resident) plan_resident(schedule, survey);
    Box boxes[RING_BOXES];
    schedule->fixed.window = kernels->rings ? window_rings(schedule->bounds, radius, boxes)
                             : kernels->boxes
                                 ? window_square(schedule->bounds, radius * RADIUS_UNIT)
                                 : (Window){.kind = WINDOW_DISC};
}

// Toward a target

// A trip across the longer side costs as much as an error of some keys. What a trip can gain grows
// with the contrast of both pictures, so that is the error's unit, and any pair behaves alike.
static void weigh_trips(Grid *grid, const SortOptions *options, const Survey *survey) {
    enum { TIMES_BITS = 8 };
    // Variances are in sixteenths, so this is the product of two deviations in sixteenths.
    uint64_t contrast = integer_sqrt(survey->moments.variance * survey->target_variance);
    // It is 0.3 such units at 10, 4 at 50 and 23 at 100, so that each step shows about as much.
    uint64_t p = options->proximity;
    uint64_t times = ((3 * p * 100 * 100 + 20 * p * p * p) << TIMES_BITS) / 1000000;
    uint64_t across_squared = MAX(contrast * times * times >> (2 * TIMES_BITS + 4), 1);
    // An error that a whole window shares pulls each of its goals so many times further.
    if (options->dither) across_squared *= (DITHER_AROUND + DITHER_OWN) / DITHER_OWN;
    const uint64_t most = (uint64_t)TRIP_SIDE * TRIP_SIDE;
    for (grid->trip_shift = 0; 2 * across_squared <= most; grid->trip_shift++) across_squared *= 2;
    grid->trip_scale = (integer_sqrt(MIN(across_squared, most)) << 16) / grid_longer_side(grid);
}

// Adds dithering to the plain passes. Returns whether those are still of use, which must not depend
// on the count of passes: the curves are made once.
static bool plan_dither(Schedule *schedule, const Plan *plan, const Survey *survey) {
    enum { OCTAVES = 4, NOISY_SHARE = 5 }; // it takes as many passes, whatever the size
    const Grid *grid = &schedule->grid;
    uint32_t longest_trip = MIN(plan->is_confined ? grid->reach : ~0U, grid_longer_side(grid) - 1);
    if (longest_trip < LATTICE_PITCH) return true;
    // Partners on a lattice are drawn blindly, and lie a pitch apart at least. So they are slow to
    // find a pixel its one exact place, and of little use where few pixels move, or not far.
    bool seeks = survey->coverage >= COVERAGE_ONE * 3 / 4 || survey->sparse || plan->is_confined;
    if (!seeks) schedule->seeking_passes = 0;
    if (plan->options.has_iters)
        schedule->seeking_passes /= 2;
    else
        schedule->passes =
            schedule->seeking_passes + OCTAVES * (uint32_t)colours_each_octave(plan, grid, 1);
    schedule->closing = CLOSE_DITHER;
    schedule->lattice.most_bits = MAX(ceil_log2(longest_trip / LATTICE_PITCH + 1ULL), LEAST_BITS);
    // Fine stripes cannot be seen from afar, so no pass would mend those of the input, or those
    // that the first lattices leave. Noise melts them.
    if (!schedule->seeking_passes) schedule->lattice.noisy_passes = schedule->passes / NOISY_SHARE;
    return seeks;
}

static void plan_target(Schedule *schedule, const Plan *plan, const Survey *survey) {
    enum { PASSES_FOR_HEAT = 64 }; // a run has no more heat than its passes over this
    if (plan->options.proximity) weigh_trips(&schedule->grid, &plan->options, survey);
    int64_t span = widest_log_radius(plan, &schedule->grid) - fixed_log2(plan->row->last_radius);
    schedule->seeking = SEEK_TARGET;
    schedule->passes = schedule->seeking_passes = passes_wanted(plan, schedule, span);
    bool seeks = !plan->options.dither || plan_dither(schedule, plan, survey);
    schedule->clique_rounds = rounds_for(schedule->seeking_passes, span);
    schedule->target.heat = MIN(schedule->seeking_passes / PASSES_FOR_HEAT, plan->row->heat);
    // From a proximity of 25, places that want like colours are too far apart to help.
    schedule->target.grid_share = SHARE_ONE / 2 + plan->options.proximity;
    if (seeks && !is_tethered(plan, &schedule->grid) && schedule->target.grid_share < SHARE_ONE)
        schedule->curves = CURVE_OF_TARGETS;
    // Partners then lie close in memory, but a cell's place means nothing.
    schedule->is_packed = schedule->curves == CURVE_OF_TARGETS && !has_reach(plan) &&
                          !plan->kernels.proximity && !plan->kernels.dither && !plan->kernels.axes;
}

// A shrinking radius

// Other edges, a reach, pins or many held pixels set their own layout, unless one is asked for.
static bool opens(const Plan *plan, const Findings *found, const Survey *survey) {
    return plan->is_full && !plan->is_confined && !plan->builds_up && !found->follows &&
           !found->is_mapped && !found->pins &&
           (found->guide_detail[found->depth] ||
            (plan->options.edges == PIXSORT_EDGES_NEUTRAL && survey->pinned < survey->movable / 4));
}

// Swaps alone would leave faults in a gradient's rows.
static bool is_gradient(const Plan *plan, const Findings *found) {
    return found->image.moments.is_gradient && !found->guide_detail[found->depth] &&
           opens(plan, found, &found->image);
}

Assignment plan_assignment(const Plan *plan, const Findings *found) {
    if (!found->depth || !plan->is_free) return ASSIGN_NONE;
    if (found->follows) return ASSIGN_TO_TOP;
    if (is_gradient(plan, found)) return ASSIGN_BY_GRADIENT;
    return found->has_full_blocks ? ASSIGN_FIRST : ASSIGN_SAMPLE_FIRST;
}

// Goals from farther off would draw pixels to the end of their reach, and strand them there.
static uint32_t confined_radius(const Grid *grid) {
    bool strands = grid->has_fade && grid->reach < free_reach(grid);
    return grid->reach * RADIUS_UNIT / (strands ? FADE_RADII : 2);
}

// The more a frame differs from the last, the larger the starting radius. An epoch smooths by the
// square of its radius, so that square goes with the change. Past MOST, flat colours would trade
// sides from frame to frame. Colours do not show that a guide or a mask has moved. With less than
// STEERED they would stay behind it, and with more they would jump after it.
static uint32_t following_radius(const Plan *plan, const Grid *grid, uint32_t change) {
    enum { ONE = 1024, STEERED = ONE / 5, MOST = ONE * 3 / 10 }; // of the longer side
    uint32_t share = MIN(integer_sqrt((change + 1ULL) * ONE * ONE / CHANGE_ONE), MOST);
    if (plan->options.changed.any) share = MAX(share, STEERED);
    return grid_longer_side(grid) * RADIUS_UNIT * share / ONE;
}

// A full sort starts at the widest radius that nothing forbids.
static int64_t first_log_radius(const Plan *plan, const Findings *found, const Grid *grid) {
    int64_t first = widest_log_radius(plan, grid);
    // The widest radii would draw a flat part's colours apart, each to one end of it. A bold guide
    // leaves out up to 9/4 octaves, so that such a part looks alike all over.
    if (found->guide_detail[found->depth])
        first -= LOG_ONE * 9 / 4 * plan->guide.boldness / BOLDNESS_ONE;
    // Wider ones would turn a map, or blur its shorter side away.
    if (found->is_mapped)
        first = fixed_log2((uint32_t)MIN(grid->width, grid->height) * RADIUS_UNIT * 3 / 10);
    if (found->pins) return first; // with no opening, the widest radii find the layout
    if (plan->is_confined) first = MIN(first, fixed_log2(confined_radius(grid) + 1));
    if (found->follows)
        first = MIN(first, fixed_log2(following_radius(plan, grid, found->change) + 1));
    // What shows goes with about the root of the radius.
    if (plan->builds_up)
        first -= 2 * MAX(fixed_log2(plan->options.most_iters) - fixed_log2(plan->options.iters), 0);
    return MAX(first - LOG_ONE * plan->row->narrower / 10, fixed_log2(plan->row->last_radius));
}

// A plane has room for two axes of colour, and small radii fold the third into spots. The clean
// finish stops at this wide radius, which leaves that axis as noise for its grain to even out.
static int64_t clean_log_radius(const Grid *grid) {
    enum { SIDE_SHARE = 28 };
    return fixed_log2(MAX(grid_mean_side(grid) * RADIUS_UNIT / SIDE_SHARE, 2 * RADIUS_UNIT));
}

// What the top level and those below it have in common.
static void shrinking_begin(Schedule *schedule, const Plan *plan, const Moments *moments,
                            uint32_t guide_detail) {
    enum { STEP_TIMES_SIDE = 6000, LEAST_STEP = 2, MOST_STEP = 24 }; // in keys
    const Grid *grid = &schedule->grid;
    schedule->shrinking = (Shrinking){
        // Heat would let a rare colour drift away from its kind, so uneven colours get less. A
        // gradient may lie in perfect rows, which no swaps could mend once heat broke them.
        .heat.evenness = moments->is_gradient ? 0 : moments->evenness,
        .mound = plan->kernels.grain,
        // Bursts cost assigned pixels no smoothness. Those with farther to go would lose 1 to 5%.
        .bursts = plan->depth && plan->is_free,
        .guide_detail = guide_detail,
        .spans_reach = !grid->has_fade && is_tethered(plan, grid)};
    if (!plan->kernels.grain) return;
    schedule->closing = CLOSE_GRAIN;
    schedule->lattice.most_bits = LEAST_BITS;
    // A larger image is smoother from pixel to pixel, so a smaller step in lightness would show.
    schedule->lattice.most_step =
        MIN(MAX(STEP_TIMES_SIDE / grid_mean_side(grid), LEAST_STEP), MOST_STEP);
}

static int64_t span_of(const Schedule *schedule) {
    return schedule->shrinking.first_log_radius - schedule->shrinking.last_log_radius;
}

// The first radius from which so many passes can shrink to the last.
static int64_t affordable_log_radius(const Schedule *schedule) {
    return schedule->shrinking.last_log_radius + schedule->passes * LOG_ONE / LEAST_EACH_OCTAVE;
}

// Divides the seeking passes into cliques, and those into epochs.
static void plan_epochs(Schedule *schedule, EpochRule rule) {
    enum { MOST_EPOCHS = 4096 }; // past this, they grow longer instead
    schedule->clique_rounds = rounds_for(schedule->seeking_passes, span_of(schedule));
    uint32_t cliques = schedule_cliques(schedule), octaves = octaves_in(span_of(schedule));
    uint32_t wanted = rule.roots * integer_sqrt((uint64_t)cliques * octaves) + rule.extra;
    uint32_t most = MIN(MAX(wanted, rule.each_octave * octaves), MOST_EPOCHS);
    schedule->shrinking.epochs = cliques ? cliques / (uint32_t)divide_up(cliques, most) : 0;
}

// Vectors have fewer epochs, and their heat lingers.
static void plan_vector_epochs(Schedule *schedule, const Plan *plan, const Findings *found,
                               bool has_opening) {
    enum { ROOTS_TENTHS = 18, OPENING_SHARE = 100, FULL_HEAT_PERCENT = 20 };
    const KindRow *row = plan->row;
    Shrinking *shrinking = &schedule->shrinking;
    int64_t span = MAX(span_of(schedule), LOG_ONE);
    schedule->clique_rounds = rounds_for(schedule->seeking_passes, span);
    uint32_t cliques = schedule_cliques(schedule);
    uint32_t wanted = integer_sqrt((uint64_t)(cliques * span / LOG_ONE)) * ROOTS_TENTHS / 10;
    uint32_t epochs = shrinking->epochs = MIN(wanted, cliques);
    uint32_t heat = 2 * schedule->seeking_passes / MAX(epochs, 1) / row->heat_halves;
    // Heat goes with a pair's whole cost, but a layout can follow little more than a plane of it.
    uint32_t borne = MIN(found->plane_percent, FULL_HEAT_PERCENT);
    heat = (uint32_t)divide_up((uint64_t)MIN(heat, row->heat) * borne, FULL_HEAT_PERCENT);
    // As with colours, heat would let outliers drift from their kind.
    uint32_t evenness = MIN(found->top.moments.evenness + EVENNESS_ONE / 3, EVENNESS_ONE);
    shrinking->heat = (Heat){0, 3, 3, heat, evenness, .lingers = true};
    if (plan->is_full) { // from a given radius, items may have farther to go
        shrinking->block_tenths = row->block_tenths;
        shrinking->block_widths = row->block_widths;
    }
    shrinking->centre_less = row->centre_less;
    shrinking->dwells = row->dwells;
    shrinking->averaged_epochs = epochs * row->averaged_tenths / 10;
    schedule->goal_eighths = row->goal_eighths;
    shrinking->pins = found->pins;
    if (has_opening && epochs > 1) schedule->opening_epochs = epochs / OPENING_SHARE + 1;
}

// For the only grid, or else for the top level with these `passes`.
static void plan_shrinking(Schedule *schedule, const Plan *plan, const Findings *found,
                           uint32_t passes) {
    const SortOptions *options = &plan->options;
    const Grid *grid = &schedule->grid;
    Shrinking *shrinking = &schedule->shrinking;
    shrinking_begin(schedule, plan, &found->top.moments, found->guide_detail[found->depth]);
    shrinking->spacing = found->top.spacing;
    shrinking->block_tenths = 14;
    shrinking->block_widths = 2;
    if (plan->is_full) {
        shrinking->first_log_radius = first_log_radius(plan, found, grid);
        shrinking->last_log_radius = plan->kernels.grain
                                         ? MIN(shrinking->first_log_radius, clean_log_radius(grid))
                                         : fixed_log2(plan->row->last_radius);
    } else {
        uint32_t radius = MIN(options->radius, grid_longer_side(grid));
        shrinking->first_log_radius = fixed_log2(radius * RADIUS_UNIT);
        shrinking->last_log_radius = fixed_log2(MIN(options->last_radius, radius) * RADIUS_UNIT);
    }
    if (!found->depth) passes = passes_wanted(plan, schedule, span_of(schedule));
    // A top level's cells are means, which are not worth a launch for each pass of polish.
    bool closes = !found->depth && (plan->kernels.grain || options->last_radius <= 1);
    schedule->passes = passes;
    schedule->seeking_passes = passes - (closes ? passes / plan->row->closing_share : 0);
    schedule->slack = plan->row->slack;
    bool has_opening = opens(plan, found, &found->top);
    if (plan->kind == KIND_VECTORS) {
        plan_vector_epochs(schedule, plan, found, has_opening);
        return;
    }
    // A short run could not mend what the widest radii do to a photograph, so it leaves them out.
    bool is_photograph = !found->depth && (found->top.smooth || found->follows);
    if (plan->is_full && is_photograph && !shrinking->guide_detail && !plan->builds_up &&
        affordable_log_radius(schedule) < shrinking->first_log_radius) {
        shrinking->first_log_radius = affordable_log_radius(schedule);
        has_opening = false;
        if (!plan->kernels.grain)
            schedule->seeking_passes =
                MIN(schedule->seeking_passes, passes - MIN(passes, LEAST_EACH_OCTAVE));
    }
    // Heat pays only with passes enough to cool again. The early epochs decide the layout, which it
    // improves in a small image; in a large one it costs more smoothness than it gains.
    shrinking->heat.early_thirds = schedule->movable <= SMALL_PIXELS ? 2 : 0;
    shrinking->heat.late_thirds = 1;
    shrinking->heat.most = plan->row->heat;
    plan_epochs(schedule, (EpochRule){.roots = 3, .each_octave = 18});
    if (has_opening && shrinking->epochs > 1)
        schedule->opening_epochs = MAX(shrinking->epochs / (6 * octaves_in(span_of(schedule))), 1);
}

// For a level below the top, where only the smallest radii are left to do.
static void plan_refining(Schedule *schedule, const Plan *plan, const Findings *found,
                          uint32_t level, uint32_t passes) {
    // A long run can use finer radii and a looser polish, and needs less of it.
    enum { LONG_RUN = 4000 };
    static const struct {
        uint32_t last_radius, closing_share, slack;
    } runs[] = {{20, 5, 35}, {12, 10, 70}};
    const KindRow *row = plan->row;
    Shrinking *shrinking = &schedule->shrinking;
    shrinking_begin(schedule, plan, &found->image.moments, found->guide_detail[level]);
    schedule->refines = true;
    schedule->passes = passes;
    shrinking->block_tenths = row->block_tenths;
    shrinking->block_widths = row->block_widths;
    // Heat gains nothing in a short epoch, and a CPU is quicker without.
    shrinking->heat =
        (Heat){row->cold_passes, 3, 3, row->refining_heat, .evenness = shrinking->heat.evenness};
    uint32_t closing = passes / row->closing_share;
    if (plan->kernels.grain) {
        shrinking->last_log_radius = clean_log_radius(&schedule->grid);
        shrinking->first_log_radius = shrinking->last_log_radius + LOG_ONE / 2;
    } else {
        bool is_long = passes >= LONG_RUN;
        shrinking->last_log_radius = fixed_log2(runs[is_long].last_radius);
        shrinking->first_log_radius =
            MIN(fixed_log2(row->refining_radius * RADIUS_UNIT), affordable_log_radius(schedule));
        schedule->slack = runs[is_long].slack;
        closing = MAX(passes / runs[is_long].closing_share, MIN(passes / 2, LEAST_EACH_OCTAVE));
    }
    schedule->seeking_passes = passes - (level ? 0 : closing); // means are not worth closing
    plan_epochs(schedule, row->refining_epochs);
}

// Sharing the passes among the levels

// A level's own passes, if level 0 makes `finest`. A coarser level is cheaper, so it gets more,
// until its launches would take a GPU longer than the work of level 0.
static uint64_t own_passes(const Plan *plan, uint32_t level, uint64_t finest) {
    enum { AMPLE = 5000, PAST_AMPLE_SHARE = 8 };
    uint64_t passes = finest * (level == plan->depth ? plan->row->top : 1);
    for (uint32_t i = 0; level < plan->depth && i < level; i++)
        passes = passes * plan->row->growth / 10;
    return level ? MIN(passes, AMPLE + finest / PAST_AMPLE_SHARE) : passes;
}

// The sort's passes that stand for the levels from the top down to `level`.
static uint64_t work_down_to(const Plan *plan, uint32_t level, uint64_t finest) {
    uint64_t work = 0;
    for (uint32_t i = level; i <= plan->depth; i++)
        work += own_passes(plan, i, finest) << 2 * (plan->depth - i);
    return work >> 2 * plan->depth;
}

static uint64_t finest_passes(const Plan *plan, const Findings *found) {
    enum { FOLLOWERS_SAVING = 5 }; // pays for matching a frame to the one before
    uint64_t passes = 1;
    if (plan->options.has_iters) {
        for (uint64_t bit = 1U << 29; bit; bit /= 2)
            if (work_down_to(plan, 0, passes + bit) <= plan->options.iters) passes += bit;
        return passes;
    }
    // A smaller image's steps are larger, and take longer to even out.
    uint32_t pixels = found->image.movable;
    uint32_t halves = pixels <= SMALL_PIXELS ? 4 : pixels <= 4 * SMALL_PIXELS ? 3 : 2;
    passes = plan->effort->level_0 * halves / 2 / plan->row->saving;
    return passes - (found->follows ? passes / FOLLOWERS_SAVING : 0);
}

static Schedule top_schedule(const Plan *plan, const Findings *found, uint64_t seed,
                             uint32_t passes) {
    const Survey *survey = &found->top;
    Schedule schedule = schedule_begin(plan, &survey->grid, survey->movable, seed);
    if (survey->sparse) schedule.curves = CURVE_OF_PLACES;
    if (plan->kind == KIND_FIXED)
        plan_fixed(&schedule, plan, survey);
    else if (plan->kind == KIND_TARGET)
        plan_target(&schedule, plan, survey);
    else
        plan_shrinking(&schedule, plan, found, passes);
    if (survey->movable < 2)
        schedule.curves = CURVE_NONE, schedule.uses_lut = schedule.is_packed = false;
    return schedule;
}

static void plan_pyramid(Plan *plan, const Findings *found) {
    enum { LEAST_TOP_PASSES = 256 }; // with fewer, the layout would not settle
    uint64_t finest = finest_passes(plan, found);
    uint32_t total =
        plan->options.has_iters ? plan->options.iters : (uint32_t)work_down_to(plan, 0, finest);
    for (uint32_t i = plan->depth + 1, first = 0; i--;) {
        Level *level = &plan->levels[i];
        level->first = first;
        level->end = first = i ? MIN((uint32_t)work_down_to(plan, i, finest), total - 1) : total;
        uint32_t own = i ? (uint32_t)own_passes(plan, i, finest) : total - level->first;
        uint64_t seed = i ? random_for(plan->seed, i).state : plan->seed;
        if (i == plan->depth) {
            level->schedule = top_schedule(plan, found, seed, MAX(own, LEAST_TOP_PASSES));
            continue;
        }
        Grid grid = grid_halved(&found->image.grid, i);
        level->schedule = schedule_begin(plan, &grid, found->image.movable >> 2 * i, seed);
        plan_refining(&level->schedule, plan, found, i, own);
    }
}

void plan_levels(Plan *plan, const Findings *found) {
    if (plan->depth) {
        plan_pyramid(plan, found);
        return;
    }
    Schedule schedule = top_schedule(plan, found, plan->seed, 0);
    plan->levels[0] = (Level){schedule, 0, schedule.passes};
}
