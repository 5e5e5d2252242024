// The passes on one grid, as plain numbers, and the steps that follow from them. Any step follows
// from the schedule and the number of its pass alone.
#pragma once

#include "lib/device/device.h"
#include "lib/sort/keys.h"

// A radius is in 1 / RADIUS_UNIT pixels wherever it can have a fraction.
enum { RADIUS_UNIT = 16, RING_BOXES = 100 };

// Each is the work of the file of that name in kernels/goals, but a disc of totals.cl.
typedef enum { WINDOW_NONE, WINDOW_DISC, WINDOW_SQUARE, WINDOW_BOXES, WINDOW_RINGS } WindowKind;

// The neighbourhood whose mean is a place's goal. It leaves its centre out.
typedef struct {
    WindowKind kind;
    Square square;
    Blur blur;      // for boxes and rings
    uint32_t pull;  // toward the guide, afterwards; in PULL_ONE
    FewBoxes boxes; // the rings' boxes are too many to lie here
} Window;

typedef struct {
    int32_t width, height;
    pixsort_edges edges;
} WindowBounds;

// Lists of the movable pixels in which close ranks make good partners.
typedef enum {
    CURVE_NONE,
    CURVE_OF_PLACES,  // for sparse images: close ranks are close in the image
    CURVE_OF_TARGETS, // toward a picture: close ranks want similar colours
} CurveKind;

// A Z-order curve has seams. Each of these is offset differently, so their seams seldom coincide.
enum { CURVES = 3 };

// Most passes seek goals: local means at a radius that shrinks or is fixed, or a target's colours.
typedef enum { SEEK_SHRINKING, SEEK_FIXED, SEEK_TARGET } Seeking;

// The rest close the sort. Grain is a gentle dither toward the last local means.
typedef enum { CLOSE_POLISH, CLOSE_GRAIN, CLOSE_DITHER } Closing;

// An epoch starts with so many thirds of a heat for each of its passes beyond the cold ones.
typedef struct {
    uint32_t cold_passes;
    uint32_t early_thirds, late_thirds; // in the first third of the epochs, and in the rest
    uint32_t most;                      // in HEAT_ONE
    uint32_t evenness;                  // scales the result, by its square
    bool lingers;                       // it lasts to the end of the epoch
} Heat;

// Each epoch works out the goals once, at a radius of its own, and cools toward them.
typedef struct {
    int64_t first_log_radius, last_log_radius;
    uint32_t epochs;
    Heat heat;
    bool dwells;           // on the wide radii, and its heat falls to a third as they shrink
    bool mound;            // the window's shape, or else a square
    uint32_t spacing;      // as in Survey
    uint32_t guide_detail; // as in Guide; 0 if none pulls on this grid
    bool spans_reach;      // half the cliques span the whole reach
    bool bursts;           // the narrow cliques come in bursts; see types.h
    // A clique's block is at least so many tenths of the radius across, and has one of so many
    // widths, each twice the last.
    uint32_t block_tenths, block_widths;
    uint32_t centre_less; // for vectors, as in Sweep
    uint32_t pins;        // held vectors that are so few that each draws its like to it
    // In so many last epochs, a vector's goal is the average of its means in those so far.
    uint32_t averaged_epochs;
} Shrinking;

typedef struct {
    KernelSpec kernels;
    Grid grid;
    uint64_t seed;
    WindowBounds bounds;
    uint32_t movable;
    bool refines; // the grid is made from a sorted coarser one

    uint32_t passes, seeking_passes;
    uint32_t opening_epochs; // the first, whose goals are given
    uint32_t clique_rounds;  // passes made with each clique, or in each launch of resident tiles

    CurveKind curves;
    bool is_packed;     // the device keeps the movable cells in the order of the first curve
    bool uses_lut;      // the device's lists are the opacity LUT, if so, and then any curves
    uint32_t most_bits; // no clique's block is wider than 2^most_bits
    bool mixes_trips;   // short trips and long ones are both wanted, so blocks have every width

    Seeking seeking;
    Shrinking shrinking;
    struct {
        uint32_t radius; // in pixels
        Window window;
        uint32_t far_period; // one pass in so many is a far one, if there is a LUT
    } fixed;
    struct {
        uint32_t heat;
        uint32_t grid_share; // of the cliques that mix trips and ignore the curves, in SHARE_ONE
    } target;

    Closing closing;
    uint32_t slack;        // of the first polishing pass, in SLACK_ONE
    uint32_t goal_eighths; // as in Polish
    struct {
        uint32_t most_bits;    // as above, in the lattice's cells
        uint32_t most_step;    // as in DitherLattice
        uint32_t noisy_passes; // over which noise fades out
    } lattice;
} Schedule;

enum { LEAST_BITS = 2, SHARE_ONE = 50 }; // a narrower block would hold hardly more than one clique

typedef struct {
    Window window; // with which goals are worked out first, if any
    Step step;
    Resident resident;   // if the step is of that kind
    Burst burst;         // that it belongs to, if that has tiles
    uint32_t burst_pass; // at which that began
    uint32_t passes;     // that the step makes
    uint32_t radius;     // of its epoch; 0 unless the radius shrinks
    uint32_t averaged;   // the epochs whose means its goals average, or 0
} Scheduled;

// schedule.c

// The step that begins at `pass`, cut short so as not to go past `stop`.
Scheduled schedule_step(const Schedule *schedule, uint32_t pass, uint32_t stop);

static inline uint32_t schedule_cliques(const Schedule *schedule) {
    return (uint32_t)divide_up(schedule->seeking_passes, schedule->clique_rounds);
}

// Where a curve begins in the device's lists. That of number CURVES is their end.
static inline uint32_t schedule_curve_at(const Schedule *schedule, uint32_t curve) {
    return (schedule->uses_lut + (schedule->curves ? curve : 0)) * schedule->movable;
}

// The first and the last window of a shrinking radius. Other schedules give none.
void schedule_end_windows(const Schedule *schedule, Window ends[2]);

// window.c

// A square whose outermost ring weighs a fraction. The second is always made of boxes, and the
// first only if it must be.
Window window_square(WindowBounds bounds, uint32_t radius);
Window window_boxes(WindowBounds bounds, uint32_t radius);

// That of an epoch, before any pull.
Window window_shrinking(const Schedule *schedule, uint32_t radius);

// The weights 1 / (d² + 1) out to a radius in pixels above MAX_DIRECT_RADIUS. Around the core lie
// nested crosses, each of which stands for a ring of the disc.
Window window_rings(WindowBounds bounds, uint32_t radius, Box boxes[RING_BOXES]);

static inline void schedule_ring_boxes(const Schedule *schedule, Box boxes[RING_BOXES]) {
    window_rings(schedule->bounds, schedule->fixed.radius, boxes);
}

enum { MOST_VECTOR_STEPS = 3 }; // for one of the schedule's: the goals take two

// What a step comes to for vectors of this many axes. Returns how many steps it wrote.
uint32_t vector_steps_of(const Schedule *schedule, const Scheduled *next, uint32_t axes,
                         VectorStep steps[MOST_VECTOR_STEPS]);

// pairing.c

// Cliques within blocks of side 2^bits, or as much of that as the image has.
Near pairing_on_grid(Random *random, const Grid *grid, uint32_t bits, bool wrap);

// Lines the blocks of `near` up with tiles that `random` lays. There are none if they do not fit.
Burst pairing_burst(Random *random, const Grid *grid, bool wrap, Near *near);

// Cliques within blocks of side 2^bits, counted in the cells of a lattice that it draws too.
Near pairing_on_lattice(Random *random, const Grid *grid, uint32_t bits);

// Cliques within stretches of 2^bits ranks of the `count` entries at `at` in the lists.
Near pairing_on_curve(Random *random, uint32_t at, uint32_t count, uint32_t bits);

Shuffle pairing_shuffle(Random *random, uint32_t count);
Far pairing_far(Random *random, uint32_t lut_count);

// The whole launch that begins at the pass `first`.
Resident pairing_resident(const Schedule *schedule, Random *random, uint32_t first);

Polish pairing_polish(Random *random, const Grid *grid, bool wrap);
