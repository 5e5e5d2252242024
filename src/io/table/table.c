#include "io/table/table.h"

#include "core/size.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void table_free(Table *table) {
    free(table->values);
    table->values = NULL;
    free(table->labels);
    table->labels = NULL;
    bytes_free(&table->label_text);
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

typedef struct {
    double least, most;
} Range;

// A float has 24 bits. It will do if 12 are left to tell a channel's values apart, which is not so
// for the seconds of one day since 1970, and if they are well within its range.
static bool fits_floats(Range range) {
    double size = MAX(fabs(range.least), fabs(range.most)), spread = range.most - range.least;
    return size == 0 ||
           (size > 0x1p-100 && size < 0x1p100 && (spread == 0 || size <= spread * 0x1p12));
}

// In place, since each float lands before the doubles that are still to be read.
static void narrow(Table *table) {
    size_t total = table->count * table->channels;
    uint8_t *bytes = table->values;
    for (size_t i = 0; i < total; i++) {
        double wide;
        memcpy(&wide, bytes + i * sizeof wide, sizeof wide);
        float value = (float)wide;
        memcpy(bytes + i * sizeof value, &value, sizeof value);
    }
    void *smaller = realloc(bytes, MAX(total, 1) * sizeof(float));
    if (smaller) table->values = smaller;
    table->precise = false;
}

bool table_round(Table *table, Error *error) {
    size_t channels = table->channels, fitting = 0;
    double *values = table->values, *end = values + table->count * channels;
    Range *ranges = allocate(channels, sizeof *ranges, error);
    if (!ranges) return false;
    for (size_t c = 0; c < channels; c++) ranges[c] = (Range){values[c], values[c]};
    for (const double *item = values; item < end; item += channels)
        for (size_t c = 0; c < channels; c++)
            ranges[c] = (Range){MIN(ranges[c].least, item[c]), MAX(ranges[c].most, item[c])};
    for (size_t c = 0; c < channels; c++) fitting += fits_floats(ranges[c]);
    if (fitting == channels)
        narrow(table);
    else
        for (double *item = values; item < end; item += channels)
            for (size_t c = 0; c < channels; c++)
                if (fits_floats(ranges[c])) item[c] = (float)item[c];
    free(ranges);
    return true;
}
