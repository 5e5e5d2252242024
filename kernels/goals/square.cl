// Goals for a small square window, by running sums down the image. The window is an inner square
// plus a fainter one a pixel wider. It reads only keys and each goal has one writer: there is no
// race.
#if BOXES

#define KEPT_ROWS 16 // a power of two, above 2 * MAX_SQUARE_RADIUS

// One span wide, and `lines` rows down from (x, top).
INLINE void square_strip(Grid grid, const global uint *keys, global uint *goals, Square square,
                         int x, int top, int lines) {
    int outer = square.whole + 1, end = min(top + lines, grid.height);
    uint side = 2 * square.whole + 1;
    uint whole = SQUARE_WEIGHT * (side * side - 1) + square.part * 8 * outer;
    uint reciprocal = RECIPROCAL_OF(whole);
    Word running[3] = {0}, inner_above[3] = {0}, outer_above[3] = {0}, leaving[KEPT_ROWS][3];
    for (int y = top - 2 * outer; y < end; y++) {
        const global uint *row = keys + cell_at(grid, x, y + outer);
        fetch_ahead(row + CELLS_AHEAD);
        Word sums[3], middle = LOAD_WORD(row);
        UNROLL for (int word = 0; word < 3; word++) sums[word] = summand(middle, word);
        ROLLED for (int dx = 1; dx < outer; dx++) {
            Word left = LOAD_WORD(row - dx), right = LOAD_WORD(row + dx);
            UNROLL for (int word = 0; word < 3; word++) {
                sums[word] += summand(left, word) + summand(right, word);
            }
        }
        // A row enters the outer square one step before the inner, and leaves it one step after.
        Word left = LOAD_WORD(row - outer), right = LOAD_WORD(row + outer);
        UNROLL for (int word = 0; word < 3; word++) {
            Word in_inner = sums[word] * (SQUARE_WEIGHT - square.part);
            Word in_outer = (sums[word] + summand(left, word) + summand(right, word)) * square.part;
            running[word] += in_outer + inner_above[word];
            leaving[(y + 2 * outer) & (KEPT_ROWS - 1)][word] = in_inner + outer_above[word];
            inner_above[word] = in_inner;
            outer_above[word] = in_outer;
        }
        if (y < top) continue;
        int cell = cell_at(grid, x, y);
        fetch_ahead(goals + cell + CELLS_AHEAD);
        Word own = LOAD_WORD(keys + cell), totals[3];
        UNROLL for (int word = 0; word < 3; word++) {
            running[word] -= leaving[y & (KEPT_ROWS - 1)][word];
            totals[word] = running[word] - SQUARE_WEIGHT * summand(own, word);
        }
        STORE_WORD(goal_of_totals(totals, whole, reciprocal, keys + cell), goals + cell);
    }
}

KERNEL_OF(STRIP_GROUP)
void blur_square(Grid given, const global uint *restrict keys, global uint *restrict goals,
                 Square square, int lines) {
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int2 corner = patch_corner(grid, lines);
    int end = min(corner.x + TOTALS_WIDTH, grid.width);
#if HAS_WASM // which cannot fetch ahead. A strip would wait for each row, but these reads overlap.
    const int line_cells = 16, bottom = min(corner.y + lines, grid.height) + square.whole;
    for (int y = corner.y; y <= bottom; y++)
        for (int x = corner.x; x <= end; x += line_cells)
            (void)((const volatile global uint *)keys)[cell_at(grid, x, y)];
#endif
    for (int x = corner.x + get_local_id(0) * SPAN; x < end; x += STRIP_GROUP * SPAN)
        square_strip(grid, keys, goals, square, x, corner.y, lines);
}

#endif
