// Up to seven near passes against fixed goals. A work-item finds what each of a clique's eight
// items would cost in each of its cells, and makes all the passes on those costs, in registers.
// Cliques are disjoint, so there is no race.

// Element i of each vector is that of the clique's cell i.
typedef struct {
    uint8 places, cells;
    uint8 was, origins; // before the passes, and so far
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
    uint8 origins = EACH_OF(field->origins, cells);
    return (Clique){(y << 16 | x) & as_uint8(inside), cells, origins, origins,
                    (EACH_OF(field->keys, cells) & KEY_MOVABLE) != 0};
}

// Element i of costs[k] is the squared distance from the item in cell i to the goal of cell i ^ k.
#if SPAN == 1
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
#else
typedef uint __attribute__((may_alias)) AxisPair;

// Element j of row i trades places with element i of row j.
INLINE void transpose(uint8 rows[8]) {
    uint8 twos[8], fours[8];
    UNROLL for (int i = 0; i < 8; i += 2) {
        uint8 a = rows[i], b = rows[i + 1];
        twos[i] = (uint8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
        twos[i + 1] = (uint8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
    }
    UNROLL for (int i = 0; i < 8; i += 2) {
        uint8 a = twos[i / 4 * 4 + i / 2 % 2], b = twos[i / 4 * 4 + i / 2 % 2 + 2];
        fours[i] = (uint8)(a.s01, b.s01, a.s45, b.s45);
        fours[i + 1] = (uint8)(a.s23, b.s23, a.s67, b.s67);
    }
    UNROLL for (int i = 0; i < 4; i++) {
        rows[i] = (uint8)(fours[i].lo, fours[i + 4].lo);
        rows[i + 4] = (uint8)(fours[i].hi, fours[i + 4].hi);
    }
}

// A CPU sets two axes of all eight items side by side, so that no sum runs across a vector.
INLINE void find_costs(const Field *field, const Clique *clique, uint chunks,
                       uint8 costs[CLIQUE_CELLS]) {
    Eight items = {VECTOR_AT(field, clique->origins)}, goals = {VECTOR_AT(field, clique->places)};
    uint8 sums[CLIQUE_CELLS]; // for each goal
    UNROLL for (int g = 0; g < CLIQUE_CELLS; g++) sums[g] = 0;
    ROLLED for (uint chunk = 0; chunk < chunks; chunk++) {
        uint8 pairs[CLIQUE_CELLS];
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) pairs[i] =
            as_uint8((field->items + chunk)[items.each[i]]);
        transpose(pairs);
        UNROLL for (int g = 0; g < CLIQUE_CELLS; g++) {
            const global AxisPair *goal =
                (const global AxisPair *)(field->goals + chunk + goals.each[g]);
            UNROLL for (int j = 0; j < 8; j++) sums[g] +=
                squares_of(as_short16(pairs[j]), as_short16((uint8)goal[j]));
        }
    }
    UNROLL for (int bit = 1; bit < CLIQUE_CELLS; bit *= 2) {
        int8 has_bit = ((int8)(0, 1, 2, 3, 4, 5, 6, 7) & bit) != 0;
        UNROLL for (int g = 0; g < CLIQUE_CELLS; g++) costs[g] = has_bit ? sums[g ^ bit] : sums[g];
        UNROLL for (int g = 0; g < CLIQUE_CELLS; g++) sums[g] = costs[g];
    }
}
#endif

// Two items swap if their costs fall, or rise by less than heat / HEAT_ONE of their sum. Each swap
// adds one to both their elements of `moved`.
INLINE void make_rounds(Clique *clique, const uint8 found[CLIQUE_CELLS], const Near *near,
                        uint reach, uint8 *moved) {
    uint8 costs[CLIQUE_CELLS];
    UNROLL for (uint k = 0; k < CLIQUE_CELLS; k++) costs[k] = found[k];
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

// A GPU saves the stores if nothing moved, but a CPU would often guess that wrong.
INLINE void store_origins(const Field *field, const Clique *clique) {
    if (SPAN == 1 && !mask_of(clique->origins != clique->was)) return;
    uint moving = mask_of(clique->moves);
    Eight cells = {clique->cells}, origins = {clique->origins};
    UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
        if (moving >> i & 1) field->origins[cells.each[i]] = origins.each[i];
    }
}

// Each stage of a clique's work waits for the last. So a CPU takes a batch through one stage at a
// time, which gives it work that overlaps, and time to fetch the items.
#if SPAN == 1
#define BATCH 1
#define FOR_BATCH(i, count) UNROLL for (uint i = 0; i < BATCH; i++) if (count)
#else
#define BATCH 16
#define FOR_BATCH(i, count) ROLLED for (uint i = 0; i < (count); i++)
#endif

INLINE uint near_passes(const Field *field, const global uint *lists, const Near *near,
                        uint chunks) {
    Share share = share_of((near->extent_x >> popcount(near->pivots_x)) *
                           (near->extent_y >> popcount(near->pivots_y)));
    uint8 moved = 0;
    for (uint task = share.first; task < share.end; task += BATCH * share.step) {
        Clique cliques[BATCH];
        uint8 costs[BATCH][CLIQUE_CELLS];
        uint count = 0;
        for (uint i = 0; i < BATCH && task + i < share.end; i++) {
            Clique clique = cliques[count] = clique_at(field, lists, near, task + i);
            Eight items = {VECTOR_AT(field, clique.origins)};
            UNROLL for (int k = 0; k < CLIQUE_CELLS; k++)
                fetch_vector(field, items.each[k], chunks);
            count += popcount(mask_of(clique.moves)) > 1;
        }
        FOR_BATCH(i, count) find_costs(field, &cliques[i], chunks, costs[i]);
        FOR_BATCH(i, count) make_rounds(&cliques[i], costs[i], near, field->grid.reach, &moved);
        FOR_BATCH(i, count) store_origins(field, &cliques[i]);
    }
    return sum_of(as_int4(moved.lo + moved.hi)) / 2;
}
