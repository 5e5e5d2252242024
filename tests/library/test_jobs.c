// Sorting step by step: progress, snapshots, cancelling and fitting a time.
#include "caller.h"

static uint8_t rgb[CELLS][3];

typedef struct {
    uint32_t stop_at; // passes
    bool cancels;
    Origins origins, snapshot;
    uint32_t calls, first, last, total;
    bool went_back, stopped;
    pixsort_result result;
} Watch;

static int observe(void *user, pixsort_progress *progress) {
    Watch *watch = user;
    if (!watch->calls++)
        watch->first = progress->passes;
    else
        watch->went_back |= progress->passes <= watch->last;
    watch->last = progress->passes;
    watch->total = progress->total_passes;
    if (progress->passes < watch->stop_at && watch->stop_at < progress->next_stop)
        progress->next_stop = watch->stop_at;
    if (progress->passes != watch->stop_at) return 1;
    watch->stopped = pixsort_snapshot(progress, NULL) == PIXSORT_OK;
    watch->snapshot = watch->origins;
    return !watch->cancels;
}

static pixsort_job *make_job(const pixsort_options *options) {
    pixsort_array array = array_of(rgb, 3);
    pixsort_job *job;
    pixsort_error error;
    SUCCEED(pixsort_job_create(&array, options, &job, &error));
    return job;
}

static Watch run(const pixsort_job *job, pixsort_context *context, uint32_t stop_at, bool cancels) {
    Watch watch = {stop_at, cancels, .result.size = sizeof watch.result};
    pixsort_error error = {0};
    pixsort_status status =
        pixsort_job_run(job, context, observe, &watch, watch.origins.of, &watch.result, &error);
    assert_int_equal(status, cancels ? PIXSORT_CANCELLED : PIXSORT_OK);
    assert_int_equal(error.status, status);
    assert_true(is_permutation(watch.origins.of, CELLS));
    return watch;
}

TEST(progress_rises_and_changes_nothing) {
    pixsort_array array = array_of(rgb, 3);
    pixsort_job *job = make_job(QUICK());
    assert_int_equal(pixsort_job_passes(job), PASSES);
    Watch watch = run(job, *state, 101, false);
    assert_true(watch.stopped && !watch.went_back);
    assert_true(watch.first == 0 && watch.last < PASSES && watch.total == PASSES);
    assert_true(watch.result.passes == PASSES && watch.result.swaps && watch.result.seconds > 0);
    assert_true(same_origins(watch.origins, sort(*state, &array, QUICK())));
    assert_true(is_permutation(watch.snapshot.of, CELLS));
    assert_false(same_origins(watch.snapshot, watch.origins));
    pixsort_job_free(job);
}

TEST(cancelling_leaves_the_arrangement_so_far_and_a_job_that_runs_again) {
    pixsort_job *job = make_job(QUICK());
    Watch whole = run(job, *state, 101, false), part = run(job, *state, 101, true);
    assert_int_equal(part.result.passes, 101);
    assert_true(same_origins(part.origins, whole.snapshot));
    assert_int_equal(count_moved(run(job, *state, 0, true).origins), 0);
    assert_true(same_origins(run(job, *state, 0, false).origins, whole.origins));
    pixsort_job_free(job);
}

TEST(a_job_keeps_no_pointer_to_what_it_was_made_from) {
    uint8_t colours[CELLS][3], greys[CELLS], movable[CELLS];
    memcpy(colours, rgb, sizeof rgb);
    fill_with_noise(greys, CELLS, 2);
    for (size_t i = 0; i < CELLS; i++) movable[i] = i % 9;
    pixsort_array array = array_of(colours, 3), target = array_of(greys, 1);
    array.movable = movable;
    pixsort_options options = *QUICK(.mode = PIXSORT_MODE_TARGET, .target = &target);
    Origins expected = sort(*state, &array, &options);
    pixsort_job *job;
    pixsort_error error;
    SUCCEED(pixsort_job_create(&array, &options, &job, &error));
    memset(colours, 0, sizeof colours);
    memset(greys, 0, sizeof greys);
    memset(movable, 0, sizeof movable);
    memset(&options, 0xff, sizeof options);
    array = target = (pixsort_array){0};
    assert_true(same_origins(run(job, *state, 0, false).origins, expected));
    pixsort_job_free(job);
}

TEST(a_fitted_count_of_passes_repeats_the_result) {
    pixsort_array array = array_of(rgb, 3);
    pixsort_job *job = make_job(NULL);
    pixsort_error error;
    SUCCEED(pixsort_job_fit_time(job, *state, 0.02, &error));
    uint32_t passes = pixsort_job_passes(job);
    Watch watch = run(job, *state, 0, false);
    assert_true(passes > 0 && watch.result.passes == passes);
    assert_true(same_origins(watch.origins,
                             sort(*state, &array, OPTIONS(.has_iters = 1, .iters = passes))));
    pixsort_job_free(job);
}

TEST(no_passes_give_the_array_as_it_was) {
    pixsort_job *job = make_job(OPTIONS(.has_iters = 1));
    Watch watch = run(job, *state, 0, false);
    assert_true(!watch.calls && !watch.result.passes && !count_moved(watch.origins));
    pixsort_job_free(job);
}

int main(void) {
    fill_with_noise(rgb, sizeof rgb, 1);
    return run_listed(open_context, close_context);
}
