#include "streak/bundle.h"

#include "core/size.h"
#include "streak/order.h"

#include <stdlib.h>
#include <string.h>

enum {
    ENOUGH = 1 << 15, // places; the three arrays then fit in a core's second cache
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
    memcpy(copy + count - turned, places, turned * sizeof *copy);
    memcpy(bundle->origins + bundle->used, copy, count * sizeof *copy);
    bundle->strands[bundle->strand_count++] = (Strand){bundle->used, count, turned};
    bundle->used += count;
    return bundle->strand_count < BUNDLE_PATHS && bundle->used < ENOUGH;
}

// Neighbours span about the same ground, whatever their counts, so each is cut into as many legs.
// Sets the length of each one's, and returns how many there are.
static uint32_t plan_legs(const Bundle *bundle, uint32_t *lengths) {
    uint32_t legs = 1;
    for (uint32_t s = 0; s < bundle->strand_count; s++)
        legs = MAX(legs, (uint32_t)divide_up(bundle->strands[s].count, LEG));
    for (uint32_t s = 0; s < bundle->strand_count; s++)
        lengths[s] = (bundle->strands[s].count + legs - 1) / legs;
    return legs;
}

static inline size_t leg_start(const Strand *strand, uint32_t length, uint32_t leg) {
    return strand->first + MIN(leg * length, strand->count);
}

void bundle_read(const Bundle *bundle, Cells cells) {
    const uint32_t *places = bundle->places;
    Cell *restrict copies = bundle->cells;
    uint32_t lengths[BUNDLE_PATHS];
    for (uint32_t leg = 0, legs = plan_legs(bundle, lengths); leg < legs; leg++)
        for (uint32_t s = 0; s < bundle->strand_count; s++) {
            const size_t end = leg_start(bundle->strands + s, lengths[s], leg + 1);
            for (size_t i = leg_start(bundle->strands + s, lengths[s], leg); i < end; i++)
                copies[i] = cells_at(cells, places[i]);
        }
    memset(copies + bundle->used, 0, SEGMENT_SLACK * sizeof *copies);
}

void bundle_write(Bundle *bundle, uint32_t gap, uint32_t *origins) {
    const uint32_t *places = bundle->places, *sorted = bundle->origins;
    uint32_t lengths[BUNDLE_PATHS];
    for (uint32_t leg = 0, legs = plan_legs(bundle, lengths); leg < legs; leg++)
        for (uint32_t s = 0; s < bundle->strand_count; s++) {
            const size_t end = leg_start(bundle->strands + s, lengths[s], leg + 1);
            for (size_t i = leg_start(bundle->strands + s, lengths[s], leg); i < end; i++)
                if (places[i] != gap) origins[places[i]] = sorted[i];
        }
    bundle->strand_count = bundle->used = 0;
}
