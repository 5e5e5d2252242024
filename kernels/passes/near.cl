// Up to seven near passes against fixed goals, for one trip through memory. A work-item loads a
// clique of eight cells that the passes only ever pair with one another, and swaps in registers.
// Cliques are cosets of one XOR subgroup, so they are disjoint and there is no race. A dithering
// pass has its cliques on a lattice, and `goals` holds the targets; see dither.cl. The loop has two
// forms, near_lanes.cl and near_vectors.cl.
#if !MIRRORS

INLINE bool is_dithering(Grid grid, const Near *near) { return DITHER && near->lattice.pitch_y; }

// The span at (u, v) of the shifted image, lattice or curve.
INLINE Span clique_span(Grid grid, const global uint *lists, const Near *near, uint u, uint v) {
    int x = (int)u - near->shift_x, y = (int)v - near->shift_y;
    if (near->curve_count) {
        const global uint *curve = lists + near->curve_at;
        if (x >= 0 && x + SPAN <= (int)near->curve_count)
            return span_of_places(grid, LOAD_WORD(curve + x), 0);
        uint places[SPAN];
        for (int element = 0; element < SPAN; element++)
            places[element] =
                (uint)(x + element) < near->curve_count ? curve[x + element] : NOWHERE;
        return span_of_places(grid, LOAD_PRIVATE(places), 0);
    }
    if (is_dithering(grid, near)) {
        int2 first = lattice_point(near->lattice, x, y);
        Int xs = first.x + ELEMENTS * LATTICE_PITCH;
        Int outside = (xs < 0) | (xs >= grid.width) | ((Int)y < 0) | ((Int)first.y >= grid.height);
        return span_of_places(grid, outside ? (Word)NOWHERE : (uint)first.y << 16 | AS_WORD(xs), 0);
    }
    if (!WRAP || !touches_image(grid, x, y)) return span_in_row(grid, x, y);
    Int xs = x + ELEMENTS, rolled = xs + near->roll_x;
    rolled = rolled >= grid.width ? rolled - grid.width : rolled;
    Word places = (uint)((y + near->roll_y) % grid.height) << 16 | AS_WORD(rolled);
    return span_of_places(grid, (xs < 0) | (xs >= grid.width) ? (Word)NOWHERE : places, 0);
}

// The first cell of the span at (u, v) of a lattice, be it a pixel or not.
INLINE int lattice_cell(Grid grid, const Near *near, uint u, uint v) {
    int2 first = lattice_point(near->lattice, (int)u - near->shift_x, (int)v - near->shift_y);
    return cell_at(grid, first.x, first.y);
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

// Swaps if the pair's squared distances to their goals fall, or rise by less than heat / HEAT_ONE
// of their sum. Heat in proportion to the pair's own cost suits smooth and rough regions alike.
INLINE Int try_members(Grid grid, Member *a, Member *b, int heat, uint most_step) {
    Int half_rise = colour_dot(colour_minus(a->colour, b->colour), colour_minus(a->goal, b->goal));
    if (PROXIMITY)
        half_rise +=
            trips_half_rise(grid, a->scaled_from - b->scaled_from, a->scaled_here - b->scaled_here);
    Int allowed = 0; // below 3 * 2^20
    if (heat) {
        Int cost = squared_distance(a->colour, a->goal) + squared_distance(b->colour, b->goal);
        allowed = (cost * heat + (2 * HEAT_ONE - 1)) >> (HEAT_BITS + 1);
    }
    Int swap = half_rise < allowed;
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

// Under a fade, by a place's word of the reaches.
INLINE Int takes_part(const Near *near, Word reaches) {
    return (reaches & 0xFFFF) >= near->least_reach;
}

// Member `index` of a clique, from its words of each plane.
INLINE Member member_of(Grid grid, const Near *near, int index, Word key, Colour goal, Site site) {
    Int moves = (key & KEY_MOVABLE) != 0;
    if (FADE) moves &= takes_part(near, site.reaches);
    return (Member){
        held(colour_of(key), moves, index),       held(goal, moves, index),
        {site.origin, pixel_reach(site.reaches)}, {site.place, place_reach(site.reaches)},
        scaled_place(grid, site.origin),          scaled_place(grid, site.place)};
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
