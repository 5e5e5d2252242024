// Melts one arrangement into another. Each place wants the end's colour, plus what is left of the
// start's difference from it. The fine part of that difference goes first and the broad part last,
// so shapes round off before they give way.
#include "lib/motion/melt.h"

#include "base/maths.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    CHANNELS = 4,
    CHUNK = 1 << 14,
    TONE_SHIFT = 2,  // a channel keeps 14 bits, so that a colour plus a difference fits a Tone
    BLUR_SHARE = 50, // of the longer side
    TIME_BITS = 15,
    TIME_ONE = 1 << TIME_BITS,
    MOST_PROBES = 1 << 13,
    STOPS = 32, // the intervals of time whose change is measured
};

// What a place goes through.
typedef struct {
    Tone end, difference, blurred;
    uint32_t place;
    // How far it runs ahead, within ±TIME_ONE. A flat area would otherwise turn all at once.
    int32_t lead;
} Course;

// Places, and as many pixels to give them.
typedef struct {
    Course *courses;
    Ranks ranks;
    uint32_t *pixels; // the origin of each rank
    uint32_t *filled; // and of each place; at first, those of the start
    uint32_t time;
} Blend;

struct Melt {
    Blend blend;
    uint64_t changes[STOPS + 1]; // up to each stop; always rising, and under 2^32
};

static bool blend_begin(Blend *blend, uint32_t count, size_t places, Error *error) {
    return ranks_begin(&blend->ranks, count, error) &&
           (blend->courses = allocate(count, sizeof *blend->courses, error)) &&
           (blend->pixels = allocate(count, sizeof *blend->pixels, error)) &&
           (blend->filled = allocate(places, sizeof *blend->filled, error));
}

static void blend_free(Blend *blend) {
    ranks_free(&blend->ranks);
    free(blend->courses);
    free(blend->pixels);
    free(blend->filled);
}

// A quadratic Bézier curve, from the difference by way of its blur to nothing.
static Tone tone_at(const Course *course, int32_t time) {
    time += (time * (TIME_ONE - time) >> TIME_BITS) * course->lead / TIME_ONE;
    int32_t left = TIME_ONE - time;
    int32_t sharp = left * left >> TIME_BITS, soft = left * time >> (TIME_BITS - 1);
    Tone tone = course->end;
    for (size_t c = 0; c < CHANNELS; c++)
        tone.of[c] =
            (int16_t)(tone.of[c] +
                      (sharp * course->difference.of[c] + soft * course->blurred.of[c]) / TIME_ONE);
    return tone;
}

static void list_chunk(void *context, size_t chunk) {
    const Blend *blend = context;
    for (size_t i = chunk * CHUNK, end = MIN(i + CHUNK, blend->ranks.count); i < end; i++)
        blend->ranks.items[i] =
            (Ranked){tone_at(&blend->courses[i], (int32_t)blend->time), blend->courses[i].place};
}

static void fill_chunk(void *context, size_t chunk) {
    const Blend *blend = context;
    for (size_t i = chunk * CHUNK, end = MIN(i + CHUNK, blend->ranks.count); i < end; i++)
        blend->filled[blend->ranks.items[i].index] = blend->pixels[i];
}

static void blend_learn(Blend *blend) {
    parallel_for(divide_up(blend->ranks.count, CHUNK), list_chunk, blend);
    ranks_learn(&blend->ranks);
    for (size_t i = 0; i < blend->ranks.count; i++)
        blend->pixels[i] = blend->filled[blend->ranks.items[i].index];
}

static void blend_fill(Blend *blend, uint32_t time) {
    size_t chunks = divide_up(blend->ranks.count, CHUNK);
    blend->time = time;
    parallel_for(chunks, list_chunk, blend);
    ranks_order(&blend->ranks);
    parallel_for(chunks, fill_chunk, blend);
}

// The difference between the two ends, at every place.
typedef struct {
    Tone *tones;
    uint32_t width, height;
} Differences;

// An exponential filter, twice each way, is near enough to a Gaussian.
static void blur_line(const Differences *plane, Tone *line, ptrdiff_t step, ptrdiff_t count) {
    enum { SWEEPS = 4, FINE = 1 << 16 };
    int64_t pull = FINE * BLUR_SHARE / (MAX(plane->width, plane->height) + BLUR_SHARE);
    int64_t means[CHANNELS] = {0};
    // The first sweep only finds what to begin with: the edge's own pixel would leave a streak.
    for (int sweep = 0; sweep <= SWEEPS; sweep++, line += step * (count - 1), step = -step)
        for (ptrdiff_t i = 0; i < count; i++)
            for (size_t c = 0; c < CHANNELS; c++) {
                int16_t *value = &line[i * step].of[c];
                means[c] += ((int64_t)*value * FINE - means[c]) * pull / FINE;
                if (sweep) *value = (int16_t)(means[c] / FINE);
            }
}

static void blur_row(void *context, size_t y) {
    const Differences *plane = context;
    blur_line(plane, plane->tones + y * plane->width, 1, plane->width);
}

static void blur_column(void *context, size_t x) {
    const Differences *plane = context;
    blur_line(plane, plane->tones + x, plane->width, plane->height);
}

static Tone tone_of(const Image *image, uint32_t index) {
    Rgba colour;
    image_read(image, index, 1, &colour);
    return (Tone){{(int16_t)(colour.r >> TONE_SHIFT), (int16_t)(colour.g >> TONE_SHIFT),
                   (int16_t)(colour.b >> TONE_SHIFT), (int16_t)(colour.a >> TONE_SHIFT)}};
}

// The middle, where the subject tends to be, lags by half, and the corners lead by one.
static int32_t lead_at(const Image *image, uint32_t place) {
    int64_t x = (2LL * (place % image->width) + 1) * TIME_ONE / image->width - TIME_ONE;
    int64_t y = (2LL * (place / image->width) + 1) * TIME_ONE / image->height - TIME_ONE;
    return (int32_t)((x * x + y * y) * 3 / 4 / TIME_ONE - TIME_ONE / 2);
}

// `filled` has the start.
static bool set_courses(Blend *blend, const Image *image, const uint32_t *end, Error *error) {
    Differences plane = {allocate(image_pixels(image), sizeof(Tone), error), image->width,
                         image->height};
    if (!plane.tones) return false;
    Course *course = blend->courses;
    for (uint32_t place = 0; place < image_pixels(image); place++) {
        if (blend->filled[place] == end[place]) continue;
        Tone from = tone_of(image, blend->filled[place]), to = tone_of(image, end[place]);
        for (size_t c = 0; c < CHANNELS; c++)
            plane.tones[place].of[c] = (int16_t)(from.of[c] - to.of[c]);
        *course++ = (Course){to, plane.tones[place], .place = place, lead_at(image, place)};
    }
    parallel_for(plane.height, blur_row, &plane);
    parallel_for(plane.width, blur_column, &plane);
    for (Course *each = blend->courses; each < course; each++)
        each->blurred = plane.tones[each->place];
    free(plane.tones);
    return true;
}

// Melts a sample of the places, to find how the change is spread over the time.
static bool measure_changes(Melt *melt, Error *error) {
    uint64_t total = melt->blend.ranks.count;
    uint32_t count = MIN(total, MOST_PROBES);
    Blend probes = {0};
    Tone *shown = allocate(count, sizeof *shown, error);
    bool ok = shown && blend_begin(&probes, count, count, error);
    Random random = {0};
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t first = total * i / count, end = total * (i + 1) / count;
        probes.courses[i] = melt->blend.courses[first + random_below(&random, end - first)];
        probes.filled[i] = probes.courses[i].place = i;
        shown[i] = tone_at(&probes.courses[i], 0);
    }
    if (ok) blend_learn(&probes);
    for (uint32_t stop = 1; ok && stop <= STOPS; stop++) {
        blend_fill(&probes, stop * (TIME_ONE / STOPS));
        uint64_t change = 0;
        for (uint32_t i = 0; i < count; i++) {
            Tone now = tone_at(&probes.courses[probes.filled[i]], 0);
            for (size_t c = 0; c < CHANNELS; c++) change += abs(now.of[c] - shown[i].of[c]);
            shown[i] = now;
        }
        melt->changes[stop] = melt->changes[stop - 1] + change / 8 + 1;
    }
    blend_free(&probes);
    free(shown);
    return ok;
}

Melt *melt_create(const Image *image, const uint32_t *start, const uint32_t *end, Error *error) {
    uint32_t places = image_pixels(image), count = 0;
    for (uint32_t i = 0; i < places; i++) count += end[i] != origin_in(start, i);
    Melt *melt = allocate(1, sizeof *melt, error);
    bool ok = melt && blend_begin(&melt->blend, count, places, error);
    for (uint32_t i = 0; ok && i < places; i++) melt->blend.filled[i] = origin_in(start, i);
    if (ok && set_courses(&melt->blend, image, end, error) && measure_changes(melt, error)) {
        blend_learn(&melt->blend);
        return melt;
    }
    melt_free(melt);
    return NULL;
}

void melt_free(Melt *melt) {
    if (melt) blend_free(&melt->blend);
    free(melt);
}

const uint32_t *melt_arrange(Melt *melt, uint32_t moment) {
    const uint64_t *changes = melt->changes;
    uint64_t change = changes[STOPS] * moment >> MOMENT_BITS, stop = 0, length = TIME_ONE / STOPS;
    while (changes[stop + 1] < change) stop++;
    blend_fill(&melt->blend, stop * length + (change - changes[stop]) * length /
                                                 (changes[stop + 1] - changes[stop]));
    return melt->blend.filled;
}
