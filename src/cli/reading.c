// How a table was read, for people and for programs.
#include "cli/task.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 12 }; // of the columns in one list of a line

typedef struct {
    char text[4096];
} Line;

__attribute__((format(printf, 2, 3))) static void add(Line *line, const char *format, ...) {
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void add_count(Line *line, uint64_t count, const char *noun) {
    add(line, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static const Table *table_of(const Task *task) {
    return task->command->features ? &task->album.features : &task->table;
}

// Of a sheet, the column that was matched with the files.
static const TableColumn *label_of(const Task *task) {
    return task->command->features ? task->album.matched_by : task->table.label;
}

// A spreadsheet's empty margin is no loss.
static bool is_left_out(const Task *task, const TableColumn *column) {
    return !column->is_used && column != label_of(task) &&
           (column->heading || column->kind != COLUMN_EMPTY);
}

// Scaling settles it, and so does saying that there is to be none.
static bool is_wide(const Task *task, const TableColumn *column) {
    return column->is_wide && !command_has(task->command, "scale-columns");
}

typedef bool ColumnTest(const Task *task, const TableColumn *column);

// Gives their count.
static size_t add_columns(Line *line, const Task *task, ColumnTest *filter) {
    static const char *const kinds[COLUMN_EMPTY + 1] = {"", " (text)", " (IDs)", " (a counter)",
                                                        " (empty)"};
    const Table *table = table_of(task);
    size_t count = 0;
    for (const TableColumn *at = table->columns; at < table->columns + table->column_count; at++)
        if (filter(task, at) && count++ < MOST_NAMED)
            add(line, "%s%s%s", count > 1 ? ", " : "", column_name(table, at).text,
                at->is_used ? "" : kinds[at->kind]);
    if (count > MOST_NAMED) add(line, " and %zu more", count - MOST_NAMED);
    return count;
}

static void add_shape(Line *line, const Table *table) {
    add_count(line, table->count - table->blanks, "item");
    add(line, " of ");
    add_count(line, table->channels, "channel");
    if (table->width)
        add(line, ", in a grid of %u by %u (--flatten would make it %u items)", table->height,
            table->width, table->height);
}

static void add_gaps(Line *line, const Table *table, const pixsort_facts *facts) {
    if (table->missing + facts->marked) {
        add(line, "; ");
        add_count(line, table->missing + facts->marked, "missing value");
    }
    if (facts->marked) add(line, ", %" PRIu64 " of them written as ", facts->marked);
    for (size_t i = 0; i < facts->mark_count; i++)
        add(line, "%s%g", i ? " or " : "", facts->marks[i]);
    if (table->blanks) {
        add(line, "; ");
        add_count(line, table->blanks, "empty row");
        add(line, ", numbered but given no cell");
    }
}

static void warn_of_units(const Task *task, const char *path, Console *console) {
    Line line = {""};
    size_t count = add_columns(&line, task, is_wide);
    add(&line, count == 1 ? " holds nearly all the variance, and so decides the layout"
                          : " hold nearly all the variance, and so decide the layout");
    add(&line, "; if that is only a matter of units, add --scale-columns standard, or choose "
               "others with --channels");
    console_warn(console, path, count ? line.text : NULL);
}

static void say_reading(const Task *task) {
    Console *console = task->console;
    if (console->quiet) return;
    const char *features = task->command->features,
               *path = features ? features : task->entry->input;
    const Table *table = table_of(task);
    const TableColumn *label = label_of(task);
    Line line = {""}, left_out = {""};
    add_shape(&line, table);
    if (label)
        add(&line, "; %s %s", features ? "matched with the files by" : "labels from",
            column_name(table, label).text);
    else
        add(&line, features ? "; no names, so taken in the files' order" : "; no labels");
    if (add_columns(&left_out, task, is_left_out)) add(&line, "; left out %s", left_out.text);
    add_gaps(&line, table, &task->facts);
    console_say(console, "%s: read %s", path, line.text);
    console_warn(console, path, *table->warning ? table->warning : NULL);
    console_warn(console, path, label ? NULL : task->entry->order_warning);
    warn_of_units(task, path, console);
}

bool reading_conclude(Task *task) {
    Table *table = task->command->features ? &task->album.features : &task->table;
    size_t count = table->column_count;
    uint32_t *widths = allocate(count, sizeof *widths, &task->error);
    uint8_t *wide = allocate(count, sizeof *wide, &task->error);
    bool ok = widths && wide;
    for (size_t i = 0; ok && i < count; i++)
        widths[i] = table->columns[i].is_used * table->columns[i].channels;
    ok = ok && !pixsort_job_find_wide_columns(task->job, widths, count, wide, &task->error);
    for (size_t i = 0; ok && i < count; i++) table->columns[i].is_wide = wide[i];
    if (ok) say_reading(task);
    free(widths);
    free(wide);
    return ok;
}

// A column is its heading, or else its number from 1: --channels and --label take either.
static void json_column(Json *json, const char *name, const Table *table,
                        const TableColumn *column) {
    if (column && !column->heading)
        json_integer(json, name, (uint64_t)(column - table->columns) + 1);
    else
        json_text(json, name, column ? column->heading : NULL);
}

static void json_columns(Json *json, const char *name, const Task *task, ColumnTest *filter) {
    const Table *table = table_of(task);
    json_open_array(json, name);
    for (const TableColumn *at = table->columns; at < table->columns + table->column_count; at++)
        if (filter(task, at)) json_column(json, NULL, table, at);
    json_close_array(json);
}

void reading_add_json(const Task *task, Json *json) {
    const Table *table = table_of(task);
    json_integer(json, "items", table->count - table->blanks);
    json_integer(json, "channels", table->channels);
    json_column(json, "label_column", table, label_of(task));
    json_columns(json, "columns_left_out", task, is_left_out);
    json_columns(json, "wide_columns", task, is_wide);
    json_integer(json, "missing", table->missing + task->facts.marked);
    json_open_array(json, "missing_marks");
    for (size_t i = 0; i < task->facts.mark_count; i++)
        json_number(json, NULL, task->facts.marks[i]);
    json_close_array(json);
    json_integer(json, "empty_rows", table->blanks);
}
