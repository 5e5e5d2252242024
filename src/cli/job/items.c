#include "cli/job/items.h"

#include "base/base.h"
#include "cli/options/tables.h"
#include "cli/report/reading.h"
#include "lib/cells/layout.h"

#include <math.h>
#include <stdlib.h>

// A name that implies no format, such as - or /dev/null, gives the input's.
bool items_choose_format(Task *task, TableFormat input) {
    const char *path = task->entry->output;
    if (!tables_check_output(path, &task->error)) return false;
    TableFormat named = table_format_of_name(path);
    task->table_format = named ? named : input;
    return true;
}

// Whether the cell that an item starts in means something to the user.
static bool keeps_places(const Task *task) {
    const Command *command = task->command;
    return task->table.width || command->aids[AID_MASK] || command->sort.has_reach ||
           command->sort.radius;
}

// The seats hold the numbers from 0, and get rows for them. An item with no values stays where it
// starts, so those go last, where they leave no holes among the rest.
static void seat_rows(Task *task) {
    const Table *table = &task->table;
    uint32_t *seat = task->seats.items;
    bool keeps = keeps_places(task);
    for (int is_last = 0; is_last < (keeps ? 1 : 2); is_last++) {
        for (uint32_t row = 0; row < table->count; row++) {
            bool is_blank = table_is_blank(table, row);
            if (!keeps && (is_blank || table_has_values(table, row) == is_last)) continue;
            while (*seat == PIXSORT_EMPTY) seat++;
            *seat++ = is_blank ? PIXSORT_EMPTY : row;
        }
    }
}

bool items_seat(Task *task, const Aids *aids) {
    const Command *command = task->command;
    const Table *table = &task->table;
    Seats *seats = &task->seats;
    size_t count = table->count - (keeps_places(task) ? 0 : table->blanks);
    if (!(command->aids[AID_SHAPE]
              ? seats_in_shape(count, &aids->pictures[AID_SHAPE].image, seats, &task->error)
              : seats_in_rows(count, command->columns ? command->columns : table->width, seats,
                              &task->error)))
        return false;
    seat_rows(task);
    task->picture.image = (Image){.width = seats->width, .height = seats->height};
    task->options.number_channels = table->channels;
    return true;
}

pixsort_array items_array(const Table *table, const Seats *seats) {
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = table->values,
                           .width = seats->width,
                           .height = seats->height,
                           .sample_type = table->precise ? PIXSORT_F64 : PIXSORT_F32,
                           .channels = table->channels,
                           .content = PIXSORT_NUMBERS,
                           .item_count = table->count,
                           .items = seats->items};
}

static bool measure(const Task *task, const Seats *seats, double *distance, Error *error) {
    pixsort_array array = items_array(&task->table, seats);
    return pixsort_distance(&array, 0, distance, error) == PIXSORT_OK;
}

static bool shuffle(Task *task, const uint8_t *mask) {
    Error *error = &task->error;
    size_t cells = image_pixels(&task->picture.image);
    uint8_t *movable = allocate(cells, 1, error);
    for (size_t i = 0; movable && i < cells; i++)
        movable[i] = task->seats.items[i] != PIXSORT_EMPTY &&
                     table_has_values(&task->table, task->seats.items[i]) && (!mask || mask[i]);
    uint32_t *origins = movable ? shuffle_origins(movable, cells, task->options.seed, error) : NULL;
    task->knows_before = true;
    Seats shuffled = {0};
    bool ok =
        origins &&
        (!task->reports_distances || measure(task, &task->seats, &task->distance_before, error)) &&
        seats_permute(&task->seats, origins, &shuffled, error);
    free(movable);
    free(origins);
    free(task->seats.items);
    task->seats = shuffled;
    return ok;
}

bool items_make_job(Task *task, const Aids *aids) {
    const Command *command = task->command;
    Framed framed;
    bool ok = aids_frame(aids, command, &task->picture, &framed, &task->error) &&
              (!command->given[OPTION_SHUFFLE] || shuffle(task, framed.movable));
    pixsort_array array = items_array(&task->table, &task->seats);
    array.movable = framed.movable;
    ok = ok && (!command_sorts(command) ||
                pixsort_job_create(&array, &task->options, &task->job, &task->error) == PIXSORT_OK);
    framed_free(&framed);
    if (ok) reading_say(task, aids->console);
    return ok;
}

// The task's own seats, or `scratch`, which the caller frees.
static const Seats *arranged(const Task *task, Seats *scratch, Error *error) {
    if (!task->origins) return &task->seats;
    return seats_permute(&task->seats, task->origins, scratch, error) ? scratch : NULL;
}

Output *items_save_uncommitted(const Task *task, const char *path, Error *error) {
    _Static_assert((uint32_t)GRID_EMPTY == PIXSORT_EMPTY, "seats are written as they stand");
    Seats scratch = {0};
    const Seats *seats = arranged(task, &scratch, error);
    if (!seats) return NULL;
    ItemGrid grid = {(const int32_t *)seats->items, seats->width, seats->height, task->table.count,
                     task->table.label ? task->table.label->cells : NULL};
    Output *output = table_save_uncommitted(&grid, path, task->table_format, error);
    free(scratch.items);
    return output;
}

bool items_measure(Task *task, Error *error) {
    Seats scratch = {0};
    const Seats *seats = arranged(task, &scratch, error);
    bool ok = seats && measure(task, seats, &task->distance_after, error) &&
              (task->knows_before || measure(task, &task->seats, &task->distance_before, error));
    free(scratch.items);
    return ok && isfinite(task->distance_before) && isfinite(task->distance_after);
}
