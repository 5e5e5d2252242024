#include "lib/streak/bundle.h"

#include "base/base.h"
#include "lib/streak/order.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH = 1 << 15, // places; the three arrays then fit in a core's second cache
    FEW = 1 << 11,    // places that stay in the cache in any order
    LEG = 64,         // places that the longest path goes before the next has its turn
};

// Not zeroed, as few paths come near the longest.
bool bundle_open(Bundle *bundle, uint32_t longest) {
    const size_t room = (size_t)ENOUGH + longest;
    *bundle = (Bundle){.places = malloc(room * sizeof *bundle->places),
                       .cells = malloc((room + SEGMENT_SLACK) * sizeof *bundle->cells),
                       .origins = malloc(room * sizeof *bundle->origins)};
    return bundle->places && bundle->cells && bundle->origins;
}

void bundle_free(Bundle *bundle) {
    free(bundle->places);
    free(bundle->cells);
    free(bundle->origins);
}

bool bundle_add(Bundle *bundle, const uint32_t *places, uint32_t count, uint32_t turned) {
    uint32_t *copy = bundle->places + bundle->used;
    memcpy(copy, places + turned, (count - turned) * sizeof *copy);
    if (turned) memcpy(copy + count - turned, places, turned * sizeof *copy);
    bundle->strands[bundle->strand_count++] = (Strand){bundle->used, count, turned};
    bundle->used += count;
    // A row shares nothing with the next, and alone it stays in the nearest cache.
    bool is_row = count > LEG && places[count - 1] - places[0] == count - 1;
    return !is_row && bundle->strand_count < BUNDLE_PATHS && bundle->used < ENOUGH;
}

typedef void Leg(const Bundle *bundle, size_t first, size_t end, void *picture);

// Neighbours span about the same ground, whatever their counts, so each is cut into as many legs.
static inline void go_abreast(const Bundle *bundle, Leg *go, void *picture) {
    if (bundle->used < FEW || bundle->strand_count == 1) {
        go(bundle, 0, bundle->used, picture);
        return;
    }
    const Strand *strands = bundle->strands;
    uint32_t legs = 1, lengths[BUNDLE_PATHS] = {0};
    for (uint32_t s = 0; s < bundle->strand_count; s++)
        legs = MAX(legs, (uint32_t)divide_up(strands[s].count, LEG));
    for (uint32_t s = 0; s < bundle->strand_count; s++)
        lengths[s] = (uint32_t)divide_up(strands[s].count, legs);
    for (uint32_t leg = 0; leg < legs; leg++)
        for (uint32_t s = 0; s < bundle->strand_count; s++)
            go(bundle, strands[s].first + leg * lengths[s],
               strands[s].first + MIN((leg + 1) * lengths[s], strands[s].count), picture);
}

static inline void read_leg(const Bundle *bundle, size_t first, size_t end, void *picture) {
    const Cells cells = *(const Cells *)picture;
    const uint32_t *places = bundle->places;
    Cell *copies = bundle->cells;
    for (size_t i = first; i < end; i++) copies[i] = cells_at(cells, places[i]);
}

void bundle_read(const Bundle *bundle, Cells cells) {
    go_abreast(bundle, read_leg, &cells);
    memset(bundle->cells + bundle->used, 0, SEGMENT_SLACK * sizeof *bundle->cells);
    memcpy(bundle->origins, bundle->places, bundle->used * sizeof *bundle->origins);
}

typedef struct {
    uint32_t gap;
    uint32_t *origins;
} Writing;

static inline void write_leg(const Bundle *bundle, size_t first, size_t end, void *picture) {
    const Writing to = *(const Writing *)picture;
    const uint32_t *places = bundle->places, *sorted = bundle->origins;
    for (size_t i = first; i < end; i++)
        if (places[i] != to.gap) to.origins[places[i]] = sorted[i];
}

void bundle_write(Bundle *bundle, uint32_t gap, uint32_t *origins) {
    Writing to = {.gap = gap};
    to.origins = origins;
    go_abreast(bundle, write_leg, &to);
    bundle->strand_count = bundle->used = 0;
}
