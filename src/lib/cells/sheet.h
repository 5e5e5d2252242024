// A sheet: many pictures, each shrunk to a tile.
#pragma once

#include "lib/cells/tiles.h"

// As the recipe has it, whether or not the sheet would fit.
Canvas sheet_cell(const Recipe *recipe);

// Whether its grid depends on a target whose array is still to come.
static inline bool sheet_awaits_target(const Recipe *recipe) {
    return recipe_has(recipe, OPTION_REUSE) && !recipe->of[OPTION_TARGET].array.samples;
}

// Sets the tiling and the size for `count` pictures, and any cell that pixsort_recipe_fit_sheet
// would. It refuses a sheet past the limits, and a photomosaic that they cannot fill.
bool sheet_plan(Recipe *recipe, size_t count, Tiling *tiling, Image *image, Error *error);

// Scales a picture to the size that it has in a cell, without any bars.
bool sheet_shrink(const pixsort_array *array, Canvas cell, Image *small, Error *error);

typedef struct {
    Tiling tiling;
    Framing framing;
    const pixsort_array *pictures;
    size_t count;
    bool lays_on_white; // so that a cut-out leaves no hole in a photomosaic
} Sheet;

// Draws `image`, of the planned size. `holds` has a picture for each cell, or PIXSORT_EMPTY. The
// rest is transparent. It has 8 bits, and no alpha if it needs none.
bool sheet_assemble(const Sheet *sheet, const uint32_t *holds, Image *image, Error *error);

// Calls `body` on all cores with each picture in turn, drawn as a sheet of one cell.
typedef bool SheetBody(void *context, size_t index, const Image *cell, Error *error);
bool sheet_visit(const Sheet *sheet, SheetBody *body, void *context, Error *error);

// --tint: the colours that a sheet's cells are shifted toward.
typedef struct {
    Tiling tiling;
    uint8_t (*colours)[3]; // NULL if there is no tint
    uint32_t percent;
} Tint;

bool tint_make(const Recipe *recipe, Tiling tiling, Tint *tint, Error *error);
bool tint_copy(const Tint *tint, uint32_t scale, Tint *copy, Error *error); // for an enlarged sheet
void tint_apply(const Tint *tint, const Image *sheet);
void tint_free(Tint *tint);

// The target as RGB, with a pixel for each patch of a cell's looks. `patches` tells where those
// lie.
bool sheet_frame_target(const Recipe *recipe, Tiling tiling, Image *target, Tiling *patches,
                        Error *error);
