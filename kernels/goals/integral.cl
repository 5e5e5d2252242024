// An integral image, which gives the total of a box at a cost that does not depend on its size.
// Entry (x, y) sums the three channels and the count of the present pixels above and left of
// (x, y), modulo 2^32, which is enough for any box whose own sum fits. Two launches build it, and
// in each a cell has one writer and no other reader.
#if BOXES || RINGS

#define AHEAD 8 // loads in flight on a GPU; no more than BORDER_ROWS

INLINE uint4 coarse_channels(uint key, uint dropped_bits) {
    return channels_of(key) >> (uint4)(dropped_bits, dropped_bits, dropped_bits, 0);
}

// Row 0 and column 0 of the integral image stay zero.
#if SPAN == 1
// An image has too few columns to keep a GPU busy, so a work-group cuts its own into stretches.
// Each stretch is summed once for those below it, and again for the integral image. A barrier lies
// between.
KERNEL_OF(COLUMN_GROUP)
void sum_columns(Grid given, const global uint *restrict keys, global uint4 *restrict integral,
                 uint dropped_bits) {
    local uint4 stretch_sums[COLUMN_GROUP];
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int item = get_local_id(0), across = min(GROUP_COLUMNS, COLUMN_GROUP);
    int x = get_group_id(0) * across + item % across, stretches = COLUMN_GROUP / across;
    int rows = x < grid.width ? (grid.height + stretches - 1) / stretches : 0;
    int top = item / across * rows, end = min(top + rows, grid.height);
    uint4 sum = 0;
    _Pragma("unroll 8") for (int y = top; y < end; y++) sum +=
        coarse_channels(keys[cell_at(grid, x, y)], dropped_bits);
    stretch_sums[item] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum = 0;
    for (int above = item - across; above >= 0; above -= across) sum += stretch_sums[above];
    for (int first = top; first < end; first += AHEAD) {
        uint loaded[AHEAD];
        UNROLL for (int i = 0; i < AHEAD; i++) loaded[i] = keys[cell_at(grid, x, first + i)];
        UNROLL for (int i = 0; i < AHEAD; i++) {
            sum += coarse_channels(loaded[i], dropped_bits);
            if (first + i < end) integral[(first + i + 1) * (grid.width + 1) + x + 1] = sum;
        }
    }
}
#else
// A CPU wants to run along rows.
KERNEL_OF(COLUMN_GROUP)
void sum_columns(Grid given, const global uint *restrict keys, global uint4 *restrict integral,
                 uint dropped_bits) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int left = get_global_id(0) * VECTOR_COLUMNS_EACH, pitch = grid.width + 1;
    int columns = min(VECTOR_COLUMNS_EACH, grid.width - left);
    global uint4 *to = integral + pitch + left + 1;
    for (int y = 0; y < grid.height; y++, to += pitch)
        for (int x = 0; x < columns; x++)
            to[x] = to[x - pitch] + coarse_channels(keys[cell_at(grid, left + x, y)], dropped_bits);
}
#endif

// A subgroup takes a row.
KERNEL_OF(GROUP) void sum_rows(Grid given, global uint4 *integral) {
    DECLARE_SUBGROUP(group, GROUP);
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int y = (get_group_id(0) * GROUP + group.item) / LANES;
    int width = y < grid.height ? grid.width : 0;
    global uint4 *row = integral + (min(y, grid.height - 1) + 1) * (grid.width + 1) + 1;
    uint4 carry = 0;
    // Each lane sums a few entries itself, so that one scan serves them all.
    for (int left = 0; left < grid.width; left += LANES * AHEAD / 2) {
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

// For wrapped edges the integral image goes on as if the image repeated.
INLINE uint4 wrapped_integral(Grid grid, const global uint4 *integral, int x, int y) {
    int pitch = grid.width + 1;
    if ((uint)x <= grid.width && (uint)y <= grid.height) return (integral + y * pitch)[x];
    uint laps_x = 0, laps_y = 0;
    for (; x < 0; x += grid.width) laps_x--;
    for (; y < 0; y += grid.height) laps_y--;
    for (; x > grid.width; x -= grid.width) laps_x++;
    for (; y > grid.height; y -= grid.height) laps_y++;
    const global uint4 *row = integral + y * pitch, *last_row = integral + grid.height * pitch;
    return row[x] + laps_x * row[grid.width] +
           laps_y * (last_row[x] + laps_x * last_row[grid.width]);
}

// convert_long4 and its like come apart into scalar pieces on PoCL.
#define WIDENED(Type, v) ((Type)((v).x, (v).y, (v).z, (v).w))

HOT long4 box_total(Grid grid, const global uint4 *integral, Box box, int x, int y) {
    int left = x - box.x, right = x + box.x + 1, top = y - box.y, bottom = y + box.y + 1;
    uint4 sum;
    if (WRAP) {
        sum = wrapped_integral(grid, integral, right, bottom) +
              wrapped_integral(grid, integral, left, top) -
              wrapped_integral(grid, integral, left, bottom) -
              wrapped_integral(grid, integral, right, top);
    } else {
        left = clamp(left, 0, grid.width), right = min(right, grid.width);
        const global uint4 *above = integral + clamp(top, 0, grid.height) * (grid.width + 1);
        const global uint4 *below = integral + min(bottom, grid.height) * (grid.width + 1);
        sum = below[right] + above[left] - below[left] - above[right];
    }
    return (long)box.weight * WIDENED(long4, as_int4(sum));
}

// Puts back the dropped bits' places, and adds the black that lies past dark edges.
INLINE long4 whole_total(Grid grid, long4 total, Blur blur) {
    total <<= (long4)(blur.dropped_bits, blur.dropped_bits, blur.dropped_bits, 0);
    if (!grid.border_key) return total;
    return total + (blur.whole_weight - total.w) * WIDENED(long4, channels_of(grid.border_key));
}

#endif
