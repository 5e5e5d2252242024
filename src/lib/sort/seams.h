// Hides the seams where a picture's opposite edges meet.
//
// A small radius keeps any long edge as it finds it, and so would keep a seam. Eddies along the
// seam wind its two sides into each other, until it is an outline like any other, and seldom at the
// edge.
#pragma once

#include "lib/sort/keys/keys.h"

// Moves the keys, and sets `*sources` to the index that each pixel came from, for the caller to
// free. A picture that tiles already stays as it is, and `*sources` is then NULL.
bool seams_stir(Keys *keys, uint64_t seed, uint32_t **sources, Error *error);
