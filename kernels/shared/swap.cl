// What all the swapping kernels share: the score, and the count of swaps.

typedef struct {
    Halves c0_c1, c2; // the last half is zero
} Colour;

INLINE Word channel_of(Word key, int channel) {
    return key >> (channel == 0 ? KEY_SHIFT_0 : channel == 1 ? KEY_SHIFT_1 : KEY_SHIFT_2) & KEY_MAX;
}

INLINE Colour colour_of(Word key) {
    return (Colour){halves_of(channel_of(key, 0), channel_of(key, 1)),
                    halves_of(channel_of(key, 2), 0)};
}

INLINE Word key_of(Colour colour) {
    return first_half(colour.c0_c1) << KEY_SHIFT_0 | second_half(colour.c0_c1) << KEY_SHIFT_1 |
           first_half(colour.c2) << KEY_SHIFT_2;
}

INLINE Colour colour_minus(Colour a, Colour b) { return (Colour){a.c0_c1 - b.c0_c1, a.c2 - b.c2}; }

INLINE Colour choose_colour(Int condition, Colour yes, Colour no) {
    return (Colour){choose_halves(condition, yes.c0_c1, no.c0_c1),
                    choose_halves(condition, yes.c2, no.c2)};
}

// Within ±3 * 2^20.
INLINE Int colour_dot(Colour a, Colour b) {
    return dot_halves(a.c0_c1, b.c0_c1) + dot_halves(a.c2, b.c2);
}

INLINE Int squared_distance(Colour a, Colour b) {
    Colour difference = colour_minus(a, b);
    return colour_dot(difference, difference);
}

// A highlight gains more by leaving a dark place than a flat place loses by taking it in, but there
// it would sit as a sparkle. So a place whose pixel fits is kept from one that fits far worse.
// Only a small disc does so: a large one has to shift whole areas.
#define SPARES_FLATS(grid) (RADIUS && !RINGS && (grid).has_flats)
#define SPOILS(arriving_cost, leaving_cost)                                                        \
    ((arriving_cost) > SPOIL_TIMES * (leaving_cost) + SPOIL_LEAST)

INLINE Int swap_spoils(Colour a, Colour b, Colour goal_a, Colour goal_b) {
    return SPOILS(squared_distance(b, goal_a), squared_distance(a, goal_a)) |
           SPOILS(squared_distance(a, goal_b), squared_distance(b, goal_b));
}

// Addition commutes, so the count does not depend on the order of work-items.
COLLECTIVE void tally_swaps(Subgroup group, global uint *tallies, uint swaps) {
    Ballot counted = subgroup_ballot(group, swaps != 0);
    swaps = subgroup_sum(group, swaps);
    if ((int)group.lane == ballot_lsb(counted))
        atomic_add(tallies + get_global_id(0) / LANES % TALLY_SLOTS, swaps);
}
