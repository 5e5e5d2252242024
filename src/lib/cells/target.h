// The picture that a sort is to imitate or be guided by, at the size of the sort.
#pragma once

#include "lib/cells/framing.h"

// Makes `target`, RGB of 8 bits, or 16 if `picture` has them. Transparency counts as black. A bar
// has the mean colour of the edge beside it: a black one would take the subject's darkest pixels.
bool target_frame(const Image *picture, Canvas canvas, Image *target, Error *error);

// The same, but transparency is kept, and bars are transparent. An unseen colour tints nothing.
// It is enlarged softly, as a sort would copy the stairs of a small sketch.
bool target_frame_guide(const Image *picture, Canvas canvas, Image *guide, Error *error);
