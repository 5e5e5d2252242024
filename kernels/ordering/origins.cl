// The two ends of a sort: each cell begins with its own place as its origin, and the origins end
// as indices in the image. Each word that these write has one writer, and they read none of them.

ORDERING_KERNEL
void number_places(Grid grid, global uint *origins) {
    if (is_idle(grid)) return;
    FOR_PIXELS(x, y, grid) origins[cell_at(grid, x, y)] = y << 16 | x;
}

// A cell of `coarse` stands for a block of side 2^level. `sources` and `homes` may each be null;
// run.h describes them. An origin outside the image becomes NOWHERE, for the host to refuse.
ORDERING_KERNEL
void trace_origins(Grid grid, Grid coarse, uint level, const global uint *restrict origins,
                   const global uint *restrict sources, const global uint *restrict homes,
                   global uint *restrict indices) {
    if (is_idle(grid)) return;
    uint within = (1U << level) - 1;
    FOR_PIXELS(x, y, grid) {
        uint origin = origins[cell_at(coarse, x >> level, y >> level)];
        uint from_x = (origin & 0xFFFF) << level | (x & within);
        uint from_y = (origin >> 16) << level | (y & within);
        bool inside = from_x < grid.width && from_y < grid.height;
        uint index = from_y * grid.width + from_x;
        uint home = homes ? homes[cell_at(grid, x, y)] : y << 16 | x;
        if (inside && sources) index = sources[index];
        indices[(home >> 16) * grid.width + (home & 0xFFFF)] = inside ? index : NOWHERE;
    }
}
