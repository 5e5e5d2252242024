#include "lib/sort/plan.h"

#include "base/maths.h"
#include "lib/sort/schedule.h"
#include "lib/sort/schedule/modes.h"

// The clean finish's wide goals are soon met, so its levels have that many times fewer passes. The
// top one has them all, as a block that it left astray would stay as a blot.
enum { CLEAN_SAVING = 3 };

// A level's own passes, if level 0 makes `finest`. A coarser level is cheaper, so it gets more,
// until its launches would take a GPU longer than the work of level 0. Under a fade it gains less,
// as each finer level has to part the unlike pixels of its blocks.
static uint64_t own_passes(uint32_t level, uint32_t depth, uint64_t finest,
                           const SortOptions *options) {
    enum { AMPLE = 5000, PAST_AMPLE_SHARE = 8 };
    uint64_t top_times = options->fade ? 4 : 7, growth_tenths = options->fade ? 10 : 18;
    if (is_clean(options)) top_times *= CLEAN_SAVING;
    uint64_t passes = finest * (level == depth ? top_times : 1);
    for (uint32_t i = 0; level < depth && i < level; i++) passes = passes * growth_tenths / 10;
    return level ? MIN(passes, AMPLE + finest / PAST_AMPLE_SHARE) : passes;
}

// The sort's passes that stand for the levels from the top down to `level`.
static uint64_t work_down_to(uint32_t level, uint32_t depth, uint64_t finest,
                             const SortOptions *options) {
    uint64_t work = 0;
    for (uint32_t i = level; i <= depth; i++)
        work += own_passes(i, depth, finest, options) << 2 * (depth - i);
    return work >> 2 * depth;
}

static uint64_t finest_passes(const SortOptions *options, uint32_t depth, uint32_t pixels) {
    if (options->has_iters) {
        uint64_t passes = 1;
        for (uint64_t bit = 1U << 29; bit; bit /= 2)
            if (work_down_to(0, depth, passes + bit, options) <= options->iters) passes += bit;
        return passes;
    }
    static const uint32_t passes[] = {
        [PIXSORT_EFFORT_FAST] = 200, [PIXSORT_EFFORT_NORMAL] = 700, [PIXSORT_EFFORT_BEST] = 20000};
    // A smaller image's steps are larger, and take longer to even out.
    uint32_t halves = pixels <= SMALL_PIXELS ? 4 : pixels <= 4 * SMALL_PIXELS ? 3 : 2;
    return passes[options->effort] * halves / 2 / (is_clean(options) ? CLEAN_SAVING : 1);
}

static Schedule top_schedule(SortOptions options, Survey sketch, uint32_t passes) {
    enum { LEAST_PASSES = 256 }; // with fewer, the layout would not settle
    options.has_iters = true;
    options.iters = MAX(passes, LEAST_PASSES);
    sketch.is_coarse = true;
    sketch.smooth = false; // it is so by its making, and not as a picture is
    return schedule_make(&options, &sketch);
}

void plan_schedules(Plan *plan, const SortOptions *options, uint32_t depth, const Survey *image,
                    const Survey *top, const Guide *guide) {
    enum { FOLLOWERS_SAVING = 5 };
    plan->depth = depth;
    plan->seed = options->seed;
    plan->holds = options->has_reach && !options->reach;
    if (!depth) {
        Schedule schedule = schedule_make(options, top);
        plan->levels[0] = (Level){schedule, 0, schedule.passes};
        return;
    }
    uint64_t finest = finest_passes(options, depth, image->movable);
    // This pays for matching a frame to the one before.
    if (top->stir && !options->has_iters) finest -= finest / FOLLOWERS_SAVING;
    uint32_t total =
        options->has_iters ? options->iters : (uint32_t)work_down_to(0, depth, finest, options);
    for (uint32_t i = depth + 1, first = 0; i--;) {
        Level *level = &plan->levels[i];
        level->first = first;
        level->end = first =
            i ? MIN((uint32_t)work_down_to(i, depth, finest, options), total - 1) : total;
        uint32_t own = i ? (uint32_t)own_passes(i, depth, finest, options) : total - level->first;
        SortOptions asked = *options;
        asked.seed = i ? random_for(options->seed, i).state : options->seed;
        Survey own_grid = {grid_halved(&image->grid, i), image->movable >> 2 * i,
                           .moments = image->moments,
                           .guide_detail = guide->planes[i] ? guide->detail : 0};
        level->schedule = i == depth ? top_schedule(asked, *top, own)
                                     : schedule_refine(&asked, &own_grid, own, !i);
    }
}

uint32_t level_passes_by(const Level *level, uint32_t passes) {
    if (passes >= level->end) return level->schedule.passes;
    if (passes <= level->first) return 0;
    return (uint32_t)((uint64_t)(passes - level->first) * level->schedule.passes /
                      (level->end - level->first));
}
