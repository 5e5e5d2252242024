// What the host and the kernels must agree on. Both compile this file.
#ifndef PIXSORT_KERNEL_TYPES_H
#define PIXSORT_KERNEL_TYPES_H

#ifdef __OPENCL_VERSION__
typedef uint uint32_t;
typedef int int32_t;
typedef long int64_t;
#else
#include <stdint.h>
#endif

// A key is three 10-bit channels and two flags. The order lets one operation extract each of the
// three words that the totals add up; see disc.cl. A target is a key without flags.
#define KEY_MAX 1023U
#define KEY_SHIFT_0 0
#define KEY_SHIFT_1 10
#define KEY_SHIFT_2 22
#define KEY_MOVABLE (1U << 20)
#define KEY_PRESENT (1U << 21) // counts as a neighbour

// A plane holds a word for each pixel, inside a border of cells that never move. The columns
// before one row serve as those after the row above.
#define BORDER_ROWS 8
#define BORDER_COLUMNS 32

// A place is y << 16 | x. No side reaches 65536, so this one is never a pixel's.
#define NOWHERE 0xFFFFFFFFU

// Up to this radius a disc is summed tap by tap, with weights DISC_SCALE / (d² + 1), rounded. They
// are exact up to radius 3, and add up to less than 2^11.
#define MAX_DIRECT_RADIUS 6
#define DISC_SCALE 180

#define TALLY_SLOTS 1024U // swaps are counted in many words, so that atomics seldom collide
#define ROOT_ENTRIES 16384U
#define FAR_TEAM 32            // work-items that share a pair of runs on a GPU; far.cl
#define VECTOR_COLUMNS_EACH 64 // boxes.cl
#define HEAT_ONE 128           // near.cl
#define SLACK_ONE 1024         // polish.cl

typedef struct {
    int32_t width, height, stride;
    uint32_t reach;
    uint32_t border_key; // zero, or black for dark edges
} Frame;

// A centred rectangle, reaching x and y pixels each way, whose pixels all have one weight.
typedef struct {
    int32_t weight, x, y;
} Box;

// A window that is a sum of boxes.
typedef struct {
    int64_t whole_weight;  // with nothing missing, for dark edges
    int32_t centre_weight; // is taken away again
    uint32_t first_box, box_count;
    uint32_t dropped_bits; // from each key, so that the largest box's sum fits 31 bits
} Blur;

// Three masks span a clique of eight cells, whose seven XOR pairings are seven passes.
#define CLIQUE_BITS 3
#define CLIQUE_CELLS 8
#define CLIQUE_ROUNDS 7

// Round r pairs (x, y) with ((x + shift_x) ^ mask_x[r + 1]) - shift_x, and likewise y. Along a
// curve, x is a rank in that list and y is zero.
typedef struct {
    uint32_t mask_x[CLIQUE_CELLS], mask_y[CLIQUE_CELLS]; // mask[a ^ b] == mask[a] ^ mask[b]
    uint32_t heat[CLIQUE_ROUNDS];                        // below HEAT_ONE
    uint32_t first_round, end_round;
    int32_t shift_x, shift_y;
    int32_t roll_x, roll_y;         // wrapped edges: the image is rotated by this much first
    uint32_t pivots_x, pivots_y;    // three bits in all: one cell of each clique has them clear
    uint32_t extent_x, extent_y;    // whole blocks that cover the shifted image
    uint32_t curve_at, curve_count; // where the curve lies in the lists; a count of 0 for the grid
} Near;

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
} Polish;

// Axes lie above row first_axis and every 2 * MIRROR_BAND rows on. Each folds the rows about it:
// for i below MIRROR_BAND, (x, axis - 1 - i) is paired with (x + shift, axis + i).
#define MIRROR_BAND 16
#define MIN_MIRROR_LANES 16 // narrower subgroups would be mostly apron
typedef struct {
    int32_t first_axis, shift;
} Mirror;

enum { STEP_NEAR, STEP_FAR, STEP_POLISH, STEP_MIRROR };

// One pass, or several rounds of one clique.
typedef struct {
    uint32_t kind;
    union {
        Near near;
        Far far;
        Polish polish;
        Mirror mirror;
    } as;
} Step;

#endif
