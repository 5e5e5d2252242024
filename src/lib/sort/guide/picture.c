// A picture's wishes: its colours, seen from as far as the grid's cells are large.
#include "base/array.h"
#include "base/parallel.h"
#include "lib/sort/guide.h"

enum { CHUNK = 512, SAMPLES = 1 << 12 }; // a chunk holds whole cells of any level
enum { STRESS = 20 }; // the eye reads a shape by its lightness, more than by its hue

// Adds up colours by their alphas.
typedef struct {
    uint64_t r, g, b, weight;
} Blend;

static void blend_add(Blend *blend, Rgba colour, uint64_t weight) {
    *blend = (Blend){blend->r + colour.r * weight, blend->g + colour.g * weight,
                     blend->b + colour.b * weight, blend->weight + weight};
}

static Rgba blend_colour(Blend blend) {
    uint64_t weight = MAX(blend.weight, 1);
    return (Rgba){(uint16_t)(blend.r / weight), (uint16_t)(blend.g / weight),
                  (uint16_t)(blend.b / weight), UINT16_MAX};
}

static Rgba mean_colour(const pixsort_array *array) {
    Blend blend = {0};
    for (size_t i = 0; i < array_cells(array); i += array_cells(array) / SAMPLES | 1) {
        Rgba colour;
        array_read(array, i, 1, &colour);
        blend_add(&blend, colour, colour.a);
    }
    return blend_colour(blend);
}

typedef struct {
    const pixsort_array *picture;
    uint32_t halvings;
    Rgba ground; // the image's own mean, which attracts no colour more than another
    ColourTables tables;
    size_t columns;
    Coordinates *wishes;
} Reading;

static void read_row(void *context, size_t row) {
    const Reading *work = context;
    size_t width = work->picture->width, top = row << work->halvings;
    size_t bottom = MIN((row + 1) << work->halvings, work->picture->height);
    for (size_t left = 0; left < width; left += CHUNK) {
        size_t count = MIN(width - left, CHUNK), cells = divide_up(count, 1U << work->halvings);
        Rgba colours[CHUNK];
        Blend blends[CHUNK] = {0};
        for (size_t y = top; y < bottom; y++) {
            array_read(work->picture, y * width + left, count, colours);
            for (size_t i = 0; i < count; i++) {
                Blend *blend = &blends[i >> work->halvings];
                blend_add(blend, colours[i], colours[i].a);
                if (colours[i].a < UINT16_MAX)
                    blend_add(blend, work->ground, UINT16_MAX - colours[i].a);
            }
        }
        for (size_t i = 0; i < cells; i++) colours[i] = blend_colour(blends[i]);
        Coordinates *wishes = work->wishes + row * work->columns + (left >> work->halvings);
        colour_convert(&work->tables, colours, cells, wishes);
        colour_stress_lightness(work->tables.space, STRESS, wishes, cells);
    }
}

void wishes_from_picture(const Wishes *wishes, const GuideOrder *order) {
    Reading work = {order->options->guide, wishes->level, mean_colour(order->array),
                    .columns = (size_t)wishes->grid.width, .wishes = wishes->at};
    colour_tables_fill(&work.tables, order->options->space);
    parallel_for((size_t)wishes->grid.height, read_row, &work);
}
