// A dithering pass: its lattice, and its goals.
#include "reference.h"

#include <stdlib.h>
#include <string.h>

Point reference_lattice_point(const DitherLattice *lattice, Point at) {
    uint32_t hash = ((uint32_t)at.y + lattice->seed) * 0x9E3779B1U;
    return (Point){at.x * LATTICE_PITCH + (int)(hash / (1U << 29) % LATTICE_PITCH),
                   lattice->top + at.y * lattice->pitch_y};
}

static Shade target_at(const Reference *sort, Point at) {
    return sort->targets[reference_index(sort, at)];
}

static int error_at(const Reference *sort, Point at, int channel) {
    return reference_look(sort, at)->shade.channel[channel] - target_at(sort, at).channel[channel];
}

static Shade goal_at(const Reference *sort, Point at) {
    static const int TAPS[] = DITHER_WEIGHTS;
    int64_t errors[3] = {0}, around = 0;
    for (int dy = -DITHER_RADIUS; dy <= DITHER_RADIUS; dy++) {
        for (int dx = -DITHER_RADIUS; dx <= DITHER_RADIUS; dx++) {
            Point other = {at.x + dx, at.y + dy};
            if ((!dx && !dy) || !reference_contains(sort, other) ||
                !reference_look(sort, other)->movable)
                continue;
            int64_t weight = (int64_t)TAPS[abs(dx)] * TAPS[abs(dy)];
            around += weight;
            for (int c = 0; c < 3; c++) errors[c] += weight * error_at(sort, other, c);
        }
    }
    int64_t steps = (int64_t)DITHER_GAIN_ONE * DITHER_AROUND / MAX(around, 1);
    double gain = 2 * around < DITHER_AROUND ? 1 : (double)steps / DITHER_GAIN_ONE;
    Shade goal = target_at(sort, at);
    int damping = sort->job->plan.options.finish ? GRAIN_DAMPING : 1;
    for (int c = 0; c < 3; c++) // exact: the divisors are powers of two
        goal.channel[c] -=
            (int)((gain * (double)errors[c] / DITHER_OWN + (gain - 1) * error_at(sort, at, c) / 2) /
                  damping);
    return goal;
}

static Shade with_noise(Shade goal, Point at, const DitherLattice *lattice) {
    uint32_t hash = ((uint32_t)at.y * 65536 + (uint32_t)at.x + lattice->seed) * 0x9E3779B1U;
    hash = (hash ^ hash / 32768) * 0x85EBCA77U;
    Shade noise = reference_unpack(hash ^ hash / 65536).shade;
    for (int c = 0; c < 3; c++) goal.channel[c] += (noise.channel[c] / 8 - 64) * lattice->noise;
    return goal;
}

void reference_dither_goals(Reference *sort, const DitherLattice *lattice) {
    if (!sort->targets) {
        size_t cells = (size_t)sort->width * (size_t)sort->height;
        sort->targets =
            memcpy(reference_allocate(cells, sizeof(Shade)), sort->goals, cells * sizeof(Shade));
    }
    for (Point at = {0, 0}; reference_lattice_point(lattice, at).y < sort->height; at.y++, at.x = 0)
        for (; reference_lattice_point(lattice, at).x < sort->width; at.x++) {
            Point pixel = reference_lattice_point(lattice, at);
            sort->goals[reference_index(sort, pixel)] =
                with_noise(goal_at(sort, pixel), pixel, lattice);
        }
}
