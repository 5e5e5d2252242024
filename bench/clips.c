// What --sequence gains and costs, on clips that are filmed from photographs.
#include "bench/clips.h"

#include "base/colour.h"
#include "base/maths.h"
#include "bench/bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHANNELS = 3, SIGMA = 4, BLUR_REACH = 3 * SIGMA };

static uint32_t to_and_fro(uint32_t step, uint32_t most) {
    return most - (uint32_t)abs((int32_t)(step % (2 * most)) - (int32_t)most);
}

static Crop view_at(const Clip *clip, const Image *scene, uint32_t index) {
    uint32_t whole = MIN(scene->width, scene->height * clip->width / clip->height);
    uint32_t percent = clip->shot == SHOT_ZOOM ? 100 - to_and_fro(index, 50) : 50;
    uint32_t width = MAX(whole * percent / 100, 1),
             height = MAX(width * clip->height / clip->width, 1);
    uint32_t left =
        clip->shot == SHOT_PAN ? width * to_and_fro(index, 40) / 40 : (scene->width - width) / 2;
    return (Crop){left, (scene->height - height) / 2, width, height};
}

static bool film(const Clip *clip, uint32_t index, Image *frame, Error *error) {
    const Image *scene = clip->scenes[2 * index >= clip->frames];
    if (!inputs_stretch(scene, view_at(clip, scene, index), clip->width, clip->height, frame,
                        error))
        return false;
    Random random = {index};
    for (size_t i = 0; clip->shot == SHOT_STILL && i < CHANNELS * image_pixels(frame); i++) {
        int32_t level = frame->samples[i] + (int32_t)random_below(&random, 5) - 2;
        frame->samples[i] = (uint8_t)MIN(MAX(level, 0), UINT8_MAX);
    }
    return true;
}

typedef struct {
    float c[CHANNELS];
} Lab;

// Blurs each row, and writes it as a column.
static void blur_across(const Lab *from, Lab *to, int32_t width, int32_t height) {
    float weights[BLUR_REACH + 1];
    for (int i = 0; i <= BLUR_REACH; i++) weights[i] = expf((float)(-i * i) / (2 * SIGMA * SIGMA));
    for (int32_t y = 0; y < height; y++, from += width) {
        for (int32_t x = 0; x < width; x++) {
            float sums[CHANNELS] = {0}, total = 0;
            for (int32_t at = MAX(x - BLUR_REACH, 0); at < MIN(x + BLUR_REACH + 1, width); at++) {
                total += weights[abs(at - x)];
                for (int c = 0; c < CHANNELS; c++) sums[c] += weights[abs(at - x)] * from[at].c[c];
            }
            for (int c = 0; c < CHANNELS; c++) to[(size_t)x * height + y].c[c] = sums[c] / total;
        }
    }
}

// For the caller to free.
static Lab *from_afar(const Image *image, Error *error) {
    size_t pixels = image_pixels(image);
    Lab *plane = allocate(2 * pixels, sizeof *plane, error);
    if (!plane) return NULL;
    ColourTables tables;
    colour_tables_fill(&tables, PIXSORT_SPACE_LAB);
    for (size_t i = 0; i < pixels; i++) {
        Rgba colour;
        Coordinates point;
        image_read(image, i, 1, &colour);
        colour_convert(&tables, &colour, 1, &point);
        for (int c = 0; c < CHANNELS; c++) plane[i].c[c] = (float)point.c[c] / COLOUR_UNIT;
    }
    blur_across(plane, plane + pixels, (int32_t)image->width, (int32_t)image->height);
    blur_across(plane + pixels, plane, (int32_t)image->height, (int32_t)image->width);
    return plane;
}

static bool jump_between(const Image *one, const Image *other, double *jump, Error *error) {
    Lab *a = from_afar(one, error), *b = from_afar(other, error);
    bool ok = a && b;
    *jump = 0;
    for (size_t i = 0; ok && i < image_pixels(one); i++)
        *jump +=
            hypotf(hypotf(a[i].c[0] - b[i].c[0], a[i].c[1] - b[i].c[1]), a[i].c[2] - b[i].c[2]);
    *jump /= (double)image_pixels(one);
    free(a);
    free(b);
    return ok;
}

// One of the two ways through the clip.
typedef struct {
    pixsort_context *context;
    const Clip *clip;
    bool follows;
    ClipScore *score;
    Image last;
    double distance; // of `last`
} Take;

static pixsort_array array_of(const Image *rgb) {
    return (pixsort_array){sizeof(pixsort_array),     rgb->samples,
                           .width = rgb->width,       .height = rgb->height,
                           .sample_type = PIXSORT_U8, .channels = CHANNELS};
}

static bool sort_frame(const Take *take, const Image *frame, Image *sorted, Error *error) {
    pixsort_array array = array_of(frame);
    uint32_t *origins = allocate(image_pixels(frame), sizeof *origins, error);
    pixsort_job *job = NULL;
    double start = clock_seconds();
    bool ok = origins && !pixsort_job_create(&array, &take->clip->options, &job, error);
    if (ok && take->follows && take->last.samples) {
        pixsort_array previous = array_of(&take->last);
        ok = !pixsort_job_follow(job, &previous, error);
    }
    ok = ok && !pixsort_job_run(job, take->context, NULL, NULL, origins, NULL, error);
    if (take->last.samples) take->score->seconds += clock_seconds() - start;
    ok = ok && image_permute(frame, origins, sorted, error);
    pixsort_job_free(job);
    free(origins);
    return ok;
}

static bool advance(Take *take, const Image *frame, Error *error) {
    Image sorted = {0};
    bool ok = sort_frame(take, frame, &sorted, error);
    if (ok && take->last.samples) {
        double jump = 0;
        ok = jump_between(&take->last, &sorted, &jump, error) &&
             score_distance(&sorted, PIXSORT_SPACE_LAB, &take->distance, error);
        take->score->jump += jump / (take->clip->frames - 1);
        take->score->most_jump = fmax(take->score->most_jump, jump);
        take->score->distance += take->distance;
    }
    image_free(&take->last);
    take->last = sorted;
    return ok;
}

bool clip_score(pixsort_context *context, const Clip *clip, ClipScores *scores, Error *error) {
    *scores = (ClipScores){0};
    Take together = {context, clip, true, .score = &scores->together};
    Take alone = {context, clip, false, .score = &scores->alone};
    Take first = {context, clip, false, .score = &(ClipScore){0}};
    bool ok = true;
    for (uint32_t i = 0; ok && i < clip->frames; i++) {
        Image frame;
        ok = film(clip, i, &frame, error) && advance(&together, &frame, error) &&
             advance(&alone, &frame, error) && (i || advance(&first, &frame, error));
        if (ok && i)
            scores->most_ratio = fmax(scores->most_ratio, together.distance / alone.distance);
        image_free(&frame);
    }
    ok = ok && jump_between(&first.last, &together.last, &scores->drift, error);
    image_free(&together.last);
    image_free(&alone.last);
    image_free(&first.last);
    return ok;
}

static bool print_row(pixsort_context *context, const Clip *clip, const char *name, Error *error) {
    ClipScores scores;
    if (!clip_score(context, clip, &scores, error)) return false;
    const ClipScore *together = &scores.together, *alone = &scores.alone;
    printf("  %-6s %8.2f %8.2f %8.2f %8.2f %8.2f %8.3f %8.3f %8.2f\n", name, together->jump,
           together->most_jump, alone->jump, alone->most_jump, scores.drift,
           together->distance / alone->distance, scores.most_ratio,
           together->seconds / alone->seconds);
    (void)fflush(stdout);
    return true;
}

static bool print_photograph(pixsort_context *context, Clip clip, char *const *paths,
                             Error *error) {
    static const char *const names[] = {
        [SHOT_PAN] = "pan", [SHOT_ZOOM] = "zoom", [SHOT_STILL] = "still"};
    Image scenes[2] = {{0}};
    bool ok = inputs_photograph(paths[0], 0, 0, &scenes[0], error) &&
              (!paths[1] || inputs_photograph(paths[1], 0, 0, &scenes[1], error));
    if (ok) printf("%s\n", paths[0]);
    clip.scenes[0] = clip.scenes[1] = &scenes[0];
    for (clip.shot = 0; ok && clip.shot < SHOT_COUNT; clip.shot++)
        ok = print_row(context, &clip, names[clip.shot], error);
    clip.scenes[1] = &scenes[1];
    clip.shot = SHOT_PAN;
    ok = ok && (!paths[1] || print_row(context, &clip, "cut", error));
    image_free(&scenes[0]);
    image_free(&scenes[1]);
    return ok;
}

// A row for each shot of each photograph, and for a cut from it to the next.
bool clips_print(const Request *request, Error *error) {
    Size size = request_frame_size(request);
    Clip clip = {.width = size.width,
                 .height = size.height,
                 .frames = request->clips,
                 .options.size = sizeof clip.options};
    pixsort_settings settings = request_settings(request);
    pixsort_context *context;
    if (pixsort_open(&settings, &context, error)) return false;
    printf("%u frames of %ux%u on %s\n%8s %8s %8s %8s %8s %8s %8s %8s %8s\n", clip.frames,
           clip.width, clip.height, pixsort_device_name(context), "", "jump", "most", "alone",
           "most", "drift", "distance", "most", "time");
    bool ok = true;
    for (char *const *paths = request->files; ok && *paths; paths++)
        ok = print_photograph(context, clip, paths, error);
    pixsort_close(context);
    return ok;
}
