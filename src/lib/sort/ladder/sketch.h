// The coarsest grid of a full sort: a colour for each block, which between them stand for the
// image's.
#pragma once

#include "lib/sort/ladder/pyramid.h"

// Blocks that are all full can trade places, so `pyramid` is dealt now and the sketch is its top.
// So it is too if their colours are known, as the optional plane `gradient`. Otherwise the sketch
// comes from a sample, and dealing must wait until the sketch is sorted: only then is it known how
// many pixels each of its colours needs.
bool sketch_make(Keys *sketch, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                 const uint32_t *gradient, Error *error);

// The image itself from afar, as the top of a pyramid in which no pixel has moved.
bool sketch_as_it_lies(Keys *sketch, Pyramid *pyramid, const Keys *keys, const Blocks *blocks,
                       Error *error);
