#include "cli/job/task.h"

#include "base/base.h"
#include "lib/cells/layout.h"
#include "lib/cells/tiles.h"

#include <stdlib.h>
#include <string.h>

GridSize task_grid(const Task *task, uint32_t width, uint32_t height) {
    const Tiling *tiling = &task->tiling;
    return tiling->side ? (GridSize){tiling->columns, tiling->rows} : (GridSize){width, height};
}

size_t task_cell_count(const Task *task) {
    return task->tiling.side ? tiling_count(task->tiling) : image_pixels(&task->picture.image);
}

const Image *task_cells(const Task *task, const Image *image, Image *scratch, Error *error) {
    if (!task->tiling.side) return image;
    return looks_means(task->tiling, image, scratch, error) ? scratch : NULL;
}

uint8_t *find_movable_pixels(const Image *image, const uint8_t *mask, pixsort_options options,
                             Error *error) {
    uint8_t *movable = allocate(image_pixels(image), 1, error);
    View view = {0};
    bool ok = movable && view_open(image, &view, error);
    view.array.movable = mask;
    options.size = sizeof options;
    ok = ok && pixsort_find_movable(&view.array, &options, movable, error) == PIXSORT_OK;
    view_close(&view);
    if (ok) return movable;
    free(movable);
    return NULL;
}

uint8_t *task_find_movable(const Task *task, const uint8_t *mask, pixsort_options options,
                           Error *error) {
    if (task->album.count) {
        uint8_t *filled = allocate(task_cell_count(task), 1, error);
        return filled ? memset(filled, 1, task->album.count) : NULL;
    }
    const Image *image = &task->picture.image;
    uint8_t *pixels = find_movable_pixels(image, mask, options, error);
    if (!pixels || !task->tiling.side) return pixels;
    uint8_t *tiles = tiling_least(task->tiling, pixels, image->width, error);
    free(pixels);
    return tiles;
}

bool task_permute(const Task *task, const uint32_t *origins, Image *moved, Error *error) {
    const Image *image = &task->picture.image;
    return task->tiling.side ? tiling_permute(task->tiling, image, origins, moved, error)
                             : image_permute(image, origins, moved, error);
}

bool task_distance(const Task *task, const Image *image, double *distance, Error *error) {
    View view;
    bool ok =
        view_open(image, &view, error) &&
        pixsort_distance(&view.array, task->command->sort.space, distance, error) == PIXSORT_OK;
    view_close(&view);
    return ok;
}

bool task_ends_run(const Task *task) {
    return task->outcome == OUTCOME_FATAL ||
           (task->outcome == OUTCOME_FAILED && task->command->given[OPTION_SEQUENCE]);
}

void task_clear(Task *task) {
    pixsort_job_free(task->job);
    task->job = NULL;
    picture_free(&task->picture);
    image_free(&task->indexed);
    image_free(&task->unarranged);
    free(task->movable);
    task->movable = NULL;
    free(task->shuffle);
    task->shuffle = NULL;
    free(task->album.names);
    free(task->album.rows);
    table_free(&task->album.features);
    task->album = (Album){.left_out = task->album.left_out};
    image_free(&task->previous);
    table_free(&task->table);
    free(task->seats.items);
    task->seats.items = NULL;
    free(task->origins);
    task->origins = NULL;
}
