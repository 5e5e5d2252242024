// What a table's values show: infinities, missing ones, and columns in larger units.
#include "base/spread.h"
#include "formats/table/internal.h"

#include <math.h>
#include <stdlib.h>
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

typedef struct {
    TableColumn *column;
    double deviation; // of its ordinary values, to a common factor; a list's channels add up
} Weight;

static int heaviest_first(const void *first, const void *second) {
    const Weight *a = first, *b = second;
    return (a->deviation < b->deviation) - (a->deviation > b->deviation);
}

static double weigh_channel(const Table *table, size_t channel, const double *marks,
                            size_t mark_count) {
    double sample[SPREAD_SAMPLE];
    uint32_t size = MIN(table->count, SPREAD_SAMPLE);
    for (uint32_t i = 0; i < size; i++) {
        sample[i] = table_value(
            table, (size_t)sample_item(table->count, i, size) * table->channels + channel);
        for (const double *mark = marks; mark < marks + mark_count; mark++)
            if (sample[i] == *mark || sample[i] == (float)*mark) sample[i] = NAN;
    }
    Spread spread = spread_of(sample, size);
    return spread.width * sqrt(spread.share);
}

// The fewest columns that hold 95% of the variance are wide if they are few, and ten times as wide
// as the middle one of the rest. The main axes of an embedding fall off more gently than that.
static void mark_wide(Weight *weights, size_t count) {
    qsort(weights, count, sizeof *weights, heaviest_first);
    double total = 0, held = 0;
    for (size_t i = 0; i < count; i++) total += pow(weights[i].deviation / weights->deviation, 2);
    size_t few = 0;
    while (few < count && held < 0.95 * total)
        held += pow(weights[few++].deviation / weights->deviation, 2);
    if (!few || few == count || few > MAX(3, count / 4) ||
        weights[few - 1].deviation < 10 * weights[(few + count) / 2].deviation)
        return;
    // A list is one measurement, in units of its own choosing.
    for (size_t i = 0; i < few; i++) weights[i].column->is_wide = weights[i].column->channels == 1;
}

bool table_find_wide(Table *table, const double *marks, size_t mark_count, Error *error) {
    Weight *weights = allocate(table->column_count, sizeof *weights, error);
    if (!weights) return false;
    size_t count = 0, channel = 0;
    for (TableColumn *at = table->columns; at < table->columns + table->column_count; at++) {
        double deviation = 0;

        for (size_t c = 0; at->is_used && c < at->channels; c++)
            deviation = hypot(deviation, weigh_channel(table, channel++, marks, mark_count));
        if (deviation > 0) weights[count++] = (Weight){at, deviation};
    }
    mark_wide(weights, count);
    free(weights);
    return true;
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
