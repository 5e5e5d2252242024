// sRGB to the spaces in which distance is measured, by integer tables.
#pragma once

#include "base/image.h"
#include "pixsort.h"

#include <stdbool.h>

// Coordinates are in 1024ths of the space's usual unit. Oklab's lightness runs to 100, like Lab's.
enum { COLOUR_UNIT = 1024, CUBE_ROOT_STEPS = 4096 };

typedef struct {
    int32_t c[3];
} Coordinates;

typedef struct {
    pixsort_space space;
    bool is_opponent;                   // RGB is turned into lightness and two axes of colour
    int32_t linear[257];                // by 8-bit value
    int32_t roots[CUBE_ROOT_STEPS + 2]; // from 0 to 1
} ColourTables;

void colour_tables_fill(ColourTables *tables, pixsort_space space);

// Makes differences of lightness count for this many sixteenths, up to 256, of what they did.
void colour_stress_lightness(pixsort_space space, int32_t sixteenths, Coordinates *points,
                             size_t count);

// For the space in which pixels mix when seen from afar: the sRGB values, as pictures are scaled.
// Unless `space` is RGB, they are put on axes like Lab's, with grey along the first from zero.
void colour_tables_fill_mixing(ColourTables *tables, pixsort_space space);

// Ignores alpha.
void colour_convert(const ColourTables *tables, const Rgba *colours, size_t count, Coordinates *to);
