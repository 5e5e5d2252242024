#include "lib/sort/keys.h"

// Along that channel, and the same way round as `like`.
static Vec3 channel_axis(int channel, Vec3 like) {
    Vec3 axis = {0};
    axis.c[channel] = like.c[channel] < 0 ? -AXIS_LENGTH : AXIS_LENGTH;
    return axis;
}

void opening_goals(const Grid *grid, const Moments *moments, uint64_t seed, uint32_t *plane) {
    Random random = random_for(seed, 1ULL << 32);
    Vec3 first = axis_of_most_variance(moments, (Vec3){0}, &random);
    Vec3 second = axis_of_most_variance(moments, first, &random);
    // The first axis runs along the longer side, tilted so that a rare colour gathers in one
    // corner.
    bool upright =
        grid->height > grid->width || (grid->height == grid->width && random_below(&random, 2));
    int64_t tilt = random_below(&random, 2) ? 1 : -1, side = MAX(grid->width, grid->height);
    // At any angle to a gradient's own sides, the layout would keep a twist.
    if (moments->is_gradient) {
        first = channel_axis(moments->widest[0], first);
        second = channel_axis(moments->widest[1], second);
        tilt = 0;
    }
    Vec3 steps[2]; // for half a pixel along x and y, in 2^-24 keys; the side spans about 512
    for (int c = 0; c < 3; c++) {
        steps[upright].c[c] = (4 * first.c[c] - tilt * second.c[c]) * (1 << 20) / side;
        steps[!upright].c[c] = (4 * second.c[c] + tilt * first.c[c]) * (1 << 20) / side;
    }
    for (int32_t y = 0; y < grid->height; y++) {
        uint32_t *row = plane + grid_cell(grid, 0, y);
        for (int32_t x = 0; x < grid->width; x++) {
            uint32_t goal = 0;
            for (int c = 0; c < 3; c++) {
                int64_t value = (moments->mean.c[c] << 24) + steps[0].c[c] * (2 * x - grid->width) +
                                steps[1].c[c] * (2 * y - grid->height);
                goal |= (uint32_t)MIN(MAX(value, 0) >> 24, KEY_MAX) << key_shift(c);
            }
            row[x] = goal;
        }
    }
}
