#include "lib/sort/schedule.h"

#include "base/maths.h"

enum {
    RADIUS_SHARE = 28, // of the mean side
    GRAINING_SHARE = 4,
    LEAST_BITS = 2,
};

int64_t clean_log_radius(const Grid *grid) {
    return fixed_log2(MAX(grid_mean_side(grid) * RADIUS_UNIT / RADIUS_SHARE, 2 * RADIUS_UNIT));
}

uint32_t graining_passes(uint32_t passes) { return passes / GRAINING_SHARE; }

// Heat would only add to the noise.
void clean_refine(Schedule *schedule, bool finest) {
    schedule->seeking_passes = schedule->passes - (finest ? graining_passes(schedule->passes) : 0);
    schedule->shrinking.last_log_radius = clean_log_radius(&schedule->grid);
    schedule->shrinking.first_log_radius = schedule->shrinking.last_log_radius + LOG_ONE / 2;
    schedule->shrinking.evenness = 0;
}

// However wide the window is, a block's quarters have only a few cells to go.
uint32_t clean_bits(Random *random) { return LEAST_BITS + random_below(random, 4); }

// A larger image is smoother from pixel to pixel, so a smaller step in lightness would show.
Step graining_step(const Schedule *schedule, Random *random) {
    enum { STEP_TIMES_SIDE = 6000, LEAST_STEP = 2, MOST_STEP = 24 }; // in keys
    Near near = pairing_on_lattice(random, &schedule->grid, LEAST_BITS);
    near.lattice.most_step =
        MIN(MAX(STEP_TIMES_SIDE / grid_mean_side(&schedule->grid), LEAST_STEP), MOST_STEP);
    return (Step){STEP_NEAR, {.near = near}};
}
