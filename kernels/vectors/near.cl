// Up to seven near passes against fixed goals. A work-item finds what each of a clique's eight
// items would cost in each of its cells, and makes all the passes on those costs, in registers.
// Cliques are disjoint, so there is no race.

// Element i of each vector is that of the clique's cell i.
typedef struct {
    uint8 places, cells, origins;
    int8 moves;
} Clique;

// Element i takes the value of element i ^ flip, which is known when compiling.
INLINE uint8 flipped(uint8 value, uint flip) {
    value = flip & 1 ? value.s10325476 : value;
    value = flip & 2 ? value.s23016745 : value;
    return flip & 4 ? value.s45670123 : value;
}

#define EACH_OF(array, at)                                                                         \
    ((uint8)(array[at.s0], array[at.s1], array[at.s2], array[at.s3], array[at.s4], array[at.s5],   \
             array[at.s6], array[at.s7]))

// A cell past an edge stands at place 0, with the flags and origin of the border.
INLINE Clique clique_at(const Field *field, const global uint *lists, const Near *near, uint task) {
    uint width = field->grid.width, height = field->grid.height;
    uint across = near->extent_x >> popcount(near->pivots_x), row = task / across;
    uint8 x = (insert_zeros(task - row * across, near->pivots_x) ^ EIGHT(near->mask_x)) -
              (uint)near->shift_x;
    uint8 y = (insert_zeros(row, near->pivots_y) ^ EIGHT(near->mask_y)) - (uint)near->shift_y;
    int8 inside = (x < width) & (y < height);
    if (near->curve_count) {
        inside = x < near->curve_count;
        uint8 entries = near->curve_at + (x & as_uint8(inside)), places = EACH_OF(lists, entries);
        x = places & 0xFFFF, y = places >> 16;
    }
    x += (uint)near->roll_x, y += (uint)near->roll_y;
    x = x < width ? x : x - width, y = y < height ? y : y - height;
    uint8 cells =
        ((y + BORDER_ROWS) * (uint)field->grid.stride + x + BORDER_COLUMNS) & as_uint8(inside);
    return (Clique){(y << 16 | x) & as_uint8(inside), cells, EACH_OF(field->origins, cells),
                    (EACH_OF(field->keys, cells) & KEY_MOVABLE) != 0};
}

// Element i of costs[k] is the squared distance from the item in cell i to the goal of cell i ^ k.
INLINE void find_costs(const Field *field, const Clique *clique, uint chunks,
                       uint8 costs[CLIQUE_CELLS]) {
    Eight items = {VECTOR_AT(field, clique->origins)}, goals = {VECTOR_AT(field, clique->places)};
    UNROLL for (int k = 0; k < CLIQUE_CELLS; k++) costs[k] = 0;
    ROLLED for (uint chunk = 0; chunk < chunks; chunk++) {
        Chunk item[CLIQUE_CELLS], goal[CLIQUE_CELLS];
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
            item[i] = (field->items + chunk)[items.each[i]];
            goal[i] = (field->goals + chunk)[goals.each[i]];
        }
        UNROLL for (int k = 0; k < CLIQUE_CELLS; k++) {
            Word squares[CLIQUE_CELLS];
            UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) squares[i] =
                squares_of(item[i], goal[i ^ k]);
            costs[k] += totals_of(squares);
        }
    }
}

// Two items swap if their costs fall, or rise by less than heat / HEAT_ONE of their sum. Each swap
// adds one to both their elements of `moved`.
INLINE void make_rounds(Clique *clique, uint8 costs[CLIQUE_CELLS], const Near *near, uint reach,
                        uint8 *moved) {
    UNROLL for (uint flip = 1; flip <= CLIQUE_ROUNDS; flip++) {
        uint8 before = costs[0] + flipped(costs[0], flip);
        uint8 after = costs[flip] + flipped(costs[flip], flip);
        int8 willing =
            flip > near->first_round && flip <= near->end_round ? clique->moves : (int8)0;
        if (reach < ANY_REACH)
            willing &= WITHIN_REACH(reach, clique->origins, flipped(clique->places, flip));
        int8 swap = willing & as_int8(flipped(as_uint8(willing), flip)) &
                    (after < before + (before >> HEAT_BITS) * near->heat[flip - 1]);
        uint8 arriving[CLIQUE_CELLS];
        UNROLL for (uint k = 0; k < CLIQUE_CELLS; k++) arriving[k] = flipped(costs[k ^ flip], flip);
        UNROLL for (uint k = 0; k < CLIQUE_CELLS; k++) costs[k] = swap ? arriving[k] : costs[k];
        clique->origins = swap ? flipped(clique->origins, flip) : clique->origins;
        *moved -= as_uint8(swap);
    }
}

INLINE uint near_passes(const Field *field, const global uint *lists, const Near *near,
                        uint chunks) {
    Share share = share_of((near->extent_x >> popcount(near->pivots_x)) *
                           (near->extent_y >> popcount(near->pivots_y)));
    uint8 moved = 0;
    // A CPU finds each clique a turn early, and has its items fetched meanwhile.
    Clique next = {0, 0, 0, 0};
    for (uint task = share.first; task < share.end + (SPAN > 1); task += share.step) {
        Clique clique = next;
        if (task < share.end) next = clique_at(field, lists, near, task);
        if (SPAN == 1) clique = next;
        Eight ahead = {VECTOR_AT(field, next.origins)};
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) fetch_vector(field, ahead.each[i], chunks);
        uint moving = mask_of(clique.moves);
        if (popcount(moving) < 2) continue;

        uint8 costs[CLIQUE_CELLS], was = clique.origins;
        find_costs(field, &clique, chunks, costs);
        make_rounds(&clique, costs, near, field->grid.reach, &moved);
        uint changed = mask_of(clique.origins != was);
        if (!changed) continue;
        Eight cells = {clique.cells}, origins = {clique.origins};
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
            if (moving >> i & 1) field->origins[cells.each[i]] = origins.each[i];
        }
    }
    return sum_of(as_int4(moved.lo + moved.hi)) / 2;
}
