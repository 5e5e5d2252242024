// Reads a caller's array of numbers, whatever their type.
#include "lib/sort/numbers.h"

#include <math.h>
#include <string.h>

#define READ_AS(name, type, convert)                                                               \
    case name:                                                                                     \
        for (size_t c = 0; c < channels; c++) {                                                    \
            type sample;                                                                           \
            memcpy(&sample, from + c * sizeof sample, sizeof sample);                              \
            values[c] = convert(sample);                                                           \
        }                                                                                          \
        break

static void read_samples(const uint8_t *restrict from, pixsort_sample_type type, size_t channels,
                         double *restrict values) {
    switch (type) {
        READ_AS(PIXSORT_U8, uint8_t, (double));
        READ_AS(PIXSORT_U16, uint16_t, (double));
        READ_AS(PIXSORT_U32, uint32_t, (double));
        READ_AS(PIXSORT_U64, uint64_t, (double));
        READ_AS(PIXSORT_I8, int8_t, (double));
        READ_AS(PIXSORT_I16, int16_t, (double));
        READ_AS(PIXSORT_I32, int32_t, (double));
        READ_AS(PIXSORT_I64, int64_t, (double));
        READ_AS(PIXSORT_F16, uint16_t, double_of_half);
        READ_AS(PIXSORT_F32, float, (double));
        READ_AS(PIXSORT_F64, double, (double));
    }
}

// The row of the table that a cell holds, or PIXSORT_EMPTY. With no table it is the cell's index.
static uint32_t item_in(const pixsort_array *array, size_t cell) {
    if (array->items) return array->items[cell];
    return !array->item_count || cell < array->item_count ? (uint32_t)cell : PIXSORT_EMPTY;
}

const uint8_t *numbers_samples(const pixsort_array *array, size_t cell) {
    return array->item_count ? array_row(array, item_in(array, cell))
                             : array_row(array, cell / array->width) +
                                   cell % array->width * array_cell_bytes(array);
}

static double value_in(const pixsort_array *array, size_t cell, size_t channel) {
    double value = NAN;
    read_samples(numbers_samples(array, cell) + channel * sample_type_bytes(array->sample_type),
                 array->sample_type, 1, &value);
    return value;
}

bool numbers_are_in(const pixsort_array *array, size_t cell) {
    if (item_in(array, cell) == PIXSORT_EMPTY) return false;
    for (size_t c = 0; c < array->channels; c++)
        if (!isnan(value_in(array, cell, c))) return true;
    return false;
}

bool numbers_read(const pixsort_array *array, size_t cell, double *values) {
    read_samples(numbers_samples(array, cell), array->sample_type, array->channels, values);
    bool finite = true;
    for (size_t c = 0; array->sample_type >= PIXSORT_F16 && c < array->channels; c++)
        finite &= isfinite(values[c]) != 0;
    return finite;
}

// It is slow, so a loop that reads every value anyway calls it only to tell what it met.
static bool check_finite(const pixsort_array *array, Error *error) {
    static const char fault[] = "is infinite, counting from 0; give it a number, or NaN for none";
    for (size_t cell = 0; cell < array_cells(array); cell++) {
        for (size_t c = 0; item_in(array, cell) != PIXSORT_EMPTY && c < array->channels; c++) {
            if (!isinf(value_in(array, cell, c))) continue;
            if (array->item_count)
                return FAIL(error, "channel %zu of item %u %s", c, item_in(array, cell), fault);
            return FAIL(error, "channel %zu in row %zu, column %zu %s", c, cell / array->width,
                        cell % array->width, fault);
        }
    }
    return true;
}

bool sort_check_finite(const pixsort_array *array, const pixsort_array *target, Error *error) {
    return check_finite(array, error) &&
           (!target || check_finite(target, error) || FAIL(error, "target: %s", error->message));
}

static double sum_of_squares(const double *values, size_t count, double factor) {
    double sum = 0;
    for (size_t c = 0; c < count; c++) {
        double value = values[c] * factor, square = value * value;
        sum += square;
    }
    return sum;
}

// IEEE 754 has a square root rounded exactly, as it has a quotient.
double numbers_length(const double *values, size_t count) {
    double sum = sum_of_squares(values, count, 1);
    if (sum > 0x1p-800 && sum < 0x1p800) return sqrt(sum);
    double factor = sum < 1 ? 0x1p600 : 0x1p-600;
    return sqrt(sum_of_squares(values, count, factor)) / factor;
}
