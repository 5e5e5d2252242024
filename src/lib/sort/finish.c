#include "lib/sort/job.h"

#include "base/image.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <stdatomic.h>

// A longer run is asked for a new arrangement even of an image that is sorted already, so it may be
// a little rougher.
enum { SHORT_RUN = 1000, LONG_RUNS_PERCENT = 105 };

static uint32_t key_at(const Keys *keys, uint32_t index) {
    return keys->keys[index_cell(&keys->grid, index)];
}

typedef struct {
    const Keys *keys;
    const uint32_t *origins;
    _Atomic int64_t before, after; // summed distances between neighbours, in sixteenths of a key
} Comparison;

static int64_t step_between(uint32_t a, uint32_t b) {
    return a & b & KEY_PRESENT ? integer_sqrt(256ULL * keys_squared_distance(a, b)) : 0;
}

// A large image is judged by a sample of its edges. An even one could miss all of a pattern's.
static void compare_band(void *context, size_t band) {
    enum { SAMPLES = 1 << 16 };
    Comparison *work = context;
    const Keys *keys = work->keys;
    const Grid *grid = &keys->grid;
    uint32_t width = (uint32_t)grid->width, pixels = grid_pixels(grid);
    uint32_t end = (uint32_t)band_start(grid, band + 1) * width, each = pixels / SAMPLES | 1;
    int64_t before = 0, after = 0;
    Random random = random_for(0, band);
    for (uint32_t first = (uint32_t)band_start(grid, band) * width; first < end; first += each) {
        uint32_t i = first + random_below(&random, MIN(each, end - first));
        const uint32_t others[] = {(i + 1) % width ? i + 1 : i, i + width < pixels ? i + width : i};
        for (size_t k = 0; k < COUNT_OF(others); k++) {
            before += step_between(key_at(keys, i), key_at(keys, others[k]));
            after += step_between(key_at(keys, work->origins[i]),
                                  key_at(keys, work->origins[others[k]]));
        }
    }
    work->before += before;
    work->after += after;
}

static bool is_rougher(const Keys *keys, const uint32_t *origins, int percent) {
    Comparison work = {keys, origins, 0, 0};
    parallel_for(band_count(&keys->grid), compare_band, &work);
    return 100 * work.after > percent * work.before;
}

// Lightness is the first channel, but in RGB it is a mixture.
static int64_t lightness(uint32_t key, pixsort_space space) {
    if (space != PIXSORT_SPACE_RGB) return key_channel(key, 0);
    return luma_times_256(key_channel(key, 0), key_channel(key, 1), key_channel(key, 2));
}

// Turning a line round changes none of its steps, if all that is visible in it may move.
static void turn_dark_to_light(const SortJob *job, uint32_t *origins) {
    const Keys *keys = &job->keys;
    if (keys->pinned || is_confined(&job->options, &keys->grid)) return;
    uint32_t count = grid_pixels(&keys->grid);
    int64_t trend = 0, rank = 0;
    for (uint32_t i = 0; i < count; i++)
        if (key_at(keys, i) & KEY_MOVABLE)
            trend += (2 * rank++ + 1 - keys->movable) *
                     lightness(key_at(keys, origins[i]), job->options.space);
    for (uint32_t low = 0, high = count - 1; trend < 0 && low < high;) {
        if (!(key_at(keys, low) & KEY_MOVABLE)) {
            low++;
        } else if (!(key_at(keys, high) & KEY_MOVABLE)) {
            high--;
        } else {
            uint32_t origin = origins[low];
            origins[low++] = origins[high];
            origins[high--] = origin;
        }
    }
}

static bool is_short_run(const SortOptions *options) {
    return options->has_iters && options->iters < SHORT_RUN;
}

static bool input_is_better(const SortJob *job, const uint32_t *origins) {
    // A clean sort has grain on purpose. A frame of a clip that fell back to its input would flash.
    // Keys show too little of vectors.
    if (job->options.finish || job->top_survey.stir || job->vectors.axes) return false;
    if (is_short_run(&job->options)) return is_rougher(&job->keys, origins, 100);
    // Dark and wrapped edges ask for more than smoothness within the image.
    return job->options.edges == PIXSORT_EDGES_NEUTRAL &&
           is_rougher(&job->keys, origins, LONG_RUNS_PERCENT);
}

static void finish_full_sort(const SortJob *job, SortResult *result) {
    uint32_t *origins = result->origins;
    const Grid *grid = &job->keys.grid;
    // A sort that is told where its colours may go pays for that with smoothness.
    if (job->options.mode != PIXSORT_MODE_FULL || grid->has_fade || job->guide.detail) return;
    if (input_is_better(job, origins)) {
        origins_reset(grid, origins);
        result->outcome = PIXSORT_OUTCOME_INPUT_KEPT;
    }
    if (MIN(grid->width, grid->height) == 1) turn_dark_to_light(job, origins);
}

bool finish_sort(const SortJob *job, SortResult *result, Error *error) {
    finish_full_sort(job, result);
    return job->options.mode != PIXSORT_MODE_TARGET || job->fade || is_short_run(&job->options) ||
           !job_moves_pixels(job) || job->vectors.axes ||
           strays_send_home(job, result->origins, error);
}
