#include "base/spread.h"

#include "base/maths.h"

#include <math.h>

// A value is no longer ordinary at this many times the median distance from the centre.
enum { ORDINARY_TIMES = 16 };

uint32_t sample_item(uint32_t count, uint32_t index, uint32_t size) {
    uint64_t first = (uint64_t)count * index / size, end = (uint64_t)count * (index + 1) / size;
    Random random = random_for(0, index);
    return (uint32_t)first + random_below(&random, (uint32_t)(end - first));
}

// The value that sorting would put at `rank`. Hoare's selection, as a table may have thousands of
// columns.
static double value_at_rank(double *values, int32_t count, int32_t rank) {
    for (int32_t first = 0, last = count - 1; first < last;) {
        double pivot = values[rank];
        int32_t low = first, high = last;
        while (low <= high) {
            while (values[low] < pivot) low++;
            while (values[high] > pivot) high--;
            if (low > high) break;
            double held = values[low];
            values[low++] = values[high];
            values[high--] = held;
        }
        if (high < rank) first = low;
        if (low > rank) last = high;
    }
    return values[rank];
}

Spread spread_of(double *values, uint32_t count) {
    int32_t known = 0, off = 0, ordinary = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!isnan(values[i])) values[known++] = values[i];
    if (!known) return (Spread){0};
    double centre = value_at_rank(values, known, known / 2);
    for (int32_t i = 0; i < known; i++)
        if (values[i] != centre) values[off++] = fabs(values[i] - centre);
    if (!off) return (Spread){.centre = centre};
    double limit = ORDINARY_TIMES * value_at_rank(values, off, off / 2);
    for (int32_t i = 0; i < off; i++)
        if (values[i] <= limit) values[ordinary++] = values[i];
    return (Spread){centre, value_at_rank(values, ordinary, ordinary * 9 / 10),
                    (double)off / known};
}
