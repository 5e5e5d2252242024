#pragma once

#include "base/maths.h"
#include "kernels/types.h"
#include "lib/device/device.h"
#include "lib/engine.h"
#include "lib/sort/keys.h"
#include "pixsort.h"

#include <stdbool.h>

// The neighbourhoods over which goals are averaged. Each leaves its centre out.

enum { RADIUS_UNIT = 16, RING_BOXES = 100 };

// Each is the work of the kernel file of that name in kernels/goals.
typedef enum { WINDOW_NONE, WINDOW_DISC, WINDOW_SQUARE, WINDOW_BOXES, WINDOW_RINGS } WindowKind;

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

// A square whose outermost ring weighs a fraction. The radius is in 1 / RADIUS_UNIT pixels. The
// second is always made of boxes, and the first only if it must be.
Window window_square(WindowBounds bounds, uint32_t radius);
Window window_boxes(WindowBounds bounds, uint32_t radius);

// Three squares, one on another. Epoch after epoch with one wide square would raise stripes.
Window window_mound(WindowBounds bounds, uint32_t radius);

// Adds a faint wider box, so that a pixel with no close neighbour still has a goal.
void window_add_surround(Window *window, WindowBounds bounds, uint32_t radius);

// Puts the centre back into a window of boxes.
void window_keep_centre(Window *window);

// The weights 1 / (d² + 1) out to a radius above MAX_DIRECT_RADIUS. Around the core lie nested
// crosses, each of which stands for a ring of the disc.
Window window_rings(WindowBounds bounds, uint32_t radius, Box boxes[RING_BOXES]);

// Draws the random geometry of a pass: who is offered whom.

// Cliques within blocks of side 2^bits, or as much of that as the image has.
Near pairing_on_grid(Random *random, const Grid *grid, uint32_t bits, bool wrap);

// Cliques within blocks of side 2^bits, counted in the cells of a lattice that it draws too.
Near pairing_on_lattice(Random *random, const Grid *grid, uint32_t bits);

// Cliques within stretches of 2^bits ranks of the `count` entries at `at` in the lists.
Near pairing_on_curve(Random *random, uint32_t at, uint32_t count, uint32_t bits);

Shuffle pairing_shuffle(Random *random, uint32_t count);

// The permutation of kernels/shared/shuffle.cl.
static inline uint32_t pairing_shuffled(const Shuffle *shuffle, uint32_t index) {
    do {
        for (int step = 0; step < 2; step++) {
            index = index * shuffle->multiplier[step] + shuffle->increment[step];
            index &= (1U << shuffle->bits) - 1;
            index ^= index >> (shuffle->bits / 2 + 1);
        }
    } while (index >= shuffle->count);
    return index;
}

Far pairing_far(Random *random, uint32_t lut_count);
Mirror pairing_mirror(Random *random, const Grid *grid);
Polish pairing_polish(Random *random, const Grid *grid, bool wrap);

// The passes made on one grid, in order. Any of them follows from the seed and its number alone.

// For an image that is not yet at hand, and so may turn out too sparse for mirror passes.
KernelSpec plan_kernels(const SortOptions *options, uint32_t width, uint32_t height);

typedef struct {
    SortOptions options;
    KernelSpec kernels;
    Grid grid;
    uint32_t movable;
    CurveKind curves;
    bool uses_lut; // the device's lists are the opacity LUT, if so, and then the curves, if any
    uint32_t passes;
    uint32_t seeking_passes; // those toward goals; the rest polish, or dither
    uint32_t clique_rounds;  // passes made with each clique
    uint32_t opening_epochs; // the first, which seek opening_goals instead
    bool refines;            // the layout is settled already
    struct {
        bool mirrors;
        Window window;
    } fixed;
    struct {
        uint32_t epochs; // each has a radius and goals of its own
        uint32_t heat;   // of every epoch, for vectors
        uint32_t evenness, spacing, slack, guide_detail;
        int64_t first_log_radius, last_log_radius; // of the radius in RADIUS_UNITs
    } shrinking;
} Schedule;

// The radius of the disc or core that is summed tap by tap, or 0 where there is none.
uint32_t direct_radius(const SortOptions *options);

// Whether the window is a disc too large to be all core.
bool has_rings(const SortOptions *options);

// Whether such a sort may take its goals from a summed-area table.
bool may_use_table(const SortOptions *options);

// Whether such a sort makes mirror passes, unless its pixels turn out to be sparse.
bool may_mirror(const SortOptions *options, uint32_t width, uint32_t height);

// The passes that a fixed radius makes.
uint32_t fixed_passes(const SortOptions *options);

// Whether a reach or a fade keeps any pixel from any place.
static inline bool is_confined(const SortOptions *options, const Grid *grid) {
    return grid->has_fade || (options->has_reach && options->reach + 1ULL < grid_longer_side(grid));
}

// Whether such a sort, if it is long enough, begins with the opening.
bool schedule_opens(const SortOptions *options, const Survey *survey);

Schedule schedule_make(const SortOptions *options, const Survey *survey);

// For a grid that comes from a sorted coarser one: only the smallest radii are left to do.
Schedule schedule_refine(const SortOptions *options, const Survey *survey, uint32_t passes,
                         bool finest);

// The boxes of a fixed window of rings, which are too many to lie in it.
void schedule_ring_boxes(const Schedule *schedule, Box boxes[RING_BOXES]);

// The first and the last window of a shrinking radius. Other schedules give none.
void schedule_end_windows(const Schedule *schedule, Window ends[2]);

static inline WindowBounds schedule_bounds(const Schedule *schedule) {
    return (WindowBounds){schedule->grid.width, schedule->grid.height, schedule->options.edges};
}

typedef struct {
    Window window; // with which goals are worked out first, if any
    Step step;
    uint32_t passes; // that the step makes
    uint32_t radius; // of its epoch, in RADIUS_UNITs; 0 unless the radius shrinks
} Scheduled;

// The step that begins at `pass`, cut short so as not to go past `stop`.
Scheduled schedule_step(const Schedule *schedule, uint32_t pass, uint32_t stop);

// What a schedule's steps come to for vectors.

// Given the two ends of a shrinking radius, sets the passes, epochs and heat that suit vectors.
void vectors_plan(Schedule *schedule, bool opens);

enum { MOST_VECTOR_STEPS = 3 }; // for one of the schedule's: the goals take two

// Returns how many steps it wrote. `axes` is the vectors'.
uint32_t vector_steps_of(const Schedule *schedule, const Scheduled *next, uint32_t axes,
                         VectorStep steps[MOST_VECTOR_STEPS]);

// The clean finish. A plane has room for two axes of colour, and small radii fold the third into
// spots. A clean sort stops at a wide radius, which leaves that axis as noise, and then evens the
// noise out into fine grain.

static inline bool is_clean(const SortOptions *options) {
    return options->finish == PIXSORT_FINISH_CLEAN;
}

// The logarithm of the radius to stop at, in RADIUS_UNITs.
int64_t clean_log_radius(const Grid *grid);

// How many of the passes on the image's own grid make grain.
uint32_t graining_passes(uint32_t passes);

// Makes a refining schedule a clean one, whose epochs are still to be planned.
void clean_refine(Schedule *schedule, bool finest);

// The width of a refining clique, as near_within takes it.
uint32_t clean_bits(Random *random);

// A dithering pass toward the last epoch's goals.
Step graining_step(const Schedule *schedule, Random *random);
