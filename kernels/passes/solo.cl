// Makes up to ITERATIONS steps in one launch, for an image so small that launches would cost more
// than the work. It runs as a single work-group, which owns all that it reads, so barriers order
// the steps.
#if ITERATIONS > 1 && !RESIDENT

#if RADIUS && !RINGS
#define SOLO_LINES (SPAN == 1 ? 2 : 64)

INLINE void solo_totals(Grid grid, global uint *keys, global uint *goals, Subgroup group) {
#if WRAP
    wrap_border(grid, keys);
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    uint across = (grid.width + SPAN - 1) / SPAN;
    Share share = share_of(across * ((grid.height + SOLO_LINES - 1) / SOLO_LINES));
    FOR_SHARE(task, share) {
        int x = task % across * SPAN, y = task / across * SOLO_LINES;
        strip_goals(grid, keys, goals, 0, group, x, y, min(SOLO_LINES, grid.height - y), false);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
}
#endif

KERNEL_OF(SOLO_GROUP)
void solo(Grid given, global uint *keys, global uint *goals, global uint *origins,
          const global uint *lists, global uint *tallies, const global Step *steps, uint first,
          uint count) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    uint swaps = 0;
    for (uint i = 0; i < ITERATIONS && i < count; i++) {
        const global Step *step = steps + first + i;
#if RADIUS && !RINGS
        solo_totals(grid, keys, goals, (Subgroup){0, 0, 0});
#endif
        if (step->kind == STEP_NEAR) {
            Near near = step->as.near;
            swaps += near_passes(grid, keys, goals, origins, lists, &near);
        }
#if RADIUS || BOXES
        if (step->kind == STEP_FAR)
            swaps += far_pass(grid, keys, goals, origins, lists, step->as.far);
#endif
#if BOXES
        if (step->kind == STEP_POLISH) swaps += polish_pass(grid, keys, origins, step->as.polish);
#endif
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    if (swaps) atomic_add(tallies + get_local_id(0) % TALLY_SLOTS, swaps);
}

#endif
