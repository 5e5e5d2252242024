// The difference between two arrangements is a set of cycles, and any of those can be made
// without the others. Those of one pass are mostly single swaps.
#include "base/maths.h"
#include "lib/motion/melt.h"

#include <stdlib.h>

#define PASSED UINT32_MAX

// `places` has the place before of each pixel that moves, until its cycle is passed. Each swap
// brings one place its pixel, and sends the pixel of the first place on.
static void make_cycle(const Dissolve *dissolve, uint32_t first, uint32_t moment, uint32_t *places,
                       uint32_t *origins) {
    const uint32_t *after = dissolve->after;
    uint64_t swaps = 0, chance = random_below(&(Random){first}, MOMENT_END);
    for (uint32_t place = first; (place = places[after[place]]) != first;) swaps++;
    swaps = dissolve->keeps_cycles_whole ? swaps * ((moment + chance) >> MOMENT_BITS)
                                         : (swaps * moment + chance) >> MOMENT_BITS;
    for (uint32_t place = first, next, i = 0; (next = places[after[place]]) != PASSED; i++) {
        if (i < swaps) origins[next] = origins[place], origins[place] = after[place];
        places[after[place]] = PASSED;
        place = next;
    }
}

uint32_t *dissolve_arrange(const Dissolve *dissolve, uint32_t moment, Error *error) {
    const uint32_t *after = dissolve->after;
    uint32_t *places = allocate(dissolve->count, sizeof *places, error);
    uint32_t *origins = places ? allocate(dissolve->count, sizeof *origins, error) : NULL;
    if (origins) {
        for (uint32_t i = 0; i < dissolve->count; i++) {
            origins[i] = origin_in(dissolve->before, i);
            if (origins[i] != after[i]) places[origins[i]] = i;
        }
        for (uint32_t i = 0; i < dissolve->count; i++)
            if (origins[i] != after[i] && places[after[i]] != PASSED)
                make_cycle(dissolve, i, moment, places, origins);
    }
    free(places);
    return origins;
}
