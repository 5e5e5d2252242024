// The figure that reports give for smoothness. It never bears on a result, so floats are safe.
#include "base/array.h"
#include "base/colour.h"
#include "base/parallel.h"
#include "lib/sort/grid.h"
#include "lib/sort/sort.h"
#include "lib/sort/vectors/numbers.h"

#include <math.h>
#include <stdlib.h>

enum { CHUNK = 512 };

typedef struct {
    double sum;
    uint64_t edges;
} Total;

typedef struct {
    const pixsort_array *array;
    Grid grid;
    ColourTables tables;
    Total *bands;
} Measure;

// A chunk of a row, and the pixel after it.
typedef struct {
    Rgba colours[CHUNK + 1];
    Coordinates points[CHUNK + 1];
} Line;

static inline void add_edge(Total *total, const Line *a, size_t i, const Line *b, size_t j) {
    if (!a->colours[i].a || !b->colours[j].a) return;
    int64_t squared = 0;
    for (int c = 0; c < 3; c++) {
        int64_t difference = a->points[i].c[c] - b->points[j].c[c];
        squared += difference * difference;
    }
    total->sum += sqrtf((float)squared);
    total->edges++;
}

static void measure_band(void *context, size_t band) {
    Measure *work = context;
    int32_t top = band_start(&work->grid, band), end = band_start(&work->grid, band + 1);
    size_t width = work->array->width;
    Total total = {0};
    for (size_t x = 0; x < width; x += CHUNK) {
        Line lines[2];
        size_t count = MIN(width - x, CHUNK), read = MIN(width - x, CHUNK + 1);
        for (int32_t y = top; y <= end && y < work->grid.height; y++) {
            Line *line = &lines[y % 2];
            array_read(work->array, (size_t)y * width + x, read, line->colours);
            colour_convert(&work->tables, line->colours, read, line->points);
            for (size_t i = 1; y < end && i < read; i++) add_edge(&total, line, i - 1, line, i);
            for (size_t i = 0; y > top && i < count; i++)
                add_edge(&total, line, i, &lines[(y - 1) % 2], i);
        }
    }
    work->bands[band] = total;
}

bool sort_mean_distance(const pixsort_array *array, pixsort_space space, double *distance,
                        Error *error) {
    if (array->content == PIXSORT_NUMBERS) return numbers_mean_distance(array, distance, error);
    Measure work = {.array = array, .grid = grid_of_size(array->width, array->height)};
    size_t bands = band_count(&work.grid);
    work.bands = allocate(bands, sizeof *work.bands, error);
    if (!work.bands) return false;
    colour_tables_fill(&work.tables, space);
    parallel_for(bands, measure_band, &work);
    Total total = {0};
    for (size_t i = 0; i < bands; i++) {
        total.sum += work.bands[i].sum;
        total.edges += work.bands[i].edges;
    }
    *distance = total.edges ? total.sum / (double)total.edges / COLOUR_UNIT : 0;
    free(work.bands);
    return true;
}
