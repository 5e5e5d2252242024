#include "formats/table/internal.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool table_has_values(const Table *table, size_t row) {
    for (size_t c = 0; c < table->channels; c++)
        if (!isnan(table_value(table, row * table->channels + c))) return true;
    return false;
}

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
