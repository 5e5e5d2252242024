// What a table's values show: marks that stand for missing ones, and columns in larger units.
#include "base/spread.h"
#include "formats/table/internal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One end of a channel. Its values are negated at the low end, so that farther out is greater.
typedef struct {
    double last, next; // the farthest value, and the farthest of the others
    size_t repeats;    // of the last
} End;

typedef struct {
    End ends[2]; // low, high
} Range;

static void reach(End *end, double value) {
    if (value <= end->next) return;
    if (value > end->last)
        *end = (End){value, end->last, 1};
    else if (value == end->last)
        end->repeats++;
    else
        end->next = value;
}

// Gives the count of missing values.
static uint64_t find_ranges(const Table *table, Range *ranges) {
    const End none = {-INFINITY, -INFINITY, 0};
    for (size_t c = 0; c < table->channels; c++) ranges[c] = (Range){{none, none}};
    uint64_t missing = 0;
    for (size_t row = 0, index = 0; row < table->count; row++) {
        for (size_t c = 0; c < table->channels; c++) {
            double value = table_value(table, index++);
            if (isnan(value)) {
                missing++;
            } else {
                reach(&ranges[c].ends[0], -value);
                reach(&ranges[c].ends[1], value);
            }
        }
    }
    return missing;
}

static double value_at(const Range *range, int side) {
    return side ? range->ends[1].last : -range->ends[0].last;
}

// How far an end lies from the channel's other values, over how wide those are. The other end is
// left out of them if it can be, as it may be a mark too.
static double remoteness(const Range *range, int side) {
    const End *end = &range->ends[side], *other = &range->ends[!side];
    double width = end->next + (end->next + other->next > 0 ? other->next : other->last);
    return isinf(end->next) ? INFINITY : (end->last - end->next) / width;
}

// Nines, as in -99, -9999 and 999.9, and the limits of 16-bit integers.
static bool is_customary(double value) {
    char text[16];
    (void)snprintf(text, sizeof text, "%.0f", trunc(fabs(value)));
    size_t nines = strspn(text, "9");
    return (!text[nines] && nines >= (value < 0 ? 2 : 3)) || value == -32768 || value == 65535 ||
           fabs(value) == 32767;
}

// A price may well be 999, so a positive mark must lie farther off, and in a channel that has more
// than one other value.
static bool could_be_mark(const Range *range, int side) {
    const End *end = &range->ends[side];
    double far = remoteness(range, side);
    if (!end->repeats || end->last < 99) return false;
    if (!is_customary(value_at(range, side)))
        return end->last >= (side ? 10000 : 999) && far > 100 && isfinite(far);
    return side ? far > 8 && isfinite(far) : far > 0.1 || end->next <= 0;
}

// False if there is none that is repeated.
static bool find_mark(const Table *table, const Range *ranges, double *mark) {
    enum { MOST_TRIED = 64 }; // each takes a trip through the channels
    for (size_t i = 0, tried = 0; i < 2 * (size_t)table->channels && tried < MOST_TRIED; i++) {
        int side = (int)(i % 2);
        if (!could_be_mark(&ranges[i / 2], side)) continue;
        *mark = value_at(&ranges[i / 2], side);
        size_t repeats = 0;
        for (const Range *range = ranges; range < ranges + table->channels; range++)
            if (value_at(range, side) == *mark && could_be_mark(range, side))
                repeats +=
                    range->ends[side].repeats + (!side && is_customary(-range->ends[0].next));
        if (repeats > 1) return true;
        tried++;
    }
    return false;
}

// A mark that was found is erased wherever it stands apart, and one that was given (no `ranges`)
// everywhere. It is compared as a float, as that is how it may have been stored.
static void erase_mark(Table *table, const Range *ranges, double mark) {
    int side = mark > 0;
    for (size_t index = 0; index < table->count * table->channels; index++) {
        double value = table_value(table, index);
        if (value != mark && value != (float)mark) continue;
        const Range *range = ranges ? &ranges[index % table->channels] : NULL;
        if (range && (value_at(range, side) != value ||
                      !(remoteness(range, side) > 1 || could_be_mark(range, side))))
            continue;
        table_set_value(table, index, NAN);
        table->marked++;
    }
    if (table->marked) table->marks[table->mark_count++] = mark;
}

// Only an array can have an infinity: a CSV is refused by line as it is read.
static bool check_finite(const Table *table, const Range *ranges, Error *error) {
    bool is_finite = true;
    for (const Range *range = ranges; range < ranges + table->channels; range++)
        is_finite &= MAX(range->ends[0].last, range->ends[1].last) < INFINITY;
    if (is_finite) return true;
    size_t index = 0, column = 0;
    while (!isinf(table_value(table, index))) index++;
    for (size_t channel = index % table->channels; !table->columns[column].is_used || channel--;)
        column++;
    return FAIL(error,
                "item %zu, column %zu (counting from 0) is infinite; give it a number, or NaN for "
                "none",
                index / table->channels, column);
}

// `ranges` has room for each channel's.
static bool find_missing(Table *table, const TableOptions *options, Range *ranges, Error *error) {
    uint64_t missing = find_ranges(table, ranges);
    if (!check_finite(table, ranges, error)) return false;
    if (options->marks == MARKS_GIVEN) {
        erase_mark(table, NULL, options->mark);
        missing += table->marked;
    }
    for (double mark; options->marks == MARKS_AUTO && table->mark_count < TABLE_MAX_MARKS &&
                      find_mark(table, ranges, &mark);) {
        erase_mark(table, ranges, mark);
        missing = find_ranges(table, ranges);
    }
    table->missing = missing - (uint64_t)table->blanks * table->channels;
    return missing < (uint64_t)table->count * table->channels ||
           FAIL(error, "every value is missing; give the table some numbers");
}

typedef struct {
    TableColumn *column;
    double deviation; // of its ordinary values, to a common factor; a list's channels add up
} Weight;

static int heaviest_first(const void *first, const void *second) {
    const Weight *a = first, *b = second;
    return (a->deviation < b->deviation) - (a->deviation > b->deviation);
}

static double weigh_channel(const Table *table, size_t channel) {
    double sample[SPREAD_SAMPLE];
    uint32_t size = MIN(table->count, SPREAD_SAMPLE);
    for (uint32_t i = 0; i < size; i++)
        sample[i] = table_value(
            table, (size_t)sample_item(table->count, i, size) * table->channels + channel);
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

static bool find_wide(Table *table, Error *error) {
    Weight *weights = allocate(table->column_count, sizeof *weights, error);
    if (!weights) return false;
    size_t count = 0, channel = 0;
    for (TableColumn *at = table->columns; at < table->columns + table->column_count; at++) {
        double deviation = 0;
        at->is_wide = false;
        for (size_t c = 0; at->is_used && c < at->channels; c++)
            deviation = hypot(deviation, weigh_channel(table, channel++));
        if (deviation > 0) weights[count++] = (Weight){at, deviation};
    }
    mark_wide(weights, count);
    free(weights);
    return true;
}

bool table_leave_out(Table *table, size_t index, Error *error) {
    size_t first = 0, size = table->precise ? sizeof(double) : sizeof(float);
    for (size_t i = 0; i < index; i++)
        first += table->columns[i].is_used * table->columns[i].channels;
    uint8_t *values = table->values, *to = values;
    for (size_t i = 0; i < table->count * table->channels; i++)
        if (i % table->channels != first)
            to = (uint8_t *)memmove(to, values + i * size, size) + size;
    table->columns[index].is_used = false;
    table->channels--;
    return find_wide(table, error);
}

bool table_survey(Table *table, const TableOptions *options, Error *error) {
    Range *ranges = allocate(table->channels, sizeof *ranges, error);
    bool ok = ranges && find_missing(table, options, ranges, error) && find_wide(table, error);
    free(ranges);
    return ok;
}
