#include "cli/job/arrange.h"

#include "cli/plan/names.h"
#include "compose/grid.h"
#include "compose/reindex.h"
#include "compose/shape/shape.h"
#include "compose/shuffle.h"
#include "compose/view.h"
#include "core/size.h"
#include "io/palette/formats.h"

#include <stdlib.h>

// The input's distance has to be taken before its arrangement is lost.
static bool replace_image(Task *task, Image *next) {
    Image *image = &task->picture.image;
    bool measured = !task->reports_distances || task->knows_before ||
                    task_distance(task, image, &task->distance_before, &task->error);
    task->knows_before = true;
    image_free(image);
    *image = *next;
    return measured;
}

static bool take_palette(Task *task) {
    Image *image = &task->picture.image;
    if (image->colour != COLOUR_INDEXED)
        return FAIL(&task->error,
                    "--reindex needs an indexed picture, and this is not one; drop it, "
                    "or use --unique to sort the colours alone");
    task->indexed = *image;
    return reindex_lay_out(&task->indexed, MAX(task->command->columns, 1), image, &task->error);
}

static bool take_distinct(Task *task, Format source) {
    uint32_t columns = task->command->columns;
    return format_is_palette(source)
               ? palette_drop_repeats(&task->picture, columns, &task->error)
               : grid_keep_distinct(&task->picture.image, columns, &task->error);
}

bool arrange_layout(Task *task, const Aids *aids, Format source) {
    const Command *command = task->command;
    const Image *image = &task->picture.image;
    bool unique = command->given[OPTION_UNIQUE];
    if (command->given[OPTION_REINDEX]) return take_palette(task);
    if (unique && !take_distinct(task, source)) return false;
    Image next;
    if (command->aids[AID_SHAPE])
        return shape_pour(image, &aids->pictures[AID_SHAPE].image, command->given[OPTION_FIT],
                          &next, &task->error) &&
               replace_image(task, &next);
    // A palette that is read comes in its columns already.
    if (!command->columns || unique || format_is_palette(source) ||
        !format_is_palette(task->format))
        return true;
    return grid_gather(image, command->columns, &next, &task->error) && replace_image(task, &next);
}

static bool shuffle(Task *task, const uint8_t *masked) {
    const Image *image = &task->picture.image;
    Error *error = &task->error;
    size_t pixels = image_pixels(image);
    uint8_t *movable = allocate(pixels, 1, error);
    View view = {0};
    bool ok = movable && view_open(image, &view, error);
    view.array.movable = masked;
    ok = ok && pixsort_find_movable(&view.array, &task->options, movable, error) == PIXSORT_OK;
    view_close(&view);
    uint32_t *origins = ok ? shuffle_origins(movable, pixels, task->options.seed, error) : NULL;
    free(movable);
    Image shuffled;
    ok = origins && image_permute(image, origins, &shuffled, error) &&
         replace_image(task, &shuffled);
    free(origins);
    return ok;
}

static bool make_job(Task *task, const Framed *framed) {
    Error *error = &task->error;
    pixsort_options options = task->options;
    View view = {0}, wanted = {0};
    if (task->command->aids[AID_TARGET]) options.target = &wanted.array;
    if (task->command->aids[AID_GUIDE]) options.guide = &wanted.array;
    options.fade = framed->fade;
    pixsort_streaks streaks = task->command->streaks;
    streaks.break_map = framed->breaks;
    if (options.streaks) options.streaks = &streaks;
    bool ok = view_open(&task->picture.image, &view, error) &&
              (!framed->wanted.samples || view_open(&framed->wanted, &wanted, error));
    view.array.movable = framed->movable;
    ok = ok && pixsort_job_create(&view.array, &options, &task->job, error) == PIXSORT_OK;
    view_close(&view);
    view_close(&wanted);
    return ok;
}

bool arrange_job(Task *task, const Aids *aids) {
    const Command *command = task->command;
    Framed framed;
    bool ok = aids_frame(aids, command, &task->picture.image, &framed, &task->error) &&
              (!command->given[OPTION_SHUFFLE] || shuffle(task, framed.movable)) &&
              (!command_sorts(command) || make_job(task, &framed));
    framed_free(&framed);
    return ok;
}
