// The outer rings of a large disc. Their total varies slowly, so it is taken from the integral
// image only at the points of a lattice, each of which has one writer, and interpolated between
// them.
#if RINGS

// The boxes' weights have 16 bits more than is kept.
KERNEL_OF(GROUP)
void sum_rings(Grid given, const global uint4 *restrict integral, const global Box *restrict boxes,
               global int4 *restrict rings, Blur blur) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    uint across = RING_POINTS(grid.width);
    Share share = share_of(across * RING_POINTS(grid.height));
    FOR_SHARE(point, share) {
        int x = point % across * RING_PITCH, y = point / across * RING_PITCH;
        long4 total = 0;
        for (uint i = 0; i < blur.box_count; i++)
            total += box_total(grid, integral, boxes[i], x, y);
        rings[point] = as_int8(as_ulong4(whole_total(grid, total, blur)) >> 16).even;
    }
}

// `step` quarters of the way. Taking the quarter first keeps it within 32 bits.
#define BETWEEN(a, b, step) ((a) + (((b) - (a)) >> 2) * (step))

// Below this weight, which a lone pixel has at a distance of 54, rounding swamps the total.
#define LEAST_WEIGHT 8

// The goals of the span at (x, y), from its totals over the core. Every pixel lies within the floor
// of all four lattice points around it, so its own part can be taken out exactly.
INLINE Word goal_with_rings(Grid grid, const Word *core, const global int4 *rings, int x, int y,
                            Word own) {
    int across = RING_POINTS(grid.width);
    const global int4 *above = rings + y / RING_PITCH * across + x / RING_PITCH;
    int4 points[SPAN / RING_PITCH + 2 - (SPAN > 1)];
    UNROLL for (int i = 0; i < sizeof points / sizeof *points; i++) {
        points[i] = BETWEEN(above[i], above[i + across], y % RING_PITCH);
    }
#if SPAN == 1
    int4 left = points[0], right = points[1];
    Int lefts[4] = {left.x, left.y, left.z, left.w};
    Int rights[4] = {right.x, right.y, right.z, right.w};
#else
    int8 left = (int8)(points[0], points[1]), right = (int8)(points[1], points[2]);
    Int lefts[4] = {left.s00004444, left.s11115555, left.s22226666, left.s33337777};
    Int rights[4] = {right.s00004444, right.s11115555, right.s22226666, right.s33337777};
#endif
    Word owns[3] = {summand(own, 0), summand(own, 1), summand(own, 2)};
    Int totals[4];
    UNROLL for (int c = 0; c < 4; c++) {
        Word inner = channel_total(core, c) - RING_FLOOR * channel_total(owns, c);
        totals[c] = AS_INT(inner << RING_FINER_BITS) +
                    BETWEEN(lefts[c], rights[c], (x + ELEMENTS) & (RING_PITCH - 1));
    }
    Int weight = max(totals[3], (Int)LEAST_WEIGHT); // Oclgrind misreads a scalar bound
    UNROLL for (int c = 0; c < 3; c++) {
        totals[c] = min(max(totals[c], (Int)0), weight * (int)KEY_MAX);
    }
    Word mean = mean_of_channels(AS_WORD(totals[0]), AS_WORD(totals[1]), AS_WORD(totals[2]),
                                 AS_WORD(weight));
    return totals[3] < LEAST_WEIGHT ? without_flags(own) : mean;
}

#endif
