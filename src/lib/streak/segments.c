#include "lib/streak/segments.h"

#include "base/base.h"
#include "base/parallel.h"
#include "lib/streak/bundle.h"
#include "lib/streak/chance.h"
#include "lib/streak/order.h"
#include "lib/streak/streak.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Neighbouring paths share lines of the cache, so a thread takes many together.
enum { MAX_PARTS = 256, LEAST_PART = 64 };

// Whether a segment is left unsorted is drawn once for this much of a path, so that the choice
// survives its start shifting a little from one frame of a video to the next.
enum { STRETCH = 16 };

typedef struct {
    const Segments *segments;
    uint32_t passes, part_size;
    uint32_t *origins;
    Random unsorted, rings;
    atomic_bool starved;
} Sorting;

// One thread's room for its paths.
typedef struct {
    Walker walker;
    const Sorting *sorting;
    uint64_t *spare;
    Bundle bundle;
    uint8_t *joined; // 1 where a cell is in the same segment as the one before
} Bench;

static inline bool joins(Cell before, Cell cell, int32_t edge_step) {
    int32_t step = (int32_t)(cell >> CELL_LEVEL_SHIFT) - (int32_t)(before >> CELL_LEVEL_SHIFT);
    uint32_t cuts =
        (~(before & cell) & CELL_LOOSE) | (cell & CELL_BREAK) | ((before ^ cell) & CELL_BAND);
    return !cuts & (step < edge_step) & (-step < edge_step);
}

static bool places_join(const Walker *walker, uint32_t before, uint32_t place) {
    const Segments *segments = ((const Bench *)walker)->sorting->segments;
    return joins(cells_at(segments->cells, before), cells_at(segments->cells, place),
                 segments->edge_step);
}

// A ring is opened where a segment ends anyway. Those with no such place would leave a spoke if
// they were opened in line, so their openings wind round in a frayed spiral.
static uint32_t opening(const Bench *bench, const uint32_t *places, uint32_t count) {
    enum { FRAY = 12 }; // to a turn
    for (uint32_t i = 0, before = count - 1; i < count; before = i++)
        if (!places_join(&bench->walker, places[before], places[i])) return i;
    const Paths *paths = &bench->sorting->segments->paths;
    uint64_t radius = places[0] % paths->width - paths->centre_x;
    return (uint32_t)((3 * radius * count / paths->side +
                       chance_below(bench->sorting->rings, places[0], count / FRAY)) %
                      count);
}

// The place that begins a stretch. A ring's stretches count from its start, and not its opening.
static uint32_t anchor_of(const Bench *bench, Strand strand, uint32_t index) {
    const uint32_t *places = bench->bundle.places + strand.first;
    uint32_t back = (index + strand.turned) % STRETCH;
    uint32_t anchor = places[index >= back ? index - back : index + strand.count - back];
    return anchor == path_gap(&bench->sorting->segments->paths) ? places[index] : anchor;
}

static void sort_run(const Bench *bench, Strand strand, uint32_t first, uint32_t end) {
    const Sorting *sorting = bench->sorting;
    const Segments *segments = sorting->segments;
    const Bundle *bundle = &bench->bundle;
    for (uint32_t length; first < end; first += length) {
        length = MIN(end - first, segments->max_length);
        uint32_t grown = (uint32_t)((uint64_t)length * sorting->passes / STREAK_PASSES);
        if (grown < 2 ||
            (segments->unsorted && chance_below(sorting->unsorted, anchor_of(bench, strand, first),
                                                100) < segments->unsorted))
            continue;
        const size_t at = strand.first + first;
        order_segment(bundle->cells + at, bundle->places + at, grown, bench->spare,
                      bundle->origins + at);
    }
}

static void sort_strand(const Bench *bench, Strand strand) {
    const int32_t edge_step = bench->sorting->segments->edge_step;
    const Cell *restrict cells = bench->bundle.cells + strand.first;
    uint8_t *restrict joined = bench->joined;
    // With no edges to look for, a constant spares half the work.
    if (edge_step == NO_EDGES)
        for (size_t i = 1; i < strand.count; i++)
            joined[i] = joins(cells[i - 1], cells[i], NO_EDGES);
    else
        for (size_t i = 1; i < strand.count; i++)
            joined[i] = joins(cells[i - 1], cells[i], edge_step);
    joined[strand.count] = 0;
    for (const uint8_t *at = joined + 1; (at = memchr(at, 1, joined + strand.count - at));) {
        uint32_t first = at - joined - 1;
        at += strlen((const char *)at);
        sort_run(bench, strand, first, at - joined);
    }
}

static void sort_bundle(Bench *bench) {
    const Segments *segments = bench->sorting->segments;
    Bundle *bundle = &bench->bundle;
    bundle_read(bundle, segments->cells);
    for (uint32_t i = 0; i < bundle->strand_count; i++) sort_strand(bench, bundle->strands[i]);
    bundle_write(bundle, path_gap(&segments->paths), bench->sorting->origins);
}

static void take_path(Walker *walker, uint32_t *places, uint32_t count, bool closed) {
    Bench *bench = (Bench *)walker;
    const Sorting *sorting = bench->sorting;
    // Rays hand over each pixel that stays as a path of its own.
    if (count == 1 && *places != path_gap(&sorting->segments->paths))
        sorting->origins[*places] = *places;
    if (count > 1 &&
        !bundle_add(&bench->bundle, places, count, closed ? opening(bench, places, count) : 0))
        sort_bundle(bench);
}

static void sort_part(void *context, size_t part) {
    Sorting *sorting = context;
    const Paths *paths = &sorting->segments->paths;
    size_t room = paths->longest, first = part * sorting->part_size;
    // Not zeroed, as few paths come near the longest.
    Bench bench = {.walker = {malloc(room * sizeof(uint32_t)), take_path, places_join,
                              sorting->segments->max_length == UINT32_MAX},
                   .sorting = sorting,
                   .spare = malloc(2 * room * sizeof *bench.spare),
                   .joined = malloc(room + 1)};
    if (bundle_open(&bench.bundle, paths->longest) && bench.walker.places && bench.spare &&
        bench.joined) {
        for (size_t i = first; i < MIN(first + sorting->part_size, paths->groups); i++)
            paths_walk(paths, (uint32_t)i, &bench.walker);
        sort_bundle(&bench);
    } else {
        sorting->starved = true;
    }
    bundle_free(&bench.bundle);
    free(bench.walker.places);
    free(bench.spare);
    free(bench.joined);
}

bool segments_sort(const Segments *segments, uint32_t passes, uint32_t *origins, Error *error) {
    const Paths *paths = &segments->paths;
    Sorting sorting = {.segments = segments,
                       .passes = passes,
                       .part_size = MAX(divide_up(paths->groups, MAX_PARTS), LEAST_PART),
                       .unsorted = random_for(paths->seed, FOR_UNSORTED),
                       .rings = random_for(paths->seed, FOR_RINGS)};
    sorting.origins = origins;
    parallel_for(divide_up(paths->groups, sorting.part_size), sort_part, &sorting);
    return !sorting.starved ||
           FAIL_AS(error, PIXSORT_NO_MEMORY, "out of memory; close other programs");
}
