#include "cli/job/task.h"

#include "compose/view.h"

#include <stdlib.h>

bool task_distance(const Task *task, const Image *image, double *distance, Error *error) {
    View view;
    bool ok = view_open(image, &view, error) &&
              pixsort_distance(&view.array, task->options.space, distance, error) == PIXSORT_OK;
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
    image_free(&task->previous);
    free(task->origins);
    task->origins = NULL;
}
