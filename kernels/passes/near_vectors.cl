// Near passes for a CPU. Five cliques in six have nothing to swap, which is quick to see, as no
// round then waits for another. So they are screened first, and those that are left are sorted
// eight at a time. near.cl says why there is no race.
#if !RESIDENT && SPAN > 1

// The screen has more colours than there are registers. These stay in memory, where the compiler
// would otherwise copy them about.
typedef volatile struct { Halves colour[2], goal[2]; } Screened;

#define SCREENED(field) ((Colour){(field)[0], (field)[1]})

// A bit for each clique in which, as it stands, some pair gains by a swap or loses what heat
// allows.
HOT uint screen_pairs(const Screened *all, int heat) {
    Int allowed[CLIQUE_CELLS], signs = 0;
    EACH_MEMBER(i) {
        Colour colour = SCREENED(all[i].colour), goal = SCREENED(all[i].goal);
        allowed[i] = heat ? heat_allows(squared_distance(colour, goal), heat) : (Int)0;
        UNROLL for (int j = 0; j < i; j++) {
            signs |= colour_dot(colour_minus(colour, SCREENED(all[j].colour)),
                                colour_minus(goal, SCREENED(all[j].goal))) -
                     allowed[i] - allowed[j];
        }
    }
    return mask_of(signs < 0);
}

// A bit for each clique that may have a swap to make. Unless `by_colour`, that is any with two
// members that can move.
HOT uint screen(Grid grid, const Pass *pass, const Cliques *task, bool by_colour) {
    Word keys[CLIQUE_CELLS], goals[CLIQUE_CELLS], every = ~0U, once = 0, twice = 0;
    load_members_inline(pass, pass->keys, task, keys);
    if (FADE) {
        Word reaches[CLIQUE_CELLS];
        load_members(pass, reaches_of(grid, pass->origins), task, reaches);
        EACH_MEMBER(i) keys[i] = takes_part(pass->near, reaches[i]) ? keys[i] : (Word)0;
    }
    EACH_MEMBER(i) every &= keys[i];
    bool all_move = !ANY((every & KEY_MOVABLE) == 0);
    if (!all_move || !by_colour) {
        EACH_MEMBER(i) twice |= once & keys[i], once |= keys[i];
        uint paired = mask_of((twice & KEY_MOVABLE) != 0);
        if (!paired || !by_colour) return paired;
    }

    Screened all[CLIQUE_CELLS];
    EACH_MEMBER(i) {
        Colour colour = colour_of(keys[i]);
        all[i].colour[0] = colour.c0_c1, all[i].colour[1] = colour.c2;
    }
    Word flags[CLIQUE_CELLS];
    if (!all_move) EACH_MEMBER(i) flags[i] = keys[i];
    load_members_inline(pass, pass->goals, task, goals);
    EACH_MEMBER(i) {
        Colour goal = colour_of(goals[i]);
        all[i].goal[0] = goal.c0_c1, all[i].goal[1] = goal.c2;
    }
    ROLLED for (int i = 0; !all_move && i < CLIQUE_CELLS; i++) {
        Halves stuck = held((Colour){0, 0}, (flags[i] & KEY_MOVABLE) != 0, i).c2;
        all[i].colour[1] += stuck, all[i].goal[1] += stuck;
    }
    int heat = pass->near->heat[0]; // it only falls
    return heat ? screen_pairs(all, heat) : screen_pairs(all, 0);
}

// Unless trips count, a sort needs no origins but those that move. They are seldom in the cache,
// so they are asked for, and moved after the next eight cliques.
// WebAssembly cannot ask, so there they pile up until many can be waited for at once.
#if HAS_WASM
#define PILED_MOVES 256
#else
#define PILED_MOVES 0
#endif
typedef struct {
    uint from[CLIQUE_CELLS * SPAN + PILED_MOVES], to[CLIQUE_CELLS * SPAN + PILED_MOVES]; // cells
    uint count;
} Moves;

INLINE void make_moves(global uint *origins, Moves *moves) {
    uint count = moves->count;
    ROLLED for (uint i = 0; i < count; i++) moves->from[i] = origins[moves->from[i]];
    ROLLED for (uint i = 0; i < count; i++) origins[moves->to[i]] = moves->from[i];
    moves->count = 0;
}

INLINE bool trips_count(Grid grid) { return CONFINED || PROXIMITY; }

// Stores the members that are not where they `began`.
HOT void store_members(Grid grid, const Pass *pass, const Cliques *cliques, const Member *members,
                       const Word *began, Moves *moves) {
    uint keys[CLIQUE_CELLS * SPAN], origins[CLIQUE_CELLS * SPAN], reaches[CLIQUE_CELLS * SPAN];
    ulong changed = 0;
    EACH_MEMBER(i) {
        const Member *member = &members[i];
        changed |= (ulong)mask_of(member->from.place != began[i]) << i * SPAN;
        STORE_PRIVATE(key_of(member->colour) | KEY_MOVABLE | KEY_PRESENT, keys + i * SPAN);
        STORE_PRIVATE(member->from.place, origins + i * SPAN);
        if (FADE)
            STORE_PRIVATE(REACHES_WITH(member->here.reach, member->from.reach), reaches + i * SPAN);
    }
    if (!PILED_MOVES || moves->count > PILED_MOVES) make_moves(pass->origins, moves);
    uint count = PILED_MOVES ? moves->count : 0;
    for (; changed; changed &= changed - 1) {
        uint at = lowest_bit(changed), cell = ((const uint *)cliques->cells)[at];
        pass->keys[cell] = keys[at];
        if (FADE) reaches_of(grid, pass->origins)[cell] = reaches[at];
        if (trips_count(grid)) {
            pass->origins[cell] = origins[at];
            continue;
        }
        fetch_ahead(pass->origins + cell);
        moves->from[count] = origins[at], moves->to[count++] = cell;
    }
    moves->count = count;
}

HOT Word make_rounds_with(uint features, Grid grid, const Near *near, Member *members) {
    grid.features = features;
    Word swaps = 0;
    ROLLED for (uint round = near->first_round; round < near->end_round; round++) {
        swaps += make_round(grid, near, members, round);
    }
    return swaps;
}

// Where the features are not compiled in, testing them for each pair takes a third of the time. So
// the usual ones have a copy of their own.
HOT Word make_rounds(Grid grid, const Near *near, Member *members) {
#if FEATURES
#define KNOWING(features)                                                                          \
    case features:                                                                                 \
        return make_rounds_with(features, grid, near, members)
    switch (grid.features & ~FEATURE_WRAP) {
        KNOWING(0);
        KNOWING(FEATURE_REACH);
        KNOWING(FEATURE_FADE);
        KNOWING(FEATURE_PROXIMITY);
        KNOWING(FEATURE_DITHER);
        KNOWING(FEATURE_DITHER | FEATURE_GRAIN);
    }
#endif
    return make_rounds_with(grid.features, grid, near, members);
}

// Returns the count of swaps.
SHARED uint sort_cliques(const Pass *pass, Cliques *cliques, Moves *moves) {
    const Near *near = pass->near;
    Grid grid = pass->grid;
    if (!cliques->is_located) locate_members(pass, cliques);
    Word keys[CLIQUE_CELLS], goals[CLIQUE_CELLS], origins[CLIQUE_CELLS], reaches[CLIQUE_CELLS];
    load_members(pass, pass->keys, cliques, keys);
    if (!is_dithering(grid, near)) load_members(pass, pass->goals, cliques, goals);
    if (trips_count(grid)) load_members(pass, pass->origins, cliques, origins);
    if (FADE) load_members(pass, reaches_of(grid, pass->origins), cliques, reaches);
    const Word *began = trips_count(grid) ? origins : (const Word *)cliques->cells;
    Member members[CLIQUE_CELLS];
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        Word goal = is_dithering(grid, near) ? (Word)0 : goals[i];
        set_member(&members[i], grid, near, i, keys[i], goal,
                   (Site){cliques->places[i], began[i], FADE ? reaches[i] : (Word)0});
    }
    if (is_dithering(grid, near)) dither_members(pass, cliques, members);
    Word swaps = make_rounds(grid, near, members);
    store_members(grid, pass, cliques, members, began, moves);
    return add_elements(swaps);
}

#define BATCH 8 // tasks, whose cliques have a bit each in a ulong

// Cliques that the screen let through, by their members 0.
typedef struct {
    uint u[(BATCH + 1) * SPAN], v[(BATCH + 1) * SPAN], count;
} Waiting;

// Sorts the last eight, or all that there are.
INLINE uint sort_waiting(const Pass *pass, Waiting *waiting, Moves *moves) {
    uint count = min(waiting->count, (uint)SPAN), first = waiting->count -= count;
    const Word no_pixel = 1U << 31;
    Cliques cliques;
    cliques.u = ELEMENTS < (int)count ? LOAD_PRIVATE(waiting->u + first) : no_pixel;
    cliques.v = LOAD_PRIVATE(waiting->v + first);
    cliques.in_rows = cliques.is_located = false;
    return sort_cliques(pass, &cliques, moves);
}

// The next number that has those bits clear.
INLINE uint next_without(uint value, uint bits) { return ((value | bits) + 1) & ~bits; }

INLINE uint near_passes(Grid grid, global uint *keys, const global uint *goals,
                        global uint *origins, const global uint *lists, const Near *near) {
    Pass pass = {.grid = grid, near, keys, origins, goals, lists};
    plan_fold(&pass.fold, near);
    uint pivots = pass.fold.pivots, block = SPAN << (32 - clz(pivots));
    uint across = (near->extent_x + block - 1) / block * block / SPAN >> popcount(pivots);
    Share share = share_of(across * (near->extent_y >> popcount(near->pivots_y)));
    uint column = share.first % across, swaps = 0;
    uint u = insert_zeros(column, pivots), v = insert_zeros(share.first / across, near->pivots_y);
    // A shorter trip can pay for a worse colour, a dithering goal is dear, and fewer rounds are as
    // quick to make as to screen.
    bool by_colour = !PROXIMITY && !is_dithering(grid, near) &&
                     near->end_round - near->first_round > CLIQUE_ROUNDS / 2;
    Waiting waiting = {0};
    Moves moves;
    moves.count = 0;
    for (uint first = share.first; first < share.end; first += BATCH) {
        // Finding the tasks together keeps each one's loads from waiting for their addresses.
        Cliques tasks[BATCH];
        uint count = min(share.end - first, (uint)BATCH);
        ROLLED for (uint i = 0; i < count; i++) {
            find_task(grid, &pass, u * SPAN, v, &tasks[i]);
            u = next_without(u, pivots);
            if (++column == across) column = u = 0, v = next_without(v, near->pivots_y);
        }
        ulong left = 0;
        ROLLED for (uint i = 0; i < count; i++) {
            uint wanted = screen(grid, &pass, &tasks[i], by_colour);
            if (popcount(wanted) > (by_colour ? SPAN - 2 : 0))
                swaps += sort_cliques(&pass, &tasks[i], &moves);
            else
                left |= (ulong)wanted << i * SPAN;
        }
        uint end = waiting.count;
        for (; left; left &= left - 1, end++) {
            uint bit = lowest_bit(left);
            waiting.u[end] = ((const uint *)&tasks[bit / SPAN].u)[bit % SPAN];
            waiting.v[end] = tasks[bit / SPAN].v.s0;
        }
        waiting.count = end;
        while (waiting.count >= SPAN) swaps += sort_waiting(&pass, &waiting, &moves);
    }
    if (waiting.count) swaps += sort_waiting(&pass, &waiting, &moves);
    make_moves(origins, &moves);
    return swaps;
}

#endif
