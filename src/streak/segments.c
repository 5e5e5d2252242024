#include "streak/segments.h"

#include "core/parallel.h"
#include "core/size.h"
#include "streak/chance.h"
#include "streak/order.h"
#include "streak/streak.h"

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

// One thread's room for a path.
typedef struct {
    Walker walker;
    const Sorting *sorting;
    uint64_t *spare;
    Cell *cells;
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
    return joins(segments->cells[before], segments->cells[place], segments->edge_step);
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

// `places` is `turned` past the start of its ring, and stretches count from that start.
static void sort_run(const Bench *bench, const uint32_t *places, uint32_t turned, uint32_t first,
                     uint32_t end) {
    const Sorting *sorting = bench->sorting;
    const Segments *segments = sorting->segments;
    for (uint32_t length; first < end; first += length) {
        length = MIN(end - first, segments->max_length);
        uint32_t grown = (uint32_t)((uint64_t)length * sorting->passes / STREAK_PASSES);
        uint32_t anchor = *(places + first - (first + turned) % STRETCH);
        if (anchor == path_gap(&segments->paths)) anchor = places[first];
        if (grown < 2 || (segments->unsorted &&
                          chance_below(sorting->unsorted, anchor, 100) < segments->unsorted))
            continue;
        order_segment(bench->cells + first, places + first, grown, bench->spare, sorting->origins);
    }
}

static void sort_path(Walker *walker, uint32_t *places, uint32_t count, bool closed) {
    const Bench *bench = (Bench *)walker;
    const Cell *all = bench->sorting->segments->cells;
    const int32_t edge_step = bench->sorting->segments->edge_step;
    if (count < 2) return;
    const uint32_t turned = closed ? opening(bench, places, count) : 0;
    memcpy(places + count, places, turned * sizeof *places);
    places += turned;
    Cell *restrict cells = bench->cells;
    uint8_t *restrict joined = bench->joined;
    for (size_t i = 0; i < count; i++) cells[i] = all[places[i]];
    for (size_t i = 1; i < count; i++) joined[i] = joins(cells[i - 1], cells[i], edge_step);
    joined[count] = 0;
    for (const uint8_t *at = joined + 1; (at = memchr(at, 1, joined + count - at));) {
        uint32_t first = at - joined - 1;
        at += strlen((const char *)at);
        sort_run(bench, places, turned, first, at - joined);
    }
}

static void sort_part(void *context, size_t part) {
    Sorting *sorting = context;
    const Paths *paths = &sorting->segments->paths;
    size_t room = paths->longest, first = part * sorting->part_size;
    // Not zeroed, as few paths come near the longest.
    Bench bench = {.walker = {malloc(2 * room * sizeof(uint32_t)), sort_path, places_join,
                              sorting->segments->max_length == UINT32_MAX},
                   .sorting = sorting,
                   .spare = malloc(2 * room * sizeof *bench.spare),
                   .cells = malloc(room * sizeof *bench.cells),
                   .joined = malloc(room + 1)};
    if (bench.walker.places && bench.spare && bench.cells && bench.joined)
        for (size_t i = first; i < MIN(first + sorting->part_size, paths->groups); i++)
            paths_walk(paths, (uint32_t)i, &bench.walker);
    else
        sorting->starved = true;
    free(bench.walker.places);
    free(bench.spare);
    free(bench.cells);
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
