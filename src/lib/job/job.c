#include "lib/job/job.h"

#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

// Lengths are given in pixels, and a sort counts cells. A limit is rounded down, so that it holds.
// A size is rounded up, so that it is not lost.
static Streaks streaks_of(const Recipe *recipe, const Sortable *sortable) {
    const Value *of = recipe->of, *threshold = &of[OPTION_THRESHOLD];
    const double whole = threshold->in_percent[0] ? 100 : 1;
    uint32_t side = cell_side(recipe);
    return (Streaks){
        .break_map = sortable->breaks,
        .darkest = threshold->decimals[0] / whole,
        .lightest = threshold->decimals[1] / whole,
        .by_rank = threshold->in_percent[0],
        .threshold_key = of[OPTION_THRESHOLD_BY].word,
        .centre_x = of[OPTION_CENTRE].decimals[0],
        .centre_y = of[OPTION_CENTRE].decimals[1],
        .break_edges = of[OPTION_BREAK_EDGES].decimals[0],
        .paths = streak_paths(&of[OPTION_STREAK]),
        .key = recipe_names_array(recipe, OPTION_BY) ? PIXSORT_KEY_LUMA : of[OPTION_BY].word,
        .key_picture = sortable->wanted.samples ? &sortable->wanted : NULL,
        .memory = of[OPTION_SEQUENCE].given ? recipe->flow : NULL,
        .break_random = divide_up(of[OPTION_BREAK_RANDOM].whole, side),
        .break_waves = divide_up(of[OPTION_BREAK_WAVES].whole, side),
        .max_length = of[OPTION_MAX_LENGTH].given ? MAX(of[OPTION_MAX_LENGTH].whole / side, 1) : 0,
        .unsorted = of[OPTION_UNSORTED].whole,
    };
}

SortOptions job_sort_options(const Recipe *recipe, const Sortable *sortable, Streaks *streaks) {
    const Value *of = recipe->of;
    const pixsort_array *wanted = sortable->wanted.samples ? &sortable->wanted : NULL;
    bool has_colours = sortable->array.content == PIXSORT_COLOURS,
         is_streak = of[OPTION_STREAK].given;
    uint32_t side = cell_side(recipe);
    const bool *changed = recipe->has_changed;
    *streaks = streaks_of(recipe, sortable);
    return (SortOptions){
        .mode = recipe_mode(recipe),
        .target = of[OPTION_TARGET].given ? wanted : NULL,
        .guide = of[OPTION_GUIDE].given ? wanted : NULL,
        .fade = sortable->fade,
        .streaks = is_streak ? streaks : NULL,
        .seed = of[OPTION_SEED].whole,
        .angle = of[is_streak ? OPTION_STREAK : OPTION_LAYOUT].decimals[0],
        .radius = divide_up(of[OPTION_RADIUS].whole, side),
        .last_radius = divide_up(of[OPTION_RADIUS].last, side),
        .effort = of[OPTION_EFFORT].word,
        .has_iters = of[OPTION_ITERS].given,
        .iters = of[OPTION_ITERS].whole,
        .has_reach = of[OPTION_REACH].given,
        .reach = of[OPTION_REACH].whole / side,
        .edges = of[OPTION_EDGES].word,
        .window = of[OPTION_KERNEL].word,
        .layout = of[OPTION_LAYOUT].word,
        .reverse = of[OPTION_REVERSE].given,
        .has_strength = of[OPTION_STRENGTH].given,
        .strength = of[OPTION_STRENGTH].whole,
        .finish = of[OPTION_FINISH].word,
        .dither = of[OPTION_DITHER].given,
        .is_frame = of[OPTION_SEQUENCE].given,
        .changed = {memchr(changed, true, sizeof recipe->has_changed) != NULL, changed[OPTION_SEED],
                    changed[OPTION_ITERS], changed[OPTION_REACH], changed[OPTION_FADE]},
        .most_iters = of[OPTION_ITERS].given ? recipe->most_iters : 0,
        .proximity = of[OPTION_PROXIMITY].whole,
        .metric = of[OPTION_METRIC].word,
        .scale = of[OPTION_SCALE_COLUMNS].word,
        // For tiles that are judged by numbers, these two have had their say already.
        .space = has_colours ? of[OPTION_SPACE].word : 0,
        .translucent = has_colours ? recipe_word(recipe, OPTION_TRANSLUCENT) : 0,
        .number_channels = has_colours ? 0 : sortable->array.channels,
    };
}

bool job_check_inputs(const Recipe *recipe, const pixsort_array *first, size_t count,
                      Error *error) {
    if (recipe_has(recipe, OPTION_ALLRGB) == (count > 0))
        return FAIL(error, count ? "--allrgb is the input; give no other"
                                 : "there is no input; give one, or set --allrgb");
    if (count > 1 && !recipe_has(recipe, OPTION_SHEET))
        return FAIL(error, "there are %zu inputs; set --sheet, or make a job of each", count);
    return recipe_check(recipe, first, error);
}

// It leaves the grid with no cells if there is no sort for a device.
static bool foresee_sort(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *grid,
                         SortOptions *options, Error *error) {
    static const uint8_t ANY_FADE = 0; // a fade has kernels of its own, whatever its greys
    Streaks none;
    if (!job_check_inputs(recipe, like, count, error) ||
        !cells_foresee(recipe, like, count, grid, error))
        return false;
    Sortable sortable = {
        .array = {.content = grid->number_channels != 0, .channels = grid->number_channels},
        .fade = recipe_has(recipe, OPTION_FADE) ? &ANY_FADE : NULL};
    if (recipe_needs_device(recipe) && grid->rows)
        *options = job_sort_options(recipe, &sortable, &none);
    else
        grid->columns = 0;
    return true;
}

bool job_foresee(Recipe *recipe, const pixsort_array *like, size_t count,
                 const pixsort_context *holder, pixsort_context *compiler, Error *error) {
    Forecast grid;
    SortOptions options;
    if (!foresee_sort(recipe, like, count, &grid, &options, error)) return false;
    if (!holder || !grid.columns || grid.is_bound) return true;
    KernelSpec spec = plan_kernels(&options, grid.columns, grid.rows);
    return sorter_holds(holder, &spec, error) &&
           (!compiler || sorter_build(compiler, &spec, error));
}

bool job_gpu_saving(Recipe *recipe, const pixsort_array *like, size_t count, double *seconds,
                    Error *error) {
    Forecast grid;
    SortOptions options;
    if (!foresee_sort(recipe, like, count, &grid, &options, error)) return false;
    double allowed = recipe->of[OPTION_TIME].decimals[0];
    *seconds = grid.columns ? plan_gpu_saving(&options, grid.columns, grid.rows, allowed) : 0;
    return true;
}

static bool check_arrays(const Recipe *recipe, Error *error) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (recipe_names_array(recipe, id) && !recipe->of[id].array.samples)
            return FAIL(error, "--%s has no array; give it one, or drop it", option_name(id));
    return true;
}

static bool keep_breaks(Job *job, const uint8_t *breaks, Error *error) {
    const size_t count = cells_count(&job->cells);
    return !breaks ||
           ((job->breaks = allocate(count, 1, error)) && memcpy(job->breaks, breaks, count));
}

static bool start_sort(Job *job, Error *error) {
    Sortable sortable;
    Streaks streaks;
    bool ok = cells_describe(&job->cells, job->recipe, &sortable, error);
    SortOptions options = job_sort_options(job->recipe, &sortable, &streaks);
    ok = ok && keep_breaks(job, sortable.breaks, error);
    if (ok && options.streaks)
        job->streak = streak_job_create(&sortable.array, &options, error);
    else if (ok)
        job->sort = sort_job_create(&sortable.array, &options, error);
    job->facts.warning = sortable.warning;
    sortable_free(&sortable);
    return job->streak || job->sort;
}

// With no passes, a job still refuses the arrays that a sort would: wrong sizes, and infinities.
static bool check_unsorted(Job *job, Error *error) {
    const Recipe *recipe = job->recipe;
    bool has_picture = recipe_has(recipe, OPTION_TARGET) || recipe_has(recipe, OPTION_GUIDE);
    if (!job->cells.table.samples && !(recipe->is_exact && has_picture)) return true;
    Sortable sortable;
    bool ok = cells_describe(&job->cells, recipe, &sortable, error) &&
              (!sortable.array.content ||
               sort_check_finite(&sortable.array, sortable.wanted.content ? &sortable.wanted : NULL,
                                 error));
    sortable_free(&sortable);
    return ok;
}

static bool fill(Job *job, const pixsort_array *inputs, size_t count, Error *error) {
    Recipe *recipe = job->recipe;
    const Cells *cells = &job->cells;
    const char *ramp = pixsort_recipe_find_ramp(recipe);
    if (ramp)
        return FAIL(error,
                    "--%s %.100s is a ramp, which needs the frames of a clip; give one value for "
                    "one picture",
                    ramp, pixsort_recipe_get(recipe, ramp));
    if (!job_check_inputs(recipe, inputs, count, error) || !check_arrays(recipe, error) ||
        !cells_make(&job->cells, recipe, inputs, count, error))
        return false;
    const Image *result = cells_result(cells);
    job->facts = (pixsort_facts){result->width,
                                 result->height,
                                 cells->columns,
                                 cells->rows,
                                 cells->kinds,
                                 .mark_count = cells->marks.count,
                                 .marked = cells->marks.erased,
                                 .cell_width = cells->tiling.width,
                                 .cell_height = cells->tiling.height,
                                 .gap = cells->tiling.gap,
                                 .pictures = cells->pictures};
    memcpy(job->facts.marks, cells->marks.values, sizeof job->facts.marks);
    job->seconds = recipe->of[OPTION_TIME].decimals[0];
    if (!(recipe_sorts(recipe) ? start_sort : check_unsorted)(job, error)) return false;
    for (OptionId id = 0; id < OPTION_COUNT; id++) recipe->of[id].array.samples = NULL;
    flow_memory_release(recipe->flow); // finding its streaks again is no new frame
    recipe->flow = NULL;
    return true;
}

Job *job_make(const Recipe *recipe, const pixsort_array *inputs, size_t count, Error *error) {
    Job *job = allocate(1, sizeof *job, error);
    if (job && (job->recipe = recipe_create(recipe, error)) && fill(job, inputs, count, error))
        return job;
    pixsort_job_free(job);
    return NULL;
}

void pixsort_job_trim(Job *job) {
    if (!job) return;
    sort_job_free(job->sort);
    streak_job_free(job->streak);
    job->sort = NULL;
    job->streak = NULL;
    job->is_trimmed = true;
}

void pixsort_job_free(Job *job) {
    if (!job) return;
    pixsort_job_trim(job);
    cells_free(&job->cells);
    pixsort_recipe_free(job->recipe);
    free(job->breaks);
    free(job);
}

const pixsort_facts *pixsort_job_facts(const Job *job) { return job ? &job->facts : NULL; }

uint32_t pixsort_job_passes(const Job *job) {
    return !job ? 0 : job->streak ? STREAK_PASSES : job->sort ? sort_job_passes(job->sort) : 0;
}

bool job_follow(Job *job, const pixsort_array *previous, Error *error) {
    const Cells *cells = &job->cells;
    uint32_t width = job->facts.width, height = job->facts.height;
    if (!job->sort) return true;
    if (previous->content || cells->kinds & (PIXSORT_FOR_NUMBERS | PIXSORT_FOR_ENTRIES))
        return FAIL(error, "only colours can follow a frame; run the job as it is");
    if (cells->kind == &tile_kind && !recipe_has(job->recipe, OPTION_SEQUENCE))
        return FAIL(error, "tiles follow a frame only with --sequence; set that");
    if (previous->width != width || previous->height != height)
        return FAIL(error,
                    "previous is %ux%u but this frame is %ux%u; a clip's frames have one size",
                    previous->width, previous->height, width, height);
    Image given = {0}, colours = {0};
    bool ok = image_take(previous, &given, error) && cells_colours(cells, &given, &colours, error);
    pixsort_array array = image_as_array(&colours);
    ok = ok && sort_job_follow(job->sort, &array, error);
    image_free(&colours);
    image_free(&given);
    return ok;
}

bool job_narrow_to_streaks(const Cells *cells, const Recipe *recipe, uint8_t *marks, Error *error) {
    Sortable sortable;
    if (!recipe_has(recipe, OPTION_STREAK)) return true;
    bool ok = cells_describe(cells, recipe, &sortable, error);
    Streaks streaks = streaks_of(recipe, &sortable);
    ok = ok && streak_narrow_movable(&sortable.array, &streaks, marks, error);
    sortable_free(&sortable);
    return ok;
}

bool job_find_movable(const Cells *cells, const Recipe *recipe, uint8_t *movable, Error *error) {
    const Value *reach = &recipe->of[OPTION_REACH];
    uint8_t *marks = cells_find_movable(cells, error);
    bool ok = marks && job_narrow_to_streaks(cells, recipe, marks, error);
    bool moves = recipe_sorts(recipe) && (!reach->given || reach->whole >= cell_side(recipe));
    for (size_t i = 0; ok && i < cells_count(cells); i++) movable[i] = marks[i] && moves;
    free(marks);
    return ok;
}

bool job_histogram(const Job *job, uint32_t *counts, Error *error) {
    Sortable sortable;
    if (!recipe_has(job->recipe, OPTION_STREAK))
        return FAIL(error, "only streaks have a threshold; set --streak");
    bool ok =
        cells_describe(&job->cells, job->recipe, &sortable, error) &&
        streak_histogram(&sortable.array, job->recipe->of[OPTION_THRESHOLD_BY].word, counts, error);
    sortable_free(&sortable);
    return ok;
}

// The recipe has no arrays by now. Of those, only the breaks bear on where segments lie.
static StreakJob *remake_streaks(const Job *job, Error *error) {
    Sortable sortable;
    Streaks streaks;
    bool ok = cells_describe(&job->cells, job->recipe, &sortable, error);
    sortable.breaks = job->breaks;
    SortOptions options = job_sort_options(job->recipe, &sortable, &streaks);
    StreakJob *remade = ok ? streak_job_create(&sortable.array, &options, error) : NULL;
    sortable_free(&sortable);
    return remade;
}

bool job_trace_streaks(const Job *job, const uint32_t *origins, Segments *segments, Error *error) {
    *segments = (Segments){0};
    if (!origins || !recipe_has(job->recipe, OPTION_STREAK) || job->cells.shuffle ||
        recipe_has(job->recipe, OPTION_SHAPE))
        return true;
    StreakJob *remade = job->streak ? NULL : remake_streaks(job, error);
    const StreakJob *streak = job->streak ? job->streak : remade;
    bool ok = streak && streak_job_trace(streak, origins, segments, error);
    streak_job_free(remade);
    return ok;
}

static bool check_context(const Job *job, const pixsort_context *context, Error *error) {
    if (job->is_trimmed)
        return FAIL(error, "the job is trimmed, and can run no more; make another");
    return !job->sort || ((context || FAIL(error, "context is NULL; pass one")) &&
                          sort_job_check_size(job->sort, context, error));
}

bool job_fit_time(const Job *job, pixsort_context *context, double seconds, Error *error) {
    if (job->streak)
        return FAIL(error, "streaks take the time that they take; run the job as it is");
    return check_context(job, context, error) &&
           (!job->sort || sort_job_fit_time(job->sort, context, seconds, error));
}

bool job_get_ready(const Job *job, pixsort_context *context, Error *error) {
    return job->seconds ? job_fit_time(job, context, job->seconds, error)
                        : check_context(job, context, error);
}

// A sort starts from the shuffled cells, and its caller sees origins in the input.
typedef struct {
    struct pixsort_run observed;
    struct pixsort_run *sort;
    const Cells *cells;
    SortResult caller;
} ShuffledRun;

enum { PART = 1 << 16 };

static void unshuffle_part(void *context, size_t part) {
    const ShuffledRun *run = context;
    const uint32_t *shuffle = run->cells->shuffle;
    uint32_t *origins = run->caller.origins;
    for (size_t i = part * PART, end = MIN(i + PART, cells_count(run->cells)); i < end; i++)
        origins[i] = shuffle[origins[i]];
}

static bool unshuffle(ShuffledRun *run) {
    if (run->cells->shuffle)
        parallel_for(divide_up(cells_count(run->cells), PART), unshuffle_part, run);
    return true;
}

static bool snapshot(struct pixsort_run *observed, Error *error) {
    ShuffledRun *run = (ShuffledRun *)observed;
    return run->sort->snapshot(run->sort, error) && unshuffle(run);
}

static int observe(void *context, pixsort_progress *progress) {
    ShuffledRun *run = context;
    run->sort = progress->run;
    progress->run = &run->observed;
    return !run->caller.observer || run->caller.observer(run->caller.user, progress);
}

static bool spread_copies(const Cells *cells, SortResult *result, Error *error) {
    double start = clock_seconds();
    if (!cells->mosaic.looks || result->stopped) return true;
    bool ok = mosaic_spread(&cells->mosaic, cells->pictures, result->origins, error);
    result->seconds += clock_seconds() - start;
    return ok;
}

bool job_run(const Job *job, pixsort_context *context, SortResult *result, Error *error) {
    ShuffledRun run = {{snapshot}, NULL, &job->cells, *result};
    *result =
        (SortResult){observe, &run, .origins = result->origins, .outcome = PIXSORT_OUTCOME_HELD};
    if (job->streak) return streak_job_run(job->streak, result, error) && unshuffle(&run);
    if (job->sort)
        return sort_job_run(job->sort, context, result, error) && unshuffle(&run) &&
               spread_copies(&job->cells, result, error);
    for (size_t i = 0; i < cells_count(&job->cells); i++) result->origins[i] = i;
    return unshuffle(&run);
}
