// Near passes for a GPU, with a clique for each work-item. near.cl says why they have no race.
#if !MIRRORS && SPAN == 1

INLINE uint make_rounds(Grid grid, const Near *near, Member *members) {
    uint swaps = 0, most_step = GRAIN ? near->lattice.most_step : 0;
    UNROLL for (uint round = 0; round < CLIQUE_ROUNDS; round++) {
        if (round < near->first_round || round >= near->end_round) continue;
        UNROLL for (uint pair = 0; pair < CLIQUE_CELLS / 2; pair++) {
            uint i = insert_zero(pair, (round + 1) & ~round), j = i ^ (round + 1);
            swaps += try_members(grid, &members[i], &members[j], near->heat[round], most_step);
        }
    }
    return swaps;
}

// Turns each member's target into its dithering goal.
INLINE void dither_members(Grid grid, const global uint *keys, const global uint *targets,
                           const Near *near, uint u, uint v, Member *members) {
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) { // eight copies take long to compile
        Member *member = &members[i];
        if (second_half(member->colour.c2)) continue;
        int cell = cell_of(grid, member->here.place);
        member->goal =
            dither_goal(grid, keys, targets, near->lattice, cell, cell, member->here.place,
                        key_of(member->colour), key_of(member->goal));
    }
}

INLINE uint near_passes(Grid grid, global uint *keys, const global uint *goals,
                        global uint *origins, const global uint *lists, const Near *near) {
    uint across = near->extent_x >> popcount(near->pivots_x), swaps = 0;
    Share share = share_of(across * (near->extent_y >> popcount(near->pivots_y)));
    global uint *reaches = reaches_of(grid, origins);
    FOR_SHARE(task, share) {
        uint u = insert_zeros(task % across, near->pivots_x);
        uint v = insert_zeros(task / across, near->pivots_y);
        Span spans[CLIQUE_CELLS];
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
            spans[i] = clique_span(grid, lists, near, u ^ near->mask_x[i], v ^ near->mask_y[i]);
        }
        Site sites[CLIQUE_CELLS];
        uint taking_part = 0, movable = 0;
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
            sites[i].reaches = FADE ? reaches[spans[i].first] : 0;
            taking_part += takes_part(near, sites[i].reaches);
        }
        if (FADE && taking_part < 2) continue;
        Member members[CLIQUE_CELLS];
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
            int cell = spans[i].first;
            uint key = keys[cell];
            sites[i].place = spans[i].places, sites[i].origin = origins[cell];
            members[i] = member_of(grid, near, i, key, colour_of(goals[cell]), sites[i]);
            movable += key & KEY_MOVABLE;
        }
        if (movable < 2 * KEY_MOVABLE) continue;
        if (is_dithering(grid, near)) dither_members(grid, keys, goals, near, u, v, members);
        swaps += make_rounds(grid, near, members);
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
            if (members[i].from.place == sites[i].origin) continue;
            int cell = spans[i].first;
            keys[cell] = key_of(members[i].colour) | KEY_MOVABLE | KEY_PRESENT;
            origins[cell] = members[i].from.place;
            if (FADE) reaches[cell] = REACHES_WITH(members[i].here.reach, members[i].from.reach);
        }
    }
    return swaps;
}

#endif
