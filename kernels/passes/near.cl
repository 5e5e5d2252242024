// Up to seven near passes against fixed goals, for one trip through memory. A work-item loads a
// clique of eight cells that the passes only ever pair with one another, and swaps in registers.
// Cliques are cosets of one XOR subgroup, so they are disjoint and there is no race. A dithering
// pass has its cliques on a lattice, and `goals` holds the targets; see dither.cl.
#if !MIRRORS

// The span at (u, v) of the shifted image or curve. u is a multiple of SPAN, but for the flip.
INLINE Span clique_span(Grid grid, const global uint *lists, const Near *near, uint u, uint v) {
    uint flip = u % SPAN;
    int x = (int)(u - flip) - near->shift_x, y = (int)v - near->shift_y;
    if (near->curve_count) {
        const global uint *curve = lists + near->curve_at;
        if (x >= 0 && x + SPAN <= (int)near->curve_count)
            return span_of_places(grid, LOAD_WORD(curve + x), flip);
        uint places[SPAN];
        for (int element = 0; element < SPAN; element++)
            places[element] =
                (uint)(x + element) < near->curve_count ? curve[x + element] : NOWHERE;
        return span_of_places(grid, LOAD_PRIVATE(places), flip);
    }
#if DITHER
    if (near->lattice.pitch_y) {
        int2 first = lattice_point(near->lattice, x, y);
        Int xs = first.x + ELEMENTS * LATTICE_PITCH;
        Int outside = (xs < 0) | (xs >= grid.width) | ((Int)y < 0) | ((Int)first.y >= grid.height);
        return span_of_places(grid, outside ? (Word)NOWHERE : (uint)first.y << 16 | AS_WORD(xs),
                              flip);
    }
#endif
    if (!WRAP || !touches_image(grid, x, y)) return span_in_row(grid, x, y, flip);
    Int xs = x + ELEMENTS, rolled = xs + near->roll_x;
    rolled = rolled >= grid.width ? rolled - grid.width : rolled;
    Word places = (uint)((y + near->roll_y) % grid.height) << 16 | AS_WORD(rolled);
    return span_of_places(grid, (xs < 0) | (xs >= grid.width) ? (Word)NOWHERE : places, flip);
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

// Returns each element's count of swaps.
INLINE Word make_round(Grid grid, Member *members, uint round, int heat, uint most_step) {
    Word swaps = 0;
    UNROLL for (uint pair = 0; pair < CLIQUE_CELLS / 2; pair++) {
        uint i = insert_zero(pair, (round + 1) & ~round), j = i ^ (round + 1);
        Int swap = try_members(grid, &members[i], &members[j], heat, most_step);
        swaps = SPAN == 1 ? swaps + AS_WORD(swap) : swaps - AS_WORD(swap); // a vector's true is -1
    }
    return swaps;
}

INLINE Int takes_part(const Near *near, const Member *member) {
    return member->here.reach >> 16 >= near->least_reach;
}

// Gives the members their reaches. Returns whether any two of a clique take part.
INLINE bool load_reaches(Grid grid, const global uint *reaches, const Near *near, const Span *spans,
                         Member *members) {
    Int once = 0, twice = 0;
    UNROLL_IF_SCALAR for (int i = 0; i < CLIQUE_CELLS; i++) {
        Word word = span_load(grid, reaches, spans[i]);
        fetch_ahead(reaches + spans[i].first + CELLS_AHEAD);
        members[i].from.reach = pixel_reach(word);
        members[i].here.reach = place_reach(word);
        twice |= once & takes_part(near, &members[i]);
        once |= takes_part(near, &members[i]);
    }
    return ANY(twice);
}

#if DITHER
// Turns each member's target into its dithering goal.
INLINE void dither_members(Grid grid, const global uint *keys, const global uint *targets,
                           const Near *near, uint u, uint v, const Span *spans, Member *members) {
    int cells[CLIQUE_CELLS];
    UNROLL_IF_SCALAR for (int i = 0; i < CLIQUE_CELLS; i++) {
        int x = (int)((u ^ near->mask_x[i]) / SPAN * SPAN) - near->shift_x;
        int2 first = lattice_point(near->lattice, x, (int)(v ^ near->mask_y[i]) - near->shift_y);
        cells[i] = cell_at(grid, first.x, first.y);
    }
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) { // eight copies take long to compile
        Member *member = &members[i];
        if (!ANY(second_half(member->colour.c2) == 0)) continue;
        Word totals[3];
        window_errors(grid, keys, targets, cells[i], cells[(i + 1) % CLIQUE_CELLS], totals);
        UNROLL for (int word = 0; word < 3; word++) {
            totals[word] = flip_elements(totals[word], near->mask_x[i] % SPAN);
        }
        member->goal =
            dither_goal(totals, key_of(member->colour), key_of(member->goal),
                        place_noise(spans[i].places, near->lattice.seed), near->lattice.noise);
    }
}
#endif

INLINE uint near_passes(Grid grid, global uint *keys, const global uint *goals,
                        global uint *origins, const global uint *lists, const Near *near) {
    // Where pivots fall within a span, several elements hold one clique and all do the same to it.
    // Only the leader counts. It is found by a shift, as Oclgrind miscasts a vector comparison.
    uint pivots_x = near->pivots_x / SPAN;
    Word leaders = (AS_WORD(ELEMENTS & (int)near->pivots_x) - 1) >> 31, swaps = 0;
    uint across = (near->extent_x + SPAN - 1) / SPAN >> popcount(pivots_x);
    Share share = share_of(across * (near->extent_y >> popcount(near->pivots_y)));
    // The heat only falls. Most of a full sort is such steps, so a CPU has a copy for them alone.
    bool whole_and_cold = SPAN > 1 && !RADIUS &&
                          near->end_round - near->first_round == CLIQUE_ROUNDS && !near->heat[0];
    global uint *reaches = reaches_of(grid, origins);
    uint most_step = GRAIN ? near->lattice.most_step : 0;
    FOR_SHARE(task, share) {
        uint u = insert_zeros(task % across, pivots_x) * SPAN;
        uint v = insert_zeros(task / across, near->pivots_y);
        Span spans[CLIQUE_CELLS];
        Word loaded[CLIQUE_CELLS], flags[CLIQUE_CELLS], once = 0, twice = 0;
        UNROLL_IF_SCALAR for (int i = 0; i < CLIQUE_CELLS; i++) {
            spans[i] = clique_span(grid, lists, near, u ^ near->mask_x[i], v ^ near->mask_y[i]);
        }
        Member members[CLIQUE_CELLS];
        if (FADE && !load_reaches(grid, reaches, near, spans, members)) continue;
        UNROLL_IF_SCALAR for (int i = 0; i < CLIQUE_CELLS; i++) {
            Word key = span_load(grid, keys, spans[i]);
            fetch_ahead(keys + spans[i].first + CELLS_AHEAD);
            fetch_ahead(goals + spans[i].first + CELLS_AHEAD);
            fetch_ahead(origins + spans[i].first + CELLS_AHEAD);
            Member *member = &members[i];
            Int moves = (key & KEY_MOVABLE) != 0;
            if (FADE) moves &= takes_part(near, member);
            member->colour = held(colour_of(key), moves, i);
            member->goal = held(colour_of(span_load(grid, goals, spans[i])), moves, i);
            member->from.place = loaded[i] = span_load(grid, origins, spans[i]);
            if (CONFINED) member->here.place = spans[i].places;
            if (PROXIMITY) {
                member->scaled_from = scaled_place(grid, loaded[i]);
                member->scaled_here = scaled_place(grid, spans[i].places);
            }
            flags[i] = key & (KEY_MOVABLE | KEY_PRESENT);
            twice |= once & key;
            once |= key;
        }
        if (!ANY((twice & KEY_MOVABLE) != 0)) continue;
#if DITHER
        if (near->lattice.pitch_y) dither_members(grid, keys, goals, near, u, v, spans, members);
#endif

        if (whole_and_cold) {
            UNROLL for (uint round = 0; round < CLIQUE_ROUNDS; round++) {
                swaps += make_round(grid, members, round, 0, most_step);
            }
        } else {
            UNROLL_IF_SCALAR for (uint round = 0; round < CLIQUE_ROUNDS; round++) {
                if (round >= near->first_round && round < near->end_round)
                    swaps += make_round(grid, members, round, near->heat[round], most_step);
            }
        }

        UNROLL_IF_SCALAR for (int i = 0; i < CLIQUE_CELLS; i++) {
            if (!ANY(members[i].from.place != loaded[i])) continue;
            Word key = key_of(members[i].colour);
            span_store(grid, keys, spans[i],
                       key | (SPAN == 1 ? (Word)(KEY_MOVABLE | KEY_PRESENT) : flags[i]));
            span_store(grid, origins, spans[i], members[i].from.place);
            if (FADE)
                span_store(grid, reaches, spans[i],
                           REACHES_WITH(members[i].here.reach, members[i].from.reach));
        }
    }
    return add_elements(swaps * leaders);
}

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
