// What holds a clip's flow still. A cell of the field keeps its heading while it keeps its colours.
//
// A heading that was found as a subject left would follow that subject's edge for good, as a wake.
// So a cell remembers how it was at rest, and goes back to that. Other colours become those of its
// rest only once they have lasted, and its heading is then found afresh.
#include "lib/streak/internal.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    NOISE = 8 * 16, // the most that a patch changes by while it counts as still: 8 levels
    SETTLING = 8,   // frames
    NEAR = 1,       // cells around one that settles, which the contour that it had will have turned
};

typedef struct {
    int16_t colours[PATCHES_A_CELL * PATCHES_A_CELL * 3];
    Direction heading;
} Look;

typedef struct {
    Look at_rest, passing;
    uint32_t age; // the frames that it has been as `passing`, or 0 at rest
} Cell;

struct FlowMemory {
    atomic_uint users;
    pthread_mutex_t lock;
    uint32_t width, height; // of the frames
    Cell *cells;
};

FlowMemory *flow_memory_create(Error *error) {
    FlowMemory *memory = allocate(1, sizeof *memory, error);
    if (memory) *memory = (FlowMemory){.users = 1, .lock = PTHREAD_MUTEX_INITIALIZER};
    return memory;
}

FlowMemory *flow_memory_share(FlowMemory *memory) {
    if (memory) memory->users++;
    return memory;
}

void flow_memory_release(FlowMemory *memory) {
    if (!memory || --memory->users) return;
    pthread_mutex_destroy(&memory->lock);
    free(memory->cells);
    free(memory);
}

static Look look_of(const Survey *survey, const Field *field, int32_t cell) {
    const int32_t left = cell % field->columns * PATCHES_A_CELL,
                  top = cell / field->columns * PATCHES_A_CELL;
    Look look = {.heading = field->headings[cell]};
    int16_t *to = look.colours;
    for (int32_t y = top; y < MIN(top + PATCHES_A_CELL, survey->rows); y++)
        for (int32_t x = left; x < MIN(left + PATCHES_A_CELL, survey->columns); x++)
            for (int c = 0; c < 3; c++)
                *to++ = (int16_t)survey->means[y * survey->columns + x].sums[c];
    return look;
}

static bool are_alike(const Look *a, const Look *b) {
    bool alike = true;
    for (size_t i = 0; i < COUNT_OF(a->colours); i++)
        alike &= abs(a->colours[i] - b->colours[i]) <= NOISE;
    return alike;
}

static void renew_around(Cell *cells, const Field *field, int32_t cell) {
    const int32_t column = cell % field->columns, row = cell / field->columns;
    for (int32_t y = MAX(row - NEAR, 0); y <= MIN(row + NEAR, field->rows - 1); y++)
        for (int32_t x = MAX(column - NEAR, 0); x <= MIN(column + NEAR, field->columns - 1); x++) {
            const int32_t i = y * field->columns + x;
            if (!cells[i].age) cells[i].at_rest.heading = field->headings[i];
        }
}

static void take_frame(Cell *cells, const Survey *survey, const Field *field, bool is_first) {
    const int32_t count = field->columns * field->rows;
    for (int32_t i = 0; i < count; i++) {
        Cell *cell = cells + i;
        const Look look = look_of(survey, field, i);
        if (is_first) cell->at_rest = look;
        if (!cell->age || !are_alike(&cell->passing, &look)) {
            cell->passing = look;
            cell->age = !are_alike(&cell->at_rest, &look);
        } else if (++cell->age == SETTLING) {
            *cell = (Cell){.at_rest = look};
            renew_around(cells, field, i);
        }
    }
    for (int32_t i = 0; i < count; i++)
        field->headings[i] = cells[i].age ? cells[i].passing.heading : cells[i].at_rest.heading;
}

// A frame of another size begins anew.
bool flow_memory_hold(FlowMemory *memory, const Survey *survey, const Field *field, Error *error) {
    pthread_mutex_lock(&memory->lock);
    const bool is_first = !memory->cells || memory->width != survey->array->width ||
                          memory->height != survey->array->height;
    if (is_first) {
        free(memory->cells);
        memory->cells =
            allocate((size_t)field->columns * field->rows, sizeof *memory->cells, error);
        memory->width = survey->array->width;
        memory->height = survey->array->height;
    }
    const bool ok = memory->cells;
    if (ok) take_frame(memory->cells, survey, field, is_first);
    pthread_mutex_unlock(&memory->lock);
    return ok;
}
