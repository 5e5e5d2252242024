// Distances between items as a user would work them out: by the metric, after the scaling, and with
// none of the sort's mending or rounding.
#include "lib/sort/score.h"

#include "base/colour.h"
#include "base/parallel.h"
#include "lib/sort/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { PARTS = 32, PART_NUMBERS = 1 << 16 };

// Keeps differences, and the sum of all their lengths, finite.
static const double SHRINK = 0x1p-40;

// A value is scaled to (value / 2 - origin) / unit, in which nothing overflows.
typedef struct {
    double origin, unit;
    double least, most, sum, squares, count; // on the way to those
} Scaling;

typedef struct {
    const pixsort_array *array;
    pixsort_metric metric;
    Scaling *scalings; // one a channel, or NULL
} Ruler;

// Returns whether all were finite.
static bool read_scaled(const Ruler *ruler, size_t cell, double *values) {
    bool finite = numbers_read(ruler->array, cell, values);
    for (size_t c = 0; ruler->scalings && c < ruler->array->channels; c++)
        values[c] = (values[c] / 2 - ruler->scalings[c].origin) / ruler->scalings[c].unit;
    return finite;
}

// Of the known values, as they are scaled so far.
static void tally(const Ruler *ruler, double *row) {
    const pixsort_array *array = ruler->array;
    for (Scaling *at = ruler->scalings; at < ruler->scalings + array->channels; at++)
        *at = (Scaling){at->origin, at->unit, .least = INFINITY, .most = -INFINITY};
    for (size_t cell = 0; cell < array_cells(array); cell++) {
        if (!numbers_are_in(array, cell)) continue;
        read_scaled(ruler, cell, row);
        for (size_t c = 0; c < array->channels; c++) {
            Scaling *at = &ruler->scalings[c];
            if (isnan(row[c])) continue;
            at->least = MIN(at->least, row[c]);
            at->most = MAX(at->most, row[c]);
            at->sum += row[c];
            at->squares += row[c] * row[c];
            at->count++;
        }
    }
}

static void find_scalings(const Ruler *ruler, pixsort_scale scale, double *row) {
    Scaling *first = ruler->scalings, *end = first + ruler->array->channels;
    for (Scaling *at = first; at < end; at++) at->unit = 1;
    tally(ruler, row);
    for (Scaling *at = first; at < end; at++) {
        at->origin = at->least;
        if (at->most > at->least) at->unit = at->most - at->least;
    }
    if (scale == PIXSORT_SCALE_RANGE) return;
    tally(ruler, row);
    for (Scaling *at = first; at < end; at++) {
        double mean = at->sum / at->count, variance = at->squares / at->count - mean * mean;
        at->origin += mean * at->unit;
        if (variance > 0) at->unit *= sqrt(variance);
    }
}

// Whether or not it succeeds, the caller frees the scalings.
static bool ruler_make(Ruler *ruler, const pixsort_array *array, Likeness likeness, Error *error) {
    *ruler = (Ruler){array, likeness.metric, NULL};
    if (!likeness.scale) return true;
    double *row = allocate(array->channels, sizeof *row, error);
    bool ok = row && sort_check_finite(array, NULL, error) &&
              (ruler->scalings = allocate(array->channels, sizeof *ruler->scalings, error));
    if (ok) find_scalings(ruler, likeness.scale, row);
    free(row);
    return ok;
}

// A channel that is NaN counts as the mean of the rest. It overwrites the values.
static double length_of_known(double *values, size_t channels) {
    size_t known = 0;
    for (size_t c = 0; c < channels; c++) {
        values[known] = values[c];
        known += !isnan(values[c]);
    }
    return known ? numbers_length(values, known) * sqrt((double)channels / (double)known) : NAN;
}

// Ready for `between`. Returns whether all were finite.
static bool read_point(const Ruler *ruler, size_t cell, double *point, double *spare) {
    size_t channels = ruler->array->channels;
    bool finite = read_scaled(ruler, cell, point);
    if (ruler->metric != PIXSORT_METRIC_COSINE) return finite;
    for (size_t c = 0; c < channels; c++) spare[c] = point[c];
    double length = length_of_known(spare, channels);
    for (size_t c = 0; length > 0 && c < channels; c++) point[c] /= length;
    return finite;
}

// In several sums, which a compiler can keep in a vector.
static double squared_distance(const double *a, const double *b, size_t channels) {
    enum { LANES = 4 };
    double sums[LANES] = {0};
    size_t c = 0;
    for (; c + LANES <= channels; c += LANES)
        for (size_t i = 0; i < LANES; i++) sums[i] += (a[c + i] - b[c + i]) * (a[c + i] - b[c + i]);
    for (; c < channels; c++) sums[0] += (a[c] - b[c]) * (a[c] - b[c]);
    return sums[0] + sums[1] + sums[2] + sums[3];
}

// Times `factor`, or NaN if they have no channel in common. Between points of length 1, half the
// square of the distance is 1 less the cosine.
static double between(const Ruler *ruler, const double *a, const double *b, double factor,
                      double *spare) {
    size_t channels = ruler->array->channels;
    double squared = squared_distance(a, b, channels), length = sqrt(squared) * factor;
    if (!(squared > 0x1p-800 && squared < 0x1p800)) {
        for (size_t c = 0; c < channels; c++) spare[c] = a[c] * factor - b[c] * factor;
        length = length_of_known(spare, channels);
    }
    return ruler->metric == PIXSORT_METRIC_COSINE ? length / factor * length / 2 : length;
}

typedef struct {
    double sum, shrunk_sum, edges;
    bool lacks; // some value is not finite
} Total;

typedef struct {
    Ruler ruler;
    size_t parts;
    double *rows; // three for each part
    Total totals[PARTS];
} Edges;

static void measure_edges(void *context, size_t part) {
    Edges *work = context;
    const Ruler *ruler = &work->ruler;
    const pixsort_array *array = ruler->array;
    size_t cells = array_cells(array), channels = array->channels;
    double *own = work->rows + 3 * part * channels, *other = own + channels;
    double *spare = other + channels;
    Total total = {0};
    for (size_t i = cells * part / work->parts; i < cells * (part + 1) / work->parts; i++) {
        if (!numbers_are_in(array, i)) continue;
        total.lacks |= !read_point(ruler, i, own, spare);
        size_t next[] = {(i + 1) % array->width ? i + 1 : cells, i + array->width};
        for (size_t side = 0; side < COUNT_OF(next); side++) {
            if (next[side] >= cells || !numbers_are_in(array, next[side])) continue;
            read_point(ruler, next[side], other, spare);
            double length = between(ruler, own, other, 1, spare);
            if (isnan(length)) continue;
            total.sum += length;
            total.shrunk_sum +=
                isfinite(length) ? length * SHRINK : between(ruler, own, other, SHRINK, spare);
            total.edges++;
        }
    }
    work->totals[part] = total;
}

bool score_mean_distance(const pixsort_array *array, Likeness likeness, double *distance,
                         Error *error) {
    if (!array->content) return sort_mean_distance(array, likeness.space, distance, error);
    Edges work = {
        .parts = MIN((uint64_t)array_cells(array) * array->channels / PART_NUMBERS + 1, PARTS)};
    bool ok = ruler_make(&work.ruler, array, likeness, error) &&
              (work.rows = allocate(3 * work.parts * array->channels, sizeof *work.rows, error));
    if (ok) parallel_for(work.parts, measure_edges, &work);
    free(work.rows);
    free(work.ruler.scalings);
    Total all = {0};
    for (const Total *part = work.totals; part < work.totals + work.parts; part++)
        all = (Total){all.sum + part->sum, all.shrunk_sum + part->shrunk_sum,
                      all.edges + part->edges, all.lacks || part->lacks};
    if (!ok || (all.lacks && !sort_check_finite(array, NULL, error))) return false;
    *distance = !all.edges          ? 0
                : isfinite(all.sum) ? all.sum / all.edges
                                    : all.shrunk_sum / all.edges / SHRINK;
    return true;
}

bool score_distances_from(const pixsort_array *array, Likeness likeness, size_t from,
                          double *distances, Error *error) {
    Ruler ruler;
    size_t channels = array->channels;
    double *own = NULL;
    bool ok = ruler_make(&ruler, array, likeness, error) &&
              (own = allocate(3 * channels, sizeof *own, error));
    if (ok) {
        double *other = own + channels, *spare = other + channels;
        read_point(&ruler, from, own, spare);
        for (size_t i = 0; i < array_cells(array); i++) {
            distances[i] = NAN;
            if (!numbers_are_in(array, i)) continue;
            read_point(&ruler, i, other, spare);
            distances[i] = between(&ruler, own, other, 1, spare);
        }
    }
    free(own);
    free(ruler.scalings);
    return ok;
}

// DPQ takes each item as a probe, and ranks the others twice: by their distance from it, and by
// their distance on the grid. It compares the mean distance of the first k in the two, for every k.

enum { PROBE_PAIRS = 1 << 22, LEAST_PROBES = 16, PROBES_AT_ONCE = 8 };

typedef struct {
    uint64_t on_grid; // squared
    double distance;
} Neighbour;

typedef struct {
    Ruler ruler;
    uint32_t count, probes, first_probe;
    uint32_t *cells;
    double *points;
    // For each probe in hand.
    Neighbour *ranked; // all the items, by their distance on the grid
    double *ideal;     // their distances, rising
    double *spare;     // a row
} Ranking;

static int compare_distances(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static int compare_neighbours(const void *first, const void *second) {
    const Neighbour *a = first, *b = second;
    if (a->on_grid != b->on_grid) return a->on_grid > b->on_grid ? 1 : -1;
    return compare_distances(&a->distance, &b->distance);
}

// Items with no channel in common count as being at the mean distance of the others.
static void rank_from_probe(void *context, size_t slot) {
    const Ranking *work = context;
    size_t count = work->count, channels = work->ruler.array->channels;
    size_t probe = work->first_probe + slot;
    if (work->probes < count) probe = sample_item(count, probe, work->probes);
    Neighbour *ranked = work->ranked + slot * count;
    double *ideal = work->ideal + slot * count, sum = 0, known = 0;
    int64_t width = work->ruler.array->width, from = work->cells[probe];
    for (size_t i = 0; i < count; i++) {
        int64_t x = work->cells[i] % width - from % width,
                y = work->cells[i] / width - from / width;
        ranked[i] =
            (Neighbour){x * x + y * y, between(&work->ruler, work->points + probe * channels,
                                               work->points + i * channels, SHRINK,
                                               work->spare + slot * channels)};
        if (!isnan(ranked[i].distance)) sum += ranked[i].distance, known++;
    }
    for (size_t i = 0; i < count; i++)
        ideal[i] = ranked[i].distance =
            isnan(ranked[i].distance) ? sum / known : ranked[i].distance;
    qsort(ideal, count, sizeof *ideal, compare_distances);
    qsort(ranked, count, sizeof *ranked, compare_neighbours);
}

// The 16-norm, over k, of the share by which the first k are nearer than the mean. Rank 0 is the
// probe itself.
static double gain(const double *sums, size_t count, double mean) {
    double so_far = 0, powers = 0;
    for (size_t k = 1; k < count; k++) {
        so_far += sums[k];
        double share = MAX(1 - so_far / (double)k / mean, 0);
        for (int i = 0; i < 4; i++) share *= share;
        powers += share;
    }
    return sqrt(sqrt(sqrt(sqrt(powers))));
}

// `sums` has two zeros for each item.
static double rank_all(Ranking *work, double *sums) {
    size_t count = work->count;
    double *ideal = sums, *actual = sums + count, mean = 0;
    for (; work->first_probe < work->probes; work->first_probe += PROBES_AT_ONCE) {
        size_t slots = MIN(work->probes - work->first_probe, PROBES_AT_ONCE);
        parallel_for(slots, rank_from_probe, work);
        for (size_t slot = 0; slot < slots; slot++)
            for (size_t k = 0; k < count; k++) {
                ideal[k] += work->ideal[slot * count + k];
                actual[k] += work->ranked[slot * count + k].distance;
            }
    }
    for (size_t k = 1; k < count; k++) mean += ideal[k] / (double)(count - 1);
    double best = mean > 0 && count > 2 ? gain(ideal, count, mean) : 0;
    return best > 0 ? gain(actual, count, mean) / best : 1; // or no arrangement is any better
}

static void list_colours(Ranking *work, const pixsort_array *array, pixsort_space space) {
    ColourTables tables;
    colour_tables_fill(&tables, space);
    for (size_t cell = 0; cell < array_cells(array); cell++) {
        Rgba colour;
        Coordinates point;
        array_read(array, cell, 1, &colour);
        if (!colour.a) continue;
        colour_convert(&tables, &colour, 1, &point);
        for (size_t c = 0; c < 3; c++) work->points[(size_t)work->count * 3 + c] = point.c[c];
        work->cells[work->count++] = cell;
    }
}

static void list_numbers(Ranking *work, const pixsort_array *array) {
    for (size_t cell = 0; cell < array_cells(array); cell++) {
        if (!numbers_are_in(array, cell)) continue;
        read_point(&work->ruler, cell, work->points + (size_t)work->count * array->channels,
                   work->spare);
        work->cells[work->count++] = cell;
    }
}

bool score_dpq(const pixsort_array *array, Likeness likeness, double *dpq, Error *error) {
    size_t cells = array_cells(array);
    if (cells > PIXSORT_MAX_DPQ_CELLS)
        return FAIL(error, "%zu cells are past DPQ's limit of %u; score a smaller array", cells,
                    PIXSORT_MAX_DPQ_CELLS);
    pixsort_array points = {.width = array->width, .channels = 3}; // what colours become
    Ranking work = {.ruler = {.array = &points}};
    double *sums = NULL;
    bool ok = !array->content || (sort_check_finite(array, NULL, error) &&
                                  ruler_make(&work.ruler, array, likeness, error));
    size_t row_bytes = work.ruler.array->channels * sizeof(double);
    ok = ok && (work.cells = allocate(cells, sizeof *work.cells, error)) &&
         (work.points = allocate(cells, row_bytes, error)) &&
         (work.ranked = allocate(PROBES_AT_ONCE * cells, sizeof *work.ranked, error)) &&
         (work.ideal = allocate(PROBES_AT_ONCE * cells, sizeof *work.ideal, error)) &&
         (work.spare = allocate(PROBES_AT_ONCE, row_bytes, error)) &&
         (sums = allocate(2 * cells, sizeof *sums, error));
    if (ok) {
        array->content ? list_numbers(&work, array) : list_colours(&work, array, likeness.space);
        work.probes = MIN(work.count, MAX(PROBE_PAIRS / MAX(work.count, 1), LEAST_PROBES));
        *dpq = rank_all(&work, sums);
    }
    void *memory[] = {work.ruler.scalings, work.cells, work.points, work.ranked,
                      work.ideal,          work.spare, sums};
    for (size_t i = 0; i < COUNT_OF(memory); i++) free(memory[i]);
    return ok;
}
