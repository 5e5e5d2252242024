// The goals, as means over a square: running sums along the rows, and then down the columns. A task
// is one chunk of one stretch of a line. It writes only that stretch, and reads what the step
// before wrote, so there is no race.

typedef struct {
    int16 sum;
    int weight;
} Total;

typedef struct {
    global int16 *sums;  // for each chunk of each cell, in row order
    global int *weights; // for each cell, in SQUARE_WEIGHTs
} Rows;

// What the window finds at `at` along a line, which may be past its ends.
INLINE Total term(const Field *field, Rows rows, const Sweep *sweep, bool down, int line, int at,
                  uint chunk) {
    int side = down ? field->grid.height : field->grid.width;
    if (field->wraps) at = wrapped(at, side);
    if ((uint)at >= (uint)side) return (Total){0, 0};
    if (down) {
        uint index = at * field->grid.width + line;
        return (Total){rows.sums[index * sweep->chunks + chunk], rows.weights[index]};
    }
    int cell = cell_at(field->grid, at, line);
    Total one = {WIDENED(field->items[VECTOR_AT(field, field->origins[cell]) + chunk]),
                 field->keys[cell] >> KEY_PRESENT_BIT & 1};
    if (field->keys[cell] & KEY_MOVABLE) return one;
    return (Total){one.sum * sweep->held_weight, one.weight * sweep->held_weight};
}

// The sum over the weight, with one division. The weight is in SQUARE_WEIGHTs squared, which is
// 2^6, and the sum lacks `dropped_bits`.
INLINE Chunk mean_of(Total total, uint dropped_bits) {
    int zeros = clz(total.weight), shift = 32 - zeros - 8 - (int)dropped_bits;
    int16 scaled = shift < 0 ? total.sum * (1 << -shift) : total.sum >> shift; // within 2^16
    int inverse = (1 << 29) / ((uint)total.weight << zeros >> 16);
    return NARROWED((scaled * inverse + (1 << 14)) >> 15);
}

INLINE void keep(const Field *field, Rows rows, const Sweep *sweep, bool down, int line, int at,
                 uint chunk, Total total) {
    if (!down) {
        uint index = line * field->grid.width + at;
        rows.sums[index * sweep->chunks + chunk] = total.sum >> (int)sweep->dropped_bits;
        if (!chunk) rows.weights[index] = total.weight;
        return;
    }
    int cell = cell_at(field->grid, line, at);
    if (!(field->keys[cell] & KEY_MOVABLE)) return;
    Chunk own = field->items[VECTOR_AT(field, field->origins[cell]) + chunk];
    total.sum -=
        WIDENED(own) * sweep->centre_less >> (int)(sweep->dropped_bits + SQUARE_WEIGHT_BITS);
    total.weight -= sweep->centre_less * SQUARE_WEIGHT;
    global Chunk *goal = field->goals + (at * field->grid.width + line) * field->pitch + chunk;
    Chunk mean = mean_of(total, sweep->dropped_bits);
    if (sweep->memory) mean += NARROWED(WIDENED(*goal - mean) * sweep->memory >> MEMORY_BITS);
    *goal = mean;
}

// Asks for the item that will be read a little to the right of this.
INLINE void fetch_for(const Field *field, bool down, int line, int at, uint chunk) {
    enum { AHEAD = 12 };
    int x = down ? line + 1 : at + AHEAD, y = down ? at : line;
    if (SPAN == 1 || x >= field->grid.width) return;
    fetch_vector(field, VECTOR_AT(field, field->origins[cell_at(field->grid, x, y)]) + chunk, 1);
}

INLINE void sweep_lines(const Field *field, Rows rows, const Sweep *sweep, bool down) {
    int side = down ? field->grid.height : field->grid.width;
    uint lines = down ? field->grid.width : field->grid.height;
    int whole = sweep->square.whole, part = sweep->square.part, stretch = sweep->stretch;
    Share share = share_of(lines * ((side + stretch - 1) / stretch) * sweep->chunks);
    FOR_SHARE(task, share) {
        uint chunk = task % sweep->chunks, rest = task / sweep->chunks;
        int line = rest % lines, first = rest / lines * stretch, end = min(first + stretch, side);
        Total inner = {0, 0};
        int from = first - whole - 1, to = first + whole;
        if (!field->wraps) from = max(from, 0), to = min(to, side);
        for (int at = from; at < to; at++) {
            Total next = term(field, rows, sweep, down, line, at, chunk);
            inner.sum += next.sum, inner.weight += next.weight;
        }
        Total ahead = term(field, rows, sweep, down, line, first + whole, chunk);
        for (int at = first; at < end; at++) {
            fetch_for(field, down, line, at + (down ? 0 : whole), chunk);
            Total behind = term(field, rows, sweep, down, line, at - whole - 1, chunk);
            inner.sum += ahead.sum - behind.sum, inner.weight += ahead.weight - behind.weight;
            ahead = term(field, rows, sweep, down, line, at + whole + 1, chunk);
            Total total = {inner.sum + ((ahead.sum + behind.sum) * part >> SQUARE_WEIGHT_BITS),
                           inner.weight * SQUARE_WEIGHT + (ahead.weight + behind.weight) * part};
            keep(field, rows, sweep, down, line, at, chunk, total);
        }
    }
}
