// Which way the picture's contours run.
//
// A gradient is kept as its square, taken as a complex number, so that opposite ones add up and do
// not cancel: the structure tensor. Blurring that carries each edge's direction into the flat
// areas beside it.
#include "lib/streak/internal.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>

enum {
    CELLS_A_SIDE = 192, // so that a picture gets the same strokes at any size
    FINE_RADIUS = 3,    // in cells, of the blur that follows contours
    BROAD_RADIUS = 12,  // and of that which fills the flat areas, at half the weight
    ROWS_READ = 3,      // at least, of each cell
};

typedef struct {
    int64_t sums[3]; // then means, in 12 bits
    int64_t count;   // of visible pixels
} Mean;

typedef struct {
    int64_t x, y;
} Square;

typedef struct {
    const Field *field;
    const pixsort_array *array;
    Mean *means;
} Survey;

static void average_row(void *context, size_t row) {
    const Survey *survey = context;
    const size_t pitch = survey->field->pitch, width = survey->array->width;
    Mean *means = survey->means + row * survey->field->columns;
    const size_t end = MIN((row + 1) * pitch, survey->array->height);
    for (size_t y = row * pitch; y < end; y += MAX(pitch / ROWS_READ, 1)) {
        for (size_t x = 0; x < width; x += pitch) {
            Rgba colours[CHUNK]; // the largest array's pitch is far less
            Mean *mean = means + x / pitch, sum = *mean;
            size_t count = MIN(width - x, pitch);
            array_read(survey->array, y * width + x, count, colours);
            for (const Rgba *colour = colours; colour < colours + count; colour++) {
                if (!colour->a) continue;
                sum.sums[0] += colour->r;
                sum.sums[1] += colour->g;
                sum.sums[2] += colour->b;
                sum.count++;
            }
            *mean = sum;
        }
    }
    for (Mean *mean = means; mean < means + survey->field->columns; mean++)
        for (int c = 0; c < 3 && mean->count; c++) mean->sums[c] /= 16 * mean->count;
}

static int32_t cell_at(const Field *field, int32_t x, int32_t y) {
    return MIN(MAX(y, 0), field->rows - 1) * field->columns + MIN(MAX(x, 0), field->columns - 1);
}

static int64_t size_of(Square square) {
    return integer_sqrt((uint64_t)(square.x * square.x + square.y * square.y));
}

// Scharr's weights, which favour no direction. A cell with nothing to see counts as this one.
static Square gradient_at(const Field *field, const Mean *means, int32_t x, int32_t y) {
    const Mean *own = means + cell_at(field, x, y);
    Square square = {0};
    for (int c = 0; c < 3 && own->count; c++) {
        int64_t gx = 0, gy = 0;
        for (int32_t dy = -1; dy <= 1; dy++) {
            for (int32_t dx = -1; dx <= 1; dx++) {
                const Mean *other = means + cell_at(field, x + dx, y + dy);
                int64_t value = (other->count ? other : own)->sums[c] * (dx && dy ? 3 : 10);
                gx += dx * value;
                gy += dy * value;
            }
        }
        square.x += (gx * gx - gy * gy) / 16; // so under 2^30 in all
        square.y += gx * gy / 8;
    }
    // An edge counts by its height and not the square, or the strongest would drown all near it.
    int64_t height = integer_sqrt(size_of(square)) + 1;
    return (Square){square.x * 256 / height, square.y * 256 / height};
}

// A box along one line of the grid. Beyond its ends there is nothing.
static void blur_line(const Square *from, Square *to, int32_t count, int32_t step, int32_t radius) {
    Square sum = {0};
    for (int32_t i = -radius; i < count; i++) {
        int32_t enters = i + radius, leaves = i - radius - 1;
        if (enters < count)
            sum = (Square){sum.x + from[enters * step].x, sum.y + from[enters * step].y};
        if (leaves >= 0)
            sum = (Square){sum.x - from[leaves * step].x, sum.y - from[leaves * step].y};
        if (i >= 0) to[i * step] = (Square){sum.x / (2 * radius + 1), sum.y / (2 * radius + 1)};
    }
}

// Three boxes make nearly a Gaussian, whose deviation is their radius.
static void blur(const Field *field, Square *squares, Square *spare, int32_t radius) {
    const int32_t columns = field->columns, rows = field->rows;
    for (int round = 0; round < 3; round++) {
        for (int32_t y = 0; y < rows; y++)
            blur_line(squares + y * columns, spare + y * columns, columns, 1, radius);
        for (int32_t x = 0; x < columns; x++)
            blur_line(spare + x, squares + x, rows, columns, radius);
    }
}

// At right angles to the square's root. Where there is no gradient at all, it is along the rows.
static Direction heading_of(Square square) {
    const int64_t size = size_of(square), one = (int64_t)HEADING_ONE * HEADING_ONE;
    if (!size) return (Direction){HEADING_ONE, 0};
    int32_t x = (int32_t)integer_sqrt(one * (size - square.x) / (2 * size));
    int32_t y = (int32_t)integer_sqrt(one * (size + square.x) / (2 * size));
    return (Direction){x, square.y > 0 ? -y : y};
}

bool field_find(Field *field, const pixsort_array *array, uint32_t side, Error *error) {
    const uint32_t pitch = MAX((side + CELLS_A_SIDE / 2) / CELLS_A_SIDE, 1);
    *field = (Field){(int32_t)divide_up(array->width, pitch),
                     (int32_t)divide_up(array->height, pitch), (int32_t)pitch, NULL};
    const int32_t count = field->columns * field->rows;
    Survey survey = {field, array, allocate(count, sizeof(Mean), error)};
    Square *fine = survey.means ? allocate(count, 3 * sizeof *fine, error) : NULL;
    if (fine && (field->headings = allocate(count, sizeof *field->headings, error))) {
        Square *broad = fine + count, *spare = broad + count;
        parallel_for(field->rows, average_row, &survey);
        for (int32_t i = 0; i < count; i++)
            fine[i] = broad[i] =
                gradient_at(field, survey.means, i % field->columns, i / field->columns);
        blur(field, fine, spare, FINE_RADIUS);
        blur(field, broad, spare, BROAD_RADIUS);
        for (int32_t i = 0; i < count; i++)
            field->headings[i] =
                heading_of((Square){2 * fine[i].x + broad[i].x, 2 * fine[i].y + broad[i].y});
    }
    free(survey.means);
    free(fine);
    return field->headings != NULL;
}

Direction field_heading(const Field *field, int32_t x, int32_t y, Direction before) {
    enum { ONE = 64 };
    // In cells, from the middle of the first.
    const int32_t u = MAX((2 * x + 1) * ONE / (2 * field->pitch) - ONE / 2, 0);
    const int32_t v = MAX((2 * y + 1) * ONE / (2 * field->pitch) - ONE / 2, 0);
    Direction sum = {0};
    for (int32_t corner = 0; corner < 4; corner++) {
        int32_t right = corner % 2, down = corner / 2;
        Direction own = field->headings[cell_at(field, u / ONE + right, v / ONE + down)];
        int32_t weight = (right ? u % ONE : ONE - u % ONE) * (down ? v % ONE : ONE - v % ONE);
        if (own.x * before.x + own.y * before.y < 0) weight = -weight;
        sum = (Direction){sum.x + own.x * weight, sum.y + own.y * weight};
    }
    sum = (Direction){sum.x / (ONE * ONE), sum.y / (ONE * ONE)};
    return sum.x || sum.y ? sum : before;
}
