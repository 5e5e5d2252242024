// A pass offers each pixel a few partners at random. So the last pixels of a colour to be far from
// where the target wants it may never meet the last places that lack it, and they show as specks.
#pragma once

#include "sort/keys/keys.h"

// Matches the worst-served places with each other's pixels, and makes each swap that lessens the
// squared error. A pixel may go any distance.
bool strays_send_home(const Keys *keys, uint32_t *origins, Error *error);
