#include "cli/job/task.h"

#include "compose/tiles/looks.h"
#include "compose/view.h"

#include <stdlib.h>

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
    task->album = (Album){.count = task->album.count, .left_out = task->album.left_out};
    image_free(&task->previous);
    table_free(&task->table);
    free(task->seats.items);
    task->seats.items = NULL;
    free(task->origins);
    task->origins = NULL;
}
