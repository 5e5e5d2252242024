// What --sheet writes.
#include "cli/task.h"

#include <stdlib.h>

static SheetFormat format_of(const char *path) {
    SheetFormat format;
    sheet_format_of_name(path, &format);
    return format;
}

bool rules_check_sheet(const Command *command, Error *error) {
    const char *list = command->sheet_list;
    SheetFormat format;
    if (!sheet_format_of_name(command->sheet, &format))
        return FAIL(error,
                    "--sheet writes a picture or a page, and takes '%.300s' for its name; put one "
                    "that ends in .png, .jpg, .webp or .html right after --sheet",
                    command->sheet);
    if (format != SHEET_PNG && command->step_count > 1)
        return FAIL(error, "the recipe's later steps move the sheet's pixels, which only a PNG "
                           "keeps; end its name in .png");
    if (!list) return true;
    TableFormat table = table_format_of_name(list);
    if (table != TABLE_CSV && table != TABLE_TSV && !output_is_stream(list))
        return FAIL(error, "--sheet-list writes text; end '%.300s' in .csv or .tsv", list);
    return true;
}

static TableFormat list_format(const char *path) {
    return table_format_of_name(path) == TABLE_TSV ? TABLE_TSV : TABLE_CSV;
}

bool sheet_check_list(Task *task) {
    const char *list = task->command->sheet_list;
    return !list || table_check_output(list, list_format(list), &task->error) ||
           blame(&task->error, list);
}

bool sheet_check_format(Task *task, const uint32_t size[2]) {
    const char *path = task->command->sheet;
    uint64_t scale = MAX(task->command->scale, 1);
    return sheet_check_size(format_of(path), size[0] * scale, size[1] * scale, &task->error) ||
           blame(&task->error, path);
}

// A photomosaic shows only some of the files, and names no others.
bool sheet_describe(Task *task) {
    const pixsort_facts *facts = &task->facts;
    Album *album = &task->album;
    SheetGrid *grid = &album->grid;
    uint32_t scale = MAX(task->command->scale, 1);
    size_t count = (size_t)facts->columns * facts->rows;
    const char **shown = allocate(album->count, sizeof *shown, &task->error);
    int32_t *ranks = allocate(album->count, sizeof *ranks, &task->error);
    *grid = (SheetGrid){facts->columns,
                        facts->rows,
                        facts->cell_width * scale,
                        facts->cell_height * scale,
                        facts->gap * scale,
                        allocate(count, sizeof *grid->cells, &task->error),
                        .files = shown};
    bool ok = shown && ranks && grid->cells;
    for (size_t i = 0; ok && i < count; i++)
        if (facts->pictures[i] != PIXSORT_EMPTY) ranks[facts->pictures[i]] = true;
    for (size_t i = 0; ok && i < album->count; i++)
        if (ranks[i]) shown[ranks[i] = (int32_t)grid->file_count++] = album->names[i];
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t picture = facts->pictures[task->origins[i]];
        grid->cells[i] = picture == PIXSORT_EMPTY ? GRID_EMPTY : ranks[picture];
    }
    free(ranks);
    return ok;
}

Output *sheet_write(const pixsort_array *drawn, const SheetGrid *grid, const SaveOptions *options,
                    Error *error) {
    Image image = image_of_array(drawn);
    return sheet_save_uncommitted(&image, grid, format_of(options->path), options, error);
}

bool sheet_write_list(Task *task) {
    const char *path = task->command->sheet_list;
    const SheetGrid *sheet = &task->album.grid;
    ItemGrid grid = {sheet->cells, sheet->columns, sheet->rows, sheet->file_count, sheet->files};
    task->list_file = table_save_uncommitted(&grid, path, list_format(path), &task->error);

    return task->list_file || blame(&task->error, path);
}
