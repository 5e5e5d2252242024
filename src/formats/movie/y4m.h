// Streams YUV4MPEG2 video: BT.601 in limited range, composited on black. Chroma is not
// subsampled, so any size works and single pixels keep their colour.
#pragma once

#include "base/image.h"
#include "formats/output.h"

// What follows the frame rate's numerator. A video is known as pixsort's by it.
#define Y4M_HEADER_END ":1 Ip A1:1 C444 XCOLORRANGE=LIMITED\n"

// Starts zeroed.
typedef struct {
    uint8_t *planes; // kept from frame to frame, as fresh pages cost more than filling them
} Y4m;

// Every frame has the first one's size.
bool y4m_add(Y4m *y4m, Output *output, const Image *frame, uint32_t fps, Error *error);
void y4m_free(Y4m *y4m);
