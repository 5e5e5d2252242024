// Plain rows of samples: the form in which masks, shapes and targets are worked on.
#pragma once

#include "base/image.h"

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
