// Turns colours from one space into another, through Little CMS. Threads may do so at once.
#pragma once

#include "formats/picture/picture.h"

// Makes `converted` look like `picture` when it is taken to be in `model`'s colour space. It is RGB
// or RGBA, of 16 bits if `model` is, and otherwise 8. If the two spaces are as good as equal, it is
// left with no samples. A profile that cannot be used counts as sRGB, and its picture gets a
// warning.
bool recolour_like(Picture *picture, Picture *model, Image *converted, Error *error);

// The same, in place, for 8-bit sRGB.
bool recolour_to_srgb(Picture *picture, Error *error);

// The picture's RGBA holds CMYK, inverted, so that zero is full ink. This makes it sRGB of the same
// depth: through the profile or, if that is empty, by plain arithmetic.
bool recolour_inks(Picture *picture, const Bytes *profile, Error *error);

// Whether ignoring this profile would make no visible difference.
bool recolour_is_needless(const Bytes *profile);
