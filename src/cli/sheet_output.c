// What --sheet writes.
#include "cli/task.h"

#include <stdlib.h>

bool rules_check_sheet(const Command *command, Error *error) {
    const char *list = command->sheet_list;
    Format format;
    if (!format_of_output(command->sheet, FORMAT_PNG, &format, error) || format != FORMAT_PNG)
        return FAIL(error,
                    "--sheet writes a picture, and takes '%.300s' for its name; put one that ends "
                    "in .png right after --sheet",
                    command->sheet);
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

bool sheet_write_list(Task *task) {
    const char *path = task->command->sheet_list;
    const Album *album = &task->album;
    size_t count = (size_t)task->facts.columns * task->facts.rows;
    int32_t *cells = allocate(count, sizeof *cells, &task->error);
    if (!cells) return blame(&task->error, path);
    for (size_t i = 0; i < count; i++) cells[i] = (int32_t)task->facts.pictures[task->origins[i]];
    ItemGrid grid = {cells, task->facts.columns, task->facts.rows, album->count, album->names};
    task->list_file = table_save_uncommitted(&grid, path, list_format(path), &task->error);
    free(cells);
    return task->list_file || blame(&task->error, path);
}
