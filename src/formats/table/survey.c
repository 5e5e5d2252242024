// What a table's values show: infinities and missing ones.
#include "formats/table/internal.h"

#include <math.h>
#include <string.h>

// Only an array can have an infinity: a CSV is refused by line as it is read.
static bool refuse_infinity(const Table *table, size_t index, Error *error) {
    size_t column = 0;
    for (size_t channel = index % table->channels; !table->columns[column].is_used || channel--;)
        column++;
    return FAIL(error,
                "item %zu, column %zu (counting from 0) is infinite; give it a number, or NaN for "
                "none",
                index / table->channels, column);
}

bool table_survey(Table *table, Error *error) {
    size_t values = table->count * table->channels, missing = 0;
    for (size_t index = 0; index < values; index++) {
        double value = table_value(table, index);
        if (isinf(value)) return refuse_infinity(table, index, error);
        missing += isnan(value) != 0;
    }
    table->missing = missing - (uint64_t)table->blanks * table->channels;
    return missing < values || FAIL(error, "every value is missing; give the table some numbers");
}

void table_leave_out(Table *table, size_t index) {
    size_t first = 0, size = table->precise ? sizeof(double) : sizeof(float);
    for (size_t i = 0; i < index; i++)
        first += table->columns[i].is_used * table->columns[i].channels;
    uint8_t *values = table->values, *to = values;
    for (size_t i = 0; i < table->count * table->channels; i++)
        if (i % table->channels != first)
            to = (uint8_t *)memmove(to, values + i * size, size) + size;
    table->columns[index].is_used = false;
    table->channels--;
}
