// The one kernel for vectors, which makes `count` steps. Within a step, no task touches what
// another writes: each step's file says why. So a launch of one step has no race, however wide, and
// the queue orders the launches. A launch of more runs as a single work-group, whose barriers order
// them. The tally is an atomic sum.

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
vector_steps(Frame frame, uint pitch, uint wraps, const global uint *keys, global uint *origins,
             const global Chunk *items, global Chunk *aims, global int16 *sums, global int *weights,
             const global uint *lists, global uint *tallies, const global VectorStep *steps,
             uint first, uint count) {
    Grid grid = {frame, pitch, wraps, keys, origins, items, aims};
    uint swaps = 0;
    for (const global VectorStep *step = steps + first; step < steps + first + count; step++) {
        if (step->kind == VECTOR_NEAR) {
            Near near = step->as.near;
            swaps += near_passes(&grid, lists, &near, step->chunks);
        } else if (step->kind == VECTOR_POLISH) {
            Polish polish = step->as.polish;
            swaps += polish_pass(&grid, &polish);
        } else {
            Sweep sweep = step->as.sweep;
            if (step->kind == VECTOR_COLUMNS)
                sweep_lines(&grid, (Rows){sums, weights}, &sweep, true);
            else
                sweep_lines(&grid, (Rows){sums, weights}, &sweep, false);
        }
#if GROUP > 1 // some releases of PoCL abort on compiling it, and a CPU has no need of it
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    }
    if (swaps) atomic_add(tallies + get_global_id(0) % TALLY_SLOTS, swaps);
}
