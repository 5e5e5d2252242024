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

// All but the cells, for the job's grid, or until there is one for that of all the named files.
static SheetGrid measure(const Task *task) {
    const Command *command = task->command;
    uint32_t scale = MAX(command->scale, 1), cell = (uint32_t)command_number(command, "cell");
    SheetGrid grid = {task->facts.columns,
                      task->facts.rows,
                      cell * scale,
                      cell * scale,
                      (uint32_t)command_number(command, "gap") * scale,
                      .files = task->album.names,
                      .file_count = task->album.count};
    if (task->job) return grid;
    size_t count = task->entry->picture_count;
    grid.columns = command->columns ? MIN(command->columns, count) : image_square_width(count);
    grid.rows = divide_up(count, grid.columns);
    return grid;
}

bool sheet_check_format(Task *task) {
    const char *path = task->command->sheet;
    SheetGrid grid = measure(task);
    return sheet_check_size(
               format_of(path), (uint64_t)grid.columns * (grid.cell_width + grid.gap) - grid.gap,
               (uint64_t)grid.rows * (grid.cell_height + grid.gap) - grid.gap, &task->error) ||
           blame(&task->error, path);
}

bool sheet_settle(Task *task) {
    if (!sheet_check_format(task)) return false;
    if (format_of(task->command->sheet) != SHEET_PAGE || step_sorts(task->recorded)) return true;
    size_t count = (size_t)task->facts.columns * task->facts.rows;
    return (task->origins = allocate(count, sizeof *task->origins, &task->error)) &&
           !pixsort_job_run(task->job, NULL, NULL, NULL, task->origins, NULL, &task->error);
}

bool sheet_describe(Task *task, SheetGrid *grid) {
    *grid = measure(task);
    size_t count = (size_t)grid->columns * grid->rows;
    if (!task->origins) return true;
    if (!(grid->cells = allocate(count, sizeof *grid->cells, &task->error))) return false;
    for (size_t i = 0; i < count; i++)
        grid->cells[i] =
            task->origins[i] < grid->file_count ? (int32_t)task->origins[i] : GRID_EMPTY;
    return true;
}

Output *sheet_write(const pixsort_array *drawn, const SheetGrid *grid, const SaveOptions *options,
                    Error *error) {
    Image image = image_of_array(drawn);
    return sheet_save_uncommitted(&image, grid, format_of(options->path), options, error);
}

bool sheet_write_list(Task *task) {
    const char *path = task->command->sheet_list;
    SheetGrid sheet;
    if (!sheet_describe(task, &sheet)) return blame(&task->error, path);
    ItemGrid grid = {sheet.cells, sheet.columns, sheet.rows, sheet.file_count, sheet.files};
    task->list_file = table_save_uncommitted(&grid, path, list_format(path), &task->error);
    free(sheet.cells);
    return task->list_file || blame(&task->error, path);
}
