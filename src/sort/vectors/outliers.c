// A channel's far values are drawn in by shortening the widest gaps between them. So a far cluster
// keeps its shape, scattered outliers keep their order, and an outlying item keeps its other
// channels.
#include "core/parallel.h"
#include "core/size.h"
#include "sort/vectors/mend.h"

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

// A channel's part of the square of an ordinary item's length, in units of `widest`.
static double part_of(Spread spread, double widest) {
    double width = spread.width / widest;
    return width * width * spread.share;
}

// Unscaled, a value is far only by the measure of whole items: a faint channel's tail does no harm.
static void find_common_units(const Items *items) {
    Extent *extents = items->extents;
    uint32_t widest = 0;
    for (uint32_t c = 0; c < items->channels; c++)
        if (extents[c].spread.width > extents[widest].spread.width) widest = c;
    Spread top = extents[widest].spread;
    double second = 0, others = 0;
    for (uint32_t c = 0; c < items->channels; c++)
        if (c != widest) second = MAX(second, extents[c].spread.width);
    for (uint32_t c = 0; c < items->channels && second > 0; c++)
        if (c != widest) others += part_of(extents[c].spread, second);
    double length = second * sqrt(others);
    if (top.share >= LEAST_SHARE)
        length = top.width * sqrt(top.share + (length / top.width) * (length / top.width));
    for (uint32_t c = 0; c < items->channels; c++) extents[c].unit = UNSCALED_SLACK * length;
}

bool outliers_find(const Items *items) {
    if (!items->is_scaled) find_common_units(items);
    bool found = false;
    for (Extent *extent = items->extents; extent < items->extents + items->channels; extent++) {
        if (items->is_scaled) extent->unit = extent->spread.width;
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
