// A photomosaic: a sheet of a target's shape, whose pictures may be used many times or not at all.
// The host chooses which copies it has, the sort moves them to where they fit, and the host then
// parts those that came to lie together.
#pragma once

#include "lib/cells/sheet.h"

enum { MOSAIC_CHANNELS = 48 };

// How a picture or a cell of the target looks. The first numbers are the mean colour's, and the
// later ones tell of ever finer detail.
typedef struct {
    int16_t of[MOSAIC_CHANNELS];
} Look;

static inline int32_t look_distance(const Look *one, const Look *other) {
    int32_t sum = 0;
    for (size_t c = 0; c < MOSAIC_CHANNELS; c++) {
        int16_t apart = (int16_t)(one->of[c] - other->of[c]);
        sum += apart * apart;
    }
    return sum;
}

typedef struct {
    uint32_t columns, rows, count;
    Look *looks, *goals; // of each picture, and of each cell
    // Of each picture, one that stands for all with the same look, such as a file's copies.
    uint32_t *kin;
    uint64_t seed;
} Mosaic;

// Refuses a grid that so many pictures cannot fill.
bool mosaic_check(const Recipe *recipe, size_t count, Tiling tiling, Error *error);

// Gives each cell of `holds` a picture, with none beside itself. Whether or not it succeeds,
// mosaic_free ends it.
bool mosaic_make(Mosaic *mosaic, const Recipe *recipe, const Sheet *sheet, uint32_t *holds,
                 Error *error);
void mosaic_free(Mosaic *mosaic);

// The looks as a table that has no grid yet, and the goals as a grid.
void mosaic_view(const Mosaic *mosaic, pixsort_array *looks, pixsort_array *goals);

// Swaps the `origins` of those cells until no picture is beside itself, and few are near.
bool mosaic_spread(const Mosaic *mosaic, const uint32_t *holds, uint32_t *origins, Error *error);

// The rest is for the mosaic's own files.

// The cells around one: those that share a side, then a corner, then the next ring.
enum { BESIDE = 4, TOUCHING = 8, NEARBY = 20 };

// Lists the first `count` of those cells, with PIXSORT_EMPTY for any that is off the grid.
void mosaic_find_around(const Mosaic *mosaic, uint32_t cell, size_t count, uint32_t *around);

// What a picture adds to its squared distance for itself beside it, and for its kin in each ring.
typedef struct {
    int64_t twin, beside, touching, nearby;
} Fines;

// No likeness is worth a corner, and no count of lesser fines a greater one. The last is as much as
// a mean that is off by 4 in Lab.
#define STRICT_FINES ((Fines){1LL << 42, 1LL << 38, 1LL << 34, 256LL * 256})

// `around` has NEARBY cells of `holds`. Any of either may be empty.
int64_t mosaic_fine(const Mosaic *mosaic, const Fines *fines, const uint32_t *holds,
                    const uint32_t *around, uint32_t picture);

// Whether a picture shares a side with itself.
bool mosaic_has_twins(const Mosaic *mosaic, const uint32_t *holds);

// As mosaic_spread, but it swaps `holds` itself, and any `origins` alike. It may leave twins.
bool mosaic_part(const Mosaic *mosaic, uint32_t *holds, uint32_t *origins, Error *error);

// A k-d tree of looks, from which they can be taken out.
typedef struct LookTree LookTree;

// It copies the looks, of which there is at least one.
LookTree *look_tree_create(const Look *looks, uint32_t count, Error *error);
void look_tree_free(LookTree *tree);

// Their indices, so that like lies near like.
const uint32_t *look_tree_order(const LookTree *tree);

// The place in that order of about the nearest look, of which one must be left. `fine` is optional,
// and gives what the look with an index adds to its distance.
typedef int64_t LookFine(const void *context, uint32_t index);
uint32_t look_tree_find(const LookTree *tree, const Look *goal, LookFine *fine,
                        const void *context);
void look_tree_remove(LookTree *tree, uint32_t place);
