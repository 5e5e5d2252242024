// A job: cuts every path into segments, sorts them, and checks the result.
#include "base/array.h"
#include "base/parallel.h"
#include "lib/streak/internal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct StreakJob {
    Paths paths;
    Tags tags;
    uint32_t edge_step;  // see tags_edge_step
    uint32_t max_length; // UINT32_MAX for none
    uint32_t unsorted;   // of every 100 segments
    Random for_unsorted, for_rings, for_cuts;
    bool can_move;
};

StreakJob *streak_job_create(const pixsort_array *array, const SortOptions *options, Error *error) {
    const Streaks *streaks = options->streaks;
    StreakJob *job = allocate(1, sizeof *job, error);
    if (!job) return NULL;
    job->edge_step = tags_edge_step(streaks);
    job->max_length = streaks->max_length ? streaks->max_length : UINT32_MAX;
    job->unsorted = streaks->unsorted;
    job->for_unsorted = random_for(options->seed, FOR_UNSORTED);
    job->for_rings = random_for(options->seed, FOR_RINGS);
    job->for_cuts = random_for(options->seed, FOR_CUTS);
    job->can_move = streaks_can_move(streaks);
    if (paths_make(&job->paths, array, options, error) &&
        tags_make(&job->tags, array, options, &job->paths, error))
        return job;
    streak_job_free(job);
    return NULL;
}

void streak_job_free(StreakJob *job) {
    if (!job) return;
    paths_free(&job->paths);
    tags_free(&job->tags);
    free(job);
}

// A bundle is neighbouring paths, copied out side by side. A path across the rows meets another
// page and line of the cache at almost every step, so a bundle's paths go through the picture
// abreast.

enum {
    BUNDLE_PATHS = 16,
    ENOUGH = 1 << 15, // places; the three arrays then fit in a core's second cache
    FEW = 1 << 11,    // places that stay in the cache in any order
    LEG = 64,         // places that the longest path goes before the next has its turn
};

// Where a path lies in its bundle's arrays.
typedef struct {
    uint32_t first, count;
} Strand;

// One thread's bundle, and its room to work in.
typedef struct {
    Walker walker;
    const StreakJob *job;
    const SortResult *result; // its `origins` are written as they are after its `passes`
    Segments *listed;         // if it is given, segments are added to it, and left unsorted
    Strand strands[BUNDLE_PATHS];
    uint32_t strand_count, used;
    uint32_t *places;
    Tag *tags;         // with room for SEGMENT_SLACK more
    uint32_t *origins; // of each place, which is itself until it is sorted
    uint64_t *spare;   // for order_segment
    uint32_t *draws;   // along one run: each place's chance, if cuts or `unsorted` need it
    uint8_t *joined;   // along one strand: 1 where a pixel is in the same segment as the one before
} Bundle;

// A ring is opened `turned` places past its start. Returns whether there is room for another.
static bool bundle_add(Bundle *bundle, const uint32_t *places, uint32_t count, uint32_t turned) {
    uint32_t *copy = bundle->places + bundle->used;
    memcpy(copy, places + turned, (count - turned) * sizeof *copy);
    if (turned) memcpy(copy + count - turned, places, turned * sizeof *copy);
    bundle->strands[bundle->strand_count++] = (Strand){bundle->used, count};
    bundle->used += count;
    // A row shares nothing with the next, and alone it stays in the nearest cache.
    bool is_row = count > LEG && places[count - 1] - places[0] == count - 1;
    return !is_row && bundle->strand_count < BUNDLE_PATHS && bundle->used < ENOUGH;
}

typedef void Leg(const Bundle *bundle, size_t first, size_t end);

// Neighbours span about the same ground, whatever their counts, so each is cut into as many legs.
static inline void go_abreast(const Bundle *bundle, Leg *go) {
    if (bundle->used < FEW || bundle->strand_count == 1) {
        go(bundle, 0, bundle->used);
        return;
    }
    const Strand *strands = bundle->strands;
    uint32_t legs = 1, lengths[BUNDLE_PATHS] = {0};
    for (uint32_t s = 0; s < bundle->strand_count; s++)
        legs = MAX(legs, (uint32_t)divide_up(strands[s].count, LEG));
    for (uint32_t s = 0; s < bundle->strand_count; s++)
        lengths[s] = (uint32_t)divide_up(strands[s].count, legs);
    for (uint32_t leg = 0; leg < legs; leg++)
        for (uint32_t s = 0; s < bundle->strand_count; s++)
            go(bundle, strands[s].first + leg * lengths[s],
               strands[s].first + MIN((leg + 1) * lengths[s], strands[s].count));
}

static inline void read_tags(const Bundle *bundle, size_t first, size_t end) {
    const Tags tags = bundle->job->tags;
    for (size_t i = first; i < end; i++) bundle->tags[i] = tags_at(tags, bundle->places[i]);
}

static inline void write_origins(const Bundle *bundle, size_t first, size_t end) {
    const uint32_t gap = path_gap(&bundle->job->paths), *places = bundle->places;
    const uint32_t *sorted = bundle->origins;
    uint32_t *origins = bundle->result->origins;
    for (size_t i = first; i < end; i++)
        if (places[i] != gap) origins[places[i]] = sorted[i];
}

static inline bool joins(Tag before, Tag tag, int32_t edge_step) {
    int32_t step = (int32_t)(tag >> TAG_LEVEL_SHIFT) - (int32_t)(before >> TAG_LEVEL_SHIFT);
    uint32_t cuts = (~(before & tag) & TAG_LOOSE) | (tag & TAG_BREAK) | ((before ^ tag) & TAG_BAND);
    return !cuts & (step < edge_step) & (-step < edge_step);
}

static bool places_join(const Walker *walker, uint32_t before, uint32_t place) {
    const StreakJob *job = ((const Bundle *)walker)->job;
    return joins(tags_at(job->tags, before), tags_at(job->tags, place), job->edge_step);
}

// A ring is opened where a segment ends anyway. Those with no such place would leave a spoke if
// they were opened in line, so their openings wind round in a frayed spiral.
static uint32_t opening(const Bundle *bundle, const uint32_t *places, uint32_t count) {
    enum { FRAY = 12 }; // to a turn
    for (uint32_t i = 0, before = count - 1; i < count; before = i++)
        if (!places_join(&bundle->walker, places[before], places[i])) return i;
    const Paths *paths = &bundle->job->paths;
    uint64_t radius = places[0] % paths->width - paths->centre_x;
    return (uint32_t)((3 * radius * count / paths->side +
                       chance_below(bundle->job->for_rings, (uint32_t)radius, count / FRAY)) %
                      count);
}

// The length of the first piece of a run. One that is too long is cut at the place within reach
// that draws the least. Neighbouring paths then share no cuts, and two runs that begin apart on one
// path soon fall in step, so cuts hold still in a clip.
static uint32_t first_piece(const StreakJob *job, const uint32_t *draws, uint32_t count) {
    if (count <= job->max_length) return count;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 1; i <= job->max_length; i++)
        least = MIN(least, (uint64_t)draws[i] << 32 | i);
    return (uint32_t)least;
}

// A segment goes by the least that its places draw, which seldom changes when its ends move a
// little from one frame of a video to the next.
static bool is_left_unsorted(const StreakJob *job, const uint32_t *draws, uint32_t count) {
    if (!job->unsorted) return false;
    uint32_t least = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++) least = MIN(least, draws[i]);
    return chance_below(job->for_unsorted, least, 100) < job->unsorted;
}

static void segments_add(Segments *segments, const uint32_t *places, uint32_t count) {
    const uint32_t first = segments->starts[segments->count++];
    memcpy(segments->places + first, places, count * sizeof *places);
    segments->starts[segments->count] = first + count;
}

static void sort_run(const Bundle *bundle, Strand strand, uint32_t first, uint32_t end) {
    const StreakJob *job = bundle->job;
    uint32_t *draws = bundle->draws;
    if (job->unsorted || end - first > job->max_length) {
        job->paths.kind->label(&job->paths, bundle->places + strand.first + first, end - first,
                               draws);
        for (uint32_t i = 0; i < end - first; i++) draws[i] = chance_at(job->for_cuts, draws[i]);
    }
    for (uint32_t length; first < end; first += length, draws += length) {
        const size_t at = strand.first + first;
        length = first_piece(job, draws, end - first);
        uint32_t grown = (uint32_t)((uint64_t)length * bundle->result->passes / STREAK_PASSES);
        if (grown < 2 || is_left_unsorted(job, draws, length)) continue;
        if (bundle->listed)
            segments_add(bundle->listed, bundle->places + at, grown);
        else
            order_segment(bundle->tags + at, bundle->places + at, grown, bundle->spare,
                          bundle->origins + at);
    }
}

static void sort_strand(const Bundle *bundle, Strand strand) {
    const int32_t edge_step = bundle->job->edge_step;
    const Tag *restrict tags = bundle->tags + strand.first;
    uint8_t *restrict joined = bundle->joined;
    // With no edges to look for, a constant spares half the work.
    if (edge_step == NO_EDGES)
        for (size_t i = 1; i < strand.count; i++) joined[i] = joins(tags[i - 1], tags[i], NO_EDGES);
    else
        for (size_t i = 1; i < strand.count; i++)
            joined[i] = joins(tags[i - 1], tags[i], edge_step);
    joined[strand.count] = 0;
    for (const uint8_t *at = joined + 1; (at = memchr(at, 1, joined + strand.count - at));) {
        uint32_t first = at - joined - 1;
        at += strlen((const char *)at);
        sort_run(bundle, strand, first, at - joined);
    }
}

// Sorts the bundle's paths into the result, and empties it.
static void sort_bundle(Bundle *bundle) {
    go_abreast(bundle, read_tags);
    memset(bundle->tags + bundle->used, 0, SEGMENT_SLACK * sizeof *bundle->tags);
    memcpy(bundle->origins, bundle->places, bundle->used * sizeof *bundle->origins);
    for (uint32_t i = 0; i < bundle->strand_count; i++) sort_strand(bundle, bundle->strands[i]);
    go_abreast(bundle, write_origins);
    bundle->strand_count = bundle->used = 0;
}

static void take_path(Walker *walker, uint32_t *places, uint32_t count, bool closed) {
    Bundle *bundle = (Bundle *)walker;
    // Rays hand over each pixel that stays as a path of its own.
    if (count == 1 && *places != path_gap(&bundle->job->paths))
        bundle->result->origins[*places] = *places;
    if (count > 1 &&
        !bundle_add(bundle, places, count, closed ? opening(bundle, places, count) : 0))
        sort_bundle(bundle);
}

typedef struct {
    struct pixsort_run observed;
    const StreakJob *job;
    SortResult *result;
    Segments *listed; // as in Bundle
    size_t part_size; // the groups of paths that a thread takes at once
    atomic_bool starved;
    atomic_uchar *taken; // for each pixel, while the result is checked
    atomic_uint moved;
} Run;

static void sort_part(void *context, size_t part) {
    Run *run = context;
    const StreakJob *job = run->job;
    const Paths *paths = &job->paths;
    const size_t room = paths->longest, bundled = ENOUGH + room, first = part * run->part_size;
    // Not zeroed, as few paths come near the longest.
    Bundle bundle = {.walker = {malloc(room * sizeof(uint32_t)), take_path, places_join,
                                job->max_length == UINT32_MAX},
                     .job = job,
                     .result = run->result,
                     .listed = run->listed,
                     .places = malloc(bundled * sizeof *bundle.places),
                     .tags = malloc((bundled + SEGMENT_SLACK) * sizeof *bundle.tags),
                     .origins = malloc(bundled * sizeof *bundle.origins),
                     .spare = malloc(2 * room * sizeof *bundle.spare),
                     .draws = malloc(room * sizeof *bundle.draws),
                     .joined = malloc(room + 1)};
    void *blocks[] = {bundle.walker.places, bundle.places, bundle.tags,  bundle.origins,
                      bundle.spare,         bundle.draws,  bundle.joined};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        if (!blocks[i]) run->starved = true;
    if (!run->starved) {
        for (size_t i = first; i < MIN(first + run->part_size, paths->groups); i++)
            paths->kind->walk(paths, (uint32_t)i, &bundle.walker);
        sort_bundle(&bundle);
    }
    for (size_t i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
}

static bool snapshot(struct pixsort_run *observed, Error *error) {
    Run *run = (Run *)observed;
    // Neighbouring paths share lines of the cache, so a thread takes many together.
    enum { MAX_PARTS = 256, LEAST_PART = 64 };
    // One thread makes a whole list.
    run->part_size =
        MAX(divide_up(run->job->paths.groups, run->listed ? 1 : MAX_PARTS), LEAST_PART);
    run->starved = false;
    parallel_for(divide_up(run->job->paths.groups, run->part_size), sort_part, run);
    return !run->starved ||
           FAIL_AS(error, PIXSORT_NO_MEMORY, "out of memory; close other programs");
}

enum { PART = 1 << 18 };

static void take_part(void *context, size_t part) {
    Run *run = context;
    const uint32_t *origins = run->result->origins, count = path_gap(&run->job->paths);
    atomic_uchar *taken = run->taken;
    uint32_t moved = 0;
    for (size_t i = part * PART, end = MIN(i + PART, count); i < end; i++) {
        if (origins[i] >= count) return; // which leaves some pixel untaken
        moved += origins[i] != i;
        atomic_store_explicit(taken + origins[i], 1, memory_order_relaxed);
    }
    run->moved += moved;
}

// There are as many origins as pixels, so if each is taken, none is taken twice.
static bool check(Run *run, Error *error) {
    uint32_t count = path_gap(&run->job->paths);
    if (!(run->taken = allocate(count, sizeof *run->taken, error))) return false;
    parallel_for(divide_up(count, PART), take_part, run);
    bool whole = !memchr((const void *)run->taken, 0, count);
    free(run->taken);
    run->result->swaps = run->moved;
    return whole || FAIL(error, "the streaks would lose pixels, so they were thrown away; "
                                "report this as a fault in pixsort");
}

static bool is_held(const StreakJob *job) {
    uint32_t loose = 0;
    for (uint32_t i = 0; i < path_gap(&job->paths) && loose < 2; i++)
        loose += tags_at(job->tags, i) & TAG_LOOSE;
    return loose < 2 || !job->can_move;
}

bool streak_job_run(const StreakJob *job, SortResult *result, Error *error) {
    *result = (SortResult){result->observer, result->user, .origins = result->origins};
    Run run = {.observed = {snapshot}, .job = job, .result = result};
    while (result->passes < STREAK_PASSES && !result->stopped) {
        pixsort_progress progress = {
            &run.observed, 0, result->passes, STREAK_PASSES, STREAK_PASSES, PIXSORT_STAGE_SORTING};
        result->stopped = result->observer && !result->observer(result->user, &progress);
        bool early = progress.next_stop > result->passes && progress.next_stop < STREAK_PASSES;
        if (!result->stopped) result->passes = early ? progress.next_stop : STREAK_PASSES;
    }
    double start = clock_seconds();
    bool ok = snapshot(&run.observed, error) && check(&run, error);
    result->seconds = clock_seconds() - start;
    if (!result->swaps && is_held(job)) result->outcome = PIXSORT_OUTCOME_HELD;
    return ok;
}

// `slots` has room for each cell. Returns whether all the cells that move stay on their segments.
static bool find_sources(const Segments *segments, const uint32_t *origins, uint32_t cells,
                         uint32_t *slots) {
    const uint32_t *places = segments->places, *starts = segments->starts;
    memset(slots, UINT8_MAX, cells * sizeof *slots);
    for (uint32_t slot = 0; slot < starts[segments->count]; slot++) slots[places[slot]] = slot;
    for (uint32_t i = 0; i < cells; i++)
        if (slots[i] == UINT32_MAX && origins[i] != i) return false;
    for (uint32_t i = 0; i < segments->count; i++)
        for (uint32_t slot = starts[i]; slot < starts[i + 1]; slot++) {
            const uint32_t source = segments->sources[slot] = slots[origins[places[slot]]];
            if (source < starts[i] || source >= starts[i + 1]) return false;
        }
    return true;
}

bool streak_job_trace(const StreakJob *job, const uint32_t *origins, Segments *segments,
                      Error *error) {
    const uint32_t cells = path_gap(&job->paths);
    SortResult unsorted = {.passes = STREAK_PASSES};
    Run run = {.job = job, .result = &unsorted, .listed = segments};
    *segments = (Segments){0};
    // A segment has two cells or more. Pages past the last are never touched.
    bool ok = (unsorted.origins = allocate(cells, sizeof(uint32_t), error)) &&
              (segments->places = allocate(cells, sizeof(uint32_t), error)) &&
              (segments->sources = allocate(cells, sizeof(uint32_t), error)) &&
              (segments->starts = allocate(cells / 2 + 1, sizeof(uint32_t), error)) &&
              snapshot(&run.observed, error);
    if (ok && !find_sources(segments, origins, cells, unsorted.origins)) segments_free(segments);
    free(unsorted.origins);
    return ok;
}

void segments_free(Segments *segments) {
    free(segments->places);
    free(segments->sources);
    free(segments->starts);
    *segments = (Segments){0};
}
