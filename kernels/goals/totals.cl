// Writes every pixel's goal: the weighted mean of the disc around it. With subgroups, each
// lane loads one pixel of a row and gets the rest of its window by shuffle-and-fill. It reads only
// keys and each goal has one writer, so there is no race.
#if RADIUS

#define DISC_WIDTH (2 * RADIUS + 1)

INLINE uint disc_weight(int dx, int dy) {
    int d2 = dx * dx + dy * dy;
    if (d2 == 0 || d2 > RADIUS * RADIUS) return 0;
    return ((RINGS ? RING_SCALE : DISC_SCALE) + (d2 + 1) / 2) / (d2 + 1) - (RINGS ? RING_FLOOR : 0);
}

// How far the disc extends each way in one of its rows.
INLINE int disc_half_width(int dy) {
    int cells = 0;
    UNROLL for (int dx = 1; dx <= RADIUS; dx++) cells += dx * dx + dy * dy <= RADIUS * RADIUS;
    return cells;
}

// Sums over the disc while moving down the image. Each row is read once, and its weighted sums are
// added to the 2R + 1 totals that it is part of.
typedef struct {
    Word pending[2 * RADIUS]; // the totals of the rows from R - 1 above the last one to R below
} Disc;

// Takes the next row's 2R + 1 samples, and returns the total that they complete: R rows above.
INLINE Word disc_add_row(Disc *disc, const Word *samples) {
    Word sums[RADIUS + 1] = {0}; // by vertical distance
    UNROLL for (int dx = 0; dx <= RADIUS; dx++) {
        Word both = dx ? samples[RADIUS - dx] + samples[RADIUS + dx] : samples[RADIUS];
        UNROLL for (int dy = 0; dy <= RADIUS; dy++) sums[dy] += both * disc_weight(dx, dy);
    }
    Word total = disc->pending[0] + sums[RADIUS];
    UNROLL for (int i = 1; i < 2 * RADIUS; i++) {
        disc->pending[i - 1] = disc->pending[i] + sums[i < RADIUS ? RADIUS - i : i - RADIUS];
    }
    disc->pending[2 * RADIUS - 1] = sums[RADIUS];
    return total;
}

#define CHUNKS (2 * RADIUS / LANES + 2)

// The window's row around x, which rises by one from lane to lane.
COLLECTIVE void sample_by_shuffle(Grid grid, const global uint *keys, Subgroup group, int x, int y,
                                  Word *samples) {
    uint chunks[CHUNKS] = {0};
    UNROLL for (int chunk = 0; chunk < CHUNKS; chunk++) {
        if (chunk * LANES + group.lane < LANES + 2 * RADIUS)
            chunks[chunk] = keys[cell_at(grid, clamped_x(grid, x - RADIUS + chunk * LANES), y)];
    }
    UNROLL for (int i = 0; i < DISC_WIDTH; i++) {
        uint value = chunks[i / LANES], fill = chunks[i / LANES + 1];
        samples[i] =
            i % LANES ? subgroup_shuffle_and_fill_down(group, value, fill, i % LANES) : value;
    }
}

INLINE uint whole_disc_weight(void) {
    uint sum = 0;
    UNROLL for (int dy = 0; dy <= RADIUS; dy++) {
        UNROLL for (int dx = 1; dx <= RADIUS; dx++) sum += 4 * disc_weight(dx, dy);
    }
    return sum;
}

// Adds the span at (x, y) to a disc for each word, and gives the totals of the span R rows above.
COLLECTIVE void discs_add_row(Grid grid, const global uint *keys, Subgroup group, int x, int y,
                              bool shuffle, Disc *discs, Word *totals) {
    Word samples[DISC_WIDTH];
    if (shuffle) {
        sample_by_shuffle(grid, keys, group, x, clamped_y(grid, y), samples);
    } else {
        const global uint *row =
            keys + cell_at(grid, clamped_x(grid, x) - RADIUS, clamped_y(grid, y));
        fetch_ahead(row + CELLS_AHEAD);
        UNROLL for (int i = 0; i < DISC_WIDTH; i++) samples[i] = LOAD_WORD(row + i);
    }
    UNROLL for (int word = 0; word < 3; word++) {
        Word summands[DISC_WIDTH];
        UNROLL for (int i = 0; i < DISC_WIDTH; i++) summands[i] = summand(samples[i], word);
        totals[word] = disc_add_row(&discs[word], summands);
    }
}

// One span wide, and `lines` rows down from (x, top).
COLLECTIVE void strip_goals(Grid grid, const global uint *keys, global uint *goals,
                            const global int4 *rings, Subgroup group, int x, int top, int lines,
                            bool shuffle) {
    Disc discs[3] = {0};
    for (int y = top - 2 * RADIUS; y < top + lines; y++) {
        Word totals[3];
        discs_add_row(grid, keys, group, x, y + RADIUS, shuffle, discs, totals);
        int cell = cell_at(grid, x, y);
        if (y < top || !touches_image(grid, x, y)) continue;
        fetch_ahead(goals + cell + CELLS_AHEAD);
#if RINGS
        Word goal = goal_with_rings(grid, totals, rings, x, y, LOAD_WORD(keys + cell));
#else
        uint whole = whole_disc_weight();
        Word goal = goal_of_totals(totals, whole, RECIPROCAL_OF(whole), keys + cell);
#endif
        STORE_WORD(goal, goals + cell);
    }
}

KERNEL_OF(STRIP_GROUP)
void totals(Grid given, const global uint *restrict keys, global uint *restrict goals,
            const global int4 *restrict rings, int lines) {
    DECLARE_SUBGROUP(group, STRIP_GROUP);
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int2 corner = patch_corner(grid, lines);
    for (int sweep = 0; sweep < TOTALS_WIDTH; sweep += STRIP_GROUP * SPAN) {
        int x = corner.x + sweep + group.item * SPAN;
        if (LANES == 1 && x >= grid.width) break;
        strip_goals(grid, keys, goals, rings, group, x, corner.y, lines, LANES > 1);
    }
}

#endif
