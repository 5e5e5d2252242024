// Up to ITERATIONS passes at a small fixed radius in one launch. A work-group sums a tile's totals
// once and keeps them. In each pass it judges every pair, and then patches the totals around the
// few that swap, so every pass sees totals that are current.
//
// A gutter one radius wide stays still between the tiles, so no work-group writes a cell that
// another reads. The kernel has two forms, resident_lanes.cl and resident_vectors.cl.
#if RESIDENT

// A cell is a word for each channel, with its total above its key. The bit between them is the sign
// of a difference of two keys. A cell that cannot move starts as zero, like black among black,
// which is seldom found worth a swap. So pairs are judged first, and asked if they may move after.
#define TOTAL_SHIFT 11
#define RESIDENT_CELLS (RESIDENT_WIDTH * RESIDENT_HEIGHT)

// This work-group's corner in the image.
INLINE int2 resident_corner(const Resident *resident) {
    uint2 tile = tiled_group(get_group_id(0), resident->across, resident->down);
    return (int2)(resident->left + tile.x * (RESIDENT_WIDTH + RADIUS),
                  resident->top + tile.y * (RESIDENT_HEIGHT + RADIUS));
}

// The words of the span at (x, y), from its totals as sums.cl has them. A neighbour that is absent
// stands at the place's goal, from the last far pass. Returns the elements that may move.
HOT Int resident_words(Grid grid, const global uint *keys, const global uint *goals, int x, int y,
                       const Word *totals, Word *words) {
    int cell = cell_at(grid, clamped_x(grid, x), clamped_y(grid, y));
    Word key = LOAD_WORD(keys + cell), absent = whole_disc_weight() - channel_total(totals, 3);
    Int movable = (key & KEY_MOVABLE) != 0;
    Word goal = ANY(movable & (absent != 0)) ? LOAD_WORD(goals + cell) : (Word)0;
    UNROLL for (int c = 0; c < 3; c++) {
        Word total = channel_total(totals, c) + absent * channel_of(goal, c);
        words[c] = movable ? total << TOTAL_SHIFT | channel_of(key, c) : (Word)0;
    }
    return movable;
}

// The key in one word less that in another.
INLINE int keys_apart(uint a, uint b) {
    return (int)((a - b) << (32 - TOTAL_SHIFT)) >> (32 - TOTAL_SHIFT);
}

// One channel's part of (p1 - p2) · (T1 - T2), times some power of two. The second factor is the
// high half of the words' difference, and so is in 32s. Three parts add up within 32 bits.
HOT Word resident_score(Word a, Word b) {
#if SPAN == 1
    return keys_apart(a, b) * ((int)(a - b) >> 16);
#else
    Int part = dot_halves(as_short16(a - b), as_short16((a - b) << (32 - TOTAL_SHIFT)));
    return AS_WORD(3 * whole_disc_weight() < 1 << 11 ? part : part >> 1);
#endif
}

// Whether a swap would put a pixel far from a goal that the one there fits; see swap.cl.
HOT bool resident_spoils(const uint *a, const uint *b) {
    int costs[2][2] = {0}; // by place and by pixel
    UNROLL for (int c = 0; c < 3; c++) {
        UNROLL for (int place = 0; place < 2; place++) {
            uint total = (place ? b : a)[c] >> TOTAL_SHIFT;
            int goal = MEAN_OF_TOTAL(total, RECIPROCAL_OF(whole_disc_weight()));
            UNROLL for (int pixel = 0; pixel < 2; pixel++) {
                int error = (int)((pixel ? b : a)[c] & KEY_MAX) - goal;
                costs[place][pixel] += error * error;
            }
        }
    }
    return SPOILS(costs[0][1], costs[0][0]) | SPOILS(costs[1][0], costs[1][1]);
}

// What a word gains when the key at (dx, dy) from it rises by one.
INLINE uint patch_weight(int dx, int dy) {
    return dx || dy ? disc_weight(dx, dy) << TOTAL_SHIFT : 1;
}

INLINE uint2 mask_parts(uint mask) { return (uint2)(mask % RESIDENT_WIDTH, mask >> MASK_Y_SHIFT); }

// Of two rows that a mask pairs, the first has the mask's lowest bit clear. This numbers those.
INLINE uint first_row(uint number, uint mask_y) { return number + (number & (mask_y | -mask_y)); }

#endif
