// The picture as it is before it is poured, on the shape's canvas.
#pragma once

#include "base/image.h"

// Makes `centred`, of this size and of the format that shape_pour gives, with `image` in the middle
// and transparency around it. An image that does not fit is shrunk, by leaving pixels out.
bool shape_centre(const Image *image, uint32_t width, uint32_t height, Image *centred,
                  Error *error);
