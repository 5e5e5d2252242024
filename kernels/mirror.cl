// A whole pass in one launch, totals and swaps. Partners are mirror images, and the disc is
// symmetric, so the difference of their two totals is the total of the differences between their
// neighbours: one sum serves a pair, and needs no division. Where either has a neighbour missing,
// that offset counts for neither.
//
// Keys are read from one plane and written to another, so no work-item sees another's swap. Each
// pixel is in one pair, whose work-item alone copies it and exchanges its origin.
#if RADIUS

#define AT_ONCE (SPAN == 1 && MIRROR_LINES > 8 ? 4 : 1) // swaps; a longer strip has more

// Line i pairs the row i above the axis with the row i below it.
typedef struct {
    int x, shift, axis; // x is on the upper side, and x + shift on the lower
} Fold;

INLINE Word difference(Word upper, Word lower, int word) {
    return summand(upper, word) - summand((upper & lower & KEY_PRESENT) != 0 ? lower : upper, word);
}

// One channel's part of (p1 - p2) · (T1 - T2), in quarters so that all three fit 32 bits.
INLINE Int score_part(Word own, Word total, int word) {
    int scale = word == 1 ? KEY_SHIFT_1 : 0;
    return (AS_INT(own) >> scale) * (AS_INT(total) >> (scale + 2));
}

// Swaps are rare, so every key is first copied as it is, and then these few are put right. Bit i
// of `wanted` stands for column i / lines and line i % lines. Taking several at once overlaps the
// waits for their origins.
INLINE uint swap_wanted(Frame frame, const global uint *restrict keys, global uint *restrict moved,
                        global uint *restrict origins, Fold fold, int first_line, uint lines,
                        ulong wanted) {
    for (ulong rest = wanted; rest;) {
        int2 cells[AT_ONCE];
        uint4 loaded[AT_ONCE];
        ulong before = rest;
        UNROLL for (int i = 0; i < AT_ONCE; i++) {
            if (!rest) break;
            uint bit = 63 - clz(rest);
            int x = fold.x + bit / lines, line = first_line + bit % lines;
            int2 at = (int2)(cell_at(frame, x, fold.axis - 1 - line),
                             cell_at(frame, x + fold.shift, fold.axis + line));
            loaded[i] = (uint4)(keys[at.x], keys[at.y], origins[at.x], origins[at.y]);
            cells[i] = at;
            rest ^= 1UL << bit;
        }
        UNROLL for (int i = 0; i < AT_ONCE; i++) {
            if (i >= popcount(before)) break;
            moved[cells[i].x] = loaded[i].y, moved[cells[i].y] = loaded[i].x;
            origins[cells[i].x] = loaded[i].w, origins[cells[i].y] = loaded[i].z;
        }
    }
    return popcount(wanted);
}

#if SPAN == 1

// With enough lanes, each shares the differences at its own columns. The outermost only do that.
#define APRON (LANES >= MIN_MIRROR_LANES ? (RADIUS + COLUMNS - 1) / COLUMNS : 0)
#define OWN (APRON ? 0 : RADIUS) // where a lane's columns start among those that it loads
#define LOADED (COLUMNS + 2 * OWN)

// Unrolling a short strip drops the sums that no total needs. A long one would outgrow the
// instruction cache, and the emulation's barriers would take too long to build.
#if BACKEND == BACKEND_EMULATED
#define UNROLL_LINES
#elif MIRROR_LINES > 8
#define UNROLL_LINES _Pragma("unroll 2")
#else
#define UNROLL_LINES UNROLL
#endif

// `inside` promises that every row of the strip's windows is in the image.
INLINE uint mirror_lanes(Frame frame, const global uint *restrict keys, global uint *restrict moved,
                         global uint *restrict origins, Subgroup group, Fold fold, int first_line,
                         bool inside) {
    fold.x += ((group.item / LANES) * (LANES - 2 * APRON) + group.lane - APRON) * COLUMNS;
    bool owns = group.lane - APRON < LANES - 2 * APRON;
    int upper_x = clamped_x(frame, fold.x), lower_x = clamped_x(frame, fold.x + fold.shift);
    // Copying a few border cells along with the pixels does no harm.
    bool copies_upper = owns && upper_x > -COLUMNS && upper_x < frame.width;
    bool copies_lower = owns && lower_x > -COLUMNS && lower_x < frame.width;
    long upper_first = cell_at(frame, upper_x, fold.axis - 1 - first_line);
    long lower_first = cell_at(frame, lower_x, fold.axis + first_line);
    Disc discs[COLUMNS][3] = {0};
    uint recent[RADIUS + 1][COLUMNS][3] = {0};         // the lane's own differences, newest first
    uint movable[COLUMNS] = {0}, helps[COLUMNS] = {0}; // a bit for each line

    UNROLL_LINES for (int step = -RADIUS; step < MIRROR_LINES + RADIUS; step++) {
        int line = first_line + step;
        int upper_y = fold.axis - 1 - line, lower_y = fold.axis + line;
        long upper_cell = inside ? upper_first - step * frame.stride
                                 : cell_at(frame, upper_x, clamped_y(frame, upper_y));
        long lower_cell = inside ? lower_first + step * frame.stride
                                 : cell_at(frame, lower_x, clamped_y(frame, lower_y));
        uint upper[LOADED], lower[LOADED];
        if (APRON) load_columns(keys + upper_cell, upper);
        UNROLL for (int i = 0; i < LOADED; i++) {
            if (!APRON) upper[i] = keys[upper_cell + i - OWN];
            lower[i] = keys[lower_cell + i - OWN];
        }
        UNROLL for (int column = 0; column < COLUMNS; column++) {
            if (step < 0 || step >= MIRROR_LINES) break;
            if (copies_upper && (inside || (uint)upper_y < frame.height))
                moved[upper_cell + column] = upper[OWN + column];
            if (copies_lower && (inside || (uint)lower_y < frame.height))
                moved[lower_cell + column] = lower[OWN + column];
            if (upper[OWN + column] & lower[OWN + column] & KEY_MOVABLE)
                movable[column] |= 1U << step;
        }

        int scores[COLUMNS] = {0};
        UNROLL for (int word = 0; word < 3; word++) {
            uint samples[WINDOW_WIDTH];
            UNROLL for (int i = 0; i < WINDOW_WIDTH; i++) {
                int at = APRON ? (i - RADIUS + APRON * COLUMNS) % COLUMNS : i;
                int lanes = APRON ? (i - RADIUS + APRON * COLUMNS) / COLUMNS - APRON : 0;
                samples[i] = difference(upper[at], lower[at], word);
                if (lanes) samples[i] = subgroup_shuffle(group, samples[i], group.lane + lanes);
            }
            UNROLL for (int column = 0; column < COLUMNS; column++) {
                UNROLL for (int i = RADIUS; i > 0; i--) {
                    recent[i][column][word] = recent[i - 1][column][word];
                }
                recent[0][column][word] = samples[RADIUS + column];
                uint total = disc_add_row(&discs[column][word], samples + column);
                scores[column] += score_part(recent[RADIUS][column][word], total, word);
            }
        }
        UNROLL for (int column = 0; column < COLUMNS; column++) {
            if (step >= RADIUS && scores[column] < 0) helps[column] |= 1U << (step - RADIUS);
        }
    }

    ulong wanted = 0;
    UNROLL for (int column = 0; column < COLUMNS; column++) {
        if (owns) wanted |= (ulong)(helps[column] & movable[column]) << column * MIRROR_LINES;
    }

    return swap_wanted(frame, keys, moved, origins, fold, first_line, MIRROR_LINES, wanted);
}

INLINE uint mirror_strip(Frame frame, const global uint *restrict keys, global uint *restrict moved,
                         global uint *restrict origins, Subgroup group, Fold fold, int first_line) {
    // A second copy of the loop pays on a GPU. Where shuffles may be barriers, it is only slow to
    // build.
    int rows = first_line + MIRROR_LINES + RADIUS;
    if (BACKEND != BACKEND_EMULATED && BACKEND != BACKEND_KHR && fold.axis >= rows &&
        fold.axis + rows <= frame.height)
        return mirror_lanes(frame, keys, moved, origins, group, fold, first_line, true);
    return mirror_lanes(frame, keys, moved, origins, group, fold, first_line, false);
}

#else

#define STAGED_SPANS (MIRROR_WIDTH / SPAN + 2)

// A CPU has few registers, so it puts the strip's differences in its cache, and then sums one
// channel at a time.
INLINE uint mirror_strip(Frame frame, const global uint *restrict keys, global uint *restrict moved,
                         global uint *restrict origins, Subgroup group, Fold fold, int first_line) {
    Word staged[3][MIRROR_LINES + 2 * RADIUS][STAGED_SPANS];
    Word both_keys[MIRROR_LINES + 2 * RADIUS][MIRROR_WIDTH / SPAN];
    int left = max(frame.width, frame.width - fold.shift) - fold.x;
    int spans = (min(left, MIRROR_WIDTH) + SPAN - 1) / SPAN;
    int upper_xs[STAGED_SPANS], lower_xs[STAGED_SPANS];
    for (int span = 0; span < STAGED_SPANS; span++) {
        upper_xs[span] = clamped_x(frame, fold.x + (span - 1) * SPAN);
        lower_xs[span] = clamped_x(frame, fold.x + (span - 1) * SPAN + fold.shift);
    }
    for (int step = -RADIUS; step < MIRROR_LINES + RADIUS; step++) {
        int line = first_line + step;
        int upper_at = cell_at(frame, 0, clamped_y(frame, fold.axis - 1 - line));
        int lower_at = cell_at(frame, 0, clamped_y(frame, fold.axis + line));
        bool copies = (uint)step < MIRROR_LINES;
        bool copies_upper = copies && (uint)(fold.axis - 1 - line) < frame.height;
        bool copies_lower = copies && (uint)(fold.axis + line) < frame.height;
        UNROLL for (int span = 0; span < STAGED_SPANS; span++) {
            Word upper = LOAD_WORD(keys + upper_at + upper_xs[span]);
            Word lower = LOAD_WORD(keys + lower_at + lower_xs[span]);
            UNROLL for (int word = 0; word < 3; word++) {
                staged[word][step + RADIUS][span] = difference(upper, lower, word);
            }
            if (span == 0 || span == STAGED_SPANS - 1) continue;
            both_keys[step + RADIUS][span - 1] = upper & lower;
            if (copies_upper && touches_image(frame, upper_xs[span], 0))
                STORE_WORD(upper, moved + upper_at + upper_xs[span]);
            if (copies_lower && touches_image(frame, lower_xs[span], 0))
                STORE_WORD(lower, moved + lower_at + lower_xs[span]);
        }
    }

    uint swaps = 0;
    for (int span = 0; span < spans; span++) {
        Int scores[MIRROR_LINES] = {0};
#pragma unroll 1
        for (int word = 0; word < 3; word++) {
            Disc disc = {0};
            UNROLL for (int row = 0; row < MIRROR_LINES + 2 * RADIUS; row++) {
                const uint *middle = (const uint *)&staged[word][row][span + 1];
                Word samples[WINDOW_WIDTH];
                UNROLL for (int i = 0; i < WINDOW_WIDTH; i++) {
                    samples[i] = LOAD_PRIVATE(middle + i - RADIUS);
                }
                Word total = disc_add_row(&disc, samples);
                if (row >= 2 * RADIUS)
                    scores[row - 2 * RADIUS] +=
                        score_part(staged[word][row - RADIUS][span + 1], total, word);
            }
        }
        Word helps = 0; // a bit for each line
        UNROLL for (int step = 0; step < MIRROR_LINES; step++) {
            helps |= (AS_WORD(scores[step]) &
                      both_keys[step + RADIUS][span] * (0x80000000U / KEY_MOVABLE)) >>
                     31 << step;
        }
        // Four lanes to a word, so that there are fewer branches to mispredict.
        ulong2 packed = convert_ulong2(helps.s04) | convert_ulong2(helps.s15) << 16 |
                        convert_ulong2(helps.s26) << 32 | convert_ulong2(helps.s37) << 48;
        Fold part = {fold.x + span * SPAN, fold.shift, fold.axis};
        swaps += swap_wanted(frame, keys, moved, origins, part, first_line, 16, packed.x);
        part.x += 4;
        swaps += swap_wanted(frame, keys, moved, origins, part, first_line, 16, packed.y);
    }
    return swaps;
}

#endif

// A work-group takes MIRROR_LINES lines of one fold, MIRROR_WIDTH wide, from `left` on. Passes
// run forward and backward in turn, so that each starts with what the last left in the cache.
KERNEL_OF(STRIP_GROUP)
void swap_mirror(Frame given, const global uint *restrict keys, global uint *restrict moved,
                 global uint *restrict origins, global uint *tallies, Mirror mirror, int left,
                 uint across, uint down, uint backward) {
    DECLARE_SUBGROUP(group, STRIP_GROUP);
    if (is_idle(given)) return;
    uint number = backward ? across * down - 1 - get_group_id(0) : get_group_id(0);
    uint2 strip = tiled_group(number, across, down);
    int lines = strip.y * MIRROR_LINES;
    Fold fold = {left + strip.x * MIRROR_WIDTH, mirror.shift,
                 mirror.first_axis + lines / MIRROR_BAND * 2 * MIRROR_BAND};
    tally_swaps(
        group, tallies,
        mirror_strip(known_frame(given), keys, moved, origins, group, fold, lines % MIRROR_BAND));
}

#endif
