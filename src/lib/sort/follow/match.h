// Pairs pixels with places that want their colours, rank for rank, by a balanced k-d split of both.
// Only the order within each channel counts, so the two need not be on one scale.
#pragma once

#include "lib/sort/keys/order.h"

// `items` holds `count` pixels, then as many places with the keys that they want, and has room for
// both again. Afterwards each pixel lies `count` before its place. If the places want exactly the
// pixels' keys, each gets what it wants.
bool match_colours(Item *items, uint32_t count, Error *error);
