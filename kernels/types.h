// What the host and the kernels must agree on. Both compile this file.
#ifndef PIXSORT_KERNEL_TYPES_H
#define PIXSORT_KERNEL_TYPES_H

#ifdef __OPENCL_VERSION__
typedef ushort uint16_t;
typedef uint uint32_t;
typedef int int32_t;
typedef long int64_t;
#else
#include <stdint.h>
#endif

// A key is three 10-bit channels and two flags. The order lets one operation extract each of the
// three words that the totals add up; see sums.cl. A goal, the colour that a place wants, is a
// key without flags.
#define KEY_MAX 1023U
#define KEY_SHIFT_0 0
#define KEY_SHIFT_1 10
#define KEY_SHIFT_2 22
#define KEY_MOVABLE (1U << 20)
#define KEY_PRESENT_BIT 21
#define KEY_PRESENT (1U << KEY_PRESENT_BIT) // counts as a neighbour

// A plane holds a word for each pixel, inside a border of cells that never move. The columns
// before one row serve as those after the row above.
#define BORDER_ROWS 8
#define BORDER_COLUMNS 32
#define STRIDE_FOR(width)                                                                          \
    (((width) + BORDER_COLUMNS - 1) / BORDER_COLUMNS * BORDER_COLUMNS + BORDER_COLUMNS)

// A place is y << 16 | x. No side reaches 65536, so this one is never a pixel's.
#define NOWHERE 0xFFFFFFFFU

// Whether a trip is allowed. Unsigned wrap-around turns each two-sided test into one.
#define WITHIN_REACH(reach, origin, place)                                                         \
    ((((origin)&0xFFFF) - ((place)&0xFFFF) + (reach) <= 2 * (reach)) &                             \
     (((origin) >> 16) - ((place) >> 16) + (reach) <= 2 * (reach)))

// A fade has a plane of reaches, each along either axis. The low half of a word is the place's own.
// The high half is that of the pixel in it, and moves with the pixel.

// Up to this radius a disc is summed tap by tap, with weights DISC_SCALE / (d² + 1), rounded. They
// are exact up to radius 3, and add up to less than 2^10.
#define MAX_DIRECT_RADIUS 6
#define DISC_SCALE 90

// A larger disc is a core of this radius, summed tap by tap, and rings that are summed only at
// every RING_PITCH pixels. The rings' weight is flat, at RING_FLOOR, across the core's square.
#define CORE_RADIUS 3
#define RING_SCALE 180 // in place of DISC_SCALE
#define RING_PITCH 4
#define RING_FLOOR 12
#define RING_FINER_BITS 7 // the rings' totals keep this many more bits than the core's
#define RING_POINTS(side) (((side) + 7) / 8 * 8 / RING_PITCH + 1) // to the end of the last span

// Up to this radius a square is summed directly. Its weights, too, add up to less than 2^11.
#define MAX_SQUARE_RADIUS 7
#define SQUARE_WEIGHT_BITS 3
#define SQUARE_WEIGHT (1 << SQUARE_WEIGHT_BITS)

// Dithering weighs errors by the product of these, for each axis. A wider window gives coarser
// grain, and a more pointed one chequers. The centre counts for DITHER_OWN in place of their 100.
#define DITHER_RADIUS 3
#define DITHER_WEIGHTS                                                                             \
    { 10, 7, 3, 1 }
#define DITHER_AROUND 924 // the rest of the window
#define DITHER_OWN 128
#define DITHER_GAIN_ONE 256
#define MOST_NOISE 64
#define LATTICE_PITCH (DITHER_RADIUS + 1)

#define GRAIN_DAMPING 4 // the clean finish dithers toward a blur, so many times more gently

#define TALLY_SLOTS 1024U      // swaps are counted in many words, so that atomics seldom collide
#define FAR_TEAM 32            // work-items that share a pair of runs on a GPU; far.cl
#define GROUP_COLUMNS 16       // integral.cl
#define VECTOR_COLUMNS_EACH 64 // integral.cl
#define HEAT_BITS 7            // near.cl
#define HEAT_ONE (1 << HEAT_BITS)
#define SPOIL_TIMES 16 // swap.cl
#define SPOIL_LEAST 1024
#define SLACK_ONE 1024  // polish.cl
#define TRIP_SIDE 16384 // trips.cl
#define PULL_ONE 1024U  // pull.cl

// What a sort asks of the kernels. A build at run time has a define for each; the built-in device's
// kernels read them from the grid.
#define FEATURE_WRAP 1U
#define FEATURE_REACH 2U
#define FEATURE_FADE 4U
#define FEATURE_PROXIMITY 8U
#define FEATURE_DITHER 16U
#define FEATURE_GRAIN 32U
#define FEATURE_SMALL_DISC 64U

typedef struct {
    int32_t width, height, stride;
    uint32_t features;
    uint32_t reach, has_fade;        // with a fade, the greatest reach
    uint32_t trip_scale, trip_shift; // for proximity; see trips.cl
    uint32_t border_key;             // zero, or black for dark edges
    uint32_t has_flats;              // areas in which one odd pixel would show; see swap.cl
} Grid;

// A place's x or y, in the units that proximity charges for: the longer side has at most TRIP_SIDE.
// The mask keeps those of a border cell in range too.
#define TRIP_UNITS(grid, coordinate) ((coordinate) * (grid).trip_scale >> 16 & (TRIP_SIDE - 1))

// A centred rectangle, extending x and y pixels each way, whose pixels all have one weight.
typedef struct {
    int32_t weight, x, y;
} Box;

// What the kernels need to know of a window that is a sum of boxes.
typedef struct {
    int64_t whole_weight;  // with nothing missing, for dark edges
    int32_t centre_weight; // is taken away again
    uint32_t box_count;
    uint32_t dropped_bits; // from each key, so that the largest box's sum fits 31 bits
    uint32_t unused;       // the padding that a device adds, and i386 does not
} Blur;

#define FEW_BOXES 3
typedef struct {
    Box at[FEW_BOXES];
} FewBoxes;

// Within `whole` pixels the weight is SQUARE_WEIGHT, and on the next ring it is `part`.
typedef struct {
    int32_t whole, part;
} Square;

// Three masks span a clique of eight cells, whose seven XOR pairings are seven passes.
#define CLIQUE_BITS 3
#define CLIQUE_CELLS 8
#define CLIQUE_ROUNDS 7

// Every LATTICE_PITCH-th pixel of every pitch_y-th row, from a column that is drawn for each row.
typedef struct {
    int32_t top, pitch_y;
    uint32_t seed;
    int32_t noise;      // up to MOST_NOISE: goals get noise of up to 64 keys for each
    uint32_t most_step; // unless it is 0, no pixels swap whose first channels are farther apart
} DitherLattice;

// Round r pairs (x, y) with ((x + shift_x) ^ mask_x[r + 1]) - shift_x, and likewise y. Along a
// curve, x is a rank in that list and y is zero.
typedef struct {
    uint32_t mask_x[CLIQUE_CELLS], mask_y[CLIQUE_CELLS]; // mask[a ^ b] == mask[a] ^ mask[b]
    uint32_t heat[CLIQUE_ROUNDS];                        // below HEAT_ONE
    uint32_t first_round, end_round;
    int32_t shift_x, shift_y;
    DitherLattice lattice;          // where x and y lie when dithering; otherwise its pitch is 0
    int32_t roll_x, roll_y;         // wrapped edges: the image is rotated by this much first
    uint32_t pivots_x, pivots_y;    // three bits in all: one cell of each clique has them clear
    uint32_t extent_x, extent_y;    // whole blocks that cover the shifted image
    uint32_t curve_at, curve_count; // where the curve lies in the lists; a count of 0 for the grid
    uint32_t least_reach;           // with a fade, places that have less take no part
} Near;

// A burst is some cliques in a row whose blocks all lie within the tiles of one tiling. Those have
// the side BURST_SIDE, and are shifted and rolled as blocks are.
#define BURST_SIDE 32
#define BURST_CLIQUES 8
typedef struct {
    int32_t shift_x, shift_y;
    uint32_t across, down;
} Burst;

typedef struct {
    uint32_t count, bits; // shuffles 0..count-1; count <= 2^bits
    uint32_t multiplier[2], increment[2];
} Shuffle;

// The LUT, rotated, is cut into runs. Runs shuffle(2k) and shuffle(2k + 1) are partners.
typedef struct {
    Shuffle runs;
    uint32_t run_bits, lut_count, rotation, lane_seed;
} Far;

// Pairs each point of a lattice with the pixel (step_x, step_y) from it. Odd lattice rows are
// moved by shear_x, and odd columns by shear_y.
typedef struct {
    int32_t start_x, start_y, pitch_x, pitch_y, shear_x, shear_y, step_x, step_y;
    int32_t roll_x, roll_y;
    uint32_t columns, rows;
    uint32_t slack;
    uint32_t goal_eighths; // a vector's goal counts as so many eighths of a neighbour
} Polish;

// Tiles lie `across` by `down` from (left, top), with a gutter of one radius between them. A pass
// pairs the cells of each by XOR with a mask: y << MASK_Y_SHIFT | x, where y is never 0.
#define RESIDENT_WIDTH 64
#define RESIDENT_HEIGHT 32
#define RESIDENT_PASSES 128        // the most in a launch: the kernel's ITERATIONS
#define RESIDENT_LOCAL_BYTES 32768 // what a GPU needs for one: the least that OpenCL 1.2 promises
#define MASK_Y_SHIFT 8
typedef struct {
    int32_t left, top;
    uint32_t across, down;
    uint32_t first_pass, end_pass;
    uint16_t masks[RESIDENT_PASSES];
} Resident;

enum { STEP_NEAR, STEP_FAR, STEP_POLISH, STEP_RESIDENT };

// One pass, or several rounds of one clique. The passes of resident tiles are too large to lie
// here.
typedef struct {
    uint32_t kind;
    union {
        Near near;
        Far far;
        Polish polish;
    } as;
} Step;

// Lists of items are put in order by one digit of their keys at a time.
#define DIGIT_BITS 10
#define DIGITS (1U << DIGIT_BITS)
#define NO_SHIFT 32U

typedef struct {
    uint32_t key, place;
} Item;

// A stretch of such a list. Ordering moves it to its spare room, unless it is in that order.
typedef struct {
    uint32_t at, spare, count;
    uint32_t ordered_by, shift; // of the digit that it is in order by, and of the one wanted
    uint32_t block;             // the place of the block that gets it, once the split is done
} Part;

// A block's side is 2^depth. A larger one that is not full would stay too far from its place.
#define MAX_DEPTH 4

// The channel that changes down a gradient, and across it. With no gradient the shifts are
// NO_SHIFT.
typedef struct {
    uint32_t shifts[2], falls[2];
} Slopes;

// An item of numbers is a vector of 16-bit coordinates along the main axes, in whole chunks. It is
// within VECTOR_LENGTH of zero, but for rounding, so a squared distance is below 2^30.
#define CHUNK_AXES 16
#define MAX_AXES 64
#define VECTOR_LENGTH 16000
#define ANY_REACH 65535U
#define MEMORY_BITS 14
#define MEMORY_ONE (1 << MEMORY_BITS)

// Sums along the rows or the columns, in stretches of a line.
typedef struct {
    Square square;
    int32_t stretch;
    uint32_t chunks;
    uint32_t dropped_bits; // from each row's sum, so that the square's fits
    int32_t centre_less;   // what is taken from the centre's weight, SQUARE_WEIGHT; never all of it
    int32_t held_weight;   // an item that may not move counts so many times
    int32_t memory;        // the old goal's share of the new, in MEMORY_ONE
} Sweep;

enum { VECTOR_ROWS, VECTOR_COLUMNS, VECTOR_NEAR, VECTOR_POLISH };

typedef struct {
    uint32_t kind;
    uint32_t chunks; // the first of each vector, which are all that the step heeds
    union {
        Sweep sweep;
        Near near;
        Polish polish;
    } as;
} VectorStep;

// Each size is the sum of the fields', so no compiler has added padding, and every field lies at
// the same offset on the host and the device. OpenCL C 1.2 has no _Static_assert.
#define HAS_BYTES(type, bytes) typedef char type##HasItsSize[sizeof(type) == (bytes) ? 1 : -1]
HAS_BYTES(Grid, 40);
HAS_BYTES(Box, 12);
HAS_BYTES(Blur, 24);
HAS_BYTES(FewBoxes, 36);
HAS_BYTES(Square, 8);
HAS_BYTES(DitherLattice, 20);
HAS_BYTES(Near, 164);
HAS_BYTES(Burst, 16);
HAS_BYTES(Shuffle, 24);
HAS_BYTES(Far, 40);
HAS_BYTES(Polish, 56);
HAS_BYTES(Resident, 280);
HAS_BYTES(Step, 168);
HAS_BYTES(Item, 8);
HAS_BYTES(Part, 24);
HAS_BYTES(Slopes, 16);
HAS_BYTES(Sweep, 32);
HAS_BYTES(VectorStep, 172);

#endif
