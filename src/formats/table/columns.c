// Which of a table's columns are sorted by, and which one labels the items.
#include "formats/table/internal.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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

// `words` has a space before each, and one at its end.
static bool is_among(const char *word, size_t length, const char *words) {
    for (const char *at = words; length && at[1]; at = strchr(at + 1, ' '))
        if (strncasecmp(at + 1, word, length) == 0 && at[1 + length] == ' ') return true;
    return false;
}

// Of the heading's first and last word. They end at any other character, or as in PassengerId.
static bool has_outer_word(const char *heading, const char *words) {
    const unsigned char *text = (const unsigned char *)heading;
    size_t end = strlen(heading), first = 0;
    while (isalpha(text[first]) && !(first && islower(text[first - 1]) && isupper(text[first])))
        first++;
    while (end && ispunct(text[end - 1])) end--;
    size_t last = end;
    while (last && isalpha(text[last - 1]) &&
           !(last < end && islower(text[last - 1]) && isupper(text[last])))
        last--;
    return is_among(heading, first, words) || is_among(heading + last, end - last, words);
}

static bool is_headed_as_names(const char *heading) {
    return heading && is_among(heading, strlen(heading), " id index label name ");
}

static const char file_headings[] = " file filename filepath path image img photo picture ";

bool column_is_headed_as_files(const TableColumn *column) {
    const char *heading = column->heading;
    return heading && (is_among(heading, strlen(heading), file_headings) ||
                       has_outer_word(heading, " filename filepath path "));
}

// "Unnamed: 0" is how pandas heads an index that it has read back as data.
HeadingSense heading_sense(const char *heading) {
    size_t length = strlen(heading);
    if (is_headed_as_names(heading) || strncmp(heading, "Unnamed: 0", 10) == 0)
        return HEADING_NAMES;
    if (has_outer_word(heading, " id identifier ") || is_among(heading, length, file_headings))
        return HEADING_NAMES_IF_WHOLE;
    return has_outer_word(heading, " idx no nr number key ") || strchr(heading, '#') ||
                   (length > 2 && !strcasecmp(heading + length - 2, "id"))
               ? HEADING_MAY_NAME
               : HEADING_MEASURES;
}

// A heading comes before a number, since headings may be numbers. NULL if there is no such column.
static TableColumn *find_column(const Table *table, Field name) {
    TableColumn *likeliest = NULL;
    name = field_trim(name);
    for (TableColumn *at = table->columns; at < table->columns + table->column_count; at++) {
        if (!at->heading || !field_is(name, at->heading)) continue;
        if (!strncmp(name.start, at->heading, name.length)) return at;
        if (!likeliest) likeliest = at;
    }
    if (likeliest) return likeliest;
    char *end;
    unsigned long number = strtoul(name.start, &end, 10);
    return end == name.start + name.length && number >= 1 && number <= table->column_count
               ? &table->columns[number - 1]
               : NULL;
}

static bool refuse_name(const Table *table, Field name, const char *option, Error *error) {
    return FAIL(error, "no column is headed '%s'; give %s a heading, or a number from 1 to %zu",
                field_excerpt(name).text, option, table->column_count);
}

// A term is a column, a range such as 2-5 or a:d, or the start of some headings and then a star.
static bool choose_term(Table *table, Field term, bool is_used) {
    TableColumn *first = find_column(table, term), *last = first;
    for (size_t i = 1; !last && i < term.length; i++)
        if ((term.start[i] == '-' || term.start[i] == ':') &&
            (first = find_column(table, field_part(term, 0, i))))
            last = find_column(table, field_part(term, i + 1, term.length));
    bool has_star = !last && term.length && term.start[term.length - 1] == '*', found = false;
    for (TableColumn *at = table->columns; at < table->columns + table->column_count; at++) {
        bool is_named = has_star
                            ? at->heading && !strncasecmp(at->heading, term.start, term.length - 1)
                            : last && at >= MIN(first, last) && at <= MAX(first, last);
        if (is_named) at->is_used = is_used;
        found |= is_named;
    }
    return found;
}

// A list that opens by leaving a column out starts from the usual ones, and any other from none.
static bool choose_channels(Table *table, const char *list, Error *error) {
    for (const char *at = list; *at; at += *at == ',') {
        Field term = field_trim((Field){.start = at, .length = strcspn(at, ",")});
        bool drops = term.length && *term.start == '-' && !find_column(table, term);
        for (size_t i = 0; at == list && !drops && i < table->column_count; i++)
            table->columns[i].is_used = false;
        term = field_part(term, drops, term.length);
        if (!choose_term(table, term, !drops)) return refuse_name(table, term, "--channels", error);
        at += strcspn(at, ",");
    }
    return true;
}

static int rank_as_label(const TableColumn *column) {
    static const int ranks[COLUMN_EMPTY + 1] = {
        [COLUMN_COUNTER] = 1, [COLUMN_ID] = 2, [COLUMN_TEXT] = 4};
    int rank = column->is_used ? 0 : ranks[column->kind];
    return rank +
           (rank && (is_headed_as_names(column->heading) || column_is_headed_as_files(column)));
}

bool table_choose_columns(Table *table, const TableOptions *options, Error *error) {
    TableColumn *end = table->columns + table->column_count, *label = NULL;
    bool has_none = options->label && strcmp(options->label, "none") == 0;
    if (options->label && !has_none && !(label = find_column(table, field_of(options->label))))
        return refuse_name(table, field_of(options->label), "--label", error);
    for (TableColumn *column = table->columns; column < end; column++) {
        bool names = column->kind == COLUMN_ID || column->kind == COLUMN_COUNTER;
        column->is_used =
            column != label && (column->kind == COLUMN_NUMBERS || (names && has_none));
    }
    if (options->channels && !choose_channels(table, options->channels, error)) return false;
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
