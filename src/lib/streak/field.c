// Which way the picture's contours run.
//
// A gradient is kept as its square, taken as a complex number, so that opposite ones add up and do
// not cancel: the structure tensor. Blurring that carries each edge's direction into the flat
// areas beside it.
//
// A path that moves by a fraction of a pixel gets other pixels, and sorts differently. A field that
// followed the picture exactly would let a camera's noise do that to every path in every frame. So
// a cell has one of a few headings, and noise leaves nearly all cells exactly as they were.
// Only a clear contour, which noise hardly turns, is followed more closely.
#include "lib/streak/internal.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    PATCHES_A_SIDE = 192, // so that a picture gets the same strokes at any size
    ROWS_READ = 3,        // at least, of each patch
    FINE_RADIUS = 1,      // in cells, of the blur that follows contours
    BROAD_RADIUS = 6,     // and of that which fills the flat areas
    BROAD_SHARE = 4,      // which has one part in this of the weight
    HEADINGS = 48,        // in half a turn. With few, strokes cut notches in a round edge
    COARSE = 4,           // away from clear contours, only one in this many is used
};

enum {
    LEVEL = 128,       // the height of a gradient of one level in 255 a patch, in one channel
    FAINT = 4 * LEVEL, // a gradient of this height counts half
    WEIGHT = 256,      // of a gradient, for each unit of its height
    CELL_LEVEL = PATCHES_A_CELL * PATCHES_A_CELL * WEIGHT * LEVEL, // a LEVEL in each of its patches
    CLEAR = 5 * CELL_LEVEL, // a cell's square is at least this large on a clear contour
    // As if every patch had a slight edge along the rows, which decides where only noise would.
    LEAN = CELL_LEVEL / 20,
};

typedef struct {
    int64_t x, y;
} Square;

static void average_row(void *context, size_t row) {
    const Survey *survey = context;
    const size_t pitch = survey->pitch, width = survey->array->width;
    const size_t chunk = CHUNK / pitch * pitch; // the largest array's pitch is far less
    Mean *means = survey->means + row * survey->columns;
    const size_t end = MIN((row + 1) * pitch, survey->array->height);
    for (size_t y = row * pitch; y < end; y += MAX(pitch / ROWS_READ, 1)) {
        Mean *mean = means;
        for (size_t x = 0; x < width; x += chunk) {
            Rgba colours[CHUNK];
            const size_t count = MIN(width - x, chunk);
            array_read(survey->array, y * width + x, count, colours);
            for (size_t first = 0; first < count; first += pitch) {
                Mean sum = *mean;
                for (size_t i = first; i < MIN(first + pitch, count); i++) {
                    if (!colours[i].a) continue;
                    sum.sums[0] += colours[i].r;
                    sum.sums[1] += colours[i].g;
                    sum.sums[2] += colours[i].b;
                    sum.count++;
                }
                *mean++ = sum;
            }
        }
    }
    for (Mean *mean = means; mean < means + survey->columns; mean++)
        for (int c = 0; c < 3 && mean->count; c++) mean->sums[c] /= 16 * mean->count;
}

static const Mean *mean_at(const Survey *survey, int32_t x, int32_t y) {
    return survey->means + MIN(MAX(y, 0), survey->rows - 1) * survey->columns +
           MIN(MAX(x, 0), survey->columns - 1);
}

static int64_t size_of(Square square) {
    return integer_sqrt(square.x * square.x + square.y * square.y);
}

// Scharr's weights, which favour no direction. A patch with nothing to see counts as this one.
static Square gradient_at(const Survey *survey, int32_t x, int32_t y) {
    const Mean *own = mean_at(survey, x, y);
    if (!own->count) return (Square){0};
    int64_t gx[3] = {0}, gy[3] = {0};
    for (int32_t dy = -1; dy <= 1; dy++) {
        for (int32_t dx = -1; dx <= 1; dx++) {
            const Mean *other = mean_at(survey, x + dx, y + dy);
            for (int c = 0; c < 3; c++) {
                int32_t value = (other->count ? other : own)->sums[c] * (dx && dy ? 3 : 10);
                gx[c] += dx * value;
                gy[c] += dy * value;
            }
        }
    }
    Square square = {0};
    for (int c = 0; c < 3; c++) {
        square.x += (gx[c] * gx[c] - gy[c] * gy[c]) / 16; // so under 2^30 in all
        square.y += gx[c] * gy[c] / 8;
    }
    // An edge counts by its height and not the square, or the strongest would drown all near it.
    // One that is faint may be noise, and counts for less still.
    const int64_t height = integer_sqrt(size_of(square));
    return (Square){square.x * WEIGHT / (height + FAINT), square.y * WEIGHT / (height + FAINT)};
}

// A tent along one line of the grid. Beyond its ends there is nothing.
static void blur_line(const Square *from, Square *to, int32_t count, int32_t step, int32_t radius) {
    const int32_t total = (radius + 1) * (radius + 1);
    for (int32_t i = 0; i < count; i++) {
        Square sum = {0};
        for (int32_t j = MAX(i - radius, 0); j < MIN(i + radius + 1, count); j++) {
            sum.x += from[j * step].x * (radius + 1 - abs(j - i));
            sum.y += from[j * step].y * (radius + 1 - abs(j - i));
        }
        to[i * step] = (Square){sum.x / total, sum.y / total};
    }
}

static void blur(const Field *field, Square *squares, Square *spare, int32_t radius) {
    const int32_t columns = field->columns, rows = field->rows;
    for (int32_t y = 0; y < rows; y++)
        blur_line(squares + y * columns, spare + y * columns, columns, 1, radius);
    for (int32_t x = 0; x < columns; x++) blur_line(spare + x, squares + x, rows, columns, radius);
}

// The choice that is most nearly at right angles to the square's root, and so has the square that
// is most nearly opposite.
static Direction heading_of(Square square, const Direction *choices, int stride) {
    const Direction *best = choices;
    int64_t least = INT64_MAX;
    for (const Direction *d = choices; d < choices + HEADINGS; d += stride) {
        const int64_t along = square.x * (d->x * d->x - d->y * d->y) + square.y * 2 * d->x * d->y;
        if (along >= least) continue;
        least = along;
        best = d;
    }
    return *best;
}

// `fine` is zeroed, and has room for three of each cell. The broad blur would let a passing subject
// turn strokes far from it, so no cell puts more than CLEAR into it, and a clear one takes nothing.
static void choose_headings(const Field *field, const Survey *survey, Square *fine) {
    const int32_t count = field->columns * field->rows;
    Square *broad = fine + count, *spare = broad + count;
    for (int32_t y = 0; y < survey->rows; y++) {
        for (int32_t x = 0; x < survey->columns; x++) {
            const int32_t i = y / PATCHES_A_CELL * field->columns + x / PATCHES_A_CELL;
            const Square square = gradient_at(survey, x, y);
            fine[i] = (Square){fine[i].x + square.x, fine[i].y + square.y};
        }
    }
    for (int32_t i = 0; i < count; i++) {
        const int64_t size = MAX(size_of(fine[i]), CLEAR);
        broad[i] = (Square){fine[i].x * CLEAR / size, fine[i].y * CLEAR / size};
    }
    blur(field, fine, spare, FINE_RADIUS);
    blur(field, broad, spare, BROAD_RADIUS);
    Direction choices[HEADINGS];
    for (int i = 0; i < HEADINGS; i++) {
        const Direction unit = direction_at(2 * QUARTER_TURN * i / HEADINGS);
        choices[i] =
            (Direction){unit.x / (UNIT_LENGTH / HEADING_ONE), unit.y / (UNIT_LENGTH / HEADING_ONE)};
    }
    for (int32_t i = 0; i < count; i++) {
        const Square filled = {fine[i].x + broad[i].x / BROAD_SHARE - LEAN,
                               fine[i].y + broad[i].y / BROAD_SHARE};
        field->headings[i] = size_of(fine[i]) >= CLEAR ? heading_of(fine[i], choices, 1)
                                                       : heading_of(filled, choices, COARSE);
    }
}

bool field_find(Field *field, const pixsort_array *array, uint32_t side, FlowMemory *memory,
                Error *error) {
    const int32_t pitch = (int32_t)MAX((side + PATCHES_A_SIDE * 3 / 4) / PATCHES_A_SIDE, 1);
    Survey survey = {array, (int32_t)divide_up(array->width, pitch),
                     (int32_t)divide_up(array->height, pitch), pitch, NULL};
    *field = (Field){(int32_t)divide_up(survey.columns, PATCHES_A_CELL),
                     (int32_t)divide_up(survey.rows, PATCHES_A_CELL), pitch * PATCHES_A_CELL, NULL};
    const int32_t count = field->columns * field->rows;
    survey.means = allocate((size_t)survey.columns * survey.rows, sizeof(Mean), error);
    Square *squares = survey.means ? allocate(count, 3 * sizeof *squares, error) : NULL;
    bool ok = squares && (field->headings = allocate(count, sizeof *field->headings, error));
    if (ok) {
        parallel_for(survey.rows, average_row, &survey);
        choose_headings(field, &survey, squares);
    }
    ok = ok && (!memory || flow_memory_hold(memory, &survey, field, error));
    free(survey.means);
    free(squares);
    return ok;
}

Direction field_heading(const Field *field, int32_t x, int32_t y, Direction before) {
    const int32_t column = MIN(MAX(x, 0) / field->pitch, field->columns - 1);
    const int32_t row = MIN(MAX(y, 0) / field->pitch, field->rows - 1);
    const Direction own = field->headings[row * field->columns + column];
    return own.x * before.x + own.y * before.y < 0 ? (Direction){-own.x, -own.y} : own;
}
