// The sort in plain C: one pixel and one pass at a time, with direct sums over windows. It takes
// the job's keys, first goals, blocks and schedules as given, and shares no arithmetic with the
// kernels.
#pragma once

#include "lib/sort/job.h"

typedef struct {
    int x, y;
} Point;

typedef struct {
    int channel[3];
} Shade;

typedef struct {
    Shade shade;
    bool present, movable;
    Point origin;
} Pixel;

typedef struct {
    uint32_t *planes[MAX_DEPTH + 1], *sources;
} ReferencePyramid;

typedef struct {
    const SortJob *job;
    uint32_t level;
    const Schedule *schedule; // that level's
    ReferencePyramid pyramid; // once it is built
    uint32_t *lists;
    uint32_t passes; // of the whole sort, so far
    int width, height;
    pixsort_edges edges;
    Pixel outside;         // what lies past an edge that does not wrap
    Pixel *pixels;         // in row order
    Shade *goals;          // likewise; they mean something only where the pixel is movable
    Shade *targets;        // the goals as they were when dithering began
    int16_t *vector_goals; // likewise, for a job of vectors
    uint32_t axes;         // of those, that the step in hand heeds; 0 for colours
    uint64_t swaps;
} Reference;

// The job must have passes, and outlive the result.
Reference reference_start(const SortJob *job);
void reference_free(Reference *sort);

// Makes the level's own passes from `first` up to `stop`.
void reference_passes(Reference *sort, uint32_t first, uint32_t stop);
void reference_step_down(Reference *sort);

// Makes the whole sort's passes up to `stop`, and gives the arrangement for the caller to free.
uint32_t *reference_advance(Reference *sort, uint32_t stop);

// As pyramid_sample, pyramid_build and launcher_make_lists, but nothing is ever packed.
void reference_sample_top(const SortJob *job, uint32_t *top);
ReferencePyramid reference_pyramid(const SortJob *job, const uint32_t *colours);
void reference_pyramid_free(ReferencePyramid *pyramid);
uint32_t *reference_lists(const SortJob *job); // for the caller to free

void reference_goals(Reference *sort, const Window *window);

// Sets the goals of the lattice's cells.
void reference_dither_goals(Reference *sort, const DitherLattice *lattice);
Point reference_lattice_point(const DitherLattice *lattice, Point at);

// For vectors: sets the step's axes, and the goals if it has a window.
void reference_vectors_step(Reference *sort, const Scheduled *next);
bool reference_vectors_gain(const Reference *sort, Point a, Point b, uint32_t heat); // by a swap
int64_t reference_vectors_apart(const Reference *sort, Point a, Point b);
int64_t reference_vector_from_goal(const Reference *sort, Point item, Point place);

void reference_near(Reference *sort, const Near *near, uint32_t round);
void reference_far(Reference *sort, const Far *far);
void reference_resident(Reference *sort, const Resident *resident, uint32_t pass);
void reference_polish(Reference *sort, const Polish *polish);

typedef struct {
    int at[MAX_DIRECT_RADIUS + 1][MAX_DIRECT_RADIUS + 1]; // by |dy| and |dx|
} DiscWeights;

// The parts of those, which tests also hold to definitions.
DiscWeights reference_disc(int radius, int scale);
Shade reference_disc_mean(const DiscWeights *disc, Shade totals);
int64_t reference_box_weight(Blur blur, const Box *boxes, int dx, int dy);
int reference_square_weight(Square square, int dx, int dy);
int64_t reference_polish_distance(Shade a, Shade b);
uint32_t reference_shuffle(const Shuffle *shuffle, uint32_t index);

// Returns whether `at` is the first of a pair in a pass of resident tiles. Its partner may lie
// outside the image.
bool reference_resident_partner(const Resident *resident, uint32_t pass, int radius, Point at,
                                Point *partner);

// The pair at a point of the lattice, or false if it has none.
bool reference_polish_pair(const Reference *sort, const Polish *polish, int column, int row,
                           Point pair[2]);

// The place (dx, dy) from `at`, as the polish sees it. It may lie outside the image.
Point reference_polish_neighbour(const Reference *sort, Point at, int dx, int dy);

Pixel reference_unpack(uint32_t key);

// Zeroed memory. Like all of the reference, it aborts if there is none.
void *reference_allocate(size_t count, size_t size);

static inline bool reference_contains(const Reference *sort, Point at) {
    return at.x >= 0 && at.x < sort->width && at.y >= 0 && at.y < sort->height;
}

static inline size_t reference_index(const Reference *sort, Point at) {
    return (size_t)at.y * (size_t)sort->width + (size_t)at.x;
}

static inline Point reference_wrap(const Reference *sort, Point at) {
    return (Point){(at.x % sort->width + sort->width) % sort->width,
                   (at.y % sort->height + sort->height) % sort->height};
}

// What a window finds at `at`, which may lie past an edge.
static inline const Pixel *reference_look(const Reference *sort, Point at) {
    if (reference_contains(sort, at)) return &sort->pixels[reference_index(sort, at)];
    if (sort->edges != PIXSORT_EDGES_WRAP) return &sort->outside;
    return &sort->pixels[reference_index(sort, reference_wrap(sort, at))];
}
