// Each thread draws a band of rows, and writes to no others.
#include "compose/travel/scene.h"

#include "compose/timeline.h"
#include "core/parallel.h"
#include "core/size.h"
#include "system/thread.h"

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
    uint32_t time, band_rows;
    // A shade is not quite one colour, so each traveller turns into the pixel that it will replace.
    // This share of 2^16 have done so.
    uint16_t turned;
} Splatting;

typedef struct {
    int32_t top, end; // rows of the canvas
} Band;

// The squares that a batch covers. They may reach past the frame.
typedef struct {
    int32_t left[BATCH], top[BATCH], side[BATCH];
    Mark mark[BATCH];
} Squares;

static uint16_t scramble(Place place) {
    uint16_t bits = (uint16_t)(place.x * 0x9E37U + place.y * 0x6A09U);
    return (uint16_t)((bits ^ bits >> 7) * 0xB505U);
}

static uint16_t apart(uint16_t a, uint16_t b) { return (uint16_t)(MAX(a, b) - MIN(a, b)); }

// It has no branch and multiplies only 16 bits by 16, so that the plainest vectors can run it.
static void place_squares(const Splatting *job, size_t first, size_t count,
                          Squares *restrict squares) {
    const Travel *travel = job->travel;
    const Trip *trips = travel->trips + first;
    const Mark *marks = travel->marks + first;
    uint16_t gone = job->time, left = TIME_END - job->time, least = MIN(gone, left),
             turned = job->turned;
    uint16_t scale = travel->scale, width = travel->width;
    uint32_t pixels = travel->width * travel->height;
    for (size_t i = 0; i < count; i++) {
        Place from = {trips[i].from.x, trips[i].from.y}, to = {trips[i].to.x, trips[i].to.y};
        uint16_t x0 = from.x * scale, y0 = from.y * scale, x1 = to.x * scale, y1 = to.y * scale;
        uint16_t length = MAX(apart(x0, x1), apart(y0, y1));
        uint16_t side = (uint16_t)((uint32_t)length * least / TIME_END) / GROWTH_PIXELS;
        uint16_t gain = MIN((uint16_t)(MAX(side, scale) - scale), scale);
        // Both round to half pixels, as the gain is shared between the two sides.
        uint32_t x = ((uint32_t)x0 * left + (uint32_t)x1 * gone) / (TIME_END / 2);
        uint32_t y = ((uint32_t)y0 * left + (uint32_t)y1 * gone) / (TIME_END / 2);
        squares->left[i] = (int32_t)((x + 1 + gain) / 2) - gain;
        squares->top[i] = (int32_t)((y + 1 + gain) / 2) - gain;
        squares->side[i] = scale + gain;
        uint32_t onward =
            pixels + (uint32_t)to.y * width + to.x - (uint32_t)from.y * width - from.x;
        squares->mark[i] = marks[i] + (scramble(from) < turned ? onward : 0);
    }
}

static void stamp(Mark *at, Mark mark) { *at = MAX(*at, mark); }

static void stamp_squares(const Travel *travel, Band band, const Squares *squares, size_t count) {
    Mark *canvas = travel->canvas;
    ptrdiff_t columns = travel->frame.width;
    bool small = travel->scale == 1;
    for (size_t i = 0; i < count; i++) {
        int32_t top = MAX(squares->top[i], band.top), left = squares->left[i];
        int32_t bottom = MIN(squares->top[i] + squares->side[i], band.end) - 1;
        if (top > bottom) continue;
        ptrdiff_t right = MIN(left + squares->side[i], columns) - 1;
        Mark mark = squares->mark[i], *upper = canvas + top * columns,
             *lower = canvas + bottom * columns;
        if (small) { // its corners are all of it, and it cannot begin before the frame
            stamp(upper + left, mark), stamp(upper + right, mark);
            stamp(lower + left, mark), stamp(lower + right, mark);
            continue;
        }
        for (Mark *row = upper; row <= lower; row += columns)
            for (ptrdiff_t x = MAX(left, 0); x <= right; x++) stamp(row + x, mark);
    }
}

static void splat_bundles(const Splatting *job, Band band) {
    const Travel *travel = job->travel;
    // A square covers no row that is 2 or more from its traveller's, in the picture's own pixels.
    int64_t low = (int64_t)(band.top / travel->scale) - 2, high = band.end / travel->scale + 1;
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
            place_squares(job, at, MIN(end - at, BATCH), &squares);
            stamp_squares(travel, band, &squares, MIN(end - at, BATCH));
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
    splat_bundles(job, (Band){(int32_t)top, (int32_t)end});
    for (size_t y = top; y < end; y++)
        point_gaps(travel->canvas + y * columns, columns, travel->least_mark);
}

void splat_travellers(const Travel *travel, uint32_t time) {
    const Image *frame = &travel->frame;
    uint32_t rows = MIN(frame->height / (BANDS_A_CORE * usable_cores()), BAND_MARKS / frame->width);
    Splatting job = {travel, time,
                     MAX(rows, MAX(LEAST_BAND_ROWS, 2 * travel->group_rows * travel->scale)),
                     ease_moment(EASE_SMOOTH, time, TIME_END) >> (MOMENT_BITS - 16)};
    parallel_for(divide_up(frame->height, job.band_rows), splat_band, &job);
}
