// A radius that shrinks by levels. Each level works out the aims once, and cools toward them.
#include "core/maths.h"
#include "sort/schedule/clean.h"
#include "sort/schedule/guided.h"
#include "sort/schedule/modes.h"
#include "sort/schedule/trips.h"
#include "sort/schedule/vector_steps.h"

enum {
    POLISH_SHARE = 12, // one pass in so many polishes
    POLISH_SLACK = 50, // at first, in SLACK_ONE
    LEVELS_EACH_OCTAVE = 18,
    MAX_LEVELS = 4096, // past this, levels grow longer instead
    MAX_HEAT = 36,     // in HEAT_ONE
    MAX_REFINING_HEAT = 64,
    COLD_PASSES = 42, // a refining level that has no more gets no heat
    // With fewer passes than this for each halving of the radius, a photograph gets rougher.
    LEAST_EACH_OCTAVE = 100,
    CLEAN_REFINING_LEVELS = 3, // its wide aims hardly change
    FADED_REFINING_RADIUS = 28,
    FADED_COLD_PASSES = 100, // a fade's levels are fewer and longer
};

static uint32_t cliques_of(const Schedule *schedule) {
    return (uint32_t)divide_up(schedule->seeking_passes, schedule->clique_rounds);
}

// Divides the seeking passes into cliques, and those into levels. Returns the radius's octaves.
static uint32_t plan_levels(Schedule *schedule) {
    int64_t span = schedule->shrinking.first_log_radius - schedule->shrinking.last_log_radius;
    uint32_t octaves = (uint32_t)divide_up((uint64_t)MAX(span, 1), LOG_ONE);
    schedule->clique_rounds = rounds_for(schedule->seeking_passes, span);
    // A long run gains from both more levels and longer ones.
    uint32_t cliques = cliques_of(schedule), wanted = (schedule->shrinking.refines ? 2 : 3) *
                                                      integer_sqrt((uint64_t)cliques * octaves);
    uint32_t most = MIN(MAX(wanted, LEVELS_EACH_OCTAVE * octaves), MAX_LEVELS);
    // Most of a fade's windows are too wide to be summed directly, so it has fewer.
    if (schedule->frame.has_fade && schedule->shrinking.refines)
        most = MIN(wanted / 2 + 1, MAX_LEVELS);
    if (is_clean(&schedule->options) && schedule->shrinking.refines) most = CLEAN_REFINING_LEVELS;
    schedule->shrinking.levels = cliques ? cliques / (uint32_t)divide_up(cliques, most) : 0;
    return octaves;
}

// A gradient may lie in perfect rows, which no run of swaps could mend once heat broke them.
static uint32_t evenness_of(const Survey *survey) {
    return survey->spread.is_gradient ? 0 : survey->spread.evenness;
}

// Other edges, a reach or many pinned pixels set a layout of their own, unless one is asked for.
bool schedule_opens(const pixsort_options *options, const Survey *survey) {
    return options->mode == PIXSORT_MODE_FULL && !is_confined(options, &survey->frame) &&
           !survey->stir &&
           (survey->guide_detail ||
            (options->edges == PIXSORT_EDGES_NEUTRAL && survey->pinned < survey->movable / 4));
}

static void plan(Schedule *schedule, const Survey *survey) {
    const pixsort_options *options = &schedule->options;
    bool full = options->mode == PIXSORT_MODE_FULL;
    int64_t first = widest_log_radius(schedule), last = finest_log_radius();
    // Aims from farther off than this draw pixels to the end of their reach, and strand them there.
    const Frame *frame = &schedule->frame;
    uint32_t within = frame->has_fade ? faded_radius(frame) : frame->reach * RADIUS_UNIT / 2;
    if (is_confined(options, frame)) first = MIN(first, MAX(fixed_log2(within + 1), last));
    if (survey->guide_detail) first = MAX(MIN(first, guided_log_radius(schedule)), last);
    uint32_t stirred = frame_longer_side(&schedule->frame) * RADIUS_UNIT * survey->stir / STIR_ONE;
    if (survey->stir) first = MAX(MIN(first, fixed_log2(stirred + 1)), last);
    if (!full) {
        uint32_t radius = MIN(options->radius, frame_longer_side(&schedule->frame));
        first = fixed_log2(radius * RADIUS_UNIT);
        last = fixed_log2(MIN(options->last_radius, radius) * RADIUS_UNIT);
    }
    if (is_clean(options)) last = MIN(first, clean_log_radius(frame));
    if (options->number_channels) {
        schedule->shrinking.first_log_radius = first;
        schedule->shrinking.last_log_radius = last;
        schedule->shrinking.spacing = survey->spacing;
        vectors_plan(schedule, schedule_opens(options, survey));
        return;
    }
    uint32_t passes = schedule->passes = passes_wanted(schedule, first - last, 1);
    uint32_t polishing = full || options->last_radius == 1 ? passes / POLISH_SHARE : 0;
    // A short run could not mend what the widest radii do to a photograph, so it leaves them out.
    int64_t affordable = last + passes * LOG_ONE / LEAST_EACH_OCTAVE;
    bool narrowed = full && survey->smooth && !survey->guide_detail && affordable < first;
    if (narrowed) {
        first = affordable;
        polishing = MAX(polishing, MIN(passes, LEAST_EACH_OCTAVE));
    }
    if (is_clean(options)) polishing = survey->is_coarse ? 0 : graining_passes(passes);
    schedule->seeking_passes = passes - polishing;
    schedule->shrinking.first_log_radius = first;
    schedule->shrinking.last_log_radius = last;
    schedule->shrinking.slack = POLISH_SLACK;
    schedule->shrinking.evenness = evenness_of(survey);
    schedule->shrinking.spacing = survey->spacing;
    schedule->shrinking.guide_detail = survey->guide_detail;
    uint32_t octaves = plan_levels(schedule), levels = schedule->shrinking.levels;
    if (!narrowed && levels > 1 && schedule_opens(options, survey))
        schedule->shrinking.opening_levels = MAX(levels / (6 * octaves), 1);
}

Schedule schedule_refine(const pixsort_options *options, const Survey *survey, uint32_t passes,
                         bool finest) {
    // A long run can use finer radii and a looser polish, and needs less of it.
    enum { LONG_RUN = 4000 };
    static const struct {
        uint32_t last_radius, polish_share, slack;
    } manners[] = {{20, 5, 35}, {12, 10, 70}};
    bool is_long = passes >= LONG_RUN;
    uint32_t polishing =
        MAX(passes / manners[is_long].polish_share, MIN(passes / 2, LEAST_EACH_OCTAVE));
    int64_t last = fixed_log2(manners[is_long].last_radius);
    int64_t affordable = last + passes * LOG_ONE / LEAST_EACH_OCTAVE;
    // Blocks of neighbours hold unlike pixels, which at a small radius would gather in dimples.
    uint32_t first = survey->frame.has_fade ? FADED_REFINING_RADIUS : MAX_SQUARE_RADIUS;
    Schedule schedule = {
        .options = *options,
        .frame = survey->frame,
        .movable = survey->movable,
        .passes = passes,
        .seeking_passes = passes - (finest ? polishing : 0), // means are not worth polishing
        .shrinking = {.refines = true,
                      .evenness = evenness_of(survey),
                      .slack = manners[is_long].slack,
                      .guide_detail = survey->guide_detail,
                      .first_log_radius = MIN(fixed_log2(first * RADIUS_UNIT), affordable),
                      .last_log_radius = last}};
    if (is_clean(options)) clean_refine(&schedule, finest);
    plan_levels(&schedule);
    return schedule;
}

// In RADIUS_UNITs. It falls by the same factor from each level to the next.
static uint32_t level_radius(const Schedule *schedule, uint32_t level) {
    int64_t last = schedule->shrinking.last_log_radius;
    int64_t span = schedule->shrinking.first_log_radius - last, levels = schedule->shrinking.levels;
    return (uint32_t)fixed_exp2(last + span * (levels - 1 - level) / MAX(levels - 1, 1));
}

static Window level_window(const Schedule *schedule, uint32_t radius) {
    WindowBounds bounds = schedule_bounds(schedule);
    uint32_t spacing = schedule->shrinking.spacing;
    bool lonely = spacing > 1 && radius < spacing * RADIUS_UNIT;
    Window window = lonely                         ? window_boxes(bounds, radius)
                    : is_clean(&schedule->options) ? window_mound(bounds, radius)
                                                   : window_square(bounds, radius);
    if (lonely) window_add_surround(&window, bounds, spacing);
    // Without their centres, the last two pixels of a ramp have one aim, and the ramp folds.
    if (MIN(bounds.width, bounds.height) == 1) window_keep_centre(&window);
    window.pull = guided_pull(schedule, radius);
    return window;
}

void schedule_end_windows(const Schedule *schedule, Window ends[2]) {
    uint32_t levels = schedule->shrinking.levels;
    for (uint32_t i = 0; i < 2; i++)
        ends[i] = levels ? level_window(schedule, level_radius(schedule, i * (levels - 1)))
                         : (Window){.kind = WINDOW_NONE};
}

static uint32_t level_heat(const Schedule *schedule, uint64_t level, uint64_t passes) {
    if (schedule->options.number_channels) return schedule->shrinking.heat;
    // Heat pays only with passes enough to cool again. The coarse levels decide the layout, which
    // it improves in a small image; in a large one it costs more smoothness than it gains.
    uint64_t heat = passes / 3, evenness = schedule->shrinking.evenness;
    if (3 * level < schedule->shrinking.levels)
        heat = schedule->movable <= SMALL_PIXELS ? passes * 2 / 3 : 0;
    heat = MIN(heat, MAX_HEAT);
    // Refining gains nothing from it in a short level, and a CPU is quicker without.
    if (schedule->shrinking.refines)
        heat = MIN(passes - MIN(passes, schedule->frame.has_fade ? FADED_COLD_PASSES : COLD_PASSES),
                   MAX_REFINING_HEAT);
    // It would let a rare colour drift away from its kind, so uneven colours get less.
    return (uint32_t)(heat * evenness * evenness / EVENNESS_ONE / EVENNESS_ONE);
}

static uint32_t level_bits(const Schedule *schedule, Random *random, uint32_t level) {
    // A pixel that the opening leaves on the wrong side may be out of every later level's sight.
    if (level < schedule->shrinking.opening_levels)
        return MAX(ceil_log2(frame_longer_side(&schedule->frame)), 2) - random_below(random, 2);
    uint32_t radius = level_radius(schedule, level);
    // A pixel that is left behind at the end of its reach needs a partner from anywhere within it.
    bool faded = schedule->frame.has_fade;
    if (!faded && is_tethered(&schedule->options, &schedule->frame) && random_below(random, 2))
        return ceil_log2(2ULL * schedule->frame.reach + 2);
    if (is_clean(&schedule->options) && schedule->shrinking.refines && !faded)
        return clean_bits(random);
    // A block of fewer than 16 cells would hold hardly more than one clique.
    uint32_t least = MAX(ceil_log2(divide_up(radius * 14 / 10, RADIUS_UNIT)), 2);
    // Under a fade such partners are at any range. From 4/5 of the cliques, they fall to 1/5.
    uint32_t levels = schedule->shrinking.levels;
    if (faded && random_below(random, 5 * levels) < 4 * levels - 3 * level)
        return bits_of_any_trip(&schedule->frame, random, least + 1);
    return least + random_below(random, 2);
}

static uint32_t level_least_reach(const Schedule *schedule, uint32_t level) {
    uint32_t radius = level_radius(schedule, level),
             last = level_radius(schedule, schedule->shrinking.levels - 1);
    return faded_least_reach(&schedule->frame, radius - last, guided_pull(schedule, radius));
}

static Scheduled step(const Schedule *schedule, Random *random, uint32_t pass) {
    // A level runs from the first clique that maps to it.
    uint64_t rounds = schedule->clique_rounds, cliques = cliques_of(schedule);
    uint64_t levels = schedule->shrinking.levels;
    uint32_t level = (uint32_t)(pass / rounds * levels / cliques);
    uint64_t begin = divide_up(level * cliques, levels) * rounds;
    uint64_t passes = divide_up((level + 1) * cliques, levels) * rounds - begin;
    Near near = near_within(schedule, random, level_bits(schedule, random, level));
    if (schedule->frame.has_fade)
        near.least_reach = MAX(near.least_reach, level_least_reach(schedule, level));
    uint32_t heat = level_heat(schedule, level, passes);
    for (uint32_t round = 0; round < rounds; round++)
        near.heat[round] = cooled(heat, pass + round - begin, passes);
    Scheduled next = {.step = {STEP_NEAR, {.near = near}}, .radius = level_radius(schedule, level)};
    if (pass == begin && level >= schedule->shrinking.opening_levels)
        next.window = level_window(schedule, next.radius);
    return next;
}

const Mode SHRINKING_MODE = {plan, step};
