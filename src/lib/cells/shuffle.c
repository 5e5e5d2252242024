#include "lib/cells/shuffle.h"

#include "base/base.h"
#include "base/maths.h"

uint32_t *shuffle_origins(const uint8_t *movable, size_t count, uint64_t seed, Error *error) {
    uint32_t *origins = allocate(count, sizeof *origins, error);
    if (!origins) return NULL;

    // Fisher-Yates, growing a shuffled list of the movable pixels at the front.
    Random random = {seed};
    uint32_t dealt = 0;
    for (size_t i = 0; i < count; i++) {
        if (!movable[i]) continue;
        uint32_t place = random_evenly_below(&random, dealt + 1);
        origins[dealt++] = origins[place];
        origins[place] = i;
    }
    // Spreading it from the back never overwrites an entry that is still to be read.
    for (size_t i = count; i--;) origins[i] = movable[i] ? origins[--dealt] : i;
    return origins;
}
