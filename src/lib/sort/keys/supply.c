#include "lib/sort/keys.h"

#include "base/parallel.h"

#include <stdlib.h>

enum { MOST_PARTS = 16 };

typedef struct {
    uint32_t had[SUPPLY_BINS], wanted[SUPPLY_BINS];
} Counts;

typedef struct {
    const Keys *keys;
    Counts *parts;
    size_t count;
} Counting;

static void count_part(void *context, size_t part) {
    const Counting *work = context;
    const Keys *keys = work->keys;
    Counts *counts = &work->parts[part];
    size_t cells = grid_cells(&keys->grid), end = cells * (part + 1) / work->count;
    for (size_t i = cells * part / work->count; i < end; i++) {
        if (!(keys->keys[i] & KEY_MOVABLE)) continue;
        counts->had[supply_bin(keys->keys[i])]++;
        counts->wanted[supply_bin(keys->targets[i])]++;
    }
}

bool supply_find(Supply *supply, const Keys *keys, Error *error) {
    Counting work = {.keys = keys, .count = MIN(band_count(&keys->grid), MOST_PARTS)};
    if (!(work.parts = allocate(work.count, sizeof *work.parts, error))) return false;
    parallel_for(work.count, count_part, &work);
    uint64_t met = 0;
    for (size_t bin = 0; bin < SUPPLY_BINS; bin++) {
        uint64_t had = 0, wanted = 0;
        for (size_t part = 0; part < work.count; part++) {
            had += work.parts[part].had[bin];
            wanted += work.parts[part].wanted[bin];
        }
        met += MIN(had, wanted);
        supply->of_bin[bin] = had >= wanted ? SUPPLY_ONE : (uint8_t)(had * SUPPLY_ONE / wanted);
    }
    supply->overall = (uint32_t)(met * SUPPLY_ONE / keys->movable);
    free(work.parts);
    return true;
}
