// A clip's frames a second, with no decoding or encoding. As in the command, the next frame's job
// is made while this one follows, runs and is drawn.
#include "base/maths.h"
#include "bench/bench.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, PAN_STEPS = 120, GRAIN = 3 };

// The camera pans by a 120th of the frame, while a patch of the scene's negative crosses the other
// way. Each frame has new grain.
static bool film(const Image *scene, uint32_t index, Image *frame, Error *error) {
    uint32_t width = scene->width / 2, height = scene->height;
    uint32_t step = PAN_STEPS - (uint32_t)abs((int)(index % (2 * PAN_STEPS)) - PAN_STEPS);
    uint32_t left = width * step / PAN_STEPS, side = MIN(width, height) / 3;
    uint32_t patch = (width - side) * (PAN_STEPS - step) / PAN_STEPS;
    *frame = (Image){.width = width, .height = height, .colour = COLOUR_RGB, .depth = 8};
    if (!image_allocate(frame, error)) return false;
    Random random = {index};
    uint8_t *to = frame->samples;
    for (size_t y = 0; y < height; y++) {
        const uint8_t *row = scene->samples + y * scene->width * CHANNELS;
        for (size_t x = 0; x < width; x++)
            for (size_t c = 0; c < CHANNELS; c++) {
                int level = y - side < side && x - patch < side
                                ? UINT8_MAX - row[(x - patch) * CHANNELS + c]
                                : row[(left + x) * CHANNELS + c];
                level += (int)random_below(&random, 2 * GRAIN + 1) - GRAIN;
                *to++ = (uint8_t)MIN(MAX(level, 0), UINT8_MAX);
            }
    }
    return true;
}

typedef enum { MAKING, FOLLOWING, RUNNING, DRAWING, WHOLE, PART_COUNT } Timed;

typedef struct {
    const pixsort_recipe *recipe;
    const Image *frame;
    pixsort_job *job; // NULL after a failure
    double seconds;
    Error error;
} Making;

static void *make(void *context) {
    Making *making = context;
    pixsort_array array = image_as_array(making->frame);
    double start = clock_seconds();
    pixsort_job_make(making->recipe, &(const pixsort_array *){&array}, 1, &making->job,
                     &making->error);
    making->seconds = clock_seconds() - start;
    return NULL;
}

// Frees the job, and replaces `*last` by its result.
static bool sort(pixsort_job *job, pixsort_context *context, uint32_t *origins,
                 pixsort_array **last, double seconds[PART_COUNT], Error *error) {
    double start = clock_seconds();
    bool ok = !*last || !pixsort_job_follow(job, *last, error);
    pixsort_array_free(*last);
    *last = NULL;
    double followed = clock_seconds();
    ok = ok && !pixsort_job_run(job, context, NULL, NULL, origins, NULL, error);
    double ran = clock_seconds();
    ok = ok && !pixsort_job_draw_as(job, origins, PIXSORT_DRAW_UNSCALED, last, error);
    pixsort_job_free(job);
    seconds[FOLLOWING] += followed - start;
    seconds[RUNNING] += ran - followed;
    seconds[DRAWING] += clock_seconds() - ran;
    return ok;
}

// The first frame compiles the kernels and follows none, so it is not timed. Every other step has
// one job made and one sorted: the last makes the first frame's again.
static bool time_clip(const pixsort_recipe *recipe, pixsort_context *context, const Image *frames,
                      uint32_t count, double seconds[PART_COUNT], Error *error) {
    Making next = {recipe, frames, .job = NULL};
    pixsort_array *last = NULL;
    double untimed[PART_COUNT] = {0};
    uint32_t *origins = allocate(image_pixels(frames), sizeof *origins, error);
    bool ok = origins;
    make(&next);
    for (uint32_t i = 0; ok && next.job && i < count; i++) {
        double *sums = i ? seconds : untimed, start = clock_seconds();
        pixsort_job *job = next.job;
        next.frame = &frames[(i + 1) % count];
        pthread_t maker;
        bool overlaps = pthread_create(&maker, NULL, make, &next) == 0;
        ok = sort(job, context, origins, &last, sums, error);
        if (overlaps)
            pthread_join(maker, NULL);
        else
            make(&next);
        sums[MAKING] += next.seconds;
        sums[WHOLE] += clock_seconds() - start;
    }
    if (ok && !next.job) *error = next.error;
    ok = ok && next.job;
    pixsort_job_free(next.job);
    pixsort_array_free(last);
    free(origins);
    return ok;
}

// `streak` is NULL for the full sort.
static bool print_row(const char *streak, pixsort_context *context, const Image *frames,
                      uint32_t count, Error *error) {
    pixsort_recipe *recipe = NULL;
    double seconds[PART_COUNT] = {0};
    bool ok = !pixsort_recipe_create(NULL, &recipe, error) &&
              !pixsort_recipe_set(recipe, "sequence", "yes", error) &&
              !pixsort_recipe_set(recipe, "streak", streak, error) &&
              time_clip(recipe, context, frames, count, seconds, error);
    pixsort_recipe_free(recipe);
    if (!ok) return false;
    printf("  %-6s %8.1f", streak ? streak : "full", (count - 1) / seconds[WHOLE]);
    for (Timed part = 0; part < WHOLE; part++) printf(" %9.1f", 1000 * seconds[part] / (count - 1));
    printf("\n");
    (void)fflush(stdout);
    return true;
}

static bool print_photograph(const char *path, const Request *request, pixsort_context *context,
                             Error *error) {
    Size size = request_frame_size(request);
    uint32_t count = request->rates;
    Image scene = {0}, *frames = allocate(count, sizeof *frames, error);
    bool ok = frames && inputs_photograph(path, 2 * size.width, size.height, &scene, error);
    for (uint32_t i = 0; ok && i < count; i++) ok = film(&scene, i, &frames[i], error);
    if (ok) printf("%s\n", path);
    ok = ok && print_row(NULL, context, frames, count, error) &&
         print_row("rows", context, frames, count, error);
    for (uint32_t i = 0; frames && i < count; i++) image_free(&frames[i]);
    free(frames);
    image_free(&scene);
    return ok;
}

bool rates_print(const Request *request, Error *error) {
    pixsort_settings settings = request_settings(request);
    pixsort_context *context;
    if (pixsort_open(&settings, &context, error)) return false;
    Size size = request_frame_size(request);
    printf("%u frames of %ux%u on %s\n%8s %8s %9s %9s %9s %9s\n", request->rates, size.width,
           size.height, pixsort_device_name(context), "", "frames/s", "make ms", "follow ms",
           "run ms", "draw ms");
    bool ok = true;
    for (char *const *paths = request->files; ok && *paths; paths++)
        ok = print_photograph(*paths, request, context, error);
    pixsort_close(context);
    return ok;
}
