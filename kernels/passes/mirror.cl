// A whole pass in one launch, totals and swaps. Partners are mirror images, and the disc is
// symmetric, so the difference of their two totals is the total of the differences between their
// neighbours: one sum serves a pair, and needs no division. Where either has a neighbour missing,
// that offset counts for neither. A pair swaps if (p1 - p2) · (T1 - T2) < 0, with the totals in
// quarters so that all three channels fit 32 bits.
//
// Keys are read from one plane and written to another, so no work-item sees another's swap. Each
// pixel is in one pair, whose work-item alone copies it and exchanges its origin. The kernel has
// two forms, mirror_lanes.cl and mirror_vectors.cl.
#if MIRRORS

// Line i pairs the row i above the axis with the row i below it.
typedef struct {
    int x, shift, axis; // x is on the upper side, and x + shift on the lower
    int first_line;
} Strip;

// A work-group's strip is MIRROR_WIDTH wide. Passes run forward and backward in turn, so that each
// starts with what the last left in the cache.
INLINE Strip strip_of_group(Mirror mirror, Strips strips) {
    uint group = get_group_id(0);
    uint2 at = tiled_group(strips.backward ? strips.across * strips.down - 1 - group : group,
                           strips.across, strips.down);
    int lines = at.y * MIRROR_LINES;
    return (Strip){strips.left + at.x * MIRROR_WIDTH, mirror.shift,
                   mirror.first_axis + lines / MIRROR_BAND * 2 * MIRROR_BAND, lines % MIRROR_BAND};
}

// A set of pairs in four columns of a strip. Bit i stands for column i / 16 and line i % 16.
typedef ulong Pairs;

// No goal is at hand, so the mean of the left and right neighbours stands in. Where one is missing,
// the cell's own key does.
INLINE bool spoils_cell(const global uint *cell, uint arriving) {
    uint own = cell[0], left = cell[-1], right = cell[1];
    int4 goal = as_int4(channels_of(left & KEY_PRESENT ? left : own) +
                        channels_of(right & KEY_PRESENT ? right : own)) >>
                1;
    int4 before = as_int4(channels_of(own)) - goal, after = as_int4(channels_of(arriving)) - goal;
    before *= before, after *= after;
    return SPOILS(after.x + after.y + after.z, before.x + before.y + before.z);
}

// Swaps are rare, so every key is first copied as it is, and then these few are put right. Returns
// how many.
INLINE uint swap_pairs(Grid grid, const global uint *restrict keys, global uint *restrict moved,
                       global uint *restrict origins, Strip strip, Pairs wanted) {
    uint swaps = 0;
    while (wanted) {
        uint bit = 63 - clz(wanted);
        wanted ^= 1UL << bit;
        int x = strip.x + bit / 16, line = strip.first_line + bit % 16;
        int upper = cell_at(grid, x, strip.axis - 1 - line);
        int lower = cell_at(grid, x + strip.shift, strip.axis + line);
        uint4 old = (uint4)(keys[upper], keys[lower], origins[upper], origins[lower]);
        if (SPARES_FLATS(grid) &&
            (spoils_cell(keys + upper, old.y) | spoils_cell(keys + lower, old.x)))
            continue;
        moved[upper] = old.y, moved[lower] = old.x;
        origins[upper] = old.w, origins[lower] = old.z;
        swaps++;
    }
    return swaps;
}

#endif
