// A table's limits and warnings, which of its columns are sorted by, and which labels the items.
#include "formats/table/internal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void table_free(Table *table) {
    for (size_t i = 0; i < table->column_count; i++) {
        free(table->columns[i].heading);
        free(table->columns[i].cells);
        bytes_free(&table->columns[i].text);
    }
    free(table->columns);
    free(table->values);
    free(table->is_blank);
    *table = (Table){0};
}

bool table_check_size(uint64_t count, uint64_t channels, Error *error) {
    if (!count) return FAIL(error, "the table has no items; give it a row of numbers for each");
    if (!channels) return FAIL(error, "the table has no channels; give it a column of numbers");
    if (count > TABLE_MAX_ITEMS)
        return FAIL(error, "%" PRIu64 " items are past the limit of %d; sort a part of them", count,
                    TABLE_MAX_ITEMS);
    return channels <= TABLE_MAX_CHANNELS ||
           FAIL(error, "%" PRIu64 " channels are past the limit of %d; keep fewer columns",
                channels, TABLE_MAX_CHANNELS);
}

void table_warn(Table *table, const char *format, ...) {
    char text[sizeof table->warning];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t used = strlen(table->warning);
    (void)snprintf(table->warning + used, sizeof table->warning - used, "%s%.250s",
                   used ? ". Also, " : "", text);
}

ColumnName column_name(const Table *table, const TableColumn *column) {
    ColumnName name;
    if (column->heading)
        (void)snprintf(name.text, sizeof name.text, "'%s'",
                       field_excerpt(field_of(column->heading)).text);
    else
        (void)snprintf(name.text, sizeof name.text, "column %zu",
                       (size_t)(column - table->columns) + 1);
    return name;
}

// A list may name thousands of columns, so their headings are sorted, ignoring letter case.
typedef struct {
    Table *table;
    TableColumn **sorted; // those that have a heading; equal ones in the table's order, then NULL
    size_t count;
} Headings;

static int compare_headings(const void *first, const void *second) {
    const TableColumn *a = *(TableColumn *const *)first, *b = *(TableColumn *const *)second;
    int order = strcasecmp(a->heading, b->heading);
    return order ? order : (a > b) - (a < b);
}

static bool starts_with(const TableColumn *column, Field start) {
    return column && strncasecmp(column->heading, start.start, start.length) == 0;
}

// Where the headings that start in this way begin, if there are any.
static TableColumn **seek_heading(const Headings *headings, Field start) {
    size_t low = 0;
    for (size_t high = headings->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strncasecmp(headings->sorted[middle]->heading, start.start, start.length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return headings->sorted + low;
}

// A heading comes before a number, since headings may be numbers. NULL if there is no such column.
static TableColumn *find_column(const Headings *headings, Field name) {
    name = field_trim(name);
    TableColumn **first = seek_heading(headings, name), **at = first;
    for (; *at && field_is(name, (*at)->heading); at++)
        if (!strncmp(name.start, (*at)->heading, name.length)) return *at;
    if (at > first) return *first;
    char *end;
    unsigned long number = strtoul(name.start, &end, 10);
    return end == name.start + name.length && number >= 1 && number <= headings->table->column_count
               ? &headings->table->columns[number - 1]
               : NULL;
}

static bool refuse_name(const Table *table, Field name, const char *option, Error *error) {
    return FAIL(error, "no column is headed '%s'; give %s a heading, or a number from 1 to %zu",
                field_excerpt(name).text, option, table->column_count);
}

// A term is a column, a range such as 2-5 or a:d, or the start of some headings and then a star.
static bool choose_term(const Headings *headings, Field term, bool is_used) {
    TableColumn *first = find_column(headings, term), *last = first;
    for (size_t i = 1; !last && i < term.length; i++)
        if ((term.start[i] == '-' || term.start[i] == ':') &&
            (first = find_column(headings, field_part(term, 0, i))))
            last = find_column(headings, field_part(term, i + 1, term.length));
    if (last) {
        for (TableColumn *at = MIN(first, last); at <= MAX(first, last); at++)
            at->is_used = is_used;
        return true;
    }
    if (!term.length || term.start[--term.length] != '*') return false;
    TableColumn **start = seek_heading(headings, term), **at = start;
    for (; starts_with(*at, term); at++) (*at)->is_used = is_used;
    return at > start;
}

// A list that opens by leaving a column out starts from the usual ones, and any other from none.
static bool choose_channels(const Headings *headings, const char *list, Error *error) {
    Table *table = headings->table;
    for (const char *at = list; *at; at += *at == ',') {
        Field term = field_trim((Field){.start = at, .length = strcspn(at, ",")});
        bool drops = term.length && *term.start == '-' && !find_column(headings, term);
        for (size_t i = 0; at == list && !drops && i < table->column_count; i++)
            table->columns[i].is_used = false;
        term = field_part(term, drops, term.length);
        if (!choose_term(headings, term, !drops))
            return refuse_name(table, term, "--channels", error);
        at += strcspn(at, ",");
    }
    return true;
}

static int rank_as_label(const TableColumn *column) {
    static const int ranks[COLUMN_EMPTY + 1] = {
        [COLUMN_COUNTER] = 1, [COLUMN_ID] = 2, [COLUMN_TEXT] = 4};
    int rank = column->is_used ? 0 : ranks[column->kind];
    return rank + (rank && (heading_is_for_names(column->heading) ||
                            heading_is_for_files(column->heading)));
}

static bool choose_columns(const Headings *headings, const TableOptions *options, Error *error) {
    Table *table = headings->table;
    TableColumn *end = table->columns + table->column_count, *label = NULL;
    bool has_none = options->label && strcmp(options->label, "none") == 0;
    if (options->label && !has_none && !(label = find_column(headings, field_of(options->label))))
        return refuse_name(table, field_of(options->label), "--label", error);
    for (TableColumn *column = table->columns; column < end; column++) {
        bool names = column->kind == COLUMN_ID || column->kind == COLUMN_COUNTER;
        column->is_used =
            column != label && (column->kind == COLUMN_NUMBERS || (names && has_none));
    }
    if (options->channels && !choose_channels(headings, options->channels, error)) return false;
    uint64_t channels = 0;
    for (TableColumn *column = table->columns; column < end; column++) {
        if (column->is_used) channels += column->channels;
        if (!options->label && rank_as_label(column) > (label ? rank_as_label(label) : 0))
            label = column;
    }
    table->label = label;
    table->channels = (uint32_t)channels;
    if (channels || !table->count) return table_check_size(table->count, channels, error);
    return FAIL(error, "no column is left to sort by; give the table a column of numbers, or name "
                       "one with --channels");
}

bool table_choose_columns(Table *table, const TableOptions *options, Error *error) {
    Headings headings = {table, allocate(table->column_count + 1, sizeof(TableColumn *), error), 0};
    if (!headings.sorted) return false;
    for (TableColumn *at = table->columns; at < table->columns + table->column_count; at++)
        if (at->heading) headings.sorted[headings.count++] = at;
    qsort(headings.sorted, headings.count, sizeof(TableColumn *), compare_headings);
    bool ok = choose_columns(&headings, options, error);
    free(headings.sorted);
    return ok;
}
