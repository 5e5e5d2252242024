#include "cli/job/arrange.h"

#include "base/base.h"
#include "cli/files/files.h"
#include "cli/job/items.h"
#include "cli/job/tiles.h"
#include "formats/picture.h"
#include "lib/cells/layout.h"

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

static bool pour(Task *task, const Image *shape) {
    const Image *image = &task->picture.image;
    Image poured;
    if (!shape_pour(image, shape, task->command->given[OPTION_FIT], &poured, &task->error))
        return false;
    bool kept = !command_travels(task->command) ||
                shape_centre(image, poured.width, poured.height, &task->unarranged, &task->error);
    return replace_image(task, &poured) && kept;
}

bool arrange_layout(Task *task, const Aids *aids, Format source) {
    const Command *command = task->command;
    const Image *image = &task->picture.image;
    bool unique = command->given[OPTION_UNIQUE];
    if (task->table_format) return items_seat(task, aids);
    if (command->given[OPTION_REINDEX]) return take_palette(task);
    // A palette's file has no profile.
    if (format_is_palette(task->format) && !recolour_to_srgb(&task->picture, &task->error))
        return false;
    if (unique && !take_distinct(task, source)) return false;
    if (command->aids[AID_SHAPE]) return pour(task, &aids->pictures[AID_SHAPE].image);
    // A palette that is read comes in its columns already.
    if (!command->columns || unique || format_is_palette(source) ||
        !format_is_palette(task->format))
        return true;
    Image next;
    return grid_gather(image, command->columns, &next, &task->error) && replace_image(task, &next);
}

// Options such as --iters 0 or a threshold hold back a sort, but not a shuffle.
static uint8_t *find_movable_cells(Task *task, const Framed *framed) {
    pixsort_options options = {.translucent = task->command->sort.translucent,
                               .fade = framed->fade};
    return task_find_movable(task, framed->movable, options, &task->error);
}

static bool shuffle(Task *task, const Framed *framed) {
    const Image *image = &task->picture.image;
    Error *error = &task->error;
    uint8_t *movable = find_movable_cells(task, framed);
    uint32_t *origins =
        movable ? shuffle_origins(movable, task_cell_count(task), task->options.seed, error) : NULL;
    free(movable);
    bool keeps = command_travels(task->command) && !task->unarranged.samples;
    Image shuffled;
    bool ok = origins && (!keeps || image_copy(image, &task->unarranged, error)) &&
              task_permute(task, origins, &shuffled, error) && replace_image(task, &shuffled);
    if (task->tiling.side)
        task->shuffle = origins;
    else
        free(origins);
    return ok;
}

static bool make_job(Task *task, Framed *framed) {
    Error *error = &task->error;
    if (task->tiling.side && !tiles_frame(task, find_movable_cells(task, framed), framed, error))
        return false;
    if (task->tiling.side && task->options.number_channels) return tiles_make_job(task, framed);
    pixsort_options options = task->options;
    View view = {0}, wanted = {0};
    if (task->command->aids[AID_TARGET]) options.target = &wanted.array;
    if (task->command->aids[AID_GUIDE]) options.guide = &wanted.array;
    options.fade = framed->fade;
    pixsort_streaks streaks = tiles_streaks(task->command);
    streaks.break_map = framed->breaks;
    if (options.streaks) options.streaks = &streaks;
    Image means = {0};
    const Image *cells = task_cells(task, &task->picture.image, &means, error);
    bool ok = cells && view_open(cells, &view, error) &&
              (!framed->wanted.samples || view_open(&framed->wanted, &wanted, error));
    view.array.movable = framed->movable;
    ok = ok && pixsort_job_create(&view.array, &options, &task->job, error) == PIXSORT_OK;
    view_close(&view);
    view_close(&wanted);
    image_free(&means);
    return ok;
}

bool arrange_job(Task *task, const Aids *aids) {
    if (task->table_format) return items_make_job(task, aids);
    const Command *command = task->command;
    Framed framed;
    bool ok = aids_frame(aids, command, &task->picture, &framed, &task->error) &&
              (!command->given[OPTION_SHUFFLE] || shuffle(task, &framed)) &&
              (!command_travels(command) || command->aids[AID_SHAPE] ||
               (task->movable = find_movable_cells(task, &framed))) &&
              (!command_sorts(command) || make_job(task, &framed));
    framed_free(&framed);
    return ok;
}
