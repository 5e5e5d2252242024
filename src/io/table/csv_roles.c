// Which column of a CSV holds the labels, and which are channels.
#include "core/size.h"
#include "io/table/csv_layout.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_text(const Column *column) { return column->texts > column->values; }

static bool is_headed(const Column *column) { return field_trim(column->heading).length; }

// As pandas and R write it, or pandas after reading that back.
static bool is_index(const CsvLayout *layout, const Column *column, bool has_header) {
    return has_header && ((column == layout->columns && !is_headed(column)) ||
                          field_is(column->heading, "Unnamed: 0"));
}

bool column_is_name(const Column *column) {
    return field_is(column->heading, "id") || field_is(column->heading, "index") ||
           field_is(column->heading, "label") || field_is(column->heading, "name");
}

// A heading comes before a number, since headings may be numbers.
static bool find_chosen(const CsvLayout *layout, const char *label, Column **found, Error *error) {
    for (Column *column = layout->columns; column < layout->columns + layout->count; column++)
        if (field_is(column->heading, label)) return (*found = column);
    char *end;
    unsigned long number = strtoul(label, &end, 10);
    if (!*end && number >= 1 && number <= layout->count)
        return (*found = &layout->columns[number - 1]);
    return FAIL(error,
                "no column is headed '%.100s'; give --label a heading, a number from 1 to %zu, or "
                "none",
                label, layout->count);
}

// Text comes before numbers, and of either, a column that is headed as a name.
static int rank(const Column *column) {
    return column->role != ROLE_UNUSED ? 0 : 1 + 2 * is_text(column) + column_is_name(column);
}

static bool find_likeliest(const CsvLayout *layout, Column **found, Error *error) {
    Column *columns = layout->columns;
    size_t best = 0;
    for (size_t i = 1; i < layout->count; i++)
        if (rank(&columns[i]) > rank(&columns[best])) best = i;
    if (!rank(&columns[best])) return true;
    *found = &columns[best];
    for (size_t i = best + 1; is_text(*found) && i < layout->count; i++)
        if (rank(&columns[i]) == rank(*found))
            return FAIL(error,
                        "columns %zu and %zu both hold text; say which has the labels with --label "
                        "%zu or --label %zu, and the other is left out",
                        best + 1, i + 1, best + 1, i + 1);
    return true;
}

static void warn_of_unused(const CsvLayout *layout, bool has_header, Table *table) {
    size_t count = 0, first = 0;
    for (size_t i = 0; i < layout->count; i++) {
        const Column *column = &layout->columns[i];
        if (column->role == ROLE_UNUSED && !is_index(layout, column, has_header) && !count++)
            first = i + 1;
    }
    if (count == 1)
        (void)snprintf(table->warning, sizeof table->warning,
                       "column %zu holds text or names, and is left out", first);
    else if (count)
        (void)snprintf(table->warning, sizeof table->warning,
                       "column %zu and %zu more hold text or names, and are left out", first,
                       count - 1);
}

bool csv_choose_roles(CsvLayout *layout, bool has_header, const char *label, Table *table,
                      Error *error) {
    bool has_none = label && strcmp(label, "none") == 0;
    Column *end = layout->columns + layout->count, *found = NULL;
    for (Column *column = layout->columns; column < end; column++) {
        bool names = !has_none && (is_index(layout, column, has_header) || column_is_name(column));
        bool is_empty = !column->values && !column->texts && !is_headed(column);
        column->role = is_empty                   ? ROLE_EMPTY
                       : is_text(column) || names ? ROLE_UNUSED
                                                  : ROLE_CHANNEL;
    }
    if (!has_none && !(label ? find_chosen(layout, label, &found, error)
                             : find_likeliest(layout, &found, error)))
        return false;
    if (found) found->role = ROLE_LABEL;
    for (const Column *column = layout->columns; column < end; column++)
        layout->channels += column->role == ROLE_CHANNEL;
    warn_of_unused(layout, has_header, table);
    if (found && !label && found->texts && found->values && !column_is_name(found))
        (void)snprintf(table->warning, sizeof table->warning,
                       "column %zu has numbers among its text, and is taken for the labels",
                       (size_t)(found - layout->columns) + 1);
    return true;
}
