// Resident tiles for a CPU. A tile stays in the first-level cache, a swap is patched in by adding
// whole rows of its disc, and the planes are put right at once. A work-group has one item, so
// resident.cl's gutters are all that it needs to have no race.
#if RESIDENT && SPAN > 1

// A margin takes the patches that reach past the tile. That of one row serves the next as well.
#define LINE (RESIDENT_WIDTH + SPAN)
#define CHANNEL_WORDS (LINE * (RESIDENT_HEIGHT + 2 * RADIUS))

typedef struct {
    uint words[3][CHANNEL_WORDS] __attribute__((aligned(32)));
    ulong movable[RESIDENT_HEIGHT]; // a bit for each cell
} Cache;

INLINE int word_at(uint x, uint y) { return (y + RADIUS) * LINE + SPAN + x; }

SHARED void fill_cache(Grid grid, const global uint *keys, const global uint *goals, int2 corner,
                       Cache *cache) {
    ROLLED for (int y = 0; y < RESIDENT_HEIGHT; y++) cache->movable[y] = 0;
    ROLLED for (int x = 0; x < RESIDENT_WIDTH; x += SPAN) {
        Disc discs[3] = {0};
        ROLLED for (int y = -2 * RADIUS; y < RESIDENT_HEIGHT; y++) {
            Word totals[3], words[3];
            discs_add_row(grid, keys, (Subgroup){0, 0, 0}, corner.x + x, corner.y + y + RADIUS,
                          false, discs, totals);
            if (y < 0) continue;
            Int movable =
                resident_words(grid, keys, goals, corner.x + x, corner.y + y, totals, words);
            cache->movable[y] |= (ulong)mask_of(movable) << x;
            UNROLL for (int c = 0; c < 3; c++) * (Word *)(cache->words[c] + word_at(x, y)) =
                words[c];
        }
    }
}

// A bit for each cell of a row that should swap with its partner.
HOT ulong judge_row(const uint *row, const uint *other, uint mask_x) {
    ulong wanted = 0;
    UNROLL for (uint x = 0; x < RESIDENT_WIDTH; x += SPAN) {
        const uint *partners = other + (x ^ (mask_x & -SPAN));
        Word score = 0;
        UNROLL for (int c = 0; c < 3; c++) {
            score += resident_score(
                *(const Word *)(row + c * CHANNEL_WORDS + x),
                flip_elements(*(const Word *)(partners + c * CHANNEL_WORDS), mask_x % SPAN));
        }
        wanted |= (ulong)mask_of(AS_INT(score) < 0) << x;
    }
    return wanted;
}

// Fills `wanted` for the first row of each pair of rows. Returns a bit for each that has any.
HOT uint judge_rows(const Cache *cache, uint2 mask, ulong *wanted) {
    uint rows = 0;
    ROLLED for (uint i = 0; i < RESIDENT_HEIGHT / 2; i++) {
        uint y = first_row(i, mask.y), other = y ^ mask.y;
        if (!cache->movable[y] || !cache->movable[other]) continue;
        wanted[y] = cache->movable[y] & judge_row(cache->words[0] + word_at(0, y),
                                                  cache->words[0] + word_at(0, other), mask.x);
        rows |= (uint)(wanted[y] != 0) << y;
    }
    return rows;
}

// The first word of each of two cells, and the keys that they had.
typedef struct {
    ushort a, b;
    uint key_a, key_b;
} Swap;

// Makes the wanted swaps that are allowed, in the planes from the tile's corner on. Returns how
// many it listed.
HOT uint make_swaps(Grid grid, global uint *keys, global uint *origins, const Cache *cache,
                    uint2 mask, ulong *wanted, uint rows, Swap *list) {
    uint count = 0;
    while (rows) {
        uint y = lowest_bit(rows), x = lowest_bit(wanted[y]);
        uint other_x = x ^ mask.x, other_y = y ^ mask.y;
        wanted[y] &= wanted[y] - 1;
        rows &= rows - !wanted[y];
        if (!(cache->movable[other_y] >> other_x & 1)) continue;
        int first = word_at(x, y), second = word_at(other_x, other_y);
        if (grid.has_flats) {
            uint words[2][3];
            UNROLL for (int c = 0; c < 3; c++) {
                words[0][c] = cache->words[c][first], words[1][c] = cache->words[c][second];
            }
            if (resident_spoils(words[0], words[1])) continue;
        }
        uint a = y * grid.stride + x, b = other_y * grid.stride + other_x;
        uint key_a = keys[a], key_b = keys[b], origin = origins[a];
        keys[a] = key_b, keys[b] = key_a;
        origins[a] = origins[b], origins[b] = origin;
        list[count++] = (Swap){first, second, key_a, key_b};
    }
    return count;
}

// What patch_weight gives, by |dy| and by dx + WEIGHTS_CENTRE.
#define WEIGHTS_CENTRE (2 * SPAN)
typedef struct {
    uint at[RADIUS][2 * WEIGHTS_CENTRE];
} Weights;

HOT void find_weights(Weights *weights) {
    UNROLL for (int dy = 0; dy < RADIUS; dy++) {
        UNROLL for (int i = 0; i < 2 * WEIGHTS_CENTRE; i++) weights->at[dy][i] =
            patch_weight(i - WEIGHTS_CENTRE, dy);
    }
}

// Patches the totals around a cell whose keys rise. The spans of a row begin on as round an address
// as their spare elements allow, since a store that straddles two takes twice as long.
HOT void patch(Cache *cache, const Weights *weights, int cell, const uint *rises) {
    UNROLL for (int dy = 0; dy < RADIUS; dy++) {
        int half_width = disc_half_width(dy), spans = 2 * half_width / SPAN + 1;
        int spare = spans * SPAN - 2 * half_width - 1;
        int first = (cell - half_width) & (spare >= 7 ? -8 : spare >= 3 ? -4 : -1);
        UNROLL for (int span = 0; span < DISC_WIDTH / SPAN + 1; span++) {
            if (span >= spans) continue;
            int at = first + span * SPAN;
            Word weight = LOAD_PRIVATE(weights->at[dy] + WEIGHTS_CENTRE + (at - cell));
            UNROLL for (int c = 0; c < 3; c++) {
                uint *above = cache->words[c] + at - dy * LINE, *below = above + 2 * dy * LINE;
                STORE_PRIVATE(LOAD_PRIVATE(above) + rises[c] * weight, above);
                if (dy) STORE_PRIVATE(LOAD_PRIVATE(below) + rises[c] * weight, below);
            }
        }
    }
    UNROLL for (int c = 0; c < 3; c++) {
        uint *word = cache->words[c] + cell;
        word[-RADIUS * LINE] += rises[c] * patch_weight(0, RADIUS);
        word[RADIUS * LINE] += rises[c] * patch_weight(0, RADIUS);
    }
}

HOT void patch_swaps(Cache *cache, const Weights *weights, const Swap *list, uint count) {
    ROLLED for (uint i = 0; i < count; i++) {
        uint4 rises = channels_of(list[i].key_b) - channels_of(list[i].key_a), falls = -rises;
        patch(cache, weights, list[i].a, (const uint *)&rises);
        patch(cache, weights, list[i].b, (const uint *)&falls);
    }
}

#define MOST_PATCHES 250 // with more, it is quicker to sum the tile afresh

KERNEL_OF(1)
void swap_resident(Grid given, global uint *restrict keys, const global uint *restrict goals,
                   global uint *restrict origins, global uint *tallies, Resident resident) {
    DECLARE_SUBGROUP(group, 1);
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int2 corner = resident_corner(&resident);
    int first = cell_at(grid, corner.x, corner.y);
    Cache cache;
    Weights weights;
    find_weights(&weights);
    Swap list[RESIDENT_CELLS / 2];
    uint swaps = 0, count = MOST_PATCHES + 1;
    ROLLED for (uint pass = resident.first_pass; pass < ITERATIONS && pass < resident.end_pass;
                pass++) {
        if (count > MOST_PATCHES)
            fill_cache(grid, keys, goals, corner, &cache);
        else
            patch_swaps(&cache, &weights, list, count);
        ulong wanted[RESIDENT_HEIGHT];
        uint2 mask = mask_parts(resident.masks[pass]);
        uint rows = judge_rows(&cache, mask, wanted);
        count = make_swaps(grid, keys + first, origins + first, &cache, mask, wanted, rows, list);
        swaps += count;
    }
    tally_swaps(group, tallies, swaps);
}

#endif
