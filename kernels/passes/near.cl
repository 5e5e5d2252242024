// Up to seven near passes against fixed goals, for one trip through memory. A work-item loads a
// clique of eight cells that the passes only ever pair with one another, and swaps in registers.
// Cliques are cosets of one XOR subgroup, so they are disjoint and there is no race. A dithering
// pass has its cliques on a lattice, and `goals` holds the targets; see dither.cl. The loop has two
// forms, near_lanes.cl and near_vectors.cl.
#if !RESIDENT

INLINE bool is_dithering(Grid grid, const Near *near) { return DITHER && near->lattice.pitch_y; }

#define EACH_MEMBER(i) UNROLL for (int i = 0; i < CLIQUE_CELLS; i++)

// The pixel at (u, v) of the shifted image, lattice or curve. Where there is none, the cell is 0,
// which is in the border, and the place has no use.
HOT void locate(Grid grid, const global uint *lists, const Near *near, Word u, Word v, Word *place,
                Int *cell) {
    Int x = AS_INT(u - near->shift_x), y = AS_INT(v - near->shift_y), inside;
    if (near->curve_count) {
        inside = AS_WORD(x) < near->curve_count;
        Word listed = gather(lists + near->curve_at, inside ? x : (Int)0);
        x = AS_INT(listed & 0xFFFF), y = AS_INT(listed >> 16);
    } else if (is_dithering(grid, near)) {
        x = lattice_x(near->lattice, x, y), y = lattice_y(near->lattice, y);
        inside = (AS_WORD(x) < grid.width) & (AS_WORD(y) < grid.height);
    } else {
        inside = (AS_WORD(x) < grid.width) & (AS_WORD(y) < grid.height);
        x = rolled(grid, x, near->roll_x, grid.width),
        y = rolled(grid, y, near->roll_y, grid.height);
    }
    *place = AS_WORD(y) << 16 | AS_WORD(x);
    *cell = inside ? CELL_AT(grid, x, y) : (Int)0;
}

typedef struct {
    Colour colour, goal;
    End from, here; // where the pixel began, and where it is
    Halves scaled_from, scaled_here;
} Member;

// A cell that cannot move gets a fourth channel, the same in its colour and its goal. That of each
// member is so far from every other's that no swap can pay for it.
#define STUCK_APART 3072

INLINE Colour held(Colour colour, Int moves, int member) {
    Word fourth = moves ? (Word)0 : (Word)(STUCK_APART * (member + 1));
    return (Colour){colour.c0_c1, halves_of(first_half(colour.c2), fourth)};
}

// Half the rise that such a cost may take, rounded up. It is below 3 * 2^20.
INLINE Int heat_allows(Int cost, int heat) {
    return (cost * heat + (2 * HEAT_ONE - 1)) >> (HEAT_BITS + 1);
}

// Swaps if the pair's squared distances to their goals fall, or rise by less than heat / HEAT_ONE
// of their sum. Heat in proportion to the pair's own cost suits smooth and rough regions alike.
HOT Int try_members(Grid grid, Member *a, Member *b, int heat, uint most_step) {
    Int half_rise = colour_dot(colour_minus(a->colour, b->colour), colour_minus(a->goal, b->goal));
    if (PROXIMITY)
        half_rise +=
            trips_half_rise(grid, a->scaled_from - b->scaled_from, a->scaled_here - b->scaled_here);
    Int allowed = 0;
    if (heat)
        allowed = heat_allows(
            squared_distance(a->colour, a->goal) + squared_distance(b->colour, b->goal), heat);
    Int swap = SETTLED(half_rise < allowed);
    // A dithering goal can be far enough out to pay for even that.
    if (DITHER) swap &= second_half(a->colour.c2) == second_half(b->colour.c2);
    if (most_step) swap &= first_half(halves_apart(a->colour.c0_c1, b->colour.c0_c1)) <= most_step;
    if (SPARES_FLATS(grid)) swap &= !swap_spoils(a->colour, b->colour, a->goal, b->goal);
    if (CONFINED) swap &= trips_allowed(grid, a->from, b->here, b->from, a->here);
    Member was = *a;
    a->colour = choose_colour(swap, b->colour, was.colour);
    b->colour = choose_colour(swap, was.colour, b->colour);
    a->from.place = swap ? b->from.place : was.from.place;
    b->from.place = swap ? was.from.place : b->from.place;
    if (FADE) {
        a->from.reach = swap ? b->from.reach : was.from.reach;
        b->from.reach = swap ? was.from.reach : b->from.reach;
    }
    if (PROXIMITY) {
        a->scaled_from = choose_halves(swap, b->scaled_from, was.scaled_from);
        b->scaled_from = choose_halves(swap, was.scaled_from, b->scaled_from);
    }
    return swap;
}

// Returns each element's count of swaps.
HOT Word make_round(Grid grid, const Near *near, Member *members, uint round) {
    uint most_step = GRAIN ? near->lattice.most_step : 0;
    Word swaps = 0;
    UNROLL for (uint pair = 0; pair < CLIQUE_CELLS / 2; pair++) {
        uint i = insert_zero(pair, (round + 1) & ~round), j = i ^ (round + 1);
        Int swap = try_members(grid, &members[i], &members[j], near->heat[round], most_step);
        swaps = SPAN == 1 ? swaps + AS_WORD(swap) : swaps - AS_WORD(swap); // a vector's true is -1
    }
    return swaps;
}

// Under a fade, by a place's word of the reaches.
INLINE Int takes_part(const Near *near, Word reaches) {
    return (reaches & 0xFFFF) >= near->least_reach;
}

// Member `index` of a clique, from its words of each plane.
HOT void set_member(Member *member, Grid grid, const Near *near, int index, Word key, Word goal,
                    Site site) {
    Int moves = SETTLED((key & KEY_MOVABLE) != 0);
    if (FADE) moves &= takes_part(near, site.reaches);
    member->colour = held(colour_of(key), moves, index);
    member->goal = held(colour_of(goal), moves, index);
    member->from.place = site.origin;
    if (CONFINED) member->here.place = site.place;
    if (FADE)
        member->from.reach = pixel_reach(site.reaches),
        member->here.reach = place_reach(site.reaches);
    if (!PROXIMITY) return;
    member->scaled_from = scaled_place(grid, site.origin);
    member->scaled_here = scaled_place(grid, site.place);
}

// Returns the count of swaps.
INLINE uint near_passes(Grid grid, global uint *keys, const global uint *goals,
                        global uint *origins, const global uint *lists, const Near *near);

KERNEL_OF(GROUP)
void swap_near(Grid given, global uint *restrict keys, const global uint *restrict goals,
               global uint *restrict origins, const global uint *restrict lists,
               global uint *tallies, Near near) {
    DECLARE_SUBGROUP(group, GROUP);
    if (is_idle(given)) return;
    uint swaps = near_passes(known_grid(given), keys, goals, origins, lists, &near);
    tally_swaps(group, tallies, swaps);
}

#endif
