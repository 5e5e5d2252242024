// The neighbourhoods over which aims are averaged. Each leaves its centre out.
#pragma once

#include "kernels/types.h"
#include "pixsort.h"

#include <stdbool.h>

enum { RADIUS_UNIT = 16, RING_BOXES = 100 };

// Each is the work of the kernel file of that name in kernels/aims.
typedef enum { WINDOW_NONE, WINDOW_DISC, WINDOW_SQUARE, WINDOW_BOXES, WINDOW_RINGS } WindowKind;

typedef struct {
    WindowKind kind;
    Square square;
    Blur blur;      // for boxes and rings
    uint32_t pull;  // toward the guide, afterwards; in PULL_ONE
    FewBoxes boxes; // the rings' boxes are too many to lie here
} Window;

typedef struct {
    int32_t width, height;
    pixsort_edges edges;
} WindowBounds;

// A square whose outermost ring weighs a fraction. The radius is in 1 / RADIUS_UNIT pixels. The
// second is always made of boxes, and the first only if it must be.
Window window_square(WindowBounds bounds, uint32_t radius);
Window window_boxes(WindowBounds bounds, uint32_t radius);

// Three squares, one on another. Level after level with one wide square would raise stripes.
Window window_mound(WindowBounds bounds, uint32_t radius);

// Adds a faint wider box, so that a pixel with no close neighbour still has an aim.
void window_add_surround(Window *window, WindowBounds bounds, uint32_t radius);

// Puts the centre back into a window of boxes.
void window_keep_centre(Window *window);

// The weights 1 / (d² + 1) out to a radius above MAX_DIRECT_RADIUS. Around the core lie nested
// crosses, each of which stands for a ring of the disc.
Window window_rings(WindowBounds bounds, uint32_t radius, Box boxes[RING_BOXES]);
