#include "base/base.h"
#include "base/colour.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/cells/framing.h"
#include "lib/cells/tiles.h"

// A tile is seen as a grid of patches, and by how busy it is: the deviation of its pixels' luma.
enum { GRID = 4, PATCHES = GRID * GRID, AXES = 3 };
enum { UNIT = 16, WHITE = 100 }; // steps to a colour space's usual unit, and white in those units

// All are weighted by alpha, and fit for the 2^27 pixels of the largest tile.
typedef struct {
    uint64_t weight, r, g, b;
    uint64_t luma, squares; // of 8 bits
} Sums;

static void add(Sums *sums, const Sums *more) {
    *sums =
        (Sums){sums->weight + more->weight, sums->r + more->r,       sums->g + more->g,
               sums->b + more->b,           sums->luma + more->luma, sums->squares + more->squares};
}

static Sums sum_patch(const Image *image, Corner corner, uint32_t width, uint32_t height) {
    enum { CHUNK = 256 };
    Sums sums = {0};
    for (size_t y = corner.y; y < corner.y + height; y++)
        for (size_t x = 0; x < width; x += CHUNK) {
            Rgba colours[CHUNK];
            size_t count = MIN(width - x, CHUNK);
            image_read(image, y * image->width + corner.x + x, count, colours);
            for (const Rgba *c = colours; c < colours + count; c++) {
                uint64_t a = c->a, luma = rgba_luma(*c) >> 8;
                add(&sums, &(Sums){a, a * c->r, a * c->g, a * c->b, a * luma, a * luma * luma});
            }
        }
    return sums;
}

static Rgba mean_of(const Sums *sums) {
    uint64_t weight = sums->weight;
    if (!weight) return (Rgba){0};
    return (Rgba){(sums->r + weight / 2) / weight, (sums->g + weight / 2) / weight,
                  (sums->b + weight / 2) / weight, UINT16_MAX};
}

// In 256ths of a level of luma.
static uint32_t deviation_of(const Sums *sums) {
    if (!sums->weight) return 0;
    uint64_t mean = (sums->luma << 8) / sums->weight, whole = sums->squares / sums->weight;
    uint64_t square = (whole << 16) + (sums->squares % sums->weight << 16) / sums->weight;
    return integer_sqrt(square - mean * mean);
}

typedef struct {
    Tiling tiling;
    const Image *image;
    uint8_t *means;
    int16_t *numbers;
    const ColourTables *tables;
} Looking;

static void find_means(void *context, size_t row) {
    const Looking *job = context;
    Tiling tiling = job->tiling;
    for (size_t tile = row * tiling.columns; tile < (row + 1) * tiling.columns; tile++) {
        Sums sums = sum_patch(job->image, tiling_corner(tiling, tile), tiling.width, tiling.height);
        Rgba mean = mean_of(&sums);
        const uint16_t samples[] = {mean.r, mean.g, mean.b, mean.a};
        for (size_t c = 0; c < COUNT_OF(samples); c++)
            sample_put(job->means, tile * COUNT_OF(samples) + c, true, samples[c]);
    }
}

bool looks_means(Tiling tiling, const Image *image, Image *means, Error *error) {
    *means =
        (Image){.width = tiling.columns, .height = tiling.rows, .colour = COLOUR_RGBA, .depth = 16};
    if (!image_allocate(means, error)) return false;
    parallel_for(tiling.rows, find_means,
                 &(Looking){.tiling = tiling, .image = image, .means = means->samples});
    return true;
}

uint32_t looks_grid(Tiling tiling) { return MIN(MIN(tiling.width, tiling.height), GRID); }

uint32_t looks_channels(Tiling tiling) {
    return looks_grid(tiling) * looks_grid(tiling) * AXES + 1;
}

static void measure_tile(const Looking *job, size_t tile) {
    uint32_t width = job->tiling.width, height = job->tiling.height;
    uint32_t grid = looks_grid(job->tiling), patches = grid * grid;
    Corner corner = tiling_corner(job->tiling, tile);
    Rgba colours[PATCHES + 1]; // the last is the whole tile's, and stands in for a clear patch
    Sums whole = {0};
    for (uint32_t i = 0; i < patches; i++) {
        uint32_t left = i % grid * width / grid, right = (i % grid + 1) * width / grid;
        uint32_t top = i / grid * height / grid, bottom = (i / grid + 1) * height / grid;
        Sums sums = sum_patch(job->image, (Corner){corner.x + left, corner.y + top}, right - left,
                              bottom - top);
        colours[i] = mean_of(&sums);
        add(&whole, &sums);
    }
    colours[patches] = mean_of(&whole);
    Coordinates points[PATCHES + 1];
    colour_convert(job->tables, colours, patches + 1, points);

    int16_t *number = job->numbers + tile * looks_channels(job->tiling);
    for (uint32_t i = 0; i < patches; i++)
        for (size_t axis = 0; axis < AXES; axis++)
            *number++ =
                (int16_t)(points[colours[i].a ? i : patches].c[axis] / (COLOUR_UNIT / UNIT));
    // Times `grid`, it counts as much as a difference of lightness in every patch.
    *number = (int16_t)(deviation_of(&whole) * WHITE * UNIT * grid / UINT16_MAX);
}

static void measure_row(void *context, size_t row) {
    const Looking *job = context;
    for (size_t column = 0; column < job->tiling.columns; column++)
        measure_tile(job, row * job->tiling.columns + column);
}

int16_t *looks_measure(Tiling tiling, const Image *image, const ColourTables *tables,
                       Error *error) {
    Looking job = {.tiling = tiling, .image = image, .tables = tables};
    job.numbers =
        allocate(tiling_count(tiling), looks_channels(tiling) * sizeof *job.numbers, error);

    if (job.numbers) parallel_for(tiling.rows, measure_row, &job);
    return job.numbers;
}
