// Finds the columns of a table that would decide its layout for no good reason: those that name or
// count the items, and those in larger units than the rest.
#include "base/columns.h"
#include "lib/cells/cells.h"
#include "lib/sort/numbers.h"

#include <math.h>
#include <stdlib.h>

static uint32_t width_of(Columns columns, size_t column) {
    return columns.widths ? columns.widths[column] : 1;
}

static bool check_widths(const pixsort_array *table, Columns columns, Error *error) {
    size_t channels = 0;
    for (size_t i = 0; i < columns.count; i++) channels += width_of(columns, i);
    return channels == table->channels ||
           FAIL(error, "the columns have %zu channels, and the table has %u; give each its width",
                channels, table->channels);
}

// Whatever cell it has, or none.
static void read_row(const pixsort_array *table, size_t item, double *row) {
    pixsort_array rows = *table;
    rows.items = NULL;
    numbers_read(&rows, item, row);
}

static void tally_channels(const pixsort_array *table, Series *series, double *row) {
    bool is_settled = false;
    for (size_t item = 0; item < table->item_count && !is_settled; item++) {
        read_row(table, item, row);
        is_settled = true;
        for (size_t c = 0; c < table->channels; c++) {
            series_add(&series[c], row[c], isnan(row[c]));
            is_settled &= series_is_settled(&series[c]);
        }
    }
}

bool columns_find_ids(const pixsort_array *table, Columns columns, const char *const *headings,
                      uint8_t *is_id, Error *error) {
    Series *series = NULL;
    double *row = NULL;
    bool varies = false, ok = check_widths(table, columns, error) &&
                              (series = allocate(table->channels, sizeof *series, error)) &&
                              (row = allocate(table->channels, sizeof *row, error));
    if (ok) tally_channels(table, series, row);
    // The first round learns whether there is anything but counters to sort by.
    for (int round = 0; ok && round < 2; round++)
        for (size_t i = 0, channel = 0; i < columns.count; channel += width_of(columns, i++)) {
            uint32_t width = width_of(columns, i);
            ColumnKind kind = width == 1 ? series_judge(series + channel, headings[i], !i)
                              : width    ? COLUMN_NUMBERS
                                         : COLUMN_TEXT;
            varies |= kind == COLUMN_NUMBERS && (width > 1 || series_may_vary(series + channel));
            is_id[i] = kind == COLUMN_ID || (kind == COLUMN_COUNTER && (varies || !headings[i]));
        }
    free(series);
    free(row);
    return ok;
}

typedef struct {
    size_t column;
    double deviation; // of its ordinary values, to a common factor; a list's channels add up
} Weight;

static int heaviest_first(const void *first, const void *second) {
    const Weight *a = first, *b = second;
    return (a->deviation < b->deviation) - (a->deviation > b->deviation);
}

// `rows` has room for a sample of them. Gives the count of the columns that vary.
static size_t weigh(const pixsort_array *table, Columns columns, double *rows, Weight *weights) {
    uint32_t size = MIN(table->item_count, SPREAD_SAMPLE);
    size_t channels = table->channels, count = 0;
    for (uint32_t i = 0; i < size; i++)
        read_row(table, sample_item(table->item_count, i, size), rows + i * channels);
    for (size_t column = 0, channel = 0; column < columns.count; column++) {
        double deviation = 0, sample[SPREAD_SAMPLE];
        for (size_t end = channel + width_of(columns, column); channel < end; channel++) {
            for (size_t i = 0; i < size; i++) sample[i] = rows[i * channels + channel];
            Spread spread = spread_of(sample, size);
            deviation = numbers_length((double[]){deviation, spread.width * sqrt(spread.share)}, 2);
        }
        if (deviation > 0) weights[count++] = (Weight){column, deviation};
    }
    return count;
}

static double variance_of(const Weight *weights, size_t index) {
    double share = weights[index].deviation / weights->deviation;
    return share * share;
}

// The fewest columns that hold 95% of the variance are wide if they are few, and ten times as wide
// as the middle one of the rest. The main axes of an embedding fall off more gently than that.
static size_t count_wide(Weight *weights, size_t count) {
    qsort(weights, count, sizeof *weights, heaviest_first);
    double total = 0, held = 0;
    for (size_t i = 0; i < count; i++) total += variance_of(weights, i);
    size_t few = 0;
    while (few < count && held < 0.95 * total) held += variance_of(weights, few++);
    bool stand_out = few && few < count && few <= MAX(3, count / 4) &&
                     weights[few - 1].deviation >= 10 * weights[(few + count) / 2].deviation;
    return stand_out ? few : 0;
}

bool columns_find_wide(const pixsort_array *table, Columns columns, uint8_t *is_wide,
                       Error *error) {
    Weight *weights = NULL;
    double *rows = NULL;
    bool ok = check_widths(table, columns, error) &&
              (weights = allocate(columns.count, sizeof *weights, error)) &&
              (rows = allocate(table->channels, SPREAD_SAMPLE * sizeof *rows, error));
    size_t few = ok ? count_wide(weights, weigh(table, columns, rows, weights)) : 0;
    if (ok) memset(is_wide, 0, columns.count);
    // A list is one measurement, in units of its own choosing.
    for (size_t i = 0; i < few; i++)
        is_wide[weights[i].column] = width_of(columns, weights[i].column) == 1;
    free(weights);
    free(rows);
    return ok;
}
