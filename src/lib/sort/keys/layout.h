// Where a pixel lies in a plane. kernels/types.h describes the layout.
#pragma once

#include "base/base.h"
#include "base/maths.h"
#include "kernels/types.h"

static inline Frame frame_of_size(uint32_t width, uint32_t height) {
    int32_t stride = (int32_t)STRIDE_FOR(width);
    return (Frame){.width = (int32_t)width, .height = (int32_t)height, .stride = stride};
}

// The frame whose cells each stand for a block of side 2^halvings.
static inline Frame frame_halved(const Frame *frame, uint32_t halvings) {
    Frame halved = frame_of_size((uint32_t)divide_up((uint64_t)frame->width, 1U << halvings),
                                 (uint32_t)divide_up((uint64_t)frame->height, 1U << halvings));
    halved.reach = frame->reach >> (frame->has_fade ? halvings : 0);
    halved.has_fade = frame->has_fade;
    halved.border_key = frame->border_key;
    return halved;
}

static inline uint32_t frame_pixels(const Frame *frame) {
    return (uint32_t)frame->width * (uint32_t)frame->height;
}

static inline uint32_t frame_longer_side(const Frame *frame) {
    return (uint32_t)MAX(frame->width, frame->height);
}

// That of a square as large.
static inline uint32_t frame_mean_side(const Frame *frame) {
    return integer_sqrt(frame_pixels(frame));
}

static inline size_t frame_cell(const Frame *frame, int32_t x, int32_t y) {
    return (size_t)(y + BORDER_ROWS) * (size_t)frame->stride + (size_t)(x + BORDER_COLUMNS);
}

static inline size_t frame_cells(const Frame *frame) {
    return frame_cell(frame, 0, frame->height + BORDER_ROWS);
}

static inline uint32_t place_at(int32_t x, int32_t y) { return (uint32_t)y << 16 | (uint32_t)x; }

static inline int32_t place_x(uint32_t place) { return (int32_t)(place & 0xFFFF); }
static inline int32_t place_y(uint32_t place) { return (int32_t)(place >> 16); }

static inline size_t place_cell(const Frame *frame, uint32_t place) {
    return frame_cell(frame, place_x(place), place_y(place));
}

// Of a pixel counted in reading order.
static inline size_t index_cell(const Frame *frame, uint32_t index) {
    uint32_t width = (uint32_t)frame->width;
    return frame_cell(frame, (int32_t)(index % width), (int32_t)(index / width));
}

// Threads take an image in bands of whole rows, of about 2^16 pixels each.
static inline int32_t band_rows(const Frame *frame) { return 65536 / frame->width; }

static inline size_t band_count(const Frame *frame) {
    return divide_up((uint64_t)frame->height, (uint64_t)band_rows(frame));
}

static inline int32_t band_start(const Frame *frame, size_t band) {
    int32_t row = (int32_t)band * band_rows(frame);
    return row < frame->height ? row : frame->height;
}
