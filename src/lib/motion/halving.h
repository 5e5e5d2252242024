// Pairs two sets of places so that trips are short and neighbours stay together: both are halved
// across the same line, the halves are paired, and so on down. A set that has only been shifted
// travels as one piece.
#pragma once

#include "lib/motion/trip.h"

#include <stddef.h>

// Reorders both lists so that from[i] goes to to[i]. Set s is from starts[s] up to starts[s + 1].
void pair_by_halving(Place *from, Place *to, const uint32_t *starts, size_t sets);
