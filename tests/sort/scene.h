// Generated inputs for the sorter.
#pragma once

#include "base/image.h"
#include "lib/engine.h"
#include "lib/sort/job.h"

typedef enum {
    PAINT_NOISE,
    PAINT_PHOTO,       // smooth fields and hard edges, with a little grain
    PAINT_TWO_COLOURS, // at random
    PAINT_RARE_COLOUR, // likewise, but one of them is a twentieth
    PAINT_EXTREMES,    // the corners of the RGB cube, mostly white, for the largest sums
    PAINT_GREYS,       // an even ramp from black to white, shuffled
    PAINT_CHEQUERS,    // black and white squares with specks, for the largest differences
} Paint;

typedef enum {
    COVER_ALL,
    COVER_HOLES,       // one pixel in 16 is transparent
    COVER_SOFT_DISC,   // an anti-aliased cut-out
    COVER_TRANSLUCENT, // every alpha is between the extremes
    COVER_FIFTH,       // so many pixels are opaque, at random
    COVER_HUNDREDTH,
    COVER_ISLANDS, // small opaque discs
    COVER_PINS,    // all are opaque, and one in eight is pinned
    COVER_NONE,
} Cover;

typedef struct {
    uint32_t width, height;
    Paint paint;
    Cover cover;
    uint64_t seed;
} Recipe;

typedef struct {
    Image image, target; // 8-bit RGBA; the target is an unlike PAINT_PHOTO
    uint8_t *movable;
    uint8_t *fade; // waves from black to white, with some cells at random
} Scene;

Scene scene_make(Recipe recipe);
void scene_free(Scene *scene);

// An image of the scene's kind, with every pixel free to move.
pixsort_array array_of(const Image *image);

SortJob *scene_job(const Scene *scene, const SortOptions *options);

// The caller frees the result's origins.
SortResult job_sort(const SortJob *job, Sorter *sorter, pixsort_observer *observer, void *user);
SortResult scene_sort(const Scene *scene, Sorter *sorter, SortOptions options);

static inline uint8_t *rgba_at(const Image *image, size_t index) {
    return image->samples + 4 * index;
}
