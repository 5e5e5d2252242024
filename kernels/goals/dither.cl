// The goals of a dithering pass. A cell wants its target, less the errors of the movable pixels
// around it, so that together they come right from afar. Only the cells of a lattice move, and no
// window holds any of them but its own centre: what a work-item reads here, no other writes.

#define DITHER_COLUMNS (LATTICE_PITCH * SPAN + DITHER_RADIUS) // that a span's windows cover
#define DITHER_BIAS 12288 // keeps a goal above zero, and bears on no swap

static constant uint DITHER_TAPS[DITHER_RADIUS + 1] = DITHER_WEIGHTS;

// The pixel at (x, y) of the lattice. The top two bits would make a shift that Oclgrind lacks.
INLINE Int lattice_x(DitherLattice lattice, Int x, Int y) {
    return x * LATTICE_PITCH + AS_INT((AS_WORD(y) + lattice.seed) * 0x9E3779B1U >> 29 & 3);
}

INLINE Int lattice_y(DitherLattice lattice, Int y) { return lattice.top + y * lattice.pitch_y; }

// Adds a key less its target, as the words of sums.cl. They wrap, so a total's channels are signed.
HOT void add_error(Word *totals, const global uint *key_at, const global uint *target_at) {
    Word key = LOAD_WORD(key_at), target = LOAD_WORD(target_at);
    target = (key & KEY_MOVABLE) != 0 ? target : key;
    UNROLL for (int word = 0; word < 3; word++) totals[word] +=
        summand(key, word) - summand(target, word);
}

// A CPU's elements come in the order 0, 2, 4, 6, 1, 3, 5, 7, which takes no shuffle.
HOT Word every_fourth(const uint *from) {
    Word word = LOAD_PRIVATE(from);
    UNROLL for (int i = 1; i < SPAN / 2; i++) word =
        ELEMENTS % 4 == i ? LOAD_PRIVATE(from + 7 * i) : word;
    return word;
}

// Of the windows about `cell` and the next cells of its lattice row, with their centres. One of
// those cells must be a pixel. The windows at `ahead` are wanted next.
HOT void window_errors(Grid grid, const global uint *keys, const global uint *targets, int cell,
                       int ahead, Word *totals) {
    uint columns[3][DITHER_COLUMNS];
    ROLLED for (int next = 0; next < DITHER_COLUMNS; next += SPAN) {
        int column = min(next, DITHER_COLUMNS - SPAN);
        Word sums[3] = {0};
        UNROLL for (int dy = 0; dy <= DITHER_RADIUS; dy++) {
            Word rows[3] = {0};
            UNROLL for (int side = dy ? -1 : 1; side <= 1; side += 2) {
                int at = side * dy * grid.stride + column - DITHER_RADIUS;
                fetch_ahead(keys + ahead + at);
                fetch_ahead(targets + ahead + at);
                add_error(rows, keys + cell + at, targets + cell + at);
            }
            UNROLL for (int word = 0; word < 3; word++) sums[word] += rows[word] * DITHER_TAPS[dy];
        }
        UNROLL for (int word = 0; word < 3; word++)
            STORE_PRIVATE(sums[word], columns[word] + column);
    }
    UNROLL for (int word = 0; word < 3; word++) {
        const uint *middle = columns[word] + DITHER_RADIUS;
        totals[word] = every_fourth(middle) * DITHER_TAPS[0];
        UNROLL for (int dx = 1; dx <= DITHER_RADIUS; dx++) {
            totals[word] +=
                (every_fourth(middle - dx) + every_fourth(middle + dx)) * DITHER_TAPS[dx];
        }
#if SPAN > 1
        totals[word] = totals[word].s04152637;
#endif
    }
}

INLINE Word place_noise(Word place, uint seed) {
    Word mixed = (place + seed) * 0x9E3779B1U;
    mixed = (mixed ^ mixed >> 15) * 0x85EBCA77U;
    return mixed ^ mixed >> 16;
}

// The goals of the span at `cell` and `places`, whose channels are below 2^15.
INLINE Colour dither_goal(Grid grid, const global uint *keys, const global uint *targets,
                          DitherLattice lattice, int cell, int ahead, Word places, Word own,
                          Word target) {
    Word totals[3], noise = place_noise(places, lattice.seed);
    window_errors(grid, keys, targets, cell, ahead, totals);
    Word weight = (totals[0] + KEY_PRESENT / 2) >> KEY_PRESENT_BIT;
    Int errors[3] = {AS_INT(totals[0] - (weight << KEY_PRESENT_BIT)),
                     AS_INT(totals[1]) >> KEY_SHIFT_1, AS_INT(totals[2])};

    // At an edge, the neighbours that there are speak for the rest, or the error that no order can
    // mend would gather there as a line. Some of the pixel's own keeps the edge from zigzagging.
    int centre = DITHER_TAPS[0] * DITHER_TAPS[0];
    Int around = AS_INT(weight) - centre, gain = DITHER_GAIN_ONE;
    Int short_of_some = (around != DITHER_AROUND) & (around >= DITHER_AROUND / 2);
    if (ANY(short_of_some))
        gain = DITHER_GAIN_ONE * DITHER_AROUND / (short_of_some ? around : (Int)DITHER_AROUND);
    Word goal[3];
    UNROLL for (int c = 0; c < 3; c++) {
        Int wanted = AS_INT(channel_of(target, c));
        Int error = AS_INT(channel_of(own, c)) - wanted;
        Int pull =
            (errors[c] - centre * error) * gain + DITHER_OWN / 2 * error * (gain - DITHER_GAIN_ONE);
        Int jitter = (AS_INT(channel_of(noise, c) >> 3) - 64) * lattice.noise;
        goal[c] =
            AS_WORD(wanted - pull / (DITHER_OWN * DITHER_GAIN_ONE * (GRAIN ? GRAIN_DAMPING : 1)) +
                    jitter + DITHER_BIAS);
    }
    return (Colour){halves_of(goal[0], goal[1]), halves_of(goal[2], 0)};
}
