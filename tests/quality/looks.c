#include "looks.h"

#include "check.h"

#include <math.h>

typedef struct {
    double c[CHANNELS];
} Light;

// Blurs each row, and writes it as a column.
static void blur_and_turn(const Light *from, Light *to, int length, int rows, double sigma) {
    enum { MOST_RADIUS = 32 };
    int radius = (int)ceil(3 * sigma);
    REQUIRE(radius <= MOST_RADIUS);
    double taps[MOST_RADIUS + 1] = {1};
    for (int i = 1; i <= radius; i++) taps[i] = exp(-i * i / (2 * sigma * sigma));
    for (int y = 0; y < rows; y++) {
        for (int x = 0; x < length; x++) {
            Light sum = {0};
            double total = 0;
            for (int u = MAX(x - radius, 0); u < MIN(x + radius + 1, length); u++) {
                for (int c = 0; c < CHANNELS; c++)
                    sum.c[c] += taps[abs(u - x)] * from[y * length + u].c[c];
                total += taps[abs(u - x)];
            }
            for (int c = 0; c < CHANNELS; c++) to[x * rows + y].c[c] = sum.c[c] / total;
        }
    }
}

TrueColour *colours_from_afar(const pixsort_array *array, double sigma) {
    size_t cells = cells_of(array);
    Light *lights = zeroed(2 * cells, sizeof *lights);
    for (size_t i = 0; i < cells * CHANNELS; i++)
        lights[i / CHANNELS].c[i % CHANNELS] = 257.0 * ((const uint8_t *)array->samples)[i];
    blur_and_turn(lights, lights + cells, (int)array->width, (int)array->height, sigma);
    blur_and_turn(lights + cells, lights, (int)array->height, (int)array->width, sigma);
    TrueColour *colours = zeroed(cells, sizeof *colours);
    for (size_t i = 0; i < cells; i++) {
        const double *c = lights[i].c;
        Rgba colour = {(uint16_t)lround(c[0]), (uint16_t)lround(c[1]), (uint16_t)lround(c[2]),
                       UINT16_MAX};
        colours[i] = true_colour(colour, PIXSORT_SPACE_LAB);
    }
    free(lights);
    return colours;
}

double difference_from_afar(const pixsort_array *a, const pixsort_array *b, double sigma) {
    TrueColour *ours = colours_from_afar(a, sigma), *theirs = colours_from_afar(b, sigma);
    double sum = 0;
    for (size_t i = 0; i < cells_of(a); i++) sum += true_distance(ours[i], theirs[i]);
    free(ours);
    free(theirs);
    return sum / (double)cells_of(a);
}
