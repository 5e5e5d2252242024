// Measures the items of an array of numbers, scales them, and rounds them to points of integers.
#include "base/parallel.h"
#include "lib/sort/numbers.h"

#include <float.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_PARTS = 32,        // into which threads divide the items
    PART_NUMBERS = 1 << 15, // fewer would not repay a thread
    LEVELS = 1 << 19,       // of a channel, for its variance: 2^25 squares add up within 64 bits
    GAP = 16,               // after a part's row, to keep the threads off one another's cache lines
    MEDIAN_SAMPLE = 31,
    BULK_TENTHS = 9, // of the items lie within a power of two of the centre,
    BULK_TIMES = 4,  // and the bulk is so many times that
};

// The margin is for a difference, and for the root of the count of channels.
static const double HUGE_VALUE = 0x1p1000, SHRINK = 0x1p-24;

static double *row_of(const Quantiser *quantiser, size_t part) {
    return quantiser->rows + part * (quantiser->channels + GAP);
}

// The steps that an item goes through, each with all those before it.
typedef enum { AS_READ, IN_RANGE, MEASURED, CENTRED } Progress;

// The bits of a double that is not negative rise nearly as its logarithm does.
static uint64_t bits_of(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// To the nearest, and a tie to even, as a cast to float would. But it keeps a double's range.
static double round_to(double value, uint64_t kept_bits) {
    uint64_t bits = bits_of(value), lost = ~kept_bits, odd = (bits & (lost + 1)) != 0;
    if (!lost || isnan(value)) return value;
    bits = (bits + lost / 2 + odd) & kept_bits;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

// Returns whether all are finite.
static bool read_values(const Quantiser *quantiser, uint32_t item, double *row) {
    size_t channels = quantiser->channels, cell = 0;
    if (quantiser->mended) {
        memcpy(row, quantiser->mended + item * channels, channels * sizeof *row);
        return true;
    }
    const pixsort_array *array = quantiser->arrays[quantiser_locate(quantiser, item, &cell)];
    bool finite = numbers_read(array, cell, row);
    for (size_t c = 0; quantiser->kept_bits && c < channels; c++)
        row[c] = round_to(row[c], quantiser->kept_bits[c]);
    return finite;
}

static void read_item(const Quantiser *quantiser, uint32_t item, Progress progress, double *row) {
    const Channel *of = quantiser->of_channel;
    size_t channels = quantiser->channels;
    read_values(quantiser, item, row);
    if (progress == AS_READ) return;
    for (size_t c = 0; quantiser->is_huge && c < channels; c++) row[c] *= SHRINK;
    for (size_t c = 0; quantiser->spec->scale && c < channels; c++)
        row[c] = (row[c] - of[c].low) / of[c].range;
    if (progress == IN_RANGE) return;
    for (size_t c = 0; quantiser->spec->scale == PIXSORT_SCALE_STANDARD && c < channels; c++)
        row[c] = (row[c] - of[c].mean) / of[c].deviation;
    if (quantiser->spec->metric == PIXSORT_METRIC_COSINE) {
        // A zero has no direction, and stays as far from one as from another.
        double length = numbers_length(row, channels);
        for (size_t c = 0; length > 0 && c < channels; c++) row[c] /= length;
    }
    for (size_t c = 0; progress == CENTRED && c < channels; c++) row[c] -= of[c].centre;
}

typedef struct {
    double least, most;
    uint64_t sum, squares;
} Tally;

typedef struct {
    const Quantiser *quantiser;
    Tally *tallies;    // for each part, a row of channels and a gap
    atomic_bool lacks; // some value is not finite
} Census;

static Tally *tallies_of(const Census *census, size_t part) {
    return census->tallies + part * (census->quantiser->channels + GAP);
}

static void bound_part(void *context, size_t part) {
    Census *census = context;
    const Quantiser *quantiser = census->quantiser;
    Tally *tallies = tallies_of(census, part);
    double *row = row_of(quantiser, part);
    for (size_t c = 0; c < quantiser->channels; c++)
        tallies[c] = (Tally){INFINITY, -INFINITY, 0, 0};
    uint32_t end = quantiser_part_start(quantiser, part + 1);
    for (uint32_t i = quantiser_part_start(quantiser, part); i < end; i++) {
        if (!read_values(quantiser, i, row) && !census->lacks) census->lacks = true;
        for (size_t c = 0; c < quantiser->channels; c++) { // a NaN compares false, and is left out
            tallies[c].least = MIN(row[c], tallies[c].least);
            tallies[c].most = MAX(row[c], tallies[c].most);
        }
    }
}

static bool find_bounds(Census *census, Extent *extents, Error *error) {
    const Quantiser *quantiser = census->quantiser;
    parallel_for(quantiser->parts, bound_part, census);
    for (size_t c = 0; c < quantiser->channels; c++) {
        double least = INFINITY, most = -INFINITY;
        for (size_t part = 0; part < quantiser->parts; part++) {
            least = MIN(least, tallies_of(census, part)[c].least);
            most = MAX(most, tallies_of(census, part)[c].most);
        }
        if (least == -INFINITY || most == INFINITY)
            return sort_check_finite(quantiser->arrays[0], quantiser->arrays[1], error);
        if (least <= most) extents[c] = (Extent){.least = least, .most = most};
    }
    return true;
}

// From a sample of up to `most` items, each taken so far.
static bool find_spreads(const Quantiser *quantiser, uint32_t most, Progress progress,
                         Extent *extents, Error *error) {
    uint32_t size = MIN(quantiser->count, most);
    double *sample = allocate((size_t)size * quantiser->channels, sizeof *sample, error);
    if (!sample) return false;
    for (uint32_t i = 0; i < size; i++) {
        read_item(quantiser, sample_item(quantiser->count, i, size), progress, quantiser->rows);
        for (size_t c = 0; c < quantiser->channels; c++) sample[c * size + i] = quantiser->rows[c];
    }
    for (size_t c = 0; c < quantiser->channels; c++)
        extents[c].spread = spread_of(sample + c * size, size);
    free(sample);
    return true;
}

// A float has 24 bits. It will do if 12 are left to tell a channel's ordinary values apart, which
// is not so for the seconds of one day since 1970, and if they are well within its range.
static bool fits_floats(const Extent *extent) {
    double size = MAX(-extent->least, extent->most), width = extent->spread.width;
    if (width == 0) width = extent->most - extent->least;
    return size > 0x1p-100 && size < 0x1p100 &&
           (width == 0 || fabs(extent->spread.centre) <= width * 0x1p12);
}

static bool is_finer_than_floats(const pixsort_array *array) {
    return array && array->sample_type != PIXSORT_F32 && sample_type_bytes(array->sample_type) >= 4;
}

// So that a float, the double that holds it and the decimal that was printed for it are one value.
static bool round_to_floats(Quantiser *quantiser, Extent *extents, Error *error) {
    if (!is_finer_than_floats(quantiser->arrays[0]) && !is_finer_than_floats(quantiser->arrays[1]))
        return true;
    uint64_t *kept = quantiser->kept_bits = allocate(quantiser->channels, sizeof *kept, error);
    for (size_t c = 0; kept && c < quantiser->channels; c++) {
        kept[c] = UINT64_MAX << (fits_floats(&extents[c]) ? DBL_MANT_DIG - FLT_MANT_DIG : 0);
        extents[c].least = round_to(extents[c].least, kept[c]);
        extents[c].most = round_to(extents[c].most, kept[c]);
    }
    return kept && find_spreads(quantiser, SPREAD_SAMPLE, AS_READ, extents, error);
}

// Under the cosine alone, an outlier turns only its own item. A target's distances must stay true.
static bool mend(Quantiser *quantiser, Extent *extents, bool lacks, Error *error) {
    const KeySpec *spec = quantiser->spec;
    Items items = {NULL, extents, quantiser->count, quantiser->channels, spec->scale};
    bool has_outliers =
        (spec->scale || (!spec->metric && !quantiser->arrays[1])) && outliers_find(&items);
    if (!has_outliers && !lacks) return true;
    if (!(items.values = allocate((size_t)items.count * items.channels, sizeof(double), error)))
        return false;
    for (uint32_t i = 0; i < items.count; i++)
        read_values(quantiser, i, items.values + (size_t)i * items.channels);
    quantiser->mended = items.values;
    return (!has_outliers || outliers_draw_in(&items, error)) &&
           (!lacks || missing_fill(&items, error));
}

static void set_ranges(Quantiser *quantiser, const Extent *extents) {
    for (size_t c = 0; c < quantiser->channels; c++)
        quantiser->is_huge |= MAX(extents[c].most, -extents[c].least) > HUGE_VALUE;
    for (size_t c = 0; c < quantiser->channels; c++) {
        double factor = quantiser->is_huge ? SHRINK : 1;
        double low = extents[c].least * factor, high = extents[c].most * factor;
        quantiser->of_channel[c] = (Channel){.low = low, .range = high > low ? high - low : 1};
    }
}

static void sum_part(void *context, size_t part) {
    const Census *census = context;
    const Quantiser *quantiser = census->quantiser;
    Tally *tallies = tallies_of(census, part);
    double *row = row_of(quantiser, part);
    uint32_t end = quantiser_part_start(quantiser, part + 1);
    for (uint32_t i = quantiser_part_start(quantiser, part); i < end; i++) {
        read_item(quantiser, i, IN_RANGE, row);
        for (size_t c = 0; c < quantiser->channels; c++) {
            uint64_t level = (uint32_t)(row[c] * LEVELS);
            tallies[c].sum += level;
            tallies[c].squares += level * level;
        }
    }
}

static void find_deviations(Quantiser *quantiser, Census *census) {
    parallel_for(quantiser->parts, sum_part, census);
    for (size_t c = 0; c < quantiser->channels; c++) {
        uint64_t sum = 0, squares = 0;
        for (size_t part = 0; part < quantiser->parts; part++) {
            sum += tallies_of(census, part)[c].sum;
            squares += tallies_of(census, part)[c].squares;
        }
        double mean = (double)sum / quantiser->count, squared_mean = mean * mean;
        double variance = (double)squares / quantiser->count - squared_mean;
        quantiser->of_channel[c].mean = mean / LEVELS;
        quantiser->of_channel[c].deviation = variance > 0 ? sqrt(variance) / LEVELS : 1;
    }
}

static void measure_part(void *context, size_t part) {
    const Quantiser *quantiser = context;
    double *row = row_of(quantiser, part);
    uint32_t end = quantiser_part_start(quantiser, part + 1);
    for (uint32_t i = quantiser_part_start(quantiser, part); i < end; i++) {
        read_item(quantiser, i, CENTRED, row);
        // A subnormal length may be rounded down by a third, and its point be out of bounds.
        double length = numbers_length(row, quantiser->channels);
        quantiser->lengths[i] = length > 0 ? length + 0x1p-1074 : 0;
    }
}

static void find_bulk(Quantiser *quantiser) {
    enum { FRACTION_BITS = 52, OCTAVES = 2048 };
    parallel_for(quantiser->parts, measure_part, quantiser);
    uint32_t counts[OCTAVES] = {0}, off_centre = 0;
    for (uint32_t i = 0; i < quantiser->count; i++) {
        double length = quantiser->lengths[i];
        quantiser->farthest = MAX(quantiser->farthest, length);
        counts[bits_of(length) >> FRACTION_BITS] += length > 0;
        off_centre += length > 0;
    }
    uint64_t octave = 0;
    for (uint32_t within = counts[0]; within < off_centre * BULK_TENTHS / 10;)
        within += counts[++octave];
    uint64_t bits = (octave + 1) << FRACTION_BITS;
    memcpy(&quantiser->bulk, &bits, sizeof bits);
    quantiser->bulk *= BULK_TIMES;
    if (quantiser->farthest / 2 <= quantiser->bulk) quantiser->bulk = quantiser->farthest;
}

static bool survey(Quantiser *quantiser, Census *census, Extent *extents, Error *error) {
    if (!find_bounds(census, extents, error) ||
        !find_spreads(quantiser, SPREAD_SAMPLE, AS_READ, extents, error) ||
        !round_to_floats(quantiser, extents, error) ||
        !mend(quantiser, extents, census->lacks, error))
        return false;
    set_ranges(quantiser, extents);
    if (quantiser->spec->scale == PIXSORT_SCALE_STANDARD) find_deviations(quantiser, census);
    // The centre is each channel's median, which no outlier drags away from the rest.
    if (!find_spreads(quantiser, MEDIAN_SAMPLE, MEASURED, extents, error)) return false;
    for (size_t c = 0; c < quantiser->channels; c++)
        quantiser->of_channel[c].centre = extents[c].spread.centre;
    find_bulk(quantiser);
    return true;
}

static bool list_items(Quantiser *quantiser, Error *error) {
    size_t cells = array_cells(quantiser->arrays[0]), arrays = quantiser->arrays[1] ? 2 : 1;
    if (!(quantiser->cells = allocate(arrays * cells, sizeof *quantiser->cells, error)))
        return false;
    for (size_t array = 0; array < arrays; array++)
        for (size_t i = 0; i < cells; i++)
            if (numbers_are_in(quantiser->arrays[array], i))
                quantiser->cells[quantiser->count++] = (uint32_t)(array * cells + i);
    uint64_t parts = (uint64_t)quantiser->count * quantiser->channels / PART_NUMBERS;
    quantiser->parts = (uint32_t)MIN(parts + 1, MOST_PARTS);
    return true;
}

bool quantiser_make(Quantiser *quantiser, const pixsort_array *array, const pixsort_array *target,
                    const KeySpec *spec, Error *error) {
    *quantiser = (Quantiser){{array, target}, spec, .channels = array->channels};
    if (!list_items(quantiser, error)) return false;
    if (!quantiser->count) return true;
    size_t numbers = (size_t)quantiser->parts * (quantiser->channels + GAP);
    Census census = {.quantiser = quantiser,
                     .tallies = allocate(numbers, sizeof *census.tallies, error)};
    quantiser->rows = allocate(numbers, sizeof *quantiser->rows, error);
    quantiser->of_channel = allocate(quantiser->channels, sizeof *quantiser->of_channel, error);
    quantiser->lengths = allocate(quantiser->count, sizeof *quantiser->lengths, error);
    Extent *extents = allocate(quantiser->channels, sizeof *extents, error);
    bool ok = census.tallies && quantiser->rows && quantiser->of_channel && quantiser->lengths &&
              extents && survey(quantiser, &census, extents, error);
    free(census.tallies);
    free(extents);
    return ok;
}

void quantiser_free(Quantiser *quantiser) {
    free(quantiser->cells);
    free(quantiser->of_channel);
    free(quantiser->kept_bits);
    free(quantiser->mended);
    free(quantiser->rows);
    free(quantiser->lengths);
}

// The bulk keeps its shape. Outliers share the outer half of the room by the logarithm of their
// distance, so they keep their order and do not crush the rest into one point.
void quantise(const Quantiser *quantiser, size_t part, uint32_t item, int16_t *point) {
    double *row = row_of(quantiser, part), length = quantiser->lengths[item];
    double bulk = quantiser->bulk, unit = length > 0 ? MAX(bulk, length) : 1;
    double room = bulk < quantiser->farthest ? VECTOR_LENGTH / 2 : VECTOR_LENGTH;
    if (length > bulk) {
        double share = (double)(bits_of(length) - bits_of(bulk)) /
                       (double)(bits_of(quantiser->farthest) - bits_of(bulk));
        room *= 1 + share;
    }
    read_item(quantiser, item, CENTRED, row);
    for (size_t c = 0; c < quantiser->channels; c++) {
        int32_t halves = (int32_t)(row[c] / unit * (2 * room));
        point[c] = (int16_t)((halves + (halves < 0 ? -1 : 1)) / 2);
    }
}
