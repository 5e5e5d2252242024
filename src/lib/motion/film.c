// To show a sort's passes, it runs twice: a rehearsal finds when the picture changes, so that the
// take can space its frames evenly. Every other kind of frame is drawn after a single run.
#include "lib/motion/film.h"

#include "lib/motion/melt.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

// What the frames between the two ends show.
typedef enum { SHOW_PASSES, SHOW_MELT, SHOW_DISSOLVE, SHOW_TRAVEL } Show;

typedef struct {
    const Job *job;
    SortResult caller; // its observer and origins
    pixsort_frame_sink *sink;
    Error *error;
    Timeline timeline;
    Ease ease;
    Show shows;
    bool failed, stopped;
    bool is_closed; // the sink takes no more frames
    uint32_t shown; // frames so far

    pixsort_stage stage;
    uint32_t *origins; // of the run under way
    Pacing *pacing;    // NULL if no frame is taken from the sort at work
    uint64_t due;      // the tick of the next such frame
    uint32_t *before;  // the arrangement that its pass began with, once `has_before`
    bool has_before;
    uint32_t taken;
    // Their origins, for a bounce. A sort cannot run backwards, and to repeat it for each frame of
    // the way back would take too long.
    File spool;

    Melt *melt;
    Journey *journey;
} Film;

static bool show(Film *film, const pixsort_array *frame, uint32_t count) {
    if (frame && !film->is_closed) film->is_closed = !film->sink(film->caller.user, frame, count);
    film->stopped |= film->is_closed;
    film->shown += count;
    return frame;
}

// Enlarges an arranged picture, shows it and frees it.
static bool show_drawn(Film *film, Drawn *drawn, bool is_drawn, uint32_t count) {
    const Cells *cells = &film->job->cells;
    bool ok = is_drawn && cells_dress(cells, cells->scale, &drawn->image, film->error) &&
              drawn_show(drawn, cells->form, film->error) && show(film, &drawn->array, count);
    image_free(&drawn->image);
    return ok;
}

static bool show_arrangement(Film *film, const uint32_t *origins, uint32_t count) {
    const Cells *cells = &film->job->cells;
    Drawn drawn = {0};
    return show_drawn(film, &drawn, cells_arrange(cells, origins, &drawn.image, film->error),
                      count);
}

// The first frame waits for the first observation, so that none is written during a compile.
static bool begin(Film *film) {
    if (film->shown) return true;
    if (film->shows != SHOW_TRAVEL) return show_arrangement(film, NULL, 1 + film->timeline.hold);
    Drawn drawn = {0};
    return show_drawn(film, &drawn, journey_find_start(film->job, &drawn.image, film->error),
                      1 + film->timeline.hold);
}

static size_t origins_bytes(const Film *film) {
    return cells_count(&film->job->cells) * sizeof *film->origins;
}

static bool spooled(const Film *film, int cause) {
    return !cause || FAIL(film->error,
                          "--bounce cannot use a temporary file: %s; set %s to a folder with room",
                          strerror(cause), temporary_variable);
}

static bool read_spool(const Film *film, uint64_t frame, uint32_t *origins) {
    size_t bytes = origins_bytes(film);
    int cause = file_seek(film->spool, frame * bytes);
    for (size_t done = 0, count = 0; !cause && done < bytes; done += count) {
        cause = file_read(film->spool, (char *)origins + done, bytes - done, &count);
        if (!cause && !count) cause = EIO;
    }
    return spooled(film, cause);
}

// Asks the observer between frames, where there is no run to look at.
static bool goes_on(Film *film, pixsort_stage stage, uint32_t done, uint32_t total) {
    pixsort_progress progress = {NULL, 0, done, total, total, stage};
    film->stopped = film->stopped ||
                    (film->caller.observer && !film->caller.observer(film->caller.user, &progress));
    return !film->stopped;
}

static bool take_frame(Film *film, const uint32_t *origins) {
    film->taken++;
    film->due = pacing_next_frame(film->pacing);
    return (!film->timeline.steps_back ||
            spooled(film, file_write(film->spool, origins, origins_bytes(film)))) &&
           show_arrangement(film, origins, 1);
}

static bool is_confined(const Job *job) {
    return job->cells.fade || recipe_has(job->recipe, OPTION_REACH);
}

// The frames that are due before `passes` are made, which leave the arrangement `after`.
static bool take_within_pass(Film *film, uint32_t passes, const uint32_t *after) {
    Dissolve dissolve = {film->before, after, cells_count(&film->job->cells),
                         is_confined(film->job)};
    bool ok = true;
    while (ok && film->due >> TICK_BITS < passes &&
           goes_on(film, film->stage, passes, pixsort_job_passes(film->job))) {
        uint32_t moment = film->due % PASS_TICKS << (MOMENT_BITS - TICK_BITS);
        uint32_t *origins = dissolve_arrange(&dissolve, moment, film->error);
        ok = origins && take_frame(film, origins);
        free(origins);
    }
    film->has_before = false;
    return ok;
}

static bool take_frames(Film *film, uint32_t passes) {
    if (!take_within_pass(film, passes, film->origins) ||
        (film->due == (uint64_t)passes << TICK_BITS && !take_frame(film, film->origins)))
        return false;
    if ((film->has_before = film->due >> TICK_BITS == passes))
        memcpy(film->before, film->origins, origins_bytes(film));
    return true;
}

static uint32_t next_stop(const Film *film) {
    if (!film->pacing) return PACING_DONE;
    if (film->stage == PIXSORT_STAGE_REHEARSING) return pacing_wanted(film->pacing);
    return (uint32_t)(film->due >> TICK_BITS) + film->has_before;
}

static bool follow_run(Film *film, pixsort_progress *progress) {
    if (next_stop(film) == progress->passes) {
        if (!progress->run->snapshot(progress->run, film->error)) return false;
        if (film->stage == PIXSORT_STAGE_REHEARSING)
            pacing_observe(film->pacing, film->origins);
        else if (!take_frames(film, progress->passes))
            return false;
    }
    progress->next_stop = MIN(progress->next_stop, next_stop(film));
    return true;
}

static int observe(void *context, pixsort_progress *progress) {
    Film *film = context;
    if ((film->failed = !begin(film) || !follow_run(film, progress))) return false;
    uint32_t stop = progress->next_stop;
    progress->stage = film->stage;
    if (film->origins != film->caller.origins) progress->run = NULL; // the caller's are final
    film->stopped |= film->caller.observer && !film->caller.observer(film->caller.user, progress);
    if (progress->next_stop <= progress->passes || progress->next_stop > stop)
        progress->next_stop = stop;
    return !film->stopped;
}

static bool run(Film *film, pixsort_context *context, uint32_t *origins, SortResult *result) {
    Error own; // so that the run's end cannot overwrite why a frame failed
    *result = (SortResult){observe, film, .origins = origins};
    film->origins = origins;
    bool ran = job_run(film->job, context, result, &own);
    if (!ran && !film->failed) *film->error = own;
    return ran && !film->failed && begin(film); // a run in which nothing can move is never observed
}

// The take only repeats the rehearsal, whose result stays the caller's even if the take is stopped.
static bool rehearse_and_take(Film *film, pixsort_context *context, SortResult *result) {
    const Cells *cells = &film->job->cells;
    Image colours = {0};
    film->stage = PIXSORT_STAGE_REHEARSING;
    bool ok = cells_colours(cells, &cells->laid, &colours, film->error) &&
              (film->pacing = pacing_create(&colours, cells->shuffle, pixsort_job_passes(film->job),
                                            film->error)) &&
              (!film->timeline.steps_back || spooled(film, file_create_temporary(&film->spool))) &&
              run(film, context, film->caller.origins, result);
    // Once, unless the run was never observed.
    while (ok && !film->stopped && pacing_wanted(film->pacing) != PACING_DONE)
        pacing_observe(film->pacing, film->origins);
    image_free(&colours);
    if (!ok || film->stopped) return ok;
    pacing_plan(film->pacing, film->timeline.steps_out + 1, film->ease);
    pacing_next_frame(film->pacing); // the first, which is shown already
    film->due = pacing_next_frame(film->pacing);
    film->stage = PIXSORT_STAGE_RECORDING;
    uint32_t *origins = allocate(1, origins_bytes(film), film->error);
    // No observer follows the last pass.
    ok = origins && (film->before = allocate(1, origins_bytes(film), film->error)) &&
         run(film, context, origins, &(SortResult){0}) &&
         (!film->has_before || take_within_pass(film, pixsort_job_passes(film->job), origins));
    free(film->before);
    free(origins);
    return ok;
}

static bool draws_on(Film *film) {
    return goes_on(film, PIXSORT_STAGE_DRAWING, film->shown,
                   recipe_count(film->job->recipe, OPTION_FRAMES));
}

static bool show_melt(Film *film, uint32_t moment) {
    const Cells *cells = &film->job->cells;
    Image colours = {0};
    if (!film->melt && cells_colours(cells, &cells->laid, &colours, film->error))
        film->melt = melt_create(&colours, cells->shuffle, film->caller.origins, film->error);
    image_free(&colours);
    return film->melt && show_arrangement(film, melt_arrange(film->melt, moment), 1);
}

static bool show_dissolve(Film *film, uint32_t moment) {
    const Cells *cells = &film->job->cells;
    Dissolve dissolve = {cells->shuffle, film->caller.origins, .count = cells_count(cells)};
    uint32_t *origins = dissolve_arrange(&dissolve, moment, film->error);
    bool ok = origins && show_arrangement(film, origins, 1);
    free(origins);
    return ok;
}

// The frame that lies `step` of `steps` from the start, and at neither end.
static bool show_between(Film *film, uint32_t step, uint32_t steps) {
    const uint32_t *end = film->caller.origins;
    if (film->shows == SHOW_TRAVEL)
        return (film->journey || (film->journey = journey_create(film->job, end, film->error))) &&
               show(film,
                    journey_draw(film->journey, ease_moment(film->ease, step, steps), film->error),
                    1);
    // A way back that is a step shorter leaves out the middle frame.
    uint32_t out = timeline_step_out(film->timeline, step, steps);
    uint32_t moment = ease_moment(film->ease, out, film->timeline.steps_out);
    if (film->shows == SHOW_MELT) return show_melt(film, moment);
    if (film->shows == SHOW_DISSOLVE) return show_dissolve(film, moment);
    if (out > film->taken) return show_arrangement(film, end, 1);
    uint32_t *origins = allocate(1, origins_bytes(film), film->error);
    bool ok = origins && read_spool(film, out - 1, origins) && show_arrangement(film, origins, 1);
    free(origins);
    return ok;
}

static bool show_rest(Film *film) {
    Timeline timeline = film->timeline;
    bool ok = true;
    for (uint32_t step = film->taken + 1; ok && step < timeline.steps_out && draws_on(film); step++)
        ok = show_between(film, step, timeline.steps_out);
    ok = ok && show_arrangement(film, film->caller.origins, film->stopped ? 1 : 1 + timeline.hold);
    for (uint32_t step = timeline.steps_back; ok && step > 1 && draws_on(film); step--)
        ok = show_between(film, step - 1, timeline.steps_back);
    return ok;
}

// A shrinking radius or a target throws the picture away in its first passes, and the rest only
// tidy. So those passes are shown only where a reach must hold, which no other frames would keep.
static Show choose_show(const Job *job) {
    // A melt keeps trading tiles of like colour, and larger ones would flicker.
    enum { MOST_MELTING_SIDE = 4 };
    const Value *radius = &job->recipe->of[OPTION_RADIUS];
    if (job->recipe->of[OPTION_MOTION].word == MOTION_TRAVEL) return SHOW_TRAVEL;
    if (!job->sort || is_confined(job) || (radius->given && !radius->last)) return SHOW_PASSES;
    Tiling tiling = job->cells.tiling;
    return MAX(tiling.width, tiling.height) <= MOST_MELTING_SIDE ? SHOW_MELT : SHOW_DISSOLVE;
}

bool film_run(const Job *job, pixsort_context *context, pixsort_frame_sink *sink,
              SortResult *result, Error *error) {
    const Recipe *recipe = job->recipe;
    Film film = {.job = job,
                 .caller = *result,
                 .sink = sink,
                 .error = error,
                 .timeline = timeline_of(recipe_count(recipe, OPTION_FRAMES),
                                         recipe_count(recipe, OPTION_HOLD),
                                         recipe_has(recipe, OPTION_BOUNCE)),
                 .ease = recipe_word(recipe, OPTION_EASE),
                 .shows = choose_show(job),
                 .spool = NO_FILE};
    bool rehearses =
        film.shows == SHOW_PASSES && pixsort_job_passes(job) && film.timeline.steps_out > 1;
    bool ok = journey_check(job, error) &&
              (rehearses ? rehearse_and_take(&film, context, result)
                         : run(&film, context, result->origins, result)) &&
              show_rest(&film);
    result->stopped = film.stopped;
    pacing_free(film.pacing);
    melt_free(film.melt);
    pixsort_travel_free(film.journey);
    if (film.spool != NO_FILE) file_close(film.spool);
    return ok;
}
