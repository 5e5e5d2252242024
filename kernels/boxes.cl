// Targets for a window that is a sum of boxes, at a cost that does not depend on their size.
// Two launches build a summed-area table and a third reads it. Entry (x, y) sums the three
// channels and the count of the present pixels above and left of (x, y), modulo 2^32, which is
// enough for any box whose own sum fits. In each launch a cell has one writer and no other reader.
#if BOXES

#define COLUMNS_EACH (SPAN == 1 ? 1 : VECTOR_COLUMNS_EACH) // a CPU wants to run along rows
#define AHEAD 8                                            // loads in flight on a GPU

INLINE uint4 summands(uint key, uint dropped_bits) {
    uint4 shifts = (uint4)(KEY_SHIFT_0, KEY_SHIFT_1, KEY_SHIFT_2, 21);
    return ((uint4)key >> shifts & (uint4)(KEY_MAX, KEY_MAX, KEY_MAX, 1)) >>
           (uint4)(dropped_bits, dropped_bits, dropped_bits, 0);
}

// Row 0 and column 0 of the table stay zero.
KERNEL_OF(COLUMN_GROUP)
void sum_columns(Frame given, const global uint *restrict keys, global uint4 *restrict table,
                 uint dropped_bits) {
    Frame frame = known_frame(given);
    int left = get_global_id(0) * COLUMNS_EACH, pitch = frame.width + 1;
    if (left >= frame.width) return;
    global uint4 *to = table + pitch + left + 1;
#if SPAN == 1
    uint4 sum = 0;
    for (int top = 0; top < frame.height; top += 4 * AHEAD) {
        uint loaded[4 * AHEAD];
        UNROLL for (int i = 0; i < 4 * AHEAD; i++) loaded[i] =
            keys[cell_at(frame, left, min(top + i, frame.height))];
        UNROLL for (int i = 0; i < 4 * AHEAD; i++) {
            sum += summands(loaded[i], dropped_bits);
            if (top + i < frame.height) to[(top + i) * pitch] = sum;
        }
    }
#else
    int columns = min(COLUMNS_EACH, frame.width - left);
    for (int y = 0; y < frame.height; y++, to += pitch)
        for (int x = 0; x < columns; x++)
            to[x] = to[x - pitch] + summands(keys[cell_at(frame, left + x, y)], dropped_bits);
#endif
}

// A subgroup takes a row.
KERNEL_OF(GROUP) void sum_rows(Frame given, global uint4 *table) {
    DECLARE_SUBGROUP(group, GROUP);
    Frame frame = known_frame(given);
    int y = (get_group_id(0) * GROUP + group.item) / LANES;
    int width = y < frame.height ? frame.width : 0;
    global uint4 *row = table + (min(y, frame.height - 1) + 1) * (frame.width + 1) + 1;
    uint4 carry = 0;
    // Each lane sums a few entries itself, so that one scan serves them all.
    for (int left = 0; left < frame.width; left += LANES * AHEAD / 2) {
        int x = left + group.lane * AHEAD / 2;
        uint4 sums[AHEAD / 2], own = 0;
        UNROLL for (int i = 0; i < AHEAD / 2; i++) {
            if (x + i < width) own += row[x + i];
            sums[i] = own;
        }
        uint4 upto =
            (uint4)(subgroup_inclusive_sum(group, own.x), subgroup_inclusive_sum(group, own.y),
                    subgroup_inclusive_sum(group, own.z), subgroup_inclusive_sum(group, own.w));
        UNROLL for (int i = 0; i < AHEAD / 2; i++) {
            if (x + i < width) row[x + i] = carry + upto - own + sums[i];
        }
        carry += (uint4)(subgroup_shuffle(group, upto.x, LANES - 1),
                         subgroup_shuffle(group, upto.y, LANES - 1),
                         subgroup_shuffle(group, upto.z, LANES - 1),
                         subgroup_shuffle(group, upto.w, LANES - 1));
    }
}

// For wrapped edges the table goes on as if the image repeated, by up to one side each way.
INLINE uint4 table_at(Frame frame, const global uint4 *table, int x, int y) {
    int pitch = frame.width + 1;
    if (!WRAP) return table[clamp(y, 0, frame.height) * pitch + clamp(x, 0, frame.width)];
    int laps_x = (x > frame.width) - (x < 0), laps_y = (y > frame.height) - (y < 0);
    x -= laps_x * frame.width;
    const global uint4 *row = table + (y - laps_y * frame.height) * pitch;
    const global uint4 *last_row = table + frame.height * pitch;
    if (!laps_x && !laps_y) return row[x];
    return row[x] + (uint)laps_x * row[frame.width] +
           (uint)laps_y * (last_row[x] + (uint)laps_x * last_row[frame.width]);
}

// Rounds to nearest. A pixel with no neighbours keeps its own colour as target.
INLINE uint mean_of_boxes(Frame frame, long4 total, uint key, Blur blur) {
    total -= blur.centre_weight * convert_long4(summands(key, blur.dropped_bits));
    total.xyz <<= blur.dropped_bits;
    if (frame.border_key)
        total += (blur.whole_weight - total.w) * convert_long4(summands(frame.border_key, 0));
    if (total.w == 0) return key & ~(KEY_MOVABLE | KEY_PRESENT);
    // With 21 bits left of the weight, the divisions fit 32 bits.
    uint4 small = convert_uint4(total >> max(0, 43 - (int)clz(total.w)));
    uint rounding = small.w / 2;
    return (small.x + rounding) / small.w << KEY_SHIFT_0 |
           (small.y + rounding) / small.w << KEY_SHIFT_1 |
           (small.z + rounding) / small.w << KEY_SHIFT_2;
}

// A work-group takes a patch of BLUR_WIDTH by BLUR_HEIGHT pixels.
KERNEL_OF(GROUP)
void blur_boxes(Frame given, const global uint *restrict keys, global uint *restrict targets,
                const global uint4 *restrict table, const global Box *restrict boxes, Blur blur) {
    Frame frame = known_frame(given);
    uint2 patch = tiled_group(get_group_id(0), (frame.width + BLUR_WIDTH - 1) / BLUR_WIDTH,
                              (frame.height + BLUR_HEIGHT - 1) / BLUR_HEIGHT);
    for (uint task = get_local_id(0); task < BLUR_WIDTH * BLUR_HEIGHT; task += GROUP) {
        int x = patch.x * BLUR_WIDTH + task % BLUR_WIDTH;
        int y = patch.y * BLUR_HEIGHT + task / BLUR_WIDTH;
        if (x >= frame.width || y >= frame.height) continue;
        uint key = keys[cell_at(frame, x, y)];
        if (!(key & KEY_MOVABLE)) continue;
        long4 total = 0;
        for (uint i = 0; i < blur.box_count; i++) {
            Box box = boxes[blur.first_box + i];
            int left = x - box.x, right = x + box.x + 1, top = y - box.y, bottom = y + box.y + 1;
            uint4 sum = table_at(frame, table, right, bottom) + table_at(frame, table, left, top) -
                        table_at(frame, table, left, bottom) - table_at(frame, table, right, top);
            total += box.weight * convert_long4(sum);
        }
        targets[cell_at(frame, x, y)] = mean_of_boxes(frame, total, key, blur);
    }
}

#endif
