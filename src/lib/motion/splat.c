// Each thread draws a band of rows, and writes to no others.
#include "lib/motion/scene.h"

#include "base/base.h"
#include "lib/motion/timeline.h"

#include <string.h>

enum {
    // A traveller near the edge of a band is looked at twice, so a band is as tall as leaves each
    // core several. But it should fit in the cache.
    BANDS_A_CORE = 3,
    LEAST_BAND_ROWS = 16,
    BAND_MARKS = 1 << 17,
    BATCH = 256,
    // From this many pixels off its nearer end to twice as many, a traveller doubles its side. A
    // sheet that is stretched up to twice then stays solid, where it would be a veil of speckles.
    GROWTH_PIXELS = 4,
};

typedef struct {
    const Travel *travel;
    uint32_t band_rows;
    uint16_t time, margin; // the latter is the time to the nearer end
    // A shade is not quite one colour, so each traveller turns into the pixel that it will replace.
    // This share of 2^16 have done so.
    uint16_t turned;
} Splatting;

// Rows or columns of the canvas. It is empty if `last` is under `first`.
typedef struct {
    uint16_t first, last;
} Span;

// What a batch of travellers covers of a band.
typedef struct {
    uint16_t left[BATCH], right[BATCH], top[BATCH], bottom[BATCH], turned[BATCH];
} Squares;

static uint16_t scramble(Place place) {
    uint16_t bits = (uint16_t)(place.x * 0x9E37U + place.y * 0x6A09U);
    return (uint16_t)((bits ^ bits >> 7) * 0xB505U);
}

static uint16_t lesser(uint16_t a, uint16_t b) { return MIN(a, b); }
static uint16_t greater(uint16_t a, uint16_t b) { return MAX(a, b); }
static uint16_t excess(uint16_t a, uint16_t b) { return greater(a, b) - b; }
static uint16_t apart(uint16_t a, uint16_t b) { return greater(a, b) - lesser(a, b); }
static uint16_t part_of(uint16_t length, uint16_t time) { return (uint32_t)length * time >> 16; }

// Along one axis, within `limits`. The gain is shared between the two sides: an odd pixel of it
// does for rounding to the nearest.
static inline Span span_at(uint16_t from, uint16_t to, uint16_t time, uint16_t scale, uint16_t gain,
                           Span limits) {
    uint16_t on = excess(to, from), back = excess(from, to);
    uint16_t fraction = (uint16_t)((uint32_t)(uint16_t)(to - from) * time);
    uint16_t borrow = (back != 0) & (fraction != 0);
    uint16_t first =
        from + part_of(on, time) - part_of(back, time) - borrow + (fraction >> 15 & ~gain);
    uint16_t last = first + scale - 1;
    last += lesser(gain - gain / 2, UINT16_MAX - last);
    return (Span){greater(excess(first, gain / 2), limits.first), lesser(last, limits.last)};
}

// It has no branch and works in 16 bits, so that the plainest vectors take eight at once.
static void place_squares(const Splatting *job, Span band, const Trip *trips, size_t count,
                          Squares *restrict squares) {
    uint16_t time = job->time, margin = job->margin, turned = job->turned;
    uint16_t scale = job->travel->scale;
    Span columns = {0, job->travel->frame.width - 1};
    for (size_t i = 0; i < count; i++) {
        Place from = {trips[i].from.x, trips[i].from.y}, to = {trips[i].to.x, trips[i].to.y};
        uint16_t x0 = from.x * scale, y0 = from.y * scale, x1 = to.x * scale, y1 = to.y * scale;
        uint16_t side = part_of(greater(apart(x0, x1), apart(y0, y1)), margin) / GROWTH_PIXELS;
        uint16_t gain = lesser(excess(side, scale), scale);
        Span across = span_at(x0, x1, time, scale, gain, columns);
        Span down = span_at(y0, y1, time, scale, gain, band);
        squares->left[i] = across.first, squares->right[i] = across.last;
        squares->top[i] = down.first, squares->bottom[i] = down.last;
        squares->turned[i] = scramble(from) < turned;
    }
}

static void stamp(Mark *at, Mark mark) { *at = MAX(*at, mark); }

static void stamp_squares(const Travel *travel, const Squares *squares, const Guises *guises,
                          size_t count) {
    Mark *canvas = travel->canvas;
    size_t columns = travel->frame.width;
    bool small = travel->scale == 1;
    for (size_t i = 0; i < count; i++) {
        size_t top = squares->top[i], bottom = squares->bottom[i];
        if (top > bottom) continue;
        size_t left = squares->left[i], right = squares->right[i];
        Mark mark = guises[i].marks[squares->turned[i]];
        Mark *upper = canvas + top * columns, *lower = canvas + bottom * columns;
        if (small) { // its corners are all of it
            stamp(upper + left, mark), stamp(upper + right, mark);
            stamp(lower + left, mark), stamp(lower + right, mark);
            continue;
        }
        for (Mark *row = upper; row <= lower; row += columns)
            for (size_t x = left; x <= right; x++) stamp(row + x, mark);
    }
}

static void splat_bundles(const Splatting *job, Span band) {
    const Travel *travel = job->travel;
    // A square covers no row that is 2 or more from its traveller's, in the picture's own pixels.
    int64_t low = (int64_t)(band.first / travel->scale) - 2, high = band.last / travel->scale + 2;
    int64_t rows = travel->group_rows, groups = travel->groups;
    for (int64_t from = 0; from < groups; from++) {
        // Bundle `to` begins (gone + to * time) / TIME_END groups from the top.
        int64_t gone = from * (TIME_END - job->time);
        int64_t first = MAX(((low - rows + 1) * TIME_END / rows - gone) / job->time, 0);
        int64_t last = MIN((high * TIME_END / rows - gone) / job->time, groups - 1);
        if (first > last) continue;
        const uint32_t *starts = travel->bundles + from * groups;
        for (size_t at = starts[first], end = starts[last + 1]; at < end; at += BATCH) {
            Squares squares;
            place_squares(job, band, travel->trips + at, MIN(end - at, BATCH), &squares);
            stamp_squares(travel, &squares, travel->guises + at, MIN(end - at, BATCH));
        }
    }
}

static void point_gaps(Mark *row, uint32_t columns, Mark least_mark) {
    for (uint32_t x = 0; x < columns; x++) {
        if (row[x] >= least_mark) continue;
        uint32_t first = x;
        while (x < columns && row[x] < least_mark) x++;
        if (!first && x == columns) return;
        uint32_t middle = first ? x : 0;
        if (first && x < columns) {
            uint32_t before = mark_reluctance(row[first - 1]), after = mark_reluctance(row[x]);
            middle = first + ((x - first) * after + (before + after) / 2) / (before + after);
        }
        for (uint32_t gap = first; gap < x; gap++) row[gap] = gap < middle ? first : x + 1;
    }
}

static void splat_band(void *context, size_t index) {
    const Splatting *job = context;
    const Travel *travel = job->travel;
    size_t columns = travel->frame.width, top = index * job->band_rows;
    size_t end = MIN(top + job->band_rows, travel->frame.height);
    memset(travel->canvas + top * columns, 0, (end - top) * columns * sizeof(Mark));
    splat_bundles(job, (Span){top, end - 1});
    for (size_t y = top; y < end; y++)
        point_gaps(travel->canvas + y * columns, columns, travel->least_mark);
}

void splat_travellers(const Travel *travel, uint32_t time) {
    const Image *frame = &travel->frame;
    uint32_t rows =
        MIN(frame->height / (BANDS_A_CORE * parallel_threads()), BAND_MARKS / frame->width);
    Splatting job = {
        travel, MAX(rows, MAX(LEAST_BAND_ROWS, 2 * travel->group_rows * travel->scale)), time,
        MIN(time, TIME_END - time), ease_moment(EASE_SMOOTH, time, TIME_END) >> (MOMENT_BITS - 16)};
    parallel_for(divide_up(frame->height, job.band_rows), splat_band, &job);
}
