// The one kernel for vectors, which makes `count` steps. Within a step, no task touches what
// another writes: each step's file says why. So a launch of one step has no race, however wide, and
// the queue orders the launches. A launch of more runs as a single work-group, whose barriers order
// them. The tally is an atomic sum.

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
vector_steps(Grid grid, uint pitch, uint wraps, const global uint *keys, global uint *origins,
             const global Chunk *items, global Chunk *goals, global int16 *sums,
             global int *weights, const global uint *lists, global uint *tallies,
             const global VectorStep *steps, uint first, uint count) {
    Field field = {grid, pitch, wraps, keys, origins, items, goals};
    uint swaps = 0;
    for (const global VectorStep *step = steps + first; step < steps + first + count; step++) {
        if (step->kind == VECTOR_NEAR) {
            Near near = step->as.near;
            swaps += near_passes(&field, lists, &near, step->chunks);
        } else if (step->kind == VECTOR_POLISH) {
            Polish polish = step->as.polish;
            swaps += polish_pass(&field, &polish);
        } else {
            Sweep sweep = step->as.sweep;
            if (step->kind == VECTOR_COLUMNS)
                sweep_lines(&field, (Rows){sums, weights}, &sweep, true);
            else
                sweep_lines(&field, (Rows){sums, weights}, &sweep, false);
        }
#if GROUP > 1 // some releases of PoCL abort on compiling it, and a CPU has no need of it
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
    if (swaps) atomic_add(tallies + get_global_id(0) % TALLY_SLOTS, swaps);
}
