#include "lib/motion/shades.h"

#include "base/base.h"
#include "base/parallel.h"

enum { CHUNK = 1 << 14, TOP = 65535 };

typedef struct {
    uint32_t along[SHADE_AXES];
} Point;

// YCoCg, with grey at 2^15.
static Point point_of(Rgba c) {
    return (Point){{(c.r + 2U * c.g + c.b) / 4, (TOP + 1U + c.r - c.b) / 2,
                    (2 * (TOP + 1U) + 2U * c.g - c.r - c.b) / 4}};
}

// Grey is in the middle of a cube, or its noise would be dealt among four.
static uint32_t cube_of(uint32_t value, uint32_t step) {
    return (value + step + step / 2 - (TOP + 1U) / 2 % step) / step;
}

static bool travels(const uint8_t *movable, size_t place, Rgba colour) {
    return movable ? movable[place] : colour.a;
}

Shades shades_of(const Image *image, const uint8_t *movable) {
    Point low = {{TOP, TOP, TOP}}, high = {0};
    for (size_t first = 0, pixels = image_pixels(image); first < pixels; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(pixels - first, CHUNK);
        image_read(image, first, count, colours);
        for (size_t i = 0; i < count; i++) {
            if (!travels(movable, first + i, colours[i])) continue;
            Point point = point_of(colours[i]);
            for (size_t axis = 0; axis < SHADE_AXES; axis++) {
                low.along[axis] = MIN(low.along[axis], point.along[axis]);
                high.along[axis] = MAX(high.along[axis], point.along[axis]);
            }
        }
    }
    Shades shades = {.step = 1};
    for (size_t axis = 0; axis < SHADE_AXES; axis++)
        if (high.along[axis] > low.along[axis])
            shades.step = MAX(shades.step, (high.along[axis] - low.along[axis]) / SHADE_STEPS + 1);
    for (size_t axis = 0; axis < SHADE_AXES; axis++)
        shades.first[axis] = cube_of(low.along[axis], shades.step);
    return shades;
}

typedef struct {
    Shades shades;
    const Image *image;
    const uint8_t *movable;
    uint16_t *labels;
} Labelling;

static void label_chunk(void *context, size_t chunk) {
    const Labelling *job = context;
    Shades shades = job->shades;
    Rgba colours[CHUNK];
    size_t first = chunk * CHUNK, count = MIN(image_pixels(job->image) - first, CHUNK);
    image_read(job->image, first, count, colours);
    for (size_t i = 0; i < count; i++) {
        Point point = point_of(colours[i]);
        uint32_t shade = colours[i].a * SHADE_ALPHAS / (TOP + 1);
        for (size_t axis = SHADE_AXES; axis--;)
            shade =
                shade * SHADE_SIDE + cube_of(point.along[axis], shades.step) - shades.first[axis];
        job->labels[first + i] = travels(job->movable, first + i, colours[i]) ? shade : NO_SHADE;
    }
}

uint16_t *shades_label(const Shades *shades, const Image *image, const uint8_t *movable,
                       Error *error) {
    size_t pixels = image_pixels(image);
    Labelling job = {*shades, image, movable, allocate(pixels, sizeof *job.labels, error)};
    if (job.labels) parallel_for(divide_up(pixels, CHUNK), label_chunk, &job);
    return job.labels;
}

uint32_t shade_coordinate(uint32_t shade, uint32_t axis) {
    while (axis--) shade /= SHADE_SIDE;
    return shade % SHADE_SIDE;
}
