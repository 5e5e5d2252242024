// Laying a picture on a canvas of another size, as a mask, a fade, a target or a guide.
#pragma once

#include "base/image.h"
#include "lib/options/options.h"

// Plain rows of samples: the form in which masks, shapes and targets are worked on.
typedef struct {
    uint8_t *bytes;
    uint32_t width, height;
    size_t stride; // bytes from one row to the next, so that a plane can be part of another
} Plane;

// measure(colour) for every pixel of `image`, in row order. The caller frees it. NULL on failure.
uint8_t *plane_measure(const Image *image, uint8_t (*measure)(Rgba), Error *error);

enum { PLANE_MAX_CHANNELS = 4 };

// A pixel of a plane: `channels` samples, each a byte or, if `wide`, two that are big-endian.
typedef struct {
    size_t channels;
    bool wide;
} PlaneFormat;

#define PLANE_OF_BYTES ((PlaneFormat){.channels = 1})

static inline size_t plane_pixel_bytes(PlaneFormat format) {
    return format.channels << format.wide;
}

static inline int32_t sample_get(const uint8_t *samples, size_t i, bool wide) {
    return wide ? samples[2 * i] << 8 | samples[2 * i + 1] : samples[i];
}

static inline void sample_put(uint8_t *samples, size_t i, bool wide, uint32_t value) {
    if (wide) samples[2 * i] = (uint8_t)(value >> 8);
    samples[wide ? 2 * i + 1 : i] = (uint8_t)value;
}

typedef enum {
    FILTER_SHARP, // Catmull-Rom, which keeps detail and overshoots a little beside an edge
    FILTER_SOFT   // a quadratic B-spline, which never does
} Filter;

// Fills `to` with `from`, stretched to fit, each channel by itself. Every system gives the same
// bytes.
bool plane_resize(const Plane *from, const Plane *to, PlaneFormat format, Filter filter,
                  Error *error);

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

enum { INSIDE = 128 }; // the outline of a plane of bytes runs where they reach this

// If the plane has only 0 and 255, gives its staircases the greys of the slopes that they stand
// for, so that they enlarge as lines and curves. Corners stay sharp, and no pixel changes sides.
void outline_soften(const Plane *plane);

// A filter that overshoots would leave a nub wherever its ripple crossed INSIDE.
static inline bool outline_resize(const Plane *from, const Plane *to, Error *error) {
    return plane_resize(from, to, PLANE_OF_BYTES, FILTER_SOFT, error);
}

// A colour is white, and its level INSIDE, if it is lighter than middle grey and more than half
// opaque. The levels beside an outline say where it runs within a pixel.
static inline uint8_t mask_level(Rgba colour) { return MIN(rgba_luma(colour), colour.a) >> 8; }

// Each gives a byte for each pixel of the canvas, which the caller frees, or NULL on failure. Bars
// go on as the picture's edge does, so lettering keeps its ground and a ramp stays a ramp.

// Its grey, which passes 128 on the outline of its white.
uint8_t *mask_levels(const Image *mask, Canvas canvas, Error *error);

// 1 where `mask` is white, else 0; or the opposite, if `inverted`.
uint8_t *mask_movable(const Image *mask, Canvas canvas, bool inverted, Error *error);

// The grey of `fade` laid on black, or 255 less that, if `inverted`. However it is scaled, a pixel
// that covers only zeros is zero.
uint8_t *mask_fade(const Image *fade, Canvas canvas, bool inverted, Error *error);

// Makes `target`, RGB of 8 bits, or 16 if `picture` has them. Transparency counts as black. A bar
// has the mean colour of the edge beside it: a black one would take the subject's darkest pixels.
// A borrowed picture that needs no change is borrowed again.
bool target_frame(const Image *picture, Canvas canvas, Image *target, Error *error);

// The same, but transparency is kept, and bars are transparent. An unseen colour tints nothing.
// It is enlarged softly, as a sort would copy the stairs of a small sketch.
bool target_frame_guide(const Image *picture, Canvas canvas, Image *guide, Error *error);
