#include "cli/job/album.h"

#include "base/base.h"
#include "cli/files/files.h"
#include "cli/job/features.h"
#include "cli/job/thumbnails.h"
#include "cli/job/tiles.h"
#include "cli/report/reading.h"
#include "formats/read.h"
#include "formats/write.h"
#include "lib/cells/tiles.h"

#include <stdlib.h>

static bool read_features(Task *task, Console *console) {
    const char *path = task->command->features;
    const Entry *entry = task->entry;
    Album *album = &task->album;
    TableOptions options = task->command->table;
    options.keeps_names = true;
    if (!table_read(path, &options, &album->features, &task->error) ||
        !features_match(&album->features, options.label, entry->pictures, entry->picture_count,
                        album->rows, &album->matched_by, &task->error))
        return blame(&task->error, path);
    reading_say(task, console);
    return true;
}

static TableFormat list_format(const char *path) {
    return table_format_of_name(path) == TABLE_TSV ? TABLE_TSV : TABLE_CSV;
}

bool album_open(Task *task, Console *console) {
    const Command *command = task->command;
    const char *list = command->sheet_list;
    Album *album = &task->album;
    Image *sheet = &task->picture.image;
    Error *error = &task->error;
    size_t count = task->entry->picture_count;
    if (!sheet_lay_out(command->style, count, &task->tiling, sheet, error))
        return blame(error, command->sheet);
    if (list && !table_check_output(list, list_format(list), error)) return blame(error, list);
    if (!(album->rows = allocate(count, sizeof *album->rows, error)) ||
        !(album->names = allocate(count, sizeof *album->names, error)))
        return false;
    for (size_t i = 0; i < count; i++) album->rows[i] = i;
    return !command->features || read_features(task, console);
}

bool album_gather(Task *task, Console *console) {
    const Entry *entry = task->entry;
    Album *album = &task->album;
    Image *thumbnails = allocate(entry->picture_count, sizeof *thumbnails, &task->error);
    if (!thumbnails) return false;
    thumbnails_make(task, console, thumbnails);
    for (size_t i = 0; i < entry->picture_count; i++) {
        if (!thumbnails[i].samples) continue;
        thumbnails[album->count] = thumbnails[i];
        album->names[album->count] = entry->pictures[i];
        album->rows[album->count++] = album->rows[i];
    }
    album->left_out = entry->picture_count - album->count;
    bool ok = album->count
                  ? sheet_assemble(task->command->style, thumbnails, album->count, &task->tiling,
                                   &task->picture.image, &task->error)
                  : FAIL(&task->error, "none of its files could be read, so it is not written");
    for (size_t i = 0; i < album->count; i++) image_free(&thumbnails[i]);
    free(thumbnails);
    return ok || blame(&task->error, entry->output);
}

bool album_write_list(Task *task) {
    const char *path = task->command->sheet_list;
    const Album *album = &task->album;
    uint32_t *cells = tiles_trace(task, &task->error);
    if (!cells) return blame(&task->error, path);
    for (size_t tile = album->count; tile < tiling_count(task->tiling); tile++)
        cells[tile] = (uint32_t)GRID_EMPTY;
    ItemGrid grid = {.cells = (const int32_t *)cells,
                     .width = task->tiling.columns,
                     .height = task->tiling.rows,
                     .count = album->count,
                     .labels = album->names};
    task->list_file = table_save_uncommitted(&grid, path, list_format(path), &task->error);
    free(cells);
    return task->list_file || blame(&task->error, path);
}
