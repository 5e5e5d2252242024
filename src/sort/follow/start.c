#include "sort/follow/start.h"

#include "core/maths.h"
#include "core/parallel.h"
#include "sort/follow/match.h"
#include "sort/keys/opacity.h"
#include "sort/ladder/blocks.h"
#include "sort/origins.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Gives each absent cell the mean of the smallest block around it that has any present. It recurses
// at most 16 deep.
static bool fill_holes(const Frame *frame, uint32_t *plane, Error *error) {
    if (frame_pixels(frame) == 1) return true;
    Frame coarse = frame_halved(frame, 1);
    uint32_t *means = plane_halve(frame, plane, error);
    bool ok = means && fill_holes(&coarse, means, error);
    for (int32_t y = 0; ok && y < frame->height; y++) {
        uint32_t *row = plane + frame_cell(frame, 0, y);
        for (int32_t x = 0; x < frame->width; x++)
            if (!row[x]) row[x] = means[frame_cell(&coarse, x / 2, y / 2)];
    }
    free(means);
    return ok;
}

// A cut-out may have moved onto places that were clear, or held its soft edge, which was not
// sorted.
static bool make_wanted(Keys *wanted, const pixsort_array *previous, const pixsort_options *options,
                        Error *error) {
    pixsort_options plain = {.space = options->space, .translucent = options->translucent};
    if (!keys_make(wanted, previous, &plain, error)) return false;
    if (wanted->movable == frame_pixels(&wanted->frame)) return true;
    for (size_t cell = 0; cell < frame_cells(&wanted->frame); cell++)
        if (!(wanted->keys[cell] & KEY_MOVABLE)) wanted->keys[cell] = 0;
    return fill_holes(&wanted->frame, wanted->keys, error);
}

enum { CHUNK = 1 << 16 };

typedef struct {
    const Keys *keys, *wanted;
    Start *start;
    Item *pixels, *places;
    atomic_bool differs;
} Placing;

static uint32_t index_of(const Frame *frame, uint32_t place) {
    return (uint32_t)place_y(place) * (uint32_t)frame->width + (uint32_t)place_x(place);
}

// For now the start's `sources` hold the opacity LUT.
static void list_chunk(void *context, size_t chunk) {
    const Placing *work = context;
    const Frame *frame = &work->keys->frame;
    for (size_t i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, work->keys->movable); i++) {
        uint32_t place = work->start->sources[i];
        size_t cell = place_cell(frame, place);
        work->pixels[i] = (Item){work->keys->keys[cell], index_of(frame, place)};
        work->places[i] = (Item){work->wanted->keys[cell], place};
    }
}

static void place_chunk(void *context, size_t chunk) {
    Placing *work = context;
    const Frame *frame = &work->keys->frame;
    bool differs = false;
    for (size_t i = chunk * CHUNK; i < MIN((chunk + 1) * CHUNK, work->keys->movable); i++) {
        Item pixel = work->pixels[i], place = work->places[i];
        work->start->keys.keys[place_cell(frame, place.place)] = pixel.key;
        work->start->sources[index_of(frame, place.place)] = pixel.place;
        differs |= pixel.key != place.key;
    }
    if (differs) work->differs = true;
}

static bool arrange(Start *start, const Keys *keys, const Keys *wanted, Error *error) {
    const Frame *frame = &keys->frame;
    start->keys = (Keys){.frame = *frame, .movable = keys->movable, .pinned = keys->pinned};
    start->keys.keys = allocate(frame_cells(frame), sizeof(uint32_t), error);
    start->sources = allocate(frame_pixels(frame), sizeof(uint32_t), error);
    Item *items = allocate(4 * (size_t)keys->movable, sizeof *items, error);
    bool ok = start->keys.keys && start->sources && items;
    if (ok) {
        Placing work = {keys, wanted, start, items, items + keys->movable, false};
        size_t chunks = divide_up(keys->movable, CHUNK);
        opacity_lut_fill(frame, keys->keys, start->sources);
        parallel_for(chunks, list_chunk, &work);
        memcpy(start->keys.keys, keys->keys, frame_cells(frame) * sizeof *keys->keys);
        origins_reset(frame, start->sources);
        if ((ok = match_colours(items, keys->movable, error)))
            parallel_for(chunks, place_chunk, &work);
        start->is_same = !work.differs;
    }
    free(items);
    return ok;
}

// The means of both planes over the movable part of a block.
static void block_means(const Keys *placed, const Keys *wanted, uint32_t place, uint32_t depth,
                        uint32_t means[2]) {
    const Frame *frame = &placed->frame;
    int32_t left = place_x(place) >> depth << depth, top = place_y(place) >> depth << depth;
    Mean sums[2] = {0};
    for (int32_t y = top; y < MIN(top + (1 << depth), frame->height); y++) {
        for (int32_t x = left; x < MIN(left + (1 << depth), frame->width); x++) {
            size_t cell = frame_cell(frame, x, y);
            if (!(placed->keys[cell] & KEY_MOVABLE)) continue;
            mean_add(&sums[0], placed->keys[cell]);
            mean_add(&sums[1], wanted->keys[cell]);
        }
    }
    for (size_t i = 0; i < 2; i++) means[i] = mean_key(&sums[i]);
}

static uint32_t change_between(const Keys *placed, const Keys *wanted, uint32_t depth) {
    enum { SAMPLES = 1 << 12, ONE = CHANGE_ONE * CHANGE_ONE };
    uint32_t places[SAMPLES];
    int64_t count = opacity_sample(&placed->frame, placed->keys, placed->movable, places, SAMPLES);
    int64_t sums[2][3] = {{0}}, products[3] = {0}; // of a and a, a and b, b and b: within ±2^46
    for (int64_t i = 0; i < count; i++) {
        uint32_t means[2];
        block_means(placed, wanted, places[i], depth, means);
        for (int c = 0; c < 3; c++) {
            int64_t values[] = {key_channel(means[0], c), key_channel(means[1], c)};
            for (int k = 0; k < 2; k++) sums[k][c] += values[k];
            for (int k = 0; k < 3; k++) products[k] += count * values[k / 2] * values[(k + 1) / 2];
        }
    }
    for (int c = 0; c < 3; c++)
        for (int k = 0; k < 3; k++) products[k] -= sums[k / 2][c] * sums[(k + 1) / 2][c];
    if (products[1] <= 0) return CHANGE_ONE; // as when either is all one colour
    int64_t lengths =
        (int64_t)integer_sqrt((uint64_t)products[0]) * integer_sqrt((uint64_t)products[2]);
    int64_t cosine = MIN((products[1] << 16) / lengths * (ONE >> 16), ONE);
    return integer_sqrt((uint64_t)(ONE - cosine * cosine / ONE));
}

bool start_make(Start *start, const Keys *keys, const pixsort_array *previous,
                const pixsort_options *options, uint32_t depth, Error *error) {
    *start = (Start){.change = CHANGE_ONE};
    Keys wanted;
    bool ok = make_wanted(&wanted, previous, options, error) &&
              (!wanted.movable || arrange(start, keys, &wanted, error));
    if (ok && wanted.movable) start->change = change_between(&start->keys, &wanted, depth);
    keys_free(&wanted);
    return ok;
}

void start_free(Start *start) {
    keys_free(&start->keys);
    free(start->sources);
}
