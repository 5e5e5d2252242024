// A channel's far values are drawn in by shortening the widest gaps between them. So a far cluster
// keeps its shape, scattered outliers keep their order, and an outlying item keeps its other
// channels.
#include "base/base.h"
#include "base/parallel.h"
#include "lib/sort/vectors/mend.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

// In units from the centre: a tail begins at the first, and is made to end by the second.
enum { TAIL_START = 2, TAIL_END = 6 };

// Unscaled channels keep their true distances for as long as that does no harm.
enum { UNSCALED_SLACK = 2 };

// With fewer values off the centre than this, they may all be outliers.
static const double LEAST_SHARE = 0.25;

// `side` is -1 or 1.
static bool has_tail(const Extent *extent, int side) {
    double end = side < 0 ? extent->least : extent->most;
    return extent->unit > 0 && side * (end - extent->spread.centre) > TAIL_END * extent->unit;
}

// Unscaled, a value is far only by the measure of whole items: a faint channel's tail does no harm.
static double ordinary_length(const Items *items) {
    const Extent *end = items->extents + items->channels;
    double widest = 0, squares = 0;
    for (const Extent *at = items->extents; at < end; at++)
        if (at->spread.share >= LEAST_SHARE) widest = MAX(widest, at->spread.width);
    for (const Extent *at = items->extents; at < end; at++) {
        if (at->spread.share < LEAST_SHARE) continue;
        double width = at->spread.width / widest;
        squares += width * width * at->spread.share;
    }
    return widest * sqrt(squares);
}

bool outliers_find(const Items *items) {
    double common = UNSCALED_SLACK * ordinary_length(items);
    bool found = false;
    for (Extent *extent = items->extents; extent < items->extents + items->channels; extent++) {
        extent->unit = items->is_scaled ? extent->spread.width : common;
        found |= has_tail(extent, -1) || has_tail(extent, 1);
    }
    return found;
}

typedef struct {
    double far; // the value, times the side
    uint32_t item;
} Outlier;

static int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// The length to which the longest gaps must be cut, for all to add up to `room`. It sorts them.
static double find_longest_gap(double *gaps, uint32_t count, double room) {
    qsort(gaps, count, sizeof *gaps, compare_doubles);
    uint32_t kept = 0;
    while (kept + 1 < count && gaps[kept] < room / (count - kept)) room -= gaps[kept++];
    return room / (count - kept);
}

// Gives the tail's new end, times the side.
static double shorten(const Items *items, size_t channel, int side, double start, Outlier *tail,
                      double *gaps) {
    double *column = items->values + channel;
    uint32_t count = 0;
    for (uint32_t item = 0; item < items->count; item++) {
        double far = side * column[(size_t)item * items->channels];
        if (far > start) tail[count++] = (Outlier){far, item};
    }
    qsort(tail, count, sizeof *tail, compare_doubles);
    for (uint32_t i = 0; i < count; i++) gaps[i] = tail[i].far - (i ? tail[i - 1].far : start);
    double room = (TAIL_END - TAIL_START) * items->extents[channel].unit;
    double longest = find_longest_gap(gaps, count, room), at = start;
    for (uint32_t i = 0; i < count; i++) {
        at += MIN(tail[i].far - (i ? tail[i - 1].far : start), longest);
        column[(size_t)tail[i].item * items->channels] = side * at;
    }
    return at;
}

typedef struct {
    const Items *items;
    atomic_bool failed;
    Error error;
} Drawing;

static void draw_channel(void *context, size_t channel) {
    Drawing *drawing = context;
    const Items *items = drawing->items;
    Extent *extent = &items->extents[channel];
    for (int side = -1; side <= 1; side += 2) {
        if (!has_tail(extent, side)) continue;
        Error error;
        Outlier *tail = allocate(items->count, sizeof *tail, &error);
        double *gaps = tail ? allocate(items->count, sizeof *gaps, &error) : NULL;
        double start = side * extent->spread.centre + TAIL_START * extent->unit;
        if (gaps)
            *(side < 0 ? &extent->least : &extent->most) =
                side * shorten(items, channel, side, start, tail, gaps);
        else if (!atomic_exchange(&drawing->failed, true))
            drawing->error = error;
        free(tail);
        free(gaps);
    }
}

bool outliers_draw_in(const Items *items, Error *error) {
    Drawing drawing = {.items = items};
    parallel_for(items->channels, draw_channel, &drawing);
    if (drawing.failed) *error = drawing.error;
    return !drawing.failed;
}
