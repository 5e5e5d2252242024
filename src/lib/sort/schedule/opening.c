#include "lib/sort/schedule/opening.h"

#include "lib/sort/keys/axes.h"

// Along that channel, and the same way round as `like`.
static Vector channel_axis(int channel, Vector like) {
    Vector axis = {0};
    axis.c[channel] = like.c[channel] < 0 ? -AXIS_LENGTH : AXIS_LENGTH;
    return axis;
}

void opening_aims(const Frame *frame, const Spread *spread, uint64_t seed, uint32_t *plane) {
    Random random = random_for(seed, 1ULL << 32);
    Vector first = axis_of_most_variance(spread, (Vector){0}, &random);
    Vector second = axis_of_most_variance(spread, first, &random);
    // The first axis runs along the longer side, tilted so that a rare colour gathers in one
    // corner.
    bool upright =
        frame->height > frame->width || (frame->height == frame->width && random_below(&random, 2));
    int64_t tilt = random_below(&random, 2) ? 1 : -1, side = MAX(frame->width, frame->height);
    // At any angle to a gradient's own sides, the layout would keep a twist.
    if (spread->is_gradient) {
        first = channel_axis(spread->widest[0], first);
        second = channel_axis(spread->widest[1], second);
        tilt = 0;
    }
    Vector steps[2]; // for half a pixel along x and y, in 2^-24 keys; the side spans about 512
    for (int c = 0; c < 3; c++) {
        steps[upright].c[c] = (4 * first.c[c] - tilt * second.c[c]) * (1 << 20) / side;
        steps[!upright].c[c] = (4 * second.c[c] + tilt * first.c[c]) * (1 << 20) / side;
    }
    for (int32_t y = 0; y < frame->height; y++) {
        uint32_t *row = plane + frame_cell(frame, 0, y);
        for (int32_t x = 0; x < frame->width; x++) {
            uint32_t aim = 0;
            for (int c = 0; c < 3; c++) {
                int64_t value = (spread->mean.c[c] << 24) + steps[0].c[c] * (2 * x - frame->width) +
                                steps[1].c[c] * (2 * y - frame->height);
                aim |= (uint32_t)MIN(MAX(value, 0) >> 24, KEY_MAX) << key_shift(c);
            }
            row[x] = aim;
        }
    }
}
