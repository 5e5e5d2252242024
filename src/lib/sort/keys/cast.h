// A dithered picture has its pixels' mean colour, whatever the target's. So a warm target comes out
// cooler on the whole, and all that can be chosen is where.
#pragma once

#include "lib/sort/keys/keys.h"
#include "lib/sort/keys/scale.h"

// Takes from the targets as much of their colour cast as the pixels lack, mostly in the shadows.
// Some pixel must be movable.
void cast_move_to_shadows(Keys *keys, const ColourTables *tables, const Scale *scale);
