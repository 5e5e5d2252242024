// A polishing pass: swaps close items if that lowers their distances, not squared, to their four
// neighbours. The host's lattices keep each pair from touching any other, so what a work-item
// reads, no other writes.

// Rounded down. The squares are below 2^30.
INLINE int16 roots_of(int16 squares) {
    int16 roots = 0;
    UNROLL for (int bit = 1 << 28; bit; bit >>= 2) {
        int16 rest = squares - (roots + bit), fits = rest >= 0;
        squares = fits ? rest : squares;
        roots = roots >> 1 | (fits & bit);
    }
    return roots;
}

// The squared distances from one vector to eight, over their first chunks. Each is below 2^30.
INLINE uint8 squared_distances(const global Chunk *one, const global Chunk *vectors,
                               const uint at[8], uint chunks) {
    Word sums[8];
    UNROLL for (int i = 0; i < 8; i++) sums[i] = squares_of(one[0], vectors[at[i]]);
    ROLLED for (uint chunk = 1; chunk < chunks; chunk++) {
        UNROLL for (int i = 0; i < 8; i++) sums[i] +=
            squares_of(one[chunk], (vectors + chunk)[at[i]]);
    }
    return totals_of(sums);
}

// The distances from two items to their own goals, in x, and to each other's, in y.
INLINE int2 distances_to_goals(const Field *field, uint2 origins, uint2 places) {
    uint2 items = VECTOR_AT(field, origins), goals = VECTOR_AT(field, places);
    Word sums[8];
    UNROLL for (int i = 0; i < 8; i++) sums[i] = 0;
    ROLLED for (uint chunk = 0; chunk < field->pitch; chunk++) {
        UNROLL for (int i = 0; i < 4; i++) sums[i] +=
            squares_of(field->items[(i % 2 ? items.y : items.x) + chunk],
                       field->goals[(i / 2 ? goals.y : goals.x) + chunk]);
    }
    int16 apart = roots_of((int16)(as_int8(totals_of(sums)), (int8)0));
    return apart.s01 + apart.s32;
}

INLINE uint polish_pass(const Field *field, const Polish *polish) {
    const Grid grid = field->grid;
    // A side too short to hold a pair and a gap does not wrap here. Where one does, its last line
    // stays still, as the gap between the two ends.
    bool wraps_x = field->wraps && grid.width > 2, wraps_y = field->wraps && grid.height > 2;
    uint end_x = grid.width - wraps_x, end_y = grid.height - wraps_y, swaps = 0;
    Share share = share_of(polish->columns * polish->rows);
    FOR_SHARE(task, share) {
        int row = task / polish->columns, column = task % polish->columns;
        int x[2], y[2], cells[2];
        x[0] = polish->start_x + row % 2 * polish->shear_x + column * polish->pitch_x;
        y[0] = polish->start_y + column % 2 * polish->shear_y + row * polish->pitch_y;
        x[1] = x[0] + polish->step_x, y[1] = y[0] + polish->step_y;
        if (max((uint)x[0], (uint)x[1]) >= end_x || max((uint)y[0], (uint)y[1]) >= end_y) continue;
        UNROLL for (int i = 0; i < 2; i++) {
            x[i] = wrapped(x[i] + polish->roll_x, grid.width);
            y[i] = wrapped(y[i] + polish->roll_y, grid.height);
            cells[i] = cell_at(grid, x[i], y[i]);
        }
        if (!(field->keys[cells[0]] & field->keys[cells[1]] & KEY_MOVABLE)) continue;
        uint a = field->origins[cells[0]], b = field->origins[cells[1]];
        uint reach = grid.reach, place_a = (uint)y[0] << 16 | x[0],
             place_b = (uint)y[1] << 16 | x[1];
        if (!(WITHIN_REACH(reach, a, place_b) & WITHIN_REACH(reach, b, place_a))) continue;

        // The edge between the pair's own two cells is the same either way, so it is not counted.
        uint around[8], counted = 0;
        UNROLL for (int i = 0; i < 8; i++) {
            int own = i / 4, step = i % 2 ? 1 : -1, at_x = x[own], at_y = y[own];
            if (i % 4 < 2) at_x = wraps_x ? wrapped(at_x + step, grid.width) : at_x + step;
            if (i % 4 >= 2) at_y = wraps_y ? wrapped(at_y + step, grid.height) : at_y + step;
            int cell = cell_at(grid, at_x, at_y);
            around[i] = VECTOR_AT(field, field->origins[cell]);
            counted |= (field->keys[cell] >> KEY_PRESENT_BIT & (cell != cells[!own])) << i;
        }
        const global Chunk *items = field->items;
        int8 kept = -((int8)counted >> (int8)(0, 1, 2, 3, 4, 5, 6, 7) & 1);
        int8 of_a =
            as_int8(squared_distances(items + VECTOR_AT(field, a), items, around, field->pitch));
        int8 of_b =
            as_int8(squared_distances(items + VECTOR_AT(field, b), items, around, field->pitch));
        int16 apart = roots_of((int16)(of_a & kept, of_b & kept));
        int before = sum_of(apart.lo.lo + apart.hi.hi), after = sum_of(apart.lo.hi + apart.hi.lo);
        if (polish->goal_eighths) {
            int2 from_goals = distances_to_goals(field, (uint2)(a, b), (uint2)(place_a, place_b)) *
                              (int)polish->goal_eighths / 8;
            before += from_goals.x, after += from_goals.y;
        }
        // Taking ties would let a lone item wander off across a flat area.
        if (after == before || after * SLACK_ONE >= before * (SLACK_ONE + (int)polish->slack))
            continue;
        field->origins[cells[0]] = b, field->origins[cells[1]] = a;
        swaps++;
    }
    return swaps;
}
