// Weighted sums of keys, for windows whose weights add up to less than 2^11, and their means.

// The three words that are summed. A total needs 21 bits, so the first has room to sum the
// weight of the neighbours that are present as well.
INLINE Word summand(Word key, int word) {
    return word == 0   ? key & (KEY_MAX | KEY_PRESENT)
           : word == 1 ? key & KEY_MAX << KEY_SHIFT_1
                       : key >> KEY_SHIFT_2;
}

// The total of one channel, or for channel 3 of the weights, from those of the three words.
INLINE Word channel_total(const Word *totals, int channel) {
    return channel == 0   ? totals[0] & (KEY_PRESENT - 1)
           : channel == 1 ? totals[1] >> KEY_SHIFT_1
           : channel == 2 ? totals[2]
                          : totals[0] >> KEY_PRESENT_BIT;
}

#define RECIPROCAL_BITS 22
#define RECIPROCAL_OF(weight) (((1U << RECIPROCAL_BITS) + (weight) / 2) / (weight))

// A total is below 1024 times its weight, so its product with the reciprocal fits 32 bits.
#define MEAN_OF_TOTAL(total, reciprocal)                                                           \
    (((total) * (reciprocal) + (1U << (RECIPROCAL_BITS - 1))) >> RECIPROCAL_BITS)

INLINE Word mean_of_totals(const Word *totals, Word reciprocal) {
    Word means[3];
    UNROLL for (int c = 0; c < 3; c++) means[c] =
        MEAN_OF_TOTAL(channel_total(totals, c), reciprocal);
    return key_of_channels(means[0], means[1], means[2]);
}

INLINE Word without_flags(Word key) { return key & ~(KEY_MOVABLE | KEY_PRESENT); }

// A pixel that has no neighbours keeps its own colour as its goal. One that has them all, with the
// weight `whole`, needs no division.
INLINE Word goal_of_totals(const Word *totals, uint whole, uint reciprocal_of_whole,
                           const global uint *own_key) {
    Word weight = channel_total(totals, 3);
    if (!ANY(weight != whole)) return mean_of_totals(totals, reciprocal_of_whole);
    Word own = without_flags(LOAD_WORD(own_key));
    if (!ANY(weight != 0)) return own;
    return weight == 0 ? own : mean_of_totals(totals, RECIPROCAL_OF(max(weight, (Word)1)));
}

// For larger weights: a total times (2^32 - 1) / weight, over 2^32, rounded. The product has 42
// bits, so it is taken in two halves; what the low one loses cannot reach the result.
INLINE Word mean_channel(Word total, Word reciprocal) {
    Word high = total >> 16, low = total & 0xFFFF;
    Word middle =
        low * (reciprocal >> 16) + (low * (reciprocal & 0xFFFF) >> 16) + high * reciprocal;
    return (middle + (1U << 15)) >> 16;
}

INLINE Word mean_of_channels(Word c0, Word c1, Word c2, Word weight) {
    Word reciprocal = 0xFFFFFFFFU / weight;
    return key_of_channels(mean_channel(c0, reciprocal), mean_channel(c1, reciprocal),
                           mean_channel(c2, reciprocal));
}

// Far outside the image, any border cell will do. These leave room in the border for a span and
// its window, and for a few columns beside a lane's own.
INLINE int clamped_x(Grid grid, int x) {
    return clamp(x, -BORDER_COLUMNS / 2, grid.stride - BORDER_COLUMNS + BORDER_COLUMNS / 4);
}

INLINE int clamped_y(Grid grid, int y) {
    return clamp(y, -BORDER_ROWS, grid.height + BORDER_ROWS - 1);
}

// The corner of the patch, TOTALS_WIDTH by `lines`, whose goals this work-group finds.
INLINE int2 patch_corner(Grid grid, int lines) {
    uint2 patch = tiled_group(get_group_id(0), (grid.width + TOTALS_WIDTH - 1) / TOTALS_WIDTH,
                              (grid.height + lines - 1) / lines);
    return (int2)(patch.x * TOTALS_WIDTH, patch.y * lines);
}
