#include "lib/sort/schedule/trips.h"

#include "base/maths.h"
#include "lib/sort/keys.h"

uint32_t bits_of_any_trip(const Grid *grid, Random *random, uint32_t least) {
    uint32_t side = grid_longer_side(grid);
    uint32_t most = ceil_log2(grid->reach ? MIN(2 * grid->reach + 2, side) : side);
    return least + random_below(random, MAX(most, least) - least + 1);
}

uint32_t faded_radius(const Grid *grid) {
    return grid->reach * RADIUS_UNIT / (grid->reach < free_reach(grid) ? FADE_RADII : 2);
}

// A guide strands pixels as a wide radius does, so the harder it pulls, the lighter must be the
// grey.
uint32_t faded_least_reach(const Grid *grid, uint32_t wider, uint32_t pull) {
    uint32_t guided = grid->reach * pull / PULL_ONE * 3 / 4;
    return MAX(MIN(wider * FADE_RADII / RADIUS_UNIT, free_reach(grid)), guided);
}

// A trip across the longer side costs as much as an error of some keys. What a trip can gain grows
// with the contrast of both pictures, so that is the error's unit, and any pair behaves alike.
void trips_weigh(Grid *grid, const SortOptions *options, const Survey *survey) {
    enum { TIMES_BITS = 8 };
    if (!options->proximity) return;
    // Variances are in sixteenths, so this is the product of two deviations in sixteenths.
    uint64_t contrast = integer_sqrt(total_variance(&survey->moments) * survey->target_variance);
    // It is 0.3 such units at 10, 4 at 50 and 23 at 100, so that each step shows about as much.
    uint64_t p = options->proximity;
    uint64_t times = ((3 * p * 100 * 100 + 20 * p * p * p) << TIMES_BITS) / 1000000;
    uint64_t across_squared = MAX(contrast * times * times >> (2 * TIMES_BITS + 4), 1);
    // An error that a whole window shares pulls each of its goals so many times further.
    if (options->dither) across_squared *= (DITHER_AROUND + DITHER_OWN) / DITHER_OWN;
    const uint64_t most = (uint64_t)TRIP_SIDE * TRIP_SIDE;
    for (grid->trip_shift = 0; 2 * across_squared <= most; grid->trip_shift++) across_squared *= 2;
    grid->trip_scale = (integer_sqrt(MIN(across_squared, most)) << 16) / grid_longer_side(grid);
}
