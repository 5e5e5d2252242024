// How a picture of one size and shape is laid on a canvas of another.
#pragma once

#include "lib/cells/plane.h"

typedef enum {
    FRAMING_CROP,   // its largest centred part that has the canvas's proportions fills the canvas
    FRAMING_PAD,    // all of it lies centred, between two bars
    FRAMING_STRETCH // all of it fills the canvas
} Framing;

typedef struct {
    uint32_t width, height;
    Framing framing;
} Canvas;

// The part of `picture` that is shown, and the part of `canvas` that shows it.
typedef struct {
    Plane shown, showing;
} Placement;

Placement framing_place(const Plane *picture, const Plane *canvas, PlaneFormat format,
                        Framing framing);

// The part of `canvas` between the bars of FRAMING_PAD, as a canvas to stretch the picture over.
Canvas framing_inside(const Image *picture, Canvas canvas);

typedef enum {
    BARS_EDGE, // each row or column goes on as it ends
    BARS_MEAN  // a bar has the mean colour of the edge that it touches
} Bars;

// Fills the rest of `canvas` from its part `showing`.
void framing_fill_bars(const Plane *canvas, const Plane *showing, PlaneFormat format, Bars bars);
