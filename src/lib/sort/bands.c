// The main axis of an image's colours. No straight line may pass near them all, so it bends: it is
// a principal curve, found by sorting a sample of the colours into slices, with a shrinking radius.
#include "lib/sort/guide.h"

static Vec3 minus(Vec3 a, Vec3 b) {
    return (Vec3){{a.c[0] - b.c[0], a.c[1] - b.c[1], a.c[2] - b.c[2]}};
}

// Swaps colours that would each be nearer the other's goal.
static void settle(Sliced *sample, uint32_t count, const Vec3 goals[BAND_SLICES + 1],
                   Random *random) {
    enum { OFFERS = 12 }; // to each colour
    for (uint32_t offer = 0; offer < OFFERS; offer++) {
        for (Sliced *a = sample; a < sample + count; a++) {
            Sliced *b = sample + random_below(random, count);
            Vec3 colour = a->colour;
            if (dot3(minus(colour, b->colour), minus(goals[a->slice], goals[b->slice])) >= 0)
                continue;
            a->colour = b->colour;
            b->colour = colour;
        }
    }
}

// Makes each step of the path go the way that the colours change within `radius` slices of it.
// Where they do not, it goes along the axis.
static void bend(Vec3 path[BAND_SLICES + 1], const Sliced *sample, uint32_t count, Vec3 axis,
                 int32_t radius) {
    Vec3 sums[BAND_SLICES] = {0};
    int64_t counts[BAND_SLICES] = {0};
    for (const Sliced *item = sample; item < sample + count; item++) {
        for (int c = 0; c < 3; c++) sums[item->slice].c[c] += item->colour.c[c];
        counts[item->slice]++;
    }
    path[0] = (Vec3){0};
    for (int32_t at = 0; at < BAND_SLICES; at++) {
        Vec3 sides[2] = {0}, step = axis;
        int64_t weights[2] = {0};
        for (int32_t i = 0; i < BAND_SLICES; i++) {
            int64_t weight = MAX(radius - MAX(i - at - 1, at - i), 0);
            for (int c = 0; c < 3; c++) sides[i > at].c[c] += weight * sums[i].c[c];
            weights[i > at] += weight * counts[i];
        }
        for (int c = 0; c < 3 && weights[0] && weights[1]; c++)
            step.c[c] +=
                AXIS_LENGTH * sides[1].c[c] / weights[1] - AXIS_LENGTH * sides[0].c[c] / weights[0];
        if (at && !weights[1]) step = minus(path[at], path[at - 1]);
        step = axis_along(step);
        for (int c = 0; c < 3; c++) path[at + 1].c[c] = path[at].c[c] + step.c[c];
    }
}

void bands_trace(Vec3 path[BAND_SLICES + 1], Sliced *sample, uint32_t count, Vec3 axis) {
    enum { LAST_RADIUS = BAND_SLICES * 9 / 32 }; // at less, it would wind through every cluster
    Random random = random_for(0, 0); // the axis belongs to the image, and not to the seed
    bend(path, sample, count, axis, 0);
    for (int32_t radius = BAND_SLICES / 2; radius >= LAST_RADIUS; radius -= 2) {
        settle(sample, count, path, &random);
        bend(path, sample, count, axis, radius);
    }
}
