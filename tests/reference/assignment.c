#include "assignment.h"

#include <stdbool.h>
#include <stdlib.h>

#define NONE SIZE_MAX

// A cost less its row's and its column's price is never negative, and is zero for each match.
typedef struct {
    int64_t price;
    size_t row;       // that holds it
    int64_t distance; // of the cheapest path here from the row being added
    size_t previous;  // the column before this one on that path
    bool settled;
} Column;

// Finds the cheapest path, of alternately new and old matches, from `row` to a free column.
static size_t find_path(const int32_t *costs, size_t count, Column *columns, size_t row) {
    for (size_t i = 0; i < count; i++) {
        columns[i].distance = costs[row * count + i] - columns[i].price;
        columns[i].previous = NONE;
        columns[i].settled = false;
    }
    for (;;) {
        size_t nearest = 0;
        for (size_t i = 0; i < count; i++)
            if (columns[nearest].settled ||
                (!columns[i].settled && columns[i].distance < columns[nearest].distance))
                nearest = i;
        Column *via = &columns[nearest];
        via->settled = true;
        if (via->row == NONE) return nearest;
        int64_t row_price = costs[via->row * count + nearest] - via->price;
        for (size_t i = 0; i < count; i++) {
            int64_t distance =
                via->distance + costs[via->row * count + i] - row_price - columns[i].price;
            if (distance >= columns[i].distance) continue;
            columns[i].distance = distance;
            columns[i].previous = nearest;
        }
    }
}

int64_t least_assignment(const int32_t *costs, size_t count) {
    Column *columns = calloc(count, sizeof *columns);
    if (!columns) abort();
    for (size_t i = 0; i < count; i++) columns[i].row = NONE;
    for (size_t row = 0; row < count; row++) {
        size_t end = find_path(costs, count, columns, row);
        for (size_t i = 0; i < count; i++)
            if (columns[i].settled) columns[i].price += columns[i].distance - columns[end].distance;
        for (size_t i = end; i != NONE; i = columns[i].previous)
            columns[i].row = columns[i].previous == NONE ? row : columns[columns[i].previous].row;
    }
    int64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += costs[columns[i].row * count + i];
    free(columns);
    return sum;
}
