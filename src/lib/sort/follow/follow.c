// Makes a job go on from the frame before its own.
#include "base/maths.h"
#include "lib/sort/follow/start.h"
#include "lib/sort/job.h"
#include "lib/sort/keys.h"

// An epoch smooths by the square of its radius, so with that in proportion to the change, a slow
// change is mended as well as a fast one, and a still scene is hardly stirred. Past MOST, flat
// colours would trade sides from grid to grid.
static uint32_t stir_for(uint32_t change) {
    enum { MOST = STIR_ONE * 3 / 10 };
    return MIN(integer_sqrt((change + 1ULL) * STIR_ONE * STIR_ONE / CHANGE_ONE), MOST);
}

static int64_t along(Vec3 axis, uint32_t key) {
    Vec3 colour = {{key_channel(key, 0), key_channel(key, 1), key_channel(key, 2)}};
    return dot3(axis, colour) / AXIS_LENGTH;
}

// Whether along this colour axis, the guide falls where the start rises.
static bool are_opposed(Vec3 axis, const uint32_t *guide, const uint32_t *start, size_t cells) {
    int64_t count = 0, guide_sum = 0, start_sum = 0, products = 0;
    for (size_t cell = 0; cell < cells; cell++) {
        if (!(start[cell] & KEY_MOVABLE)) continue;
        int64_t wish = along(axis, guide[cell]), own = along(axis, start[cell]);
        count++;
        guide_sum += wish;
        start_sum += own;
        products += wish * own;
    }
    return count &&
           products < guide_sum / count * start_sum + guide_sum % count * (start_sum / count);
}

// A layout's axes come from the grid's colours, and the least change in those may turn one round.
static bool align_layout(SortJob *job, const Start *start, Error *error) {
    GuideOrder order = {NULL, &job->options, &job->survey, .top = job->blocks.depth};
    if (!job->options.layout || !job->guide.detail || start->repeats) return true;
    for (uint32_t i = 0; i < COUNT_OF(job->guide.axes); i++)
        if (are_opposed(job->guide.axes[i], job->guide.planes[order.top], start->top,
                        grid_cells(&job->blocks.grid)))
            order.turned |= 1U << i;
    if (!order.turned) return true;
    Guide aligned;
    if (!guide_make(&aligned, &order, error)) {
        guide_free(&aligned);
        return false;
    }
    guide_free(&job->guide);
    job->guide = aligned;
    return true;
}

// The same cells may move as before, so the lists and the rest of the survey stand.
static void take_start(SortJob *job, Start *start) {
    Keys top = *job_top_keys(job);
    keys_free(&job->sketch);
    job->sketch =
        (Keys){.grid = top.grid, .keys = start->top, .movable = top.movable, .pinned = top.pinned};
    pyramid_free(&job->pyramid);
    job->pyramid = (Pyramid){.sources = start->sources};
    job->top_survey.smooth = true;
    job->top_survey.stir = stir_for(start->change);
    job_plan(job);
    if ((job->repeats = start->repeats)) job->plan = (Plan){0};
    *start = (Start){0};
}

bool sort_job_follow(SortJob *job, const pixsort_array *previous, Error *error) {
    enum { CUT = CHANGE_ONE * 6 / 10 }; // another scene is better sorted afresh
    const Grid *grid = &job->keys.grid;
    if (job->vectors.axes || previous->content)
        return FAIL(error, "only colours can follow a frame; run the job as it is");
    if (previous->width != (uint32_t)grid->width || previous->height != (uint32_t)grid->height)
        return FAIL(error,
                    "previous is %ux%u but the array is %dx%d; a clip's frames have one size",
                    previous->width, previous->height, grid->width, grid->height);
    if (job->top_survey.stir) return FAIL(error, "the job follows a frame already; make another");
    if (job->options.mode != PIXSORT_MODE_FULL || !job_moves_pixels(job) || job->fade ||
        is_confined(&job->options, grid))
        return true;
    Start start;
    StartOrder order = {previous, &job->options, &job->keys, job_top_keys(job), job->blocks.depth};
    bool ok = start_make(&start, &order, error);
    if (ok && start.change <= CUT && (ok = align_layout(job, &start, error)))
        take_start(job, &start);
    start_free(&start);
    return ok;
}
