// A polishing pass: swaps close pixels if that lowers their distances, not squared, to their four
// neighbours. The host's lattices keep each pair from touching any other, so what a work-item
// reads, no other writes.
#if BOXES

// The keys at or beside the two cells of a pair, one in each half.
typedef struct {
    Halves c0, c1, c2;
} Both;

INLINE Both both_of(Word a, Word b) {
    return (Both){halves_of(channel_of(a, 0), channel_of(b, 0)),
                  halves_of(channel_of(a, 1), channel_of(b, 1)),
                  halves_of(channel_of(a, 2), channel_of(b, 2))};
}

// Sixteen times the distances, within 4%, and with no root. For differences a >= b >= c it is the
// greater of 16a + 3b + 2c and 12a + 10b + 5c, which is below 2^15.
INLINE Halves distances(Both from, Both to) {
    Halves d0 = halves_apart(from.c0, to.c0), d1 = halves_apart(from.c1, to.c1);
    Halves d2 = halves_apart(from.c2, to.c2);
    Halves a = most_halves(most_halves(d0, d1), d2), c = least_halves(least_halves(d0, d1), d2);
    Halves b = d0 + d1 + d2 - a - c;
    return most_halves((Half)16 * a + (Half)3 * b + (Half)2 * c,
                       (Half)12 * a + (Half)10 * b + (Half)5 * c);
}

// A side too short to hold a pair and a gap does not wrap here.
INLINE bool side_wraps(Grid grid, int side) { return WRAP && side > 2; }

INLINE Int rolled(Grid grid, Int at, int roll, int side) {
    return !WRAP ? at : at + roll >= side ? at + roll - side : at + roll;
}

typedef struct {
    Int x, y, cell;
} Cells;

// Where there is no pair, it is a border cell whose neighbours are border cells too.
INLINE Cells cells_at(Grid grid, Polish polish, Int x, Int y, Int paired) {
    x = paired ? rolled(grid, x, polish.roll_x, grid.width) : (Int)-2;
    y = paired ? rolled(grid, y, polish.roll_y, grid.height) : (Int)-2;
    return (Cells){x, y, (y + BORDER_ROWS) * grid.stride + x + BORDER_COLUMNS};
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
INLINE uint swap_cells(Grid grid, global uint *keys, global uint *origins, Int a, Int b,
                       Int wanted) {
    uint elements = add_elements((AS_WORD(wanted) & 1) << AS_WORD(ELEMENTS));
    for (uint rest = elements; rest;) {
        uint element = SPAN == 1 ? 0 : 31 - clz(rest);
        rest ^= 1U << element;
        int first = ((const int *)&a)[element], second = ((const int *)&b)[element];
        uint key = keys[first];
        keys[first] = keys[second], keys[second] = key;
        swap_two_origins(grid, origins, first, second);
    }
    return popcount(elements);
}

INLINE uint polish_pass(Grid grid, global uint *keys, global uint *origins, Polish polish) {
    // Where a side wraps, its last line stays still, as the gap between the two ends.
    uint end_x = grid.width - side_wraps(grid, grid.width);
    uint end_y = grid.height - side_wraps(grid, grid.height);
    uint across = (polish.columns + SPAN - 1) / SPAN, swaps = 0;
    Share share = share_of(across * polish.rows);
    FOR_SHARE(task, share) {
        int row = task / across;
        Int columns = (int)(task - row * across) * SPAN + ELEMENTS;
        Int x = polish.start_x + row % 2 * polish.shear_x + columns * polish.pitch_x;
        Int y = polish.start_y + row * polish.pitch_y + (-(columns & 1) & polish.shear_y);
        Int other_x = x + polish.step_x, other_y = y + polish.step_y;
        Int paired = (AS_WORD(x) < end_x) & (AS_WORD(other_x) < end_x) & (AS_WORD(y) < end_y) &
                     (AS_WORD(other_y) < end_y);
        Cells a = cells_at(grid, polish, x, y, paired);
        Cells b = cells_at(grid, polish, other_x, other_y, paired);
        Word key_a = gather(keys, a.cell), key_b = gather(keys, b.cell);
        paired = ((key_a & key_b & KEY_MOVABLE) != 0) & (key_a != key_b);
        if (!ANY(paired)) continue;

        Both own = both_of(key_a, key_b);
        Both other = {halves_exchanged(own.c0), halves_exchanged(own.c1), halves_exchanged(own.c2)};
        Int before = 0, after = 0; // below 2^18
        UNROLL for (int side = 0; side < 4; side++) {
            Word by_a = neighbour(grid, keys, a, b, side);
            Word by_b = neighbour(grid, keys, b, a, side);
            Halves counted = halves_of(by_a >> KEY_PRESENT_BIT & 1, by_b >> KEY_PRESENT_BIT & 1);
            before += dot_halves(distances(own, both_of(by_a, by_b)), counted);
            after += dot_halves(distances(other, both_of(by_a, by_b)), counted);
        }
        // Taking ties would let a lone pixel wander off across a flat area.
        Int swap = paired & (after != before) &
                   (after * SLACK_ONE < before * (SLACK_ONE + (int)polish.slack));
        if (!ANY(swap)) continue;
        if (CONFINED) {
            Site site_a, site_b;
            site_in_cells(&site_a, grid, origins, a.cell, AS_WORD(a.y << 16 | a.x));
            site_in_cells(&site_b, grid, origins, b.cell, AS_WORD(b.y << 16 | b.x));
            swap &= swap_in_reach(grid, site_a, site_b);
        }
        swaps += swap_cells(grid, keys, origins, a.cell, b.cell, swap);
    }
    return swaps;
}

KERNEL_OF(GROUP)
void swap_polish(Grid given, global uint *restrict keys, global uint *restrict origins,
                 global uint *tallies, Polish polish) {
    DECLARE_SUBGROUP(group, GROUP);
    if (is_idle(given)) return;
    tally_swaps(group, tallies, polish_pass(known_grid(given), keys, origins, polish));
}

#endif
