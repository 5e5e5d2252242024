// A far pass: pairs runs of the opacity LUT by the shuffle, and their elements by XOR. The shuffle
// is a permutation, so a pixel is in one pair at most, and only that pair's work-item touches it.
#if RADIUS || BOXES

#define TEAM (SPAN == 1 ? FAR_TEAM : 1)

// The LUT's entries from `rank`, rotated. The run has `left` of them left.
INLINE Span span_in_lut(Grid grid, const global uint *lut, Far far, uint rank, uint left,
                        uint flip) {
    rank += far.rotation;
    if (rank >= far.lut_count) rank -= far.lut_count;
#if SPAN > 1
    if (left < SPAN || rank + SPAN > far.lut_count) {
        uint places[SPAN];
        ROLLED for (uint element = 0; element < SPAN; element++) places[element] =
            element < left ? lut[(rank + element) % far.lut_count] : NOWHERE;
        return span_of_places(grid, LOAD_PRIVATE(places), flip);
    }
#endif
    return span_of_places(grid, LOAD_WORD(lut + rank), flip);
}

// Whether two pixels may move, and would be nearer their goals in each other's place. The change in
// the squared distances is twice the dot product.
INLINE Int swap_helps(Grid grid, Word key_a, Word key_b, Word goal_a, Word goal_b) {
    Colour a = colour_of(key_a), b = colour_of(key_b), at_a = colour_of(goal_a),
           at_b = colour_of(goal_b);
    Int helps = (colour_dot(colour_minus(a, b), colour_minus(at_a, at_b)) < 0) &
                ((key_a & key_b & KEY_MOVABLE) != 0);
    return SPARES_FLATS(grid) ? helps & !swap_spoils(a, b, at_a, at_b) : helps;
}

INLINE uint far_pass(Grid grid, global uint *keys, const global uint *goals, global uint *origins,
                     const global uint *lut, Far far) {
    uint run = 1U << far.run_bits, swaps = 0;
    Share share = share_of(far.runs.count / 2 * TEAM);
    FOR_SHARE(task, share) {
        uint pair = task / TEAM;
        uint first_a = shuffled(far.runs, 2 * pair) * run;
        uint first_b = shuffled(far.runs, 2 * pair + 1) * run;
        uint mask = (pair + far.lane_seed) * 0x9E3779B1U >> 16 & (run - 1), flip = mask % SPAN;
        for (uint element = task % TEAM * SPAN; element < run; element += TEAM * SPAN) {
            Span a = span_in_lut(grid, lut, far, first_a + element, run, 0);
            Span b = span_in_lut(grid, lut, far, first_b + (element ^ (mask - flip)), run, flip);
            Word key_a = span_load(grid, keys, a), key_b = span_load(grid, keys, b);
            Int swap = swap_helps(grid, key_a, key_b, span_load(grid, goals, a),
                                  span_load(grid, goals, b));
            if (!ANY(swap)) continue;
            swap = swap_origins(grid, origins, a, b, swap);
            span_store(grid, keys, a, swap ? key_b : key_a);
            span_store(grid, keys, b, swap ? key_a : key_b);
            swaps += add_elements(AS_WORD(swap) & 1);
        }
    }
    return swaps;
}

KERNEL_OF(GROUP)
void swap_far(Grid given, global uint *restrict keys, const global uint *restrict goals,
              global uint *restrict origins, const global uint *restrict lists,
              global uint *tallies, Far far) {
    DECLARE_SUBGROUP(group, GROUP);
    if (is_idle(given)) return;
    tally_swaps(group, tallies, far_pass(known_grid(given), keys, goals, origins, lists, far));
}

#endif
