// For wrapped edges, copies the opposite side's keys into the border, where the totals find them.
// It reads only pixels and writes only border cells, each once.

#define WRAPPED (RADIUS ? RADIUS : MAX_SQUARE_RADIUS) // cells deep

INLINE void wrap_border(Grid grid, global uint *keys) {
    int long_side = grid.width + 2 * WRAPPED, in_rows = 2 * WRAPPED * long_side;
    Share share = share_of(in_rows + 2 * WRAPPED * grid.height);
    FOR_SHARE(task, share) {
        int x, y;
        if (task < in_rows) {
            x = task % long_side - WRAPPED, y = task / long_side - WRAPPED;
            if (y >= 0) y += grid.height;
        } else {
            x = (task - in_rows) % (2 * WRAPPED) - WRAPPED, y = (task - in_rows) / (2 * WRAPPED);
            if (x >= 0) x += grid.width;
        }
        int from = cell_at(grid, (x + WRAPPED * grid.width) % grid.width,
                           (y + WRAPPED * grid.height) % grid.height);
        keys[cell_at(grid, x, y)] = keys[from] & ~KEY_MOVABLE;
    }
}

KERNEL_OF(GROUP) void wrap(Grid given, global uint *keys) {
    if (is_idle(given)) return;
    wrap_border(known_grid(given), keys);
}
