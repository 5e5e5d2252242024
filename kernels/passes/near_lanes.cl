// Near passes for a GPU, with a clique for each work-item. near.cl says why they have no race.
#if !RESIDENT && SPAN == 1

// Turns each member's target into its dithering goal.
INLINE void dither_members(Grid grid, const global uint *keys, const global uint *targets,
                           const Near *near, const Site *sites, Member *members) {
    uint places[CLIQUE_CELLS]; // the loop's index would keep all of the sites out of registers
    EACH_MEMBER(i) places[i] = sites[i].place;
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) { // eight copies take long to compile
        Member *member = &members[i];
        if (second_half(member->colour.c2)) continue;
        int cell = cell_of(grid, places[i]);
        member->goal = dither_goal(grid, keys, targets, near->lattice, cell, cell, places[i],
                                   key_of(member->colour), key_of(member->goal));
    }
}

INLINE uint count_cliques(const Near *near) {
    return near->extent_x * near->extent_y / CLIQUE_CELLS;
}

// Returns the count of swaps.
INLINE uint sort_cliques(Grid grid, global uint *keys, const global uint *goals,
                         global uint *origins, const global uint *lists, const Near *near,
                         Share share) {
    uint across = near->extent_x >> popcount(near->pivots_x), swaps = 0;
    global uint *reaches = reaches_of(grid, origins);
    FOR_SHARE(task, share) {
        uint u = insert_zeros(task % across, near->pivots_x);
        uint v = insert_zeros(task / across, near->pivots_y);
        Site sites[CLIQUE_CELLS];
        int cells[CLIQUE_CELLS];
        EACH_MEMBER(i)
        locate(grid, lists, near, u ^ near->mask_x[i], v ^ near->mask_y[i], &sites[i].place,
               &cells[i]);
        uint taking_part = 0, movable = 0;
        EACH_MEMBER(i) {
            sites[i].reaches = FADE ? reaches[cells[i]] : 0;
            taking_part += takes_part(near, sites[i].reaches);
        }
        if (FADE && taking_part < 2) continue;
        Member members[CLIQUE_CELLS];
        EACH_MEMBER(i) {
            uint key = keys[cells[i]];
            sites[i].origin = origins[cells[i]];
            set_member(&members[i], grid, near, i, key, goals[cells[i]], sites[i]);
            movable += key & KEY_MOVABLE;
        }
        if (movable < 2 * KEY_MOVABLE) continue;
        if (is_dithering(grid, near)) dither_members(grid, keys, goals, near, sites, members);
        UNROLL for (uint round = 0; round < CLIQUE_ROUNDS; round++) {
            if (round >= near->first_round && round < near->end_round)
                swaps += make_round(grid, near, members, round);
        }
        EACH_MEMBER(i) {
            const Member *member = &members[i];
            if (member->from.place == sites[i].origin) continue;
            keys[cells[i]] = key_of(member->colour) | KEY_MOVABLE | KEY_PRESENT;
            origins[cells[i]] = member->from.place;
            if (FADE) reaches[cells[i]] = REACHES_WITH(member->here.reach, member->from.reach);
        }
    }
    return swaps;
}

INLINE uint near_passes(Grid grid, global uint *keys, const global uint *goals,
                        global uint *origins, const global uint *lists, const Near *near) {
    return sort_cliques(grid, keys, goals, origins, lists, near, share_of(count_cliques(near)));
}

#if BOXES
// A whole burst in one launch. A work-group owns a tile, which stays in its cache, and barriers
// order the cliques.
KERNEL_OF(GROUP)
void swap_burst(Grid given, global uint *restrict keys, const global uint *restrict goals,
                global uint *restrict origins, const global uint *restrict lists,
                global uint *tallies, const global Step *restrict steps, uint first, uint count,
                Burst burst) {
    DECLARE_SUBGROUP(group, GROUP);
    if (is_idle(given)) return;
    uint2 corner = tiled_group(get_group_id(0), burst.across, burst.down) * BURST_SIDE;
    uint swaps = 0;
    ROLLED for (uint i = first; i < first + count; i++) {
        Near near = steps[i].as.near;
        near.shift_x = burst.shift_x - corner.x, near.shift_y = burst.shift_y - corner.y;
        near.extent_x = near.extent_y = BURST_SIDE;
        near.curve_count = near.lattice.pitch_y = 0; // as they are, but now the compiler knows
        swaps += sort_cliques(known_grid(given), keys, goals, origins, lists, &near,
                              (Share){group.item, count_cliques(&near), GROUP});
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    tally_swaps(group, tallies, swaps);
}
#endif

#endif
