// Paths of any shape, as a word for each pixel that says where the next one is.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    LINK_TAKEN = 1 << 15, // the pixel is on a path
    LINK_REACH = 63,      // along either axis; an offset of none ends the path
};

static inline uint16_t link_to(int32_t dx, int32_t dy) {
    return (uint16_t)(LINK_TAKEN | (dy + LINK_REACH) << 7 | (dx + LINK_REACH));
}

static inline int32_t link_dx(uint16_t link) { return (link & 127) - LINK_REACH; }
static inline int32_t link_dy(uint16_t link) { return (link >> 7 & 127) - LINK_REACH; }
static inline bool link_ends(uint16_t link) { return link == link_to(0, 0); }
