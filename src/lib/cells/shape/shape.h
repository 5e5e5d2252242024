// Pours one image's pixels into the outline of another.
#pragma once

#include "base/image.h"

// Makes `poured`, of the size of `shape`, with the visible pixels (alpha above zero) of `image` in
// the shape's area and transparency elsewhere. The area is the shape's visible pixels or, if none
// is transparent, its white ones. Translucent pixels go to the rim, where they make a soft edge.
//
// Samples keep their values, and grey stays grey, so a colour profile still applies. The format
// gains an alpha channel or a palette entry only if it has no way to say "transparent" yet.
//
// Unequal counts are an error, unless `fit` is set: then the shape is scaled, which changes the
// size of `poured`, and its outline is drawn afresh around just that count.
bool shape_pour(const Image *image, const Image *shape, bool fit, Image *poured, Error *error);
