// A polishing pass: swaps close pixels if that lowers their distances, not squared, to their four
// neighbours. The host's lattices keep each pair from touching any other, so what a work-item
// reads, no other writes.
#if BOXES

// The keys at or beside the two cells of a pair, one in each half.
typedef struct {
    Halves c0, c1, c2, present;
} Both;

INLINE Both both_of(Word a, Word b) {
#if SPAN == 1
    return (Both){halves_of(channel_of(a, 0), channel_of(b, 0)),
                  halves_of(channel_of(a, 1), channel_of(b, 1)),
                  halves_of(channel_of(a, 2), channel_of(b, 2)),
                  halves_of(a >> KEY_PRESENT_BIT & 1, b >> KEY_PRESENT_BIT & 1)};
#else
    ushort16 low = as_ushort16(low_halves(a, b)), high = as_ushort16(high_halves(a, b));
    return (Both){
        as_short16(low & (ushort)KEY_MAX),
        as_short16((SETTLED(low >> KEY_SHIFT_1) | high << (16 - KEY_SHIFT_1)) & (ushort)KEY_MAX),
        as_short16(high >> (KEY_SHIFT_2 - 16)),
        as_short16(high >> (KEY_PRESENT_BIT - 16) & (ushort)1)};
#endif
}

// Sixteen times the distances, within 4%, and with no root. For differences a >= b >= c it is the
// greater of 16a + 3b + 2c and 12a + 10b + 5c, which is below 2^15.
INLINE Halves distances(Both from, Both to) {
    Halves d0 = halves_apart(from.c0, to.c0), d1 = halves_apart(from.c1, to.c1);
    Halves d2 = halves_apart(from.c2, to.c2);
    Halves a = most_halves(most_halves(d0, d1), d2), c = least_halves(least_halves(d0, d1), d2);
    Halves sum = d0 + d1 + d2, part = sum + sum - c;
    return most_halves((Half)13 * a + sum + part, a + a + (Half)5 * part);
}

// A pair's keys, and the sums of their distances to their neighbours so far, which are below 2^18.
typedef struct {
    Both own, other;
    Int before, after;
} Pair;

HOT void begin_pair(Pair *pair, Word key_a, Word key_b) {
    Both own = pair->own = both_of(key_a, key_b);
    pair->other =
        (Both){halves_exchanged(own.c0), halves_exchanged(own.c1), halves_exchanged(own.c2)};
    pair->before = pair->after = 0;
}

HOT void add_neighbours(Pair *pair, Word by_a, Word by_b) {
    Both by = both_of(by_a, by_b);
    pair->before += dot_halves(distances(pair->own, by), by.present);
    pair->after += dot_halves(distances(pair->other, by), by.present);
}

INLINE Int may_swap(Word key_a, Word key_b) {
    return SETTLED((key_a & key_b & KEY_MOVABLE) != 0) & (key_a != key_b);
}

// Taking ties would let a lone pixel wander off across a flat area.
INLINE Int gains(const Pair *pair, uint slack) {
    return SETTLED(pair->after != pair->before) &
           (pair->after * SLACK_ONE < pair->before * (SLACK_ONE + (int)slack));
}

// A side too short to hold a pair and a gap does not wrap here.
INLINE bool side_wraps(Grid grid, int side) { return WRAP && side > 2; }

typedef struct {
    Int x, y, cell;
} Cells;

// Where there is no pair, it is a border cell whose neighbours are border cells too.
INLINE Cells cells_at(Grid grid, Polish polish, Int x, Int y, Int paired) {
    x = paired ? rolled(grid, x, polish.roll_x, grid.width) : (Int)-2;
    y = paired ? rolled(grid, y, polish.roll_y, grid.height) : (Int)-2;
    return (Cells){x, y, CELL_AT(grid, x, y)};
}

// The key on the left, right, top or bottom side. The edge between the pair's own two cells is the
// same either way, so that neighbour is given as absent.
INLINE Word neighbour(Grid grid, const global uint *keys, Cells at, Cells partner, int side) {
    int length = side < 2 ? grid.width : grid.height;
    int step = (side < 2 ? 1 : grid.stride) * (side % 2 ? 1 : -1);
    Int cells = at.cell;
    if (side_wraps(grid, length))
        cells = (side < 2 ? at.x : at.y) == side % 2 * (length - 1) ? cells - step * length : cells;
    Word key = gather(keys + step, cells);
    return cells + step == partner.cell ? (Word)0 : key;
}

// Swaps are few, so they are made one by one. Returns how many.
HOT uint swap_cells(Grid grid, global uint *keys, global uint *origins, Cells a, Cells b,
                    Int wanted) {
    if (!ANY(wanted)) return 0;
    if (CONFINED) {
        Site site_a, site_b;
        site_in_cells(&site_a, grid, origins, a.cell, AS_WORD(a.y) << 16 | AS_WORD(a.x));
        site_in_cells(&site_b, grid, origins, b.cell, AS_WORD(b.y) << 16 | AS_WORD(b.x));
        wanted &= swap_in_reach(grid, site_a, site_b);
    }
    uint elements = ELEMENT_BITS(wanted);
    Int cells[2] = {a.cell, b.cell};
    for (uint rest = elements; rest; rest &= rest - 1) {
        uint element = SPAN == 1 ? 0 : lowest_bit(rest);
        int first = ((const int *)cells)[element], second = ((const int *)cells)[SPAN + element];
        uint key = keys[first];
        keys[first] = keys[second], keys[second] = key;
        swap_two_origins(grid, origins, first, second);
    }
    return popcount(elements);
}

// The pairs of a row of the lattice, from `column` on.
INLINE uint polish_span(Grid grid, global uint *keys, global uint *origins, Polish polish, int row,
                        int column) {
    // Where a side wraps, its last line stays still, as the gap between the two ends.
    uint end_x = grid.width - side_wraps(grid, grid.width);
    uint end_y = grid.height - side_wraps(grid, grid.height);
    Int columns = column + ELEMENTS;
    Int x = polish.start_x + row % 2 * polish.shear_x + columns * polish.pitch_x;
    Int y = polish.start_y + row * polish.pitch_y + (-(columns & 1) & polish.shear_y);
    Int other_x = x + polish.step_x, other_y = y + polish.step_y;
    Int paired = (AS_WORD(x) < end_x) & (AS_WORD(other_x) < end_x) & (AS_WORD(y) < end_y) &
                 (AS_WORD(other_y) < end_y);
    Cells a = cells_at(grid, polish, x, y, paired);
    Cells b = cells_at(grid, polish, other_x, other_y, paired);
    Word key_a = gather(keys, a.cell), key_b = gather(keys, b.cell);
    paired = may_swap(key_a, key_b);
    if (!ANY(paired)) return 0;
    Pair pair;
    begin_pair(&pair, key_a, key_b);
    UNROLL for (int side = 0; side < 4; side++) {
        add_neighbours(&pair, neighbour(grid, keys, a, b, side), neighbour(grid, keys, b, a, side));
    }
    return swap_cells(grid, keys, origins, a, b, paired & gains(&pair, polish.slack));
}

#if SPAN == 1
INLINE uint polish_pass(Grid grid, global uint *keys, global uint *origins, Polish polish) {
    uint swaps = 0;
    Share share = share_of(polish.columns * polish.rows);
    FOR_SHARE(task, share) {
        swaps +=
            polish_span(grid, keys, origins, polish, task / polish.columns, task % polish.columns);
    }
    return swaps;
}
#else
// Eight cells that lie `pitch` apart. If it may `read_between` them, they come from `pitch`
// overlapping loads with no shuffle, and so in another order. The last load ends within the border.
#define LOADS_APART(pitch) ((pitch) == 3 ? 8 : 7)

HOT Int pitched_order(int pitch, bool read_between) {
    return read_between ? ELEMENTS + ELEMENTS % pitch * LOADS_APART(pitch) : ELEMENTS * pitch;
}

HOT Word load_pitched(const global uint *from, int pitch, bool read_between) {
    if (!read_between)
        return (Word)(from[0], from[pitch], from[2 * pitch], from[3 * pitch], from[4 * pitch],
                      from[5 * pitch], from[6 * pitch], from[7 * pitch]);
    Word word = LOAD_WORD(from);
    UNROLL for (int i = 1; i < 4; i++) {
        if (i < pitch)
            word = SETTLED(ELEMENTS % pitch == i ? LOAD_WORD(from + i * LOADS_APART(pitch)) : word);
    }
    return word;
}

// The pairs from (x, y) to the right edge, where no side wraps.
HOT uint polish_line(Grid grid, global uint *keys, global uint *origins, Polish polish, int x,
                     int y, int pitch, bool read_between) {
    int step = polish.step_y * grid.stride + polish.step_x;
    uint swaps = 0;
    for (; x < grid.width; x += pitch * SPAN) {
        const global uint *at = keys + cell_at(grid, x, y);
        Word key_a = load_pitched(at, pitch, read_between),
             key_b = load_pitched(at + step, pitch, read_between);
        Int paired = may_swap(key_a, key_b);
        if (!ANY(paired)) continue;
        Pair pair;
        begin_pair(&pair, key_a, key_b);
        UNROLL for (int side = 0; side < 4; side++) {
            int by = (side < 2 ? 1 : grid.stride) * (side % 2 ? 1 : -1);
            if (side % 2 && by == step) continue; // the edge between the two
            add_neighbours(&pair, load_pitched(at + by, pitch, read_between),
                           load_pitched(at + step - by, pitch, read_between));
        }
        Int order = pitched_order(pitch, read_between);
        Cells a = {x + order, y, cell_at(grid, x, y) + order};
        Cells b = {a.x + polish.step_x, a.y + polish.step_y, a.cell + step};
        swaps += swap_cells(grid, keys, origins, a, b, paired & gains(&pair, polish.slack));
    }
    return swaps;
}

// The cells between a row's pairs may be swapped by the rows of the lattice beside it, but by no
// others. So they are read only where both those rows are this work-item's.
INLINE uint polish_pass(Grid grid, global uint *keys, global uint *origins, Polish polish) {
    int lines = polish.shear_y ? 2 : 1, pitch = polish.pitch_x * lines; // in each row
    uint swaps = 0;
    Share share = share_of(polish.rows);
    FOR_SHARE(row, share) {
        if (WRAP) {
            for (uint column = 0; column < polish.columns; column += SPAN)
                swaps += polish_span(grid, keys, origins, polish, row, column);
            continue;
        }
        ROLLED for (int line = 0; line < lines; line++) {
            int x = polish.start_x + row % 2 * polish.shear_x + line * polish.pitch_x;
            int y = polish.start_y + row * polish.pitch_y + line * polish.shear_y;
            if (row == share.first || row + 1 == share.end)
                swaps += polish_line(grid, keys, origins, polish, x, y, pitch, false);
            else if (pitch == 2)
                swaps += polish_line(grid, keys, origins, polish, x, y, 2, true);
            else if (pitch == 3)
                swaps += polish_line(grid, keys, origins, polish, x, y, 3, true);
            else
                swaps += polish_line(grid, keys, origins, polish, x, y, 4, true);
        }
    }
    return swaps;
}
#endif

KERNEL_OF(GROUP)
void swap_polish(Grid given, global uint *restrict keys, global uint *restrict origins,
                 global uint *tallies, Polish polish) {
    DECLARE_SUBGROUP(group, GROUP);
    if (is_idle(given)) return;
    tally_swaps(group, tallies, polish_pass(known_grid(given), keys, origins, polish));
}

#endif
