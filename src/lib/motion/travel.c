// Draws a travel's frames in two steps: splat the travellers on a canvas, then resolve it to
// pixels.
#include "base/parallel.h"
#include "lib/motion/trips.h"

#include <stdlib.h>
#include <string.h>

// A mark is what a pixel leaves on the canvas: its depth, above its index among the pixels of both
// ends. Where several land the greatest stays, whatever their order. A place that none reached has
// depth 0, and holds 1 + the column of the nearest mark in its row, or 0 if the row has none.
typedef uint32_t Mark;

// A gap is better filled from the back, or whatever passes in front would drag a tail. So distances
// to a mark count from 1 to TIERS times, by its depth.
static inline uint32_t mark_reluctance(Mark mark) { return 1 + (mark >> TIER_SHIFT); }

typedef Mark MarkPair[2]; // of a traveller as it leaves, and as it arrives

// Rows are taken in groups. Travellers that leave one group for another are a bundle, and are never
// more than a group's height apart. So a thread that draws some rows can pass over most bundles.
enum { MAX_GROUPS = 256 };

struct Travel {
    uint32_t width, height, scale;
    Image ends;     // the samples of the start, and then those of the end
    uint8_t *roles; // as in Match
    bool outline_moves;

    Trip *trips; // bundle by bundle
    MarkPair *marks;
    uint32_t group_rows, groups;
    uint32_t bundles[MAX_GROUPS * MAX_GROUPS + 1]; // where each begins, at [from * groups + to]
    Crowd crowd;

    Mark least_mark; // a power of two, over every index and every column
    Mark *canvas;    // of the frame's size
    Image frame;
};

// One frame in the making. Wider fields would cost place_squares its 16-bit vectors.
typedef struct {
    const Travel *travel;
    uint16_t time, margin; // the latter is the time to the nearer end
    bool has_arrived;      // the time is TIME_END, which does not fit
    // A shade is not quite one colour, so each traveller turns into the pixel that it will replace.
    // This share of 2^16 have done so.
    uint16_t turned;
    uint32_t band_rows, task_rows; // that a thread takes in the first step, and in the second
    uint64_t rim;                  // see RIM_SHARE
    Warp warp;
} Drawing;

// The first step leaves marks. Each thread draws a band of rows, and writes to no others.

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
static void place_squares(const Drawing *job, Span band, const Trip *trips, size_t count,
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

static void stamp_squares(const Travel *travel, const Squares *squares, MarkPair *marks,
                          size_t count) {
    Mark *canvas = travel->canvas;
    size_t columns = travel->frame.width;
    bool small = travel->scale == 1;
    for (size_t i = 0; i < count; i++) {
        size_t top = squares->top[i], bottom = squares->bottom[i];
        if (top > bottom) continue;
        size_t left = squares->left[i], right = squares->right[i];
        Mark mark = marks[i][squares->turned[i]];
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

static void splat_bundles(const Drawing *job, Span band) {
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
            stamp_squares(travel, &squares, travel->marks + at, MIN(end - at, BATCH));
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
    const Drawing *job = context;
    const Travel *travel = job->travel;
    size_t columns = travel->frame.width, top = index * job->band_rows;
    size_t end = MIN(top + job->band_rows, travel->frame.height);
    memset(travel->canvas + top * columns, 0, (end - top) * columns * sizeof(Mark));
    splat_bundles(job, (Span){top, end - 1});
    for (size_t y = top; y < end; y++)
        point_gaps(travel->canvas + y * columns, columns, travel->least_mark);
}

// The second turns marks into pixels. A gap shows the nearest traveller, and what may not move
// covers all.

enum {
    TASK_PIXELS = 1 << 14,
    STRIDE_GROWTH = 2, // far rows are searched sparsely, so that a wide gap costs little
    CRACK = 2,         // a gap this near to a traveller is filled from it, whatever its depth
    RIM_SHARE = 16,    // of the width and height together: how far a moving outline bridges gaps
};

typedef struct {
    uint64_t distance; // squared
    Mark mark;
} Nearest;

static void search_row(const Travel *travel, uint32_t x, size_t y, uint64_t rows_away,
                       Nearest *nearest) {
    const Mark *row = travel->canvas + y * travel->frame.width;
    if (!row[x]) return;
    int64_t column = row[x] >= travel->least_mark ? x : row[x] - 1;
    uint64_t distance = rows_away * rows_away + (uint64_t)((column - x) * (column - x));
    if (distance > (uint64_t)CRACK * CRACK * travel->scale * travel->scale)
        distance *= (uint64_t)mark_reluctance(row[column]) * mark_reluctance(row[column]);
    if (distance < nearest->distance) *nearest = (Nearest){distance, row[column]};
}

// Gives 0 if none is nearer than the root of `limit`.
static Mark nearest_mark(const Travel *travel, uint32_t x, uint32_t y, uint64_t limit) {
    Nearest nearest = {limit, 0};
    uint32_t rows = travel->frame.height;
    search_row(travel, x, y, 0, &nearest);
    for (uint64_t away = 1; away * away < nearest.distance && away < rows;
         away += 1 + away / STRIDE_GROWTH) {
        if (away <= y) search_row(travel, x, y - away, away, &nearest);
        if (y + away < rows) search_row(travel, x, y + away, away, &nearest);
    }
    return nearest.mark;
}

// For what choose_row cannot settle at once. The warp has brought x, y of the canvas to `place`.
static __attribute__((noinline)) uint32_t choose_pixel(const Drawing *job, uint32_t x, uint32_t y,
                                                       uint32_t place) {
    const Travel *travel = job->travel;
    uint32_t in_end = travel->width * travel->height + place;
    uint8_t roles = travel->roles[place];
    if (!roles && !travel->outline_moves) return in_end;
    Mark mark =
        nearest_mark(travel, x, y, roles == ROLE_BOTH ? UINT64_MAX : job->rim * job->rim + 1);
    if (mark) return mark & (travel->least_mark - 1);
    return roles & ROLE_ARRIVES ? place : in_end; // transparent, if either is
}

// Sets the index, among the pixels of both ends, of each that row `y` of the frame shows.
static void choose_row(const Drawing *job, uint32_t y, uint32_t *restrict chosen) {
    const Travel *travel = job->travel;
    uint32_t width = travel->frame.width, scale = travel->scale, first = y / scale * travel->width;
    if (!job->margin) { // an end, which needs no canvas
        if (job->has_arrived) first += travel->width * travel->height;
        for (uint32_t x = 0; x < width; x++) chosen[x] = first + x / scale;
        return;
    }
    uint16_t columns[IMAGE_MAX_SIDE];
    uint32_t row = warp_row(&job->warp, y, width, travel->frame.height, columns);
    const Mark *marks = travel->canvas + (size_t)row * width, least = travel->least_mark;
    const uint8_t *roles = travel->roles + first;
    for (uint32_t x = 0; x < width; x++) {
        uint32_t across = scale > 1 ? x / scale : x;
        Mark mark = marks[columns[x]];
        chosen[x] = mark >= least && roles[across]
                        ? mark & (least - 1)
                        : choose_pixel(job, columns[x], row, first + across);
    }
}

static void resolve_rows(void *context, size_t task) {
    const Drawing *job = context;
    const Image *frame = &job->travel->frame;
    size_t row_bytes = frame->width * image_pixel_bytes(frame), top = task * job->task_rows;
    for (size_t y = top; y < MIN(top + job->task_rows, frame->height); y++) {
        uint32_t chosen[IMAGE_MAX_SIDE];
        choose_row(job, y, chosen);
        image_gather(&job->travel->ends, chosen, frame->width, frame->samples + y * row_bytes);
    }
}

const Image *travel_draw(Travel *travel, uint32_t moment) {
    const Image *frame = &travel->frame;
    const uint32_t time = moment / (MOMENT_END / TIME_END), margin = MIN(time, TIME_END - time);
    const uint32_t rows =
        MIN(frame->height / (BANDS_A_CORE * parallel_threads()), BAND_MARKS / frame->width);
    Drawing job = {.travel = travel,
                   .time = time,
                   .margin = margin,
                   .has_arrived = time == TIME_END,
                   .turned = ease_moment(EASE_SMOOTH, time, TIME_END) >> (MOMENT_BITS - 16),
                   .band_rows =
                       MAX(rows, MAX(LEAST_BAND_ROWS, 2 * travel->group_rows * travel->scale)),
                   .task_rows = divide_up(TASK_PIXELS, frame->width),
                   .rim = (uint64_t)(frame->width + frame->height) * margin / TIME_END / RIM_SHARE,
                   .warp = crowd_warp(&travel->crowd, time)};
    if (margin) parallel_for(divide_up(frame->height, job.band_rows), splat_band, &job);
    parallel_for(divide_up(frame->height, job.task_rows), resolve_rows, &job);
    return frame;
}

static uint32_t bundle_of(const Travel *travel, Trip trip) {
    return trip.from.y / travel->group_rows * travel->groups + trip.to.y / travel->group_rows;
}

static bool bundle_trips(Travel *travel, const Match *match, Error *error) {
    uint32_t count = match->starts[SHADE_COUNT], *bundles = travel->bundles;
    if (!(travel->trips = allocate(count, sizeof *travel->trips, error)) ||
        !(travel->marks = allocate(count, sizeof *travel->marks, error)))
        return false;
    uint32_t pixels = travel->width * travel->height;
    travel->group_rows = divide_up(travel->height, MAX_GROUPS);
    travel->groups = divide_up(travel->height, travel->group_rows);
    // Each bundle is filled from its end, which leaves its start.
    for (uint32_t i = 0; i < count; i++)
        bundles[bundle_of(travel, (Trip){match->from[i], match->to[i]})]++;
    for (size_t i = 1; i < COUNT_OF(travel->bundles); i++) bundles[i] += bundles[i - 1];
    for (size_t shade = 0; shade < SHADE_COUNT; shade++) {
        // Depth 1 is for those that stay where they are. A huge picture has fewer depths than
        // layers.
        Mark moving = MAX(match->layers[shade] & -travel->least_mark, 2 * travel->least_mark);
        for (uint32_t i = match->starts[shade]; i < match->starts[shade + 1]; i++) {
            Trip trip = {match->from[i], match->to[i]};
            uint32_t at = --bundles[bundle_of(travel, trip)];
            Mark depth = trip_squared_length(trip) ? moving : travel->least_mark;
            travel->trips[at] = trip;
            travel->marks[at][0] = depth | place_index(trip.from, travel->width);
            travel->marks[at][1] = depth | (pixels + place_index(trip.to, travel->width));
        }
    }
    return true;
}

static bool find_travellers(Travel *travel, const TravelPlan *plan, Error *error) {
    Match *match = match_create(plan, error);
    if (!match) return false;
    crowd_sample(&travel->crowd, plan, match);
    travel->roles = match->roles;
    match->roles = NULL;
    bool ok = bundle_trips(travel, match, error);
    match_free(match);
    return ok;
}

static bool make_images(Travel *travel, const TravelPlan *plan, Error *error) {
    size_t bytes = image_pixels(plan->end) * image_pixel_bytes(plan->end);
    travel->ends = travel->frame = *plan->end;
    travel->frame.samples = NULL;
    travel->frame.width *= plan->scale;
    travel->frame.height *= plan->scale;
    if (!(travel->ends.samples = allocate(2, bytes, error))) return false;
    memcpy(travel->ends.samples, plan->start->samples, bytes);
    memcpy(travel->ends.samples + bytes, plan->end->samples, bytes);
    return image_allocate(&travel->frame, error) &&
           (travel->canvas = allocate(image_pixels(&travel->frame), sizeof(Mark), error));
}

Travel *travel_create(const TravelPlan *plan, Error *error) {
    Travel *travel = allocate(1, sizeof *travel, error);
    if (!travel) return NULL;
    travel->width = plan->end->width;
    travel->height = plan->end->height;
    travel->scale = plan->scale;
    travel->outline_moves = !plan->movable;
    travel->least_mark = 1U << ceil_log2(MAX(2 * image_pixels(plan->end), IMAGE_MAX_SIDE + 1));
    if (find_travellers(travel, plan, error) && make_images(travel, plan, error)) return travel;
    travel_free(travel);
    return NULL;
}

void travel_free(Travel *travel) {
    if (!travel) return;
    image_free(&travel->ends);
    image_free(&travel->frame);
    free(travel->roles);
    free(travel->trips);
    free(travel->marks);
    free(travel->canvas);
    free(travel);
}
