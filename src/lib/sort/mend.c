// Mends a copy of the items, so that outliers and missing values do not decide the layout.
#include "base/parallel.h"
#include "lib/sort/numbers.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// A channel's far values are drawn in by shortening the widest gaps between them. So a far cluster
// keeps its shape, scattered outliers keep their order, and an outlying item keeps its other
// channels.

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
    Error error; // of the first to fail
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

// A missing value is taken from the item's nearest neighbour by the values that it has, so the item
// goes where those would put it. A mean in its place would gather all the items that lack it.

// The neighbour is sought among a sample of donors, which is as large as the work allows.
enum { LEAST_DONORS = 128, MOST_DONORS = 4096, STEPS = 1 << 30, BAND_ITEMS = 64, LANES = 8 };

typedef struct {
    const Items *items;
    uint32_t count, pitch; // the second is a multiple of LANES
    uint32_t numbers[MOST_DONORS];
    // A donor's own missing value stands at the channel's mean, and adds the channel's variance
    // here. That makes the sum what its distance can be expected to be.
    float handicaps[MOST_DONORS];
    float *places; // a row of donors for each channel
    uint8_t *has;  // likewise
    double widest; // half the greatest range
} Donors;

// Of halves, so that no difference overflows.
static double half_range(const Extent *extent) { return extent->most / 2 - extent->least / 2; }

// From 0 to at most 1.
static float place_of(const Donors *donors, size_t channel, double value) {
    const Extent *extent = &donors->items->extents[channel];
    double range = donors->items->is_scaled ? half_range(extent) : donors->widest;
    return range > 0 ? (float)((value / 2 - extent->least / 2) / range) : 0;
}

static double value_of(const Donors *donors, uint32_t donor, size_t channel) {
    const Items *items = donors->items;
    return items->values[(size_t)donors->numbers[donor] * items->channels + channel];
}

static void place_donors(Donors *donors, size_t channel) {
    float *places = donors->places + channel * donors->pitch;
    uint8_t *has = donors->has + channel * donors->pitch;
    double known = 0, sum = 0, squares = 0;
    for (uint32_t d = 0; d < donors->count; d++) {
        double value = value_of(donors, d, channel);
        if (!(has[d] = !isnan(value))) continue;
        double place = places[d] = place_of(donors, channel, value);
        known++;
        sum += place;
        squares += place * place;
    }
    double mean = sum / MAX(known, 1), variance = squares / MAX(known, 1) - mean * mean;
    for (uint32_t d = 0; d < donors->count; d++) {
        if (has[d]) continue;
        places[d] = (float)mean;
        donors->handicaps[d] += (float)variance;
    }
}

// Each donor has a sum of its own, so the compiler can use vectors and keep the order.
static void add_squares(float *restrict sums, const float *restrict places, float place,
                        uint32_t count) {
    for (size_t first = 0; first < count; first += LANES)
        for (size_t d = first; d < first + LANES; d++)
            sums[d] += (places[d] - place) * (places[d] - place);
}

// The nearest of those that have the channel, or of all if `has` is NULL. Their count if none has.
static uint32_t find_nearest(const Donors *donors, const float *distances, const uint8_t *has) {
    uint32_t nearest = donors->count;
    float least = INFINITY;
    for (uint32_t d = 0; d < donors->count; d++)
        if (distances[d] < least && (!has || has[d])) least = distances[nearest = d];
    return nearest;
}

// It writes only missing values, and reads only those of a donor that were never missing.
static void fill_item(const Donors *donors, double *values) {
    const Items *items = donors->items;
    float distances[MOST_DONORS];
    memcpy(distances, donors->handicaps, donors->pitch * sizeof *distances);
    for (size_t c = 0; c < items->channels; c++)
        if (!isnan(values[c]))
            add_squares(distances, donors->places + c * donors->pitch,
                        place_of(donors, c, values[c]), donors->pitch);
    uint32_t nearest = find_nearest(donors, distances, NULL);
    for (size_t c = 0; c < items->channels; c++) {
        if (!isnan(values[c])) continue;
        const uint8_t *has = donors->has + c * donors->pitch;
        uint32_t donor = has[nearest] ? nearest : find_nearest(donors, distances, has);
        const Extent *extent = &items->extents[c];
        values[c] =
            donor < donors->count ? value_of(donors, donor, c) : extent->least + half_range(extent);
    }
}

static void fill_band(void *context, size_t band) {
    const Donors *donors = context;
    const Items *items = donors->items;
    for (size_t i = band * BAND_ITEMS; i < MIN((band + 1) * BAND_ITEMS, items->count); i++) {
        double *values = items->values + i * items->channels;
        bool lacks = false;
        for (size_t c = 0; c < items->channels; c++) lacks |= isnan(values[c]) != 0;
        if (lacks) fill_item(donors, values);
    }
}

bool missing_fill(const Items *items, Error *error) {
    uint64_t affordable = STEPS / ((uint64_t)items->count * items->channels);
    Donors donors = {.items = items};
    donors.count = MIN(MIN(MAX(affordable, LEAST_DONORS), MOST_DONORS), items->count);
    donors.pitch = divide_up(donors.count, LANES) * LANES;
    size_t numbers = (size_t)donors.pitch * items->channels;
    bool ok = (donors.places = allocate(numbers, sizeof *donors.places, error)) &&
              (donors.has = allocate(numbers, sizeof *donors.has, error));
    if (ok) {
        for (uint32_t d = 0; d < donors.count; d++)
            donors.numbers[d] = sample_item(items->count, d, donors.count);
        for (size_t c = 0; c < items->channels; c++)
            donors.widest = MAX(donors.widest, half_range(&items->extents[c]));
        for (size_t c = 0; c < items->channels; c++) place_donors(&donors, c);
        parallel_for(divide_up(items->count, BAND_ITEMS), fill_band, &donors);
    }
    free(donors.places);
    free(donors.has);
    return ok;
}
