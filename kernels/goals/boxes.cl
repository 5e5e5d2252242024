// Goals for a window of a few boxes, from the integral image. Each goal has one writer, so there is
// no race.
#if BOXES

// Leaves the centre out, and keeps 16 bits of the weight, so that one 32-bit division will serve
// all three channels. A pixel with no neighbours keeps its own colour.
INLINE uint4 narrowed_total(Grid grid, long4 total, uint key, Blur blur) {
    int4 own = as_int4(coarse_channels(key, blur.dropped_bits));
    total = whole_total(grid, total - (long)blur.centre_weight * WIDENED(long4, own), blur);
    if (total.w == 0) return channels_of(key | KEY_PRESENT);
    return as_uint8(as_ulong4(total) >> (ulong)max(0, 48 - (int)clz(total.w))).even;
}

INLINE Word mean_of_boxes(const uint4 totals[SPAN]) {
#if SPAN == 1
    Word c0 = totals[0].x, c1 = totals[0].y, c2 = totals[0].z, weight = totals[0].w;
#else
    uint16 low = (uint16)(totals[0], totals[1], totals[2], totals[3]);
    uint16 high = (uint16)(totals[4], totals[5], totals[6], totals[7]);
    Word c0 = (Word)(low.s048c, high.s048c), c1 = (Word)(low.s159d, high.s159d);
    Word c2 = (Word)(low.s26ae, high.s26ae), weight = (Word)(low.s37bf, high.s37bf);
#endif
    return mean_of_channels(c0, c1, c2, weight);
}

#define BLUR_ITEMS_ACROSS (GROUP < BLUR_WIDTH ? GROUP : BLUR_WIDTH)

// A work-group takes a patch of BLUR_WIDTH by BLUR_HEIGHT pixels.
KERNEL_OF(GROUP)
void blur_boxes(Grid given, const global uint *restrict keys, global uint *restrict goals,
                const global uint4 *restrict integral, FewBoxes boxes, Blur blur) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    uint2 patch = tiled_group(get_group_id(0), (grid.width + BLUR_WIDTH - 1) / BLUR_WIDTH,
                              (grid.height + BLUR_HEIGHT - 1) / BLUR_HEIGHT);
    int first_x = patch.x * BLUR_WIDTH + get_local_id(0) % BLUR_ITEMS_ACROSS;
    int first_y = patch.y * BLUR_HEIGHT + get_local_id(0) / BLUR_ITEMS_ACROSS;
    int end_x = min((int)(patch.x + 1) * BLUR_WIDTH, grid.width);
    int end_y = min((int)(patch.y + 1) * BLUR_HEIGHT, grid.height);
    for (int y = first_y; y < end_y; y += GROUP / BLUR_ITEMS_ACROSS) {
        for (int left = first_x; left < end_x; left += BLUR_ITEMS_ACROSS * SPAN) {
            int cell = cell_at(grid, left, y);
            if (!ANY((LOAD_WORD(keys + cell) & KEY_MOVABLE) != 0)) continue;
            uint4 totals[SPAN];
            for (int element = 0; element < SPAN; element++) {
                // An element past the right edge repeats the last pixel, for a border cell's goal.
                int x = min(left + element, grid.width - 1);
                long4 total = 0;
                UNROLL for (uint i = 0; i < FEW_BOXES; i++) {
                    if (i < blur.box_count) total += box_total(grid, integral, boxes.at[i], x, y);
                }
                totals[element] = narrowed_total(grid, total, keys[cell + x - left], blur);
            }
            STORE_WORD(mean_of_boxes(totals), goals + cell);
        }
    }
}

#endif
