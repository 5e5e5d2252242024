// The mirror pass for a CPU, sixteen pairs at a time. It puts a strip's differences in the cache as
// 16-bit numbers. The taps of one weight are added in 16 bits too, and only their sums are widened.
// mirror.cl says why it has no race.
#if MIRRORS && SPAN > 1

#define SHORTS 16
#define ROWS_AHEAD 3
#define TOGETHER 4 // lines, which share their loads; more take longer to compile than they save
#define STAGED_ROWS (MIRROR_LINES + 2 * RADIUS)
#define STAGED_VECTORS (MIRROR_WIDTH / SHORTS + 1) // they begin a span before the strip

typedef struct {
    // Three channels, and whether both may move.
    short16 differences[STAGED_ROWS][4][STAGED_VECTORS];
} Staged;

INLINE short16 load_shorts(const short16 *row, int at) {
    return as_short16(LOAD_PRIVATE((const short *)row + at));
}

// The low and the high halves of sixteen keys.
typedef struct {
    ushort16 low, high;
} Split;

INLINE Split load_split(const global uint *keys) {
    ushort16 first = as_ushort16(LOAD_WORD(keys)), second = as_ushort16(LOAD_WORD(keys + SPAN));
    return (Split){(ushort16)(first.even, second.even), (ushort16)(first.odd, second.odd)};
}

INLINE short16 split_channel(Split keys, int channel) {
    ushort16 bits = channel == 0   ? keys.low
                    : channel == 1 ? keys.low >> KEY_SHIFT_1 | keys.high << (16 - KEY_SHIFT_1)
                                   : keys.high >> (KEY_SHIFT_2 - 16);
    return as_short16(bits & (ushort)KEY_MAX);
}

// Columns past the border hold other rows' pixels, but no pixel of the image is near enough to see
// them. The outermost row of the border is left, so that they stay within the plane.
INLINE int row_at(Grid grid, int x, int y) {
    return cell_at(grid, x, clamp(y, 1 - BORDER_ROWS, grid.height + BORDER_ROWS - 2));
}

INLINE void copy_row(Grid grid, const global uint *keys, global uint *moved, int x, int y,
                     int ahead) {
    if ((uint)y >= grid.height) return;
    int row = cell_at(grid, 0, y), end = min(x + MIRROR_WIDTH, grid.width);
    if (x < 0) x = -(-x % SPAN); // still in step with the strip's end
    ROLLED for (; x < end; x += SPAN) {
        fetch_ahead(moved + row + ahead * grid.stride + x);
        STORE_WORD(LOAD_WORD(keys + row + x), moved + row + x);
    }
}

INLINE void stage_row(const global uint *upper_row, const global uint *lower_row, int stride,
                      int vectors, short16 to[4][STAGED_VECTORS]) {
    ROLLED for (int i = 0; i < vectors; i++) {
        fetch_ahead(upper_row + i * SHORTS - ROWS_AHEAD * stride);
        fetch_ahead(lower_row + i * SHORTS + ROWS_AHEAD * stride);
        Split upper = load_split(upper_row + i * SHORTS),
              lower = load_split(lower_row + i * SHORTS);
        short16 both = as_short16(upper.high & lower.high);
        short16 present = (both & (short)(KEY_PRESENT >> 16)) != (short)0;
        UNROLL for (int c = 0; c < 3; c++) {
            to[c][i] = (split_channel(upper, c) - split_channel(lower, c)) & present;
        }
        to[3][i] = (both & (short)(KEY_MOVABLE >> 16)) != (short)0;
    }
}

// 32-bit numbers for sixteen pairs, in the order that is quickest to widen to.
typedef struct {
    int8 first, second;
} Wide;

// a * weight_a + b * weight_b.
INLINE Wide weigh(short16 a, short weight_a, short16 b, short weight_b) {
    short16 weights = as_short16((int8)as_int((short2)(weight_a, weight_b)));
    short16 first = (short16)(a.s0, b.s0, a.s1, b.s1, a.s2, b.s2, a.s3, b.s3, a.s8, b.s8, a.s9,
                              b.s9, a.sa, b.sa, a.sb, b.sb);
    short16 second = (short16)(a.s4, b.s4, a.s5, b.s5, a.s6, b.s6, a.s7, b.s7, a.sc, b.sc, a.sd,
                               b.sd, a.se, b.se, a.sf, b.sf);
    return (Wide){dot_halves(first, weights), dot_halves(second, weights)};
}

// The taps at (±dx, ±dy) from column `at` of the staged `row`.
INLINE short16 sum_taps(const Staged *staged, int channel, int at, int row, int dx, int dy) {
    short16 sum = 0;
    UNROLL for (int side = dy ? -1 : 1; side <= 1; side += 2) {
        const short16 *line = staged->differences[row + side * dy][channel];
        sum += dx ? load_shorts(line, at - dx) + load_shorts(line, at + dx) : load_shorts(line, at);
    }
    return sum;
}

INLINE Wide disc_total(const Staged *staged, int channel, int at, int row) {
    Wide total = {0, 0};
    short16 waiting = 0; // a sum that has no other to be widened with yet
    short waiting_weight = 0;
    UNROLL for (int i = 0; i <= RADIUS * (RADIUS + 1); i++) {
        int larger = i / (RADIUS + 1), smaller = i % (RADIUS + 1);
        short weight = smaller <= larger ? disc_weight(larger, smaller) : 0;
        if (!weight) continue;
        short16 sum = sum_taps(staged, channel, at, row, larger, smaller);
        if (smaller < larger) sum += sum_taps(staged, channel, at, row, smaller, larger);
        if (waiting_weight || larger == RADIUS) {
            Wide part = weigh(sum, weight, waiting, waiting_weight);
            total = (Wide){total.first + part.first, total.second + part.second};
            weight = 0;
        }
        waiting = sum, waiting_weight = weight;
    }
    return total;
}

// For each of sixteen columns, a bit for each line whose pair should swap.
INLINE ushort16 judge_columns(const Staged *staged, int at, short16 inside) {
    uint8 first = 0, second = 0;
    ROLLED for (int top = 0; top < MIRROR_LINES; top += TOGETHER) {
        Wide scores[TOGETHER] = {0};
        ROLLED for (int c = 0; c < 3; c++) {
            UNROLL for (int i = 0; i < TOGETHER; i++) {
                int row = top + i + RADIUS;
                short16 movable = load_shorts(staged->differences[row][3], at) & inside;
                Wide own = weigh(load_shorts(staged->differences[row][c], at) & movable, 1, 0, 0);
                Wide total = disc_total(staged, c, at, row);
                scores[i].first += own.first * (total.first >> 2);
                scores[i].second += own.second * (total.second >> 2);
            }
        }
        UNROLL for (int i = 0; i < TOGETHER; i++) {
            first |= as_uint8(scores[i].first) >> 31 << (top + i);
            second |= as_uint8(scores[i].second) >> 31 << (top + i);
        }
    }
    ushort8 a = as_ushort16(first).even, b = as_ushort16(second).even;
    return (ushort16)(a.lo, b.lo, a.hi, b.hi);
}

KERNEL_OF(1)
void swap_mirror(Grid given, const global uint *restrict keys, global uint *restrict moved,
                 global uint *restrict origins, global uint *tallies, Mirror mirror,
                 Strips strips) {
    DECLARE_SUBGROUP(group, 1);
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    Strip strip = strip_of_group(mirror, strips);
    // The columns of the strip, and the lines of the fold, in which both partners are pixels.
    int first = max(0, -strip.shift) - strip.x, end = grid.width - max(0, strip.shift) - strip.x;
    if (strip.first_line >= min(strip.axis, grid.height - strip.axis)) end = 0;
    first = max(first, 0), end = min(end, MIRROR_WIDTH);

    Staged staged;
    int vectors = end > 0 ? (end + SHORTS - 1) / SHORTS + 1 : 0;
    ROLLED for (int row = 0; row < STAGED_ROWS; row++) {
        int line = strip.first_line + row - RADIUS, x = strip.x - SPAN;
        stage_row(keys + row_at(grid, x, strip.axis - 1 - line),
                  keys + row_at(grid, x + strip.shift, strip.axis + line), grid.stride, vectors,
                  staged.differences[row]);
        // Copying here finds the keys in the cache, and the sums hide its wait for the other plane.
        if (row < RADIUS || row >= RADIUS + MIRROR_LINES) continue;
        copy_row(grid, keys, moved, strip.x, strip.axis - 1 - line, -ROWS_AHEAD);
        copy_row(grid, keys, moved, strip.x + strip.shift, strip.axis + line, ROWS_AHEAD);
    }
    uint swaps = 0;
    ROLLED for (int left = 0; left < end; left += SHORTS) {
        short16 columns =
            (short)left + (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        ulong4 wanted = as_ulong4(judge_columns(
            &staged, left + SPAN, (columns >= (short)first) & (columns < (short)end)));
        ROLLED for (int quarter = 0; quarter < 4; quarter++) {
            Strip part = strip;
            part.x += left + 4 * quarter;
            swaps +=
                swap_pairs(grid, keys, moved, origins, part, ((const Pairs *)&wanted)[quarter]);
        }
    }
    tally_swaps(group, tallies, swaps);
}

#endif
