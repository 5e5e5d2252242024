// Neighbour totals over a small disc, for COLUMNS spans side by side, moving down the image.
// Each row is read once, and its weighted sums are added to the 2R + 1 totals that it is part of.
// It only reads keys, in launches or phases in which nothing writes them.
#if RADIUS

#define WINDOW_WIDTH (COLUMNS + 2 * RADIUS)
#define LEAD ((RADIUS + COLUMNS - 1) / COLUMNS * COLUMNS) // keeps the loads aligned
#define FARTHEST_LANE ((LEAD + COLUMNS - 1 + RADIUS) / COLUMNS)
#define CHUNKS (FARTHEST_LANE / LANES + 2)

INLINE uint disc_weight(int dx, int dy) {
    int d2 = dx * dx + dy * dy;
    return d2 == 0 || d2 > RADIUS * RADIUS ? 0 : (DISC_SCALE + (d2 + 1) / 2) / (d2 + 1);
}

INLINE uint whole_disc_weight(void) {
    uint sum = 0;
    UNROLL for (int dy = 0; dy <= RADIUS; dy++) {
        UNROLL for (int dx = 1; dx <= RADIUS; dx++) sum += 4 * disc_weight(dx, dy);
    }
    return sum;
}

// The three words that are summed. A total needs 21 bits, so the first has room to sum the
// weight of the neighbours that are present as well.
INLINE Word summand(Word key, int word) {
    return word == 0   ? key & (KEY_MAX | KEY_PRESENT)
           : word == 1 ? key & KEY_MAX << KEY_SHIFT_1
                       : key >> KEY_SHIFT_2;
}

// Far outside the image, any border cell will do.
INLINE int clamped_cell(Frame frame, int x, int y) {
    return cell_at(frame, clamp(x, -16, frame.stride - BORDER_COLUMNS + 8),
                   clamp(y, -BORDER_ROWS, frame.height + BORDER_ROWS - 1));
}

// One row's loads, made a step ahead of their use to hide their latency.
typedef struct {
    uint chunks[CHUNKS][COLUMNS]; // when sampling by shuffle
    int cell;                     // otherwise
} Row;

INLINE void load_columns(const global uint *from, uint *to) {
#if COLUMNS == 4
    uint4 loaded = *(const global uint4 *)from;
    to[0] = loaded.x, to[1] = loaded.y, to[2] = loaded.z, to[3] = loaded.w;
#elif COLUMNS == 2
    uint2 loaded = *(const global uint2 *)from;
    to[0] = loaded.x, to[1] = loaded.y;
#else
    to[0] = *from;
#endif
}

// `x` is a multiple of COLUMNS; by shuffle, it rises by COLUMNS from lane to lane.
INLINE Row load_row(Frame frame, const global uint *keys, uint lane, int x, int y, bool shuffle) {
    Row row = {.cell = clamped_cell(frame, x, y)};
    UNROLL for (int chunk = 0; chunk < (shuffle ? CHUNKS : 0); chunk++) {
        if (chunk * LANES + lane >= LANES + FARTHEST_LANE) continue;
        int cell = clamped_cell(frame, x - LEAD + chunk * LANES * COLUMNS, y);
        load_columns(keys + cell, row.chunks[chunk]);
    }
    return row;
}

INLINE Word sample_row(const global uint *keys, Subgroup group, const Row *row, int dx,
                       bool shuffle) {
    if (!shuffle) return LOAD_WORD(keys + row->cell + dx);
    int lanes = (dx + LEAD) / COLUMNS, column = (dx + LEAD) % COLUMNS, chunk = lanes / LANES;
    if (lanes % LANES == 0) return row->chunks[chunk][column];
    return subgroup_shuffle_and_fill_down(group, row->chunks[chunk][column],
                                          row->chunks[chunk + 1][column], lanes % LANES);
}

typedef struct {
    Word pending[2 * RADIUS][COLUMNS][3]; // of the rows from R - 1 above to R below the last one
    Word totals[COLUMNS][3];              // complete, of the row R above it
} Window;

INLINE void window_add_row(Window *window, const global uint *keys, Subgroup group, const Row *row,
                           bool shuffle) {
    Word samples[WINDOW_WIDTH];
    UNROLL for (int i = 0; i < WINDOW_WIDTH; i++) samples[i] =
        sample_row(keys, group, row, i - RADIUS, shuffle);
    UNROLL for (int word = 0; word < 3; word++) {
        UNROLL for (int column = 0; column < COLUMNS; column++) {
            Word sums[RADIUS + 1] = {0}; // by vertical distance
            UNROLL for (int dx = 0; dx <= RADIUS; dx++) {
                Word both = summand(samples[column + RADIUS + dx], word);
                if (dx) both += summand(samples[column + RADIUS - dx], word);
                UNROLL for (int dy = 0; dy <= RADIUS; dy++) sums[dy] += both * disc_weight(dx, dy);
            }
            window->totals[column][word] = window->pending[0][column][word] + sums[RADIUS];
            UNROLL for (int i = 1; i < 2 * RADIUS; i++) {
                window->pending[i - 1][column][word] =
                    window->pending[i][column][word] + sums[i < RADIUS ? RADIUS - i : i - RADIUS];
            }
            window->pending[2 * RADIUS - 1][column][word] = sums[RADIUS];
        }
    }
}

// A total is below 1024 times its weight, so its product with the reciprocal fits 32 bits.
INLINE Word mean_of_totals(const Word *totals, Word weight) {
    Word reciprocal = ((1U << 22) + weight / 2) / weight, rounding = 1U << 21;
    Word c0 = (totals[0] & (KEY_PRESENT - 1)) * reciprocal + rounding;
    Word c1 = (totals[1] >> KEY_SHIFT_1) * reciprocal + rounding;
    Word c2 = totals[2] * reciprocal + rounding;
    return c0 >> 22 | (c1 >> (22 - KEY_SHIFT_1) & KEY_MAX << KEY_SHIFT_1) |
           (c2 & KEY_MAX << KEY_SHIFT_2);
}

// The mean of the neighbours of (x, y). A pixel that has none keeps its own colour as target.
INLINE Word window_target(Frame frame, const global uint *keys, const Word *totals, int x, int y) {
    Word weight = totals[0] / KEY_PRESENT;
    if (!ANY(weight != whole_disc_weight())) return mean_of_totals(totals, whole_disc_weight());
    Word own = LOAD_WORD(keys + clamped_cell(frame, x, y)) & ~(KEY_MOVABLE | KEY_PRESENT);
    if (!ANY(weight != 0)) return own;
    return weight == 0 ? own : mean_of_totals(totals, max(weight, (Word)1));
}

// Runs `use` with `target`, `column` and `line` set, for `lines` rows down from (x, y).
#define FOR_EACH_TARGET(frame, keys, group, x, y, lines, shuffle, use)                             \
    do {                                                                                           \
        Window window = {0};                                                                       \
        Row next = load_row(frame, keys, group.lane, x, (y)-RADIUS, shuffle);                      \
        for (int line = -2 * RADIUS; line < (lines); line++) {                                     \
            Row row = next;                                                                        \
            next = load_row(frame, keys, group.lane, x, (y) + line + RADIUS + 1, shuffle);         \
            window_add_row(&window, keys, group, &row, shuffle);                                   \
            if (line < 0) continue;                                                                \
            UNROLL for (int column = 0; column < COLUMNS; column++) {                              \
                Word target =                                                                      \
                    window_target(frame, keys, window.totals[column], (x) + column, (y) + line);   \
                use;                                                                               \
            }                                                                                      \
        }                                                                                          \
    } while (0)

// A work-group is STRIPS rows of work-items, each of which moves down STRIP_LINES lines.
#define PATCH_ITEMS (PATCH_ITEMS_ACROSS * STRIPS)
#define PATCH_HEIGHT (STRIPS * STRIP_LINES)
#define SWEEP_WIDTH (PATCH_ITEMS_ACROSS * COLUMNS * SPAN)

// The top left corner of this work-group's patch, in a grid that starts `shift` before the image.
INLINE int2 patch_corner(Frame frame, int2 shift) {
    uint across = (frame.width + shift.x + PATCH_WIDTH - 1) / PATCH_WIDTH;
    uint down = (frame.height + shift.y + PATCH_HEIGHT - 1) / PATCH_HEIGHT;
    uint2 patch = tiled_group(get_group_id(0), across, down);
    return convert_int2(patch) * (int2)(PATCH_WIDTH, PATCH_HEIGHT) - shift;
}

INLINE int2 strip_corner(Subgroup group) {
    return (int2)(group.item % PATCH_ITEMS_ACROSS * COLUMNS * SPAN,
                  group.item / PATCH_ITEMS_ACROSS * STRIP_LINES);
}

#endif
