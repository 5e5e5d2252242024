// Who is offered whom: the random geometry of a pass.
#include "lib/sort/schedule.h"

// Picks three independent masks. A block with fewer than eight cells takes what it lacks from
// beyond its right edge, in the later rounds.
static void draw_masks(Random *random, Near *near, uint32_t bits_x, uint32_t bits_y) {
    uint64_t masks[CLIQUE_CELLS] = {0}, pivots = 0; // y << 32 | x
    for (uint32_t known = 1, index = 0; index < CLIQUE_BITS; known *= 2, index++) {
        if (bits_x + bits_y <= index) bits_x++;
        uint64_t mask = 0, least = 0; // the least of its coset has a top bit of its own
        while (!least) {
            mask = (uint64_t)random_below(random, 1U << bits_y) << 32;
            least = mask |= random_below(random, 1U << bits_x);
            for (uint32_t i = 0; i < known; i++) least = MIN(least, mask ^ masks[i]);
        }
        pivots |= 1ULL << (63 - __builtin_clzll(least));
        for (uint32_t i = 0; i < known; i++) masks[known + i] = masks[i] ^ mask;
    }
    for (uint32_t i = 0; i < CLIQUE_CELLS; i++) {
        near->mask_x[i] = (uint32_t)masks[i];
        near->mask_y[i] = (uint32_t)(masks[i] >> 32);
    }
    near->pivots_x = (uint32_t)pivots;
    near->pivots_y = (uint32_t)(pivots >> 32);
    near->end_round = CLIQUE_ROUNDS;
}

// A block that can hold the whole side does, so that fewer partners fall outside.
static int32_t draw_shift(Random *random, uint32_t side, uint32_t bits) {
    uint32_t block = 1U << bits;
    return (int32_t)random_below(random, block >= side ? block - side + 1 : block);
}

static uint32_t block_of(const uint32_t masks[CLIQUE_CELLS]) {
    return 1U << ceil_log2((masks[1] | masks[2] | masks[4]) + 1ULL);
}

static uint32_t extent(uint32_t side, int32_t shift, const uint32_t masks[CLIQUE_CELLS]) {
    return (uint32_t)divide_up(side + (uint32_t)shift, block_of(masks)) * block_of(masks);
}

// Covers the grid with blocks, once they have their shifts.
static void cover(Near *near, Random *random, const Grid *grid, bool wrap) {
    near->extent_x = extent((uint32_t)grid->width, near->shift_x, near->mask_x);
    near->extent_y = extent((uint32_t)grid->height, near->shift_y, near->mask_y);
    if (!wrap) return;
    near->roll_x = (int32_t)random_below(random, (uint32_t)grid->width);
    near->roll_y = (int32_t)random_below(random, (uint32_t)grid->height);
}

Near pairing_on_grid(Random *random, const Grid *grid, uint32_t bits, bool wrap) {
    uint32_t width = (uint32_t)grid->width, height = (uint32_t)grid->height;
    uint32_t bits_x = MIN(bits, ceil_log2(width)), bits_y = MIN(bits, ceil_log2(height));
    Near near = {0};
    draw_masks(random, &near, bits_x, bits_y);
    near.shift_x = draw_shift(random, width, bits_x);
    near.shift_y = draw_shift(random, height, bits_y);
    cover(&near, random, grid, wrap);
    return near;
}

Burst pairing_burst(Random *random, const Grid *grid, bool wrap, Near *near) {
    uint32_t width = (uint32_t)grid->width, height = (uint32_t)grid->height;
    uint32_t block_x = block_of(near->mask_x), block_y = block_of(near->mask_y);
    if (near->curve_count || MAX(block_x, block_y) > BURST_SIDE ||
        MIN(width, height) <= 2 * BURST_SIDE)
        return (Burst){0};
    Burst burst = {.shift_x = (int32_t)random_below(random, BURST_SIDE)};
    burst.shift_y = (int32_t)random_below(random, BURST_SIDE);
    burst.across = (uint32_t)divide_up(width + (uint32_t)burst.shift_x, BURST_SIDE);
    burst.down = (uint32_t)divide_up(height + (uint32_t)burst.shift_y, BURST_SIDE);
    near->shift_x = burst.shift_x % (int32_t)block_x;
    near->shift_y = burst.shift_y % (int32_t)block_y;
    cover(near, random, grid, wrap);
    return burst;
}

// With one pitch, a pixel could only ever reach every fourth row.
Near pairing_on_lattice(Random *random, const Grid *grid, uint32_t bits) {
    DitherLattice lattice = {.pitch_y = LATTICE_PITCH + !random_below(random, 4)};
    lattice.top = (int32_t)random_below(random, (uint32_t)MIN(lattice.pitch_y, grid->height));
    lattice.seed = (uint32_t)random_next(random);
    Grid cells = {.width = (grid->width - 1) / LATTICE_PITCH + 1,
                  .height = (grid->height - lattice.top - 1) / lattice.pitch_y + 1};
    Near near = pairing_on_grid(random, &cells, bits, false);
    near.lattice = lattice;
    return near;
}

Near pairing_on_curve(Random *random, uint32_t at, uint32_t count, uint32_t bits) {
    Near near = {.curve_at = at, .curve_count = count, .extent_y = 1};
    bits = MIN(bits, ceil_log2(count));
    draw_masks(random, &near, bits, 0);
    near.shift_x = draw_shift(random, count, bits);
    near.extent_x = extent(count, near.shift_x, near.mask_x);
    return near;
}

Shuffle pairing_shuffle(Random *random, uint32_t count) {
    Shuffle shuffle = {.count = count, .bits = ceil_log2(count)};
    for (int step = 0; step < 2; step++) {
        shuffle.multiplier[step] = (uint32_t)random_next(random) | 1;
        shuffle.increment[step] = (uint32_t)random_next(random);
    }
    return shuffle;
}

// Long runs keep memory access whole. At least 2^7 of them keep the unpaired remainder under 2%.
Far pairing_far(Random *random, uint32_t lut_count) {
    Far far = {.lut_count = lut_count};
    while (far.run_bits < 7 && lut_count >> far.run_bits >= 256) far.run_bits++;
    far.runs = pairing_shuffle(random, lut_count >> far.run_bits);
    far.rotation = random_below(random, lut_count);
    far.lane_seed = (uint32_t)random_next(random);
    return far;
}

// Shifts tiles along a side by `turn` / 2^32 of their pitch, and returns how many cover it.
static uint32_t lay_tiles(int32_t side, uint32_t pitch, uint32_t turn, int32_t *first) {
    *first = -(int32_t)((uint64_t)turn * pitch >> 32);
    return (uint32_t)divide_up((uint64_t)(side - *first), pitch);
}

// Wide masks carry colours far, and narrow ones find a better fit, so they narrow with each quarter
// of the run. Some stay wide, or stray pixels would be left as sparkles. A photograph's colours are
// near their kind from the start, so it begins a row down.
static void draw_resident_masks(const Schedule *schedule, Random *random, uint32_t first,
                                uint16_t *masks) {
    enum { APART = 32 }; // a mask that came again sooner would find little to do
    static const uint8_t SIDES[][3] = {{64, 64, 64}, {64, 64, 32}, {64, 32, 16}, {64, 16, 8}};
    uint64_t row = 4ULL * first / schedule->passes + schedule->grid.has_flats;
    const uint8_t *sides = SIDES[MIN(row, COUNT_OF(SIDES) - 1)];
    for (uint32_t pass = 0; pass < schedule->clique_rounds;) {
        uint32_t side = sides[random_below(random, COUNT_OF(*SIDES))];
        uint32_t y = 1 + random_below(random, MIN(side, RESIDENT_HEIGHT) - 1);
        masks[pass] = (uint16_t)(y << MASK_Y_SHIFT | random_below(random, side));
        uint32_t same = pass - MIN(pass, APART);
        while (masks[same] != masks[pass]) same++;
        pass += same == pass;
    }
}

// The tiles move on by an irrational share of their pitch, so that every row and column lies in a
// gutter about as often. Random shifts would leave faint stripes.
Resident pairing_resident(const Schedule *schedule, Random *random, uint32_t first) {
    static const uint32_t ROOT_TWO = 0x6A09E667, GOLDEN = 0x9E3779B9; // their fractions
    uint32_t launch = first / schedule->clique_rounds, radius = schedule->fixed.radius;
    uint64_t start = random_for(schedule->seed, UINT32_MAX).state;
    Resident resident = {.end_pass = schedule->clique_rounds};
    resident.across = lay_tiles(schedule->grid.width, RESIDENT_WIDTH + radius,
                                (uint32_t)start + launch * ROOT_TWO, &resident.left);
    resident.down = lay_tiles(schedule->grid.height, RESIDENT_HEIGHT + radius,
                              (uint32_t)(start >> 32) + launch * GOLDEN, &resident.top);
    draw_resident_masks(schedule, random, first, resident.masks);
    return resident;
}

// No pixel of one pair is, or is a 4-neighbour of, a pixel of another.
static const Polish LATTICES[] = {
    {.step_x = 1, .step_y = 0, .pitch_x = 4, .pitch_y = 1, .shear_x = 2},
    {.step_x = 0, .step_y = 1, .pitch_x = 1, .pitch_y = 4, .shear_y = 2},
    {.step_x = 2, .step_y = 0, .pitch_x = 4, .pitch_y = 1, .shear_x = 1},
    {.step_x = 0, .step_y = 2, .pitch_x = 1, .pitch_y = 4, .shear_y = 1},
    {.step_x = 1, .step_y = 1, .pitch_x = 2, .pitch_y = 2},
    {.step_x = 1, .step_y = -1, .pitch_x = 2, .pitch_y = 2},
    {.step_x = 2, .step_y = 1, .pitch_x = 3, .pitch_y = 2},
    {.step_x = 2, .step_y = -1, .pitch_x = 3, .pitch_y = 2},
    {.step_x = 1, .step_y = 2, .pitch_x = 2, .pitch_y = 3},
    {.step_x = -1, .step_y = 2, .pitch_x = 2, .pitch_y = 3},
};

Polish pairing_polish(Random *random, const Grid *grid, bool wrap) {
    Polish polish = LATTICES[random_below(random, COUNT_OF(LATTICES))];
    if (grid_is_line(grid)) polish = LATTICES[2 * random_below(random, 2) + (grid->width == 1)];
    polish.start_x = -(int32_t)random_below(random, (uint32_t)polish.pitch_x) - polish.shear_x;
    polish.start_y = -(int32_t)random_below(random, (uint32_t)polish.pitch_y) - polish.shear_y;
    polish.columns = (uint32_t)((grid->width - polish.start_x - 1) / polish.pitch_x + 1);
    polish.rows = (uint32_t)((grid->height - polish.start_y - 1) / polish.pitch_y + 1);
    if (wrap) {
        polish.roll_x = (int32_t)random_below(random, (uint32_t)grid->width);
        polish.roll_y = (int32_t)random_below(random, (uint32_t)grid->height);
    }
    return polish;
}
