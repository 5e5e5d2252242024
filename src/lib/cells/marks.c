// Finds the numbers that stand for missing values in a table, such as -9999, and makes them NaN.
#include "base/array.h"
#include "base/parallel.h"
#include "lib/cells/cells.h"
#include "lib/sort/numbers.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PARTS = 16, PART_NUMBERS = 1 << 17 };

// One end of a channel. Its values are negated at the low end, so that farther out is greater.
typedef struct {
    double last, next; // the farthest value, and the farthest of the others
    size_t repeats;    // of the last
} End;

typedef struct {
    End ends[2]; // low, high
} Range;

typedef struct {
    pixsort_array table; // a row to a cell
    uint8_t *is_used;    // a byte a row
    double *copy;        // the table's values, once a mark has been found
    size_t parts;
    Range *ranges; // the channels', for each part; the first become the whole table's
    double *rows;  // one for each part
} Search;

static void reach(End *end, double value, size_t repeats) {
    if (!(value > end->next)) return; // NaN too
    if (value > end->last)
        *end = (End){value, end->last, repeats};
    else if (value == end->last)
        end->repeats += repeats;
    else
        end->next = value;
}

static void range_part(void *context, size_t part) {
    const Search *search = context;
    const End none = {-INFINITY, -INFINITY, 0};
    size_t count = search->table.item_count, channels = search->table.channels;
    Range *ranges = search->ranges + part * channels;
    double *row = search->rows + part * channels;
    for (size_t c = 0; c < channels; c++) ranges[c] = (Range){{none, none}};
    for (size_t i = count * part / search->parts; i < count * (part + 1) / search->parts; i++) {
        if (!search->is_used[i]) continue;
        numbers_read(&search->table, i, row);
        for (size_t c = 0; c < channels; c++) {
            reach(&ranges[c].ends[0], -row[c], 1);
            reach(&ranges[c].ends[1], row[c], 1);
        }
    }
}

static void find_ranges(Search *search) {
    size_t channels = search->table.channels;
    parallel_for(search->parts, range_part, search);
    for (size_t i = channels; i < search->parts * channels; i++)
        for (int side = 0; side < 2; side++) {
            End *whole = &search->ranges[i % channels].ends[side],
                part = search->ranges[i].ends[side];
            reach(whole, part.last, part.repeats);
            reach(whole, part.next, 0);
        }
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
    if (!end->repeats || end->last < 99 || isinf(end->last)) return false;
    if (!is_customary(value_at(range, side)))
        return end->last >= (side ? 10000 : 999) && far > 100 && isfinite(far);
    return side ? far > 8 && isfinite(far) : far > 0.1 || end->next <= 0;
}

// False if there is none that is repeated.
static bool find_mark(const Search *search, double *mark) {
    enum { MOST_TRIED = 64 }; // each takes a trip through the channels
    const Range *ranges = search->ranges;
    size_t channels = search->table.channels;
    for (size_t i = 0, tried = 0; i < 2 * channels && tried < MOST_TRIED; i++) {
        int side = (int)(i % 2);
        if (!could_be_mark(&ranges[i / 2], side)) continue;
        *mark = value_at(&ranges[i / 2], side);
        size_t repeats = 0;
        for (const Range *range = ranges; range < ranges + channels; range++)
            if (value_at(range, side) == *mark && could_be_mark(range, side))
                repeats +=
                    range->ends[side].repeats + (!side && is_customary(-range->ends[0].next));
        if (repeats > 1) return true;
        tried++;
    }
    return false;
}

static bool make_copy(Search *search, Error *error) {
    pixsort_array *table = &search->table;
    if (search->copy) return true;
    search->copy = allocate(table->item_count, table->channels * sizeof *search->copy, error);
    if (!search->copy) return false;
    for (size_t i = 0; i < table->item_count; i++)
        numbers_read(table, i, search->copy + i * table->channels);
    table->samples = search->copy;
    table->sample_type = PIXSORT_F64;
    table->row_stride = 0;
    return true;
}

// A mark that was found is erased wherever it stands apart, and one that was given everywhere. It
// is compared as a float too, as that is how it may have been stored.
static bool erase(Search *search, double mark, bool was_found, Marks *marks, Error *error) {
    if (!make_copy(search, error)) return false;
    int side = mark > 0;
    size_t channels = search->table.channels;
    bool any_left = false;
    for (size_t i = 0; i < search->table.item_count; i++)
        for (size_t c = 0; search->is_used[i] && c < channels; c++) {
            double *value = &search->copy[i * channels + c];
            const Range *range = &search->ranges[c];
            if ((*value == mark || *value == (float)mark) &&
                (!was_found || (value_at(range, side) == *value &&
                                (remoteness(range, side) > 1 || could_be_mark(range, side))))) {
                *value = NAN;
                marks->erased++;
            }
            any_left |= !isnan(*value);
        }
    if (marks->erased) marks->values[marks->count++] = mark;
    return any_left || FAIL(error, "every value is missing; give the table some numbers");
}

static bool erase_found(Search *search, Marks *marks, Error *error) {
    for (double mark; marks->count < PIXSORT_MAX_MARKS;) {
        find_ranges(search);
        if (!find_mark(search, &mark)) break;
        if (!erase(search, mark, true, marks, error)) return false;
    }
    return true;
}

// A row that has no cell influences nothing.
static void find_used(const pixsort_array *table, uint8_t *is_used) {
    for (size_t i = 0; !table->items && i < table->item_count; i++)
        is_used[i] = !table->left_out || !table->left_out[i];
    for (size_t i = 0; table->items && i < array_cells(table); i++)
        if (table->items[i] != PIXSORT_EMPTY) is_used[table->items[i]] = 1;
}

bool marks_erase(const Recipe *recipe, pixsort_array *table, void **copy, Marks *marks,
                 Error *error) {
    const Value *asked = &recipe->of[OPTION_MISSING];
    if (asked->given && asked->word == MISSING_NONE) return true;
    size_t channels = table->channels;
    Search search = {
        .table = *table,
        .parts = MIN((uint64_t)table->item_count * channels / PART_NUMBERS + 1, MOST_PARTS)};
    search.table.items = NULL;
    bool ok = (search.is_used = allocate(table->item_count, 1, error)) &&
              (search.ranges = allocate(search.parts * channels, sizeof(Range), error)) &&
              (search.rows = allocate(search.parts * channels, sizeof(double), error));
    if (ok) find_used(table, search.is_used);
    ok = ok && (asked->given && asked->word == NO_WORD
                    ? erase(&search, asked->decimals[0], false, marks, error)
                    : erase_found(&search, marks, error));
    if (search.copy) {
        free(*copy);
        *copy = search.copy;
        search.table.items = table->items;
        *table = search.table;
    }
    free(search.is_used);
    free(search.ranges);
    free(search.rows);
    return ok;
}
