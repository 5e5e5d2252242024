// Plans a radius that shrinks by epochs: where it starts and ends, and how the passes are shared.
#include "base/maths.h"
#include "lib/sort/schedule.h"
#include "lib/sort/schedule/guided.h"
#include "lib/sort/schedule/levels.h"
#include "lib/sort/schedule/modes.h"
#include "lib/sort/schedule/trips.h"

enum {
    POLISH_SHARE = 12, // one pass in so many polishes
    POLISH_SLACK = 50, // at first, in SLACK_ONE
    EPOCHS_EACH_OCTAVE = 18,
    MAX_EPOCHS = 4096, // past this, epochs grow longer instead
    // With fewer passes than this for each halving of the radius, a photograph gets rougher.
    LEAST_EACH_OCTAVE = 100,
    CLEAN_REFINING_EPOCHS = 3, // its wide goals hardly change
    FADED_REFINING_RADIUS = 28,
};

// Divides the seeking passes into cliques, and those into epochs. Returns the radius's octaves.
static uint32_t plan_epochs(Schedule *schedule) {
    int64_t span = schedule->shrinking.first_log_radius - schedule->shrinking.last_log_radius;
    uint32_t octaves = (uint32_t)divide_up((uint64_t)MAX(span, 1), LOG_ONE);
    schedule->clique_rounds = rounds_for(schedule->seeking_passes, span);
    // A long run gains from both more epochs and longer ones.
    uint32_t cliques = cliques_of(schedule),
             wanted = (schedule->refines ? 2 : 3) * integer_sqrt((uint64_t)cliques * octaves);
    uint32_t most = MIN(MAX(wanted, EPOCHS_EACH_OCTAVE * octaves), MAX_EPOCHS);
    // Most of a fade's windows are too wide to be summed directly, so it has fewer.
    if (schedule->grid.has_fade && schedule->refines) most = MIN(wanted / 2 + 1, MAX_EPOCHS);
    if (is_clean(&schedule->options) && schedule->refines) most = CLEAN_REFINING_EPOCHS;
    schedule->shrinking.epochs = cliques ? cliques / (uint32_t)divide_up(cliques, most) : 0;
    return octaves;
}

// A gradient may lie in perfect rows, which no run of swaps could mend once heat broke them.
static uint32_t evenness_of(const Survey *survey) {
    return survey->moments.is_gradient ? 0 : survey->moments.evenness;
}

// Other edges, a reach or many pinned pixels set a layout of their own, unless one is asked for.
bool schedule_opens(const SortOptions *options, const Survey *survey) {
    return options->mode == PIXSORT_MODE_FULL && !is_confined(options, &survey->grid) &&
           !survey->stir &&
           (survey->guide_detail ||
            (options->edges == PIXSORT_EDGES_NEUTRAL && survey->pinned < survey->movable / 4));
}

static void plan(Schedule *schedule, const Survey *survey) {
    const SortOptions *options = &schedule->options;
    bool full = options->mode == PIXSORT_MODE_FULL;
    int64_t first = widest_log_radius(schedule), last = finest_log_radius();
    // Goals from farther off than this draw pixels to the end of their reach, and strand them
    // there.
    const Grid *grid = &schedule->grid;
    uint32_t within = grid->has_fade ? faded_radius(grid) : grid->reach * RADIUS_UNIT / 2;
    if (is_confined(options, grid)) first = MIN(first, MAX(fixed_log2(within + 1), last));
    if (survey->guide_detail) first = MAX(MIN(first, guided_log_radius(schedule)), last);
    uint32_t stirred = grid_longer_side(&schedule->grid) * RADIUS_UNIT * survey->stir / STIR_ONE;
    if (survey->stir) first = MAX(MIN(first, fixed_log2(stirred + 1)), last);
    if (!full) {
        uint32_t radius = MIN(options->radius, grid_longer_side(&schedule->grid));
        first = fixed_log2(radius * RADIUS_UNIT);
        last = fixed_log2(MIN(options->last_radius, radius) * RADIUS_UNIT);
    }
    if (is_clean(options)) last = MIN(first, clean_log_radius(grid));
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
    uint32_t octaves = plan_epochs(schedule), epochs = schedule->shrinking.epochs;
    if (!narrowed && epochs > 1 && schedule_opens(options, survey))
        schedule->opening_epochs = MAX(epochs / (6 * octaves), 1);
}

Schedule schedule_refine(const SortOptions *options, const Survey *survey, uint32_t passes,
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
    uint32_t first = survey->grid.has_fade ? FADED_REFINING_RADIUS : MAX_SQUARE_RADIUS;
    Schedule schedule = {
        .options = *options,
        .kernels =
            plan_kernels(options, (uint32_t)survey->grid.width, (uint32_t)survey->grid.height),
        .grid = survey->grid,
        .movable = survey->movable,
        .passes = passes,
        .seeking_passes = passes - (finest ? polishing : 0), // means are not worth polishing
        .refines = true,
        .shrinking = {.evenness = evenness_of(survey),
                      .slack = manners[is_long].slack,
                      .guide_detail = survey->guide_detail,
                      .first_log_radius = MIN(fixed_log2(first * RADIUS_UNIT), affordable),
                      .last_log_radius = last}};
    if (is_clean(options)) clean_refine(&schedule, finest);
    plan_epochs(&schedule);
    return schedule;
}

const Mode SHRINKING_MODE = {plan, epochs_step};
