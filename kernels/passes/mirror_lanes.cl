// The mirror pass for a GPU. A lane runs down MIRROR_COLUMNS columns, one or two, with its totals
// in registers. mirror.cl says why it has no race.
#if MIRRORS && SPAN == 1

// With an apron, each lane shares the differences in its own columns, and the outermost
// MIRROR_APRON lanes of a subgroup do only that. Without one, each loads all that it needs.
#define BESIDE (MIRROR_APRON ? 0 : RADIUS) // the columns that it loads on each side of its own
#define LOADED (MIRROR_COLUMNS + 2 * BESIDE)

// Unrolling drops the sums that no total needs, but the emulation's barriers take too long to
// build.
#if BACKEND == BACKEND_emulated
#define UNROLL_LINES
#else
#define UNROLL_LINES UNROLL
#endif

// The upper side's own columns are aligned, so one access takes both.
INLINE void load_upper(const global uint *own, uint *row) {
    UNROLL for (int i = 0; i < LOADED; i++) row[i] = own[i - BESIDE];
#if MIRROR_COLUMNS == 2
    uint2 two = *(const global uint2 *)own;
    row[BESIDE] = two.x, row[BESIDE + 1] = two.y;
#endif
}

// The second column may be the border's, and then no other lane has it.
INLINE void store_upper(global uint *own, const uint *row) {
#if MIRROR_COLUMNS == 2
    *(global uint2 *)own = (uint2)(row[BESIDE], row[BESIDE + 1]);
#else
    *own = row[BESIDE];
#endif
}

// One word's differences from RADIUS columns before the lane's own to RADIUS after them.
COLLECTIVE void sample_differences(Subgroup group, const uint *upper, const uint *lower, int word,
                                   uint *samples) {
    uint own[LOADED];
    UNROLL for (int i = 0; i < LOADED; i++) {
        own[i] = summand(upper[i], word) - summand(lower[i], word);
    }
    UNROLL for (int i = 0; i < MIRROR_COLUMNS + 2 * RADIUS; i++) {
        int column = i - RADIUS + MIRROR_APRON * MIRROR_COLUMNS; // from the first lane needed
        int lanes_on = column / MIRROR_COLUMNS - MIRROR_APRON;
        samples[i] = own[MIRROR_APRON ? column % MIRROR_COLUMNS : i];
        if (MIRROR_APRON && lanes_on)
            samples[i] = subgroup_shuffle(group, samples[i], group.lane + lanes_on);
    }
}

INLINE int score_part(uint own, uint total, int word) {
    int scale = word == 1 ? KEY_SHIFT_1 : 0;
    return ((int)own >> scale) * ((int)total >> (scale + 2));
}

// Copies the lane's keys if it `owns` them, and returns its pairs that should swap. `inside`
// promises that every row of their windows is in the image.
COLLECTIVE Pairs judge_pairs(Grid grid, const global uint *restrict keys,
                             global uint *restrict moved, Subgroup group, Strip strip, bool owns,
                             bool inside) {
    int upper_x = clamped_x(grid, strip.x), lower_x = clamped_x(grid, strip.x + strip.shift);
    int upper_top = strip.axis - 1 - strip.first_line, lower_top = strip.axis + strip.first_line;
    // As 64-bit numbers, these let the compiler fold each row's offset into its load.
    long upper_first = cell_at(grid, upper_x, upper_top),
         lower_first = cell_at(grid, lower_x, lower_top);
    Disc discs[MIRROR_COLUMNS][3] = {0};
    uint recent[MIRROR_COLUMNS][RADIUS + 1][3] = {0}; // the pair's own differences, newest first
    uint movable[MIRROR_COLUMNS] = {0}, helps[MIRROR_COLUMNS] = {0}; // a bit for each line
    UNROLL_LINES for (int step = -RADIUS; step < MIRROR_LINES + RADIUS; step++) {
        int upper_y = upper_top - step, lower_y = lower_top + step;
        long upper_cell = inside ? upper_first - step * grid.stride
                                 : cell_at(grid, upper_x, clamped_y(grid, upper_y));
        long lower_cell = inside ? lower_first + step * grid.stride
                                 : cell_at(grid, lower_x, clamped_y(grid, lower_y));
        uint upper[LOADED], lower[LOADED];
        load_upper(keys + upper_cell, upper);
        UNROLL for (int i = 0; i < LOADED; i++) lower[i] = keys[lower_cell + i - BESIDE];
        if (owns && step >= 0 && step < MIRROR_LINES) {
            if ((uint)upper_x < grid.width && (inside || (uint)upper_y < grid.height))
                store_upper(moved + upper_cell, upper);
            UNROLL for (int c = 0; c < MIRROR_COLUMNS; c++) {
                if ((uint)(lower_x + c) < grid.width && (inside || (uint)lower_y < grid.height))
                    moved[lower_cell + c] = lower[BESIDE + c];
            }
        }
        UNROLL for (int i = 0; i < LOADED; i++) {
            uint both = upper[i] & lower[i];
            if (!(both & KEY_PRESENT)) lower[i] = upper[i];
            if (i >= BESIDE && i < LOADED - BESIDE && step >= 0 && step < MIRROR_LINES)
                movable[i - BESIDE] += (both & KEY_MOVABLE) >> (MIRROR_LINES - 1 - step);
        }
        int scores[MIRROR_COLUMNS] = {0};
        UNROLL for (int word = 0; word < 3; word++) {
            uint samples[MIRROR_COLUMNS + 2 * RADIUS];
            sample_differences(group, upper, lower, word, samples);
            UNROLL for (int c = 0; c < MIRROR_COLUMNS; c++) {
                UNROLL for (int i = RADIUS; i > 0; i--) recent[c][i][word] = recent[c][i - 1][word];
                recent[c][0][word] = samples[c + RADIUS];
                scores[c] += score_part(recent[c][RADIUS][word],
                                        disc_add_row(&discs[c][word], samples + c), word);
            }
        }
        UNROLL for (int c = 0; c < MIRROR_COLUMNS; c++) {
            if (step >= RADIUS && scores[c] < 0) helps[c] |= 1U << (step - RADIUS);
        }
    }
    Pairs wanted = 0;
    UNROLL for (int c = 0; c < MIRROR_COLUMNS; c++) {
        wanted |= (Pairs)(helps[c] & movable[c] / (KEY_MOVABLE >> (MIRROR_LINES - 1))) << 16 * c;
    }
    return owns ? wanted : 0;
}

KERNEL_OF(STRIP_GROUP)
void swap_mirror(Grid given, const global uint *restrict keys, global uint *restrict moved,
                 global uint *restrict origins, global uint *tallies, Mirror mirror,
                 Strips strips) {
    DECLARE_SUBGROUP(group, STRIP_GROUP);
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    Strip strip = strip_of_group(mirror, strips);
    uint lane = group.lane - MIRROR_APRON, lanes = LANES - 2 * MIRROR_APRON;
    strip.x += (group.item / LANES * lanes + lane) * MIRROR_COLUMNS;
    // A second copy of the loop pays on NVIDIA's GPUs. Other compilers take too long over it.
    int rows = strip.first_line + MIRROR_LINES + RADIUS;
    bool inside = BACKEND == BACKEND_ptx && strip.axis >= rows && strip.axis + rows <= grid.height;
    Pairs wanted = inside ? judge_pairs(grid, keys, moved, group, strip, lane < lanes, true)
                          : judge_pairs(grid, keys, moved, group, strip, lane < lanes, false);
    tally_swaps(group, tallies, swap_pairs(grid, keys, moved, origins, strip, wanted));
}

#endif
