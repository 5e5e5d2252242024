// Steps down from a coarse grid to the next finer one. A coarse cell stands for four finer ones at
// its origin in `pyramid`, the plane of that finer level, and they take its place. Each cell of the
// finer grid has one writer. Of a fade's reaches it reads only the places' halves, and writes only
// the pixels'.
#if BOXES

KERNEL_OF(GROUP)
void expand(Grid given, Grid coarse, const global uint *restrict coarse_origins,
            const global uint *restrict pyramid, global uint *restrict keys,
            global uint *restrict origins) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    Share share = share_of(coarse.width * coarse.height);
    FOR_SHARE(task, share) {
        int x = task % coarse.width, y = task / coarse.width;
        uint first = 2 * coarse_origins[cell_at(coarse, x, y)];
        // Past an odd side, a coarse cell never moves, and so copies a border cell onto itself.
        UNROLL for (int i = 0; i < 4; i++) {
            uint origin = first + (i / 2 << 16) + i % 2;
            int cell = cell_at(grid, 2 * x + i % 2, 2 * y + i / 2);
            keys[cell] = pyramid[cell_of(grid, origin)];
            origins[cell] = origin;
            global ushort *halves = (global ushort *)reaches_of(grid, origins);
            if (FADE) halves[2 * cell + 1] = halves[2 * cell_of(grid, origin)];
        }
    }
}

#endif
