// Which way the picture's contours run, on a coarse grid.
#pragma once

#include "base/base.h"
#include "base/maths.h"

enum { HEADING_ONE = 1 << 12 };

typedef struct {
    int32_t columns, rows;
    int32_t pitch;       // a cell's side, in pixels
    Direction *headings; // of length HEADING_ONE; a heading and its opposite mean the same
} Field;

// `side` is that of a square of the array's area. The caller frees `headings`, failure or not.
bool field_find(Field *field, const pixsort_array *array, uint32_t side, Error *error);

// The heading at a pixel, which may lie outside: of the two, the one nearer to `before`. It is at
// most HEADING_ONE long, and never nothing.
Direction field_heading(const Field *field, int32_t x, int32_t y, Direction before);
