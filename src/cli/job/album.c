#include "cli/job/album.h"

#include "cli/job/thumbnails.h"
#include "cli/job/tiles.h"
#include "cli/plan/names.h"
#include "compose/tiles/sheet.h"
#include "core/size.h"
#include "io/table/formats.h"
#include "system/path.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    uint32_t index;
} Named;

static int compare_names(const void *first, const void *second) {
    const Named *a = first, *b = second;
    return strcmp(path_name(a->name), path_name(b->name));
}

static int compare_places(const void *first, const void *second) {
    const Named *a = first, *b = second;
    int order = compare_names(a, b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static int compare_paths(const void *first, const void *second) {
    const Named *a = first, *b = second;
    int order = compare_names(a, b);
    if (!order) order = strcmp(a->name, b->name);
    return order ? order : compare_places(a, b);
}

static Named *order_names(const char *const *names, size_t count, Error *error) {
    Named *named = allocate(count, sizeof *named, error);
    for (size_t i = 0; named && i < count; i++) named[i] = (Named){names[i], i};
    if (named) qsort(named, count, sizeof *named, compare_paths);
    return named;
}

// Files of one name are told apart by their folders, or by their order if the labels do not differ.
static void pair_namesakes(Album *album, Named *files, const Named *rows, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_names(&rows[first], &rows[end]) == 0) end++;
        if (strcmp(rows[first].name, rows[end - 1].name) == 0)
            qsort(files + first, end - first, sizeof *files, compare_places);
    }
    for (size_t i = 0; i < count; i++) album->rows[files[i].index] = rows[i].index;
}

// Labels that name only some of the files show that the order cannot be trusted either.
static bool pair_names(Album *album, Named *files, const Named *rows, Error *error) {
    size_t count = album->features.count, found = 0;
    const char *missing = NULL;
    for (size_t file = 0, row = 0; file < count; file++) {
        while (row < count && compare_names(&rows[row], &files[file]) < 0) row++;
        if (row < count && compare_names(&rows[row], &files[file]) == 0) {
            found++;
            row++;
        } else if (!missing) {
            missing = files[file].name;
        }
    }
    if (!missing) pair_namesakes(album, files, rows, count);
    return !missing || !found ||
           FAIL(error,
                "its labels name %zu of the %zu files, but not %.300s; correct them, or add "
                "--label none to take the rows in the files' order",
                found, count, missing);
}

// A script seldom lists a folder in the shell's order, so labels that are the files' names, with
// any folder, say which row is whose.
static bool follow_labels(Album *album, const char *const *pictures, Error *error) {
    size_t count = album->features.count;
    Named *files = order_names(pictures, count, error);
    Named *rows = files ? order_names(album->features.labels, count, error) : NULL;
    bool ok = rows && pair_names(album, files, rows, error);
    free(files);
    free(rows);
    return ok;
}

static bool read_features(Task *task, Console *console) {
    const char *path = task->command->features;
    const Entry *entry = task->entry;
    Table *features = &task->album.features;
    Error *error = &task->error;
    if (!table_read(path, &task->command->table, features, error)) return blame(error, path);
    console_warn(console, path, *features->warning ? features->warning : NULL);
    if (features->count != entry->picture_count)
        return FAIL(error,
                    "%.300s has %zu rows, and the sheet has %zu files; give one row for each file, "
                    "in their order",
                    path, features->count, entry->picture_count);
    return !features->labels || follow_labels(&task->album, entry->pictures, error) ||
           blame(error, path);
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
