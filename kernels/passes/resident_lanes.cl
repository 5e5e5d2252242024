// Resident tiles for a GPU, in under 32 KB of local memory. A pass has two phases, with a barrier
// after each. In the first, a cell is read only by its pair's work-item, which lists the swap. In
// the second, teams patch the listed swaps in, by atomic additions alone, and those commute.
#if RESIDENT && SPAN == 1

// A line holds a row of each channel, and padding that spreads a disc's rows over the banks.
#define LINE (3 * RESIDENT_WIDTH + 8)
#define LIST_LENGTH 96
#define STILL (-1)

// A spot is a place within the tile, written as a mask is.
typedef struct {
    uint4 list[LIST_LENGTH]; // one spot of a swap, and how far its three keys rise
    uint words[RESIDENT_HEIGHT * LINE];
    short began[RESIDENT_HEIGHT][RESIDENT_WIDTH]; // the spot where each pixel began, or STILL
    uint counts[2]; // of the swaps that asked to be listed; they take turns
    uint moves;     // whether any pixel may
} Cache;

INLINE uint spot_at(uint x, uint y) { return (y << MASK_Y_SHIFT) + x; }

INLINE local uint *word_at(local Cache *cache, uint x, uint y) {
    return cache->words + (y * LINE + x);
}

// Filling the cache

// A work-item sums one column of a band of rows at a time.
#define BANDS (RESIDENT_GROUP > RESIDENT_WIDTH ? RESIDENT_GROUP / RESIDENT_WIDTH : 1)
#define BAND_ROWS (RESIDENT_HEIGHT / BANDS)

COLLECTIVE void fill_cache(Grid grid, const global uint *keys, const global uint *goals,
                           int2 corner, Subgroup group, local Cache *cache) {
    bool moves = false;
    ROLLED for (uint left = 0; left < RESIDENT_WIDTH; left += RESIDENT_GROUP) {
        int x = left + group.item % RESIDENT_WIDTH, top = group.item / RESIDENT_WIDTH * BAND_ROWS;
        Disc discs[3] = {0};
        ROLLED for (int row = -2 * RADIUS; row < BAND_ROWS; row++) {
            uint totals[3], words[3];
            int y = top + row;
            discs_add_row(grid, keys, group, corner.x + x, corner.y + y + RADIUS, LANES > 1, discs,
                          totals);
            if (row < 0) continue;
            bool movable =
                resident_words(grid, keys, goals, corner.x + x, corner.y + y, totals, words);
            UNROLL for (int c = 0; c < 3; c++) word_at(cache, x, y)[c * RESIDENT_WIDTH] = words[c];
            cache->began[y][x] = movable ? spot_at(x, y) : STILL;
            moves |= movable;
        }
    }
    if (moves) atomic_or(&cache->moves, 1);
}

// Judging

// A work-item judges four pairs that lie side by side, and then more in other rows. It keeps a bit
// for each, in as many words as that takes.
#define PAIRS_EACH (RESIDENT_CELLS / 2 / RESIDENT_GROUP)
#define PAIR_WORDS ((PAIRS_EACH + 31) / 32)
#define WORD_PAIRS (PAIRS_EACH / PAIR_WORDS)

// The two cells of one of a work-item's pairs, as (x, y, x, y).
INLINE uint4 pair_of(uint item, uint number, uint2 mask) {
    const uint across = RESIDENT_WIDTH / 4;
    uint four = number / 4 * RESIDENT_GROUP;
    uint x = (four % across + item % across) * 4 + number % 4;
    uint y = first_row(four / across + item / across, mask.y);
    return (uint4)(x, y, x ^ mask.x, y ^ mask.y);
}

// `flip` is the mask's lowest two bits, as a constant.
INLINE uint judge_pairs(local Cache *cache, uint item, uint first, uint2 mask, uint flip) {
    uint wanted = 0;
    UNROLL for (int number = WORD_PAIRS - 4; number >= 0; number -= 4) {
        uint4 pair = pair_of(item, first + number, mask), scores = 0;
        UNROLL for (int c = 0; c < 3; c++) {
            uint4 a = *(local uint4 *)(word_at(cache, pair.x, pair.y) + c * RESIDENT_WIDTH);
            uint4 b = *(local uint4 *)(word_at(cache, pair.z & ~3U, pair.w) + c * RESIDENT_WIDTH);
            b = flip & 1 ? b.yxwz : b;
            b = flip & 2 ? b.zwxy : b;
            scores += (uint4)(resident_score(a.x, b.x), resident_score(a.y, b.y),
                              resident_score(a.z, b.z), resident_score(a.w, b.w));
        }
        wanted = upsample(wanted, scores.w) >> 31;
        wanted = upsample(wanted, scores.z) >> 31;
        wanted = upsample(wanted, scores.y) >> 31;
        wanted = upsample(wanted, scores.x) >> 31;
    }
    return wanted;
}

INLINE void read_pair(local Cache *cache, uint4 pair, uint *a, uint *b) {
    UNROLL for (int c = 0; c < 3; c++) {
        a[c] = word_at(cache, pair.x, pair.y)[c * RESIDENT_WIDTH];
        b[c] = word_at(cache, pair.z, pair.w)[c * RESIDENT_WIDTH];
    }
}

// Of the pairs from `first` on, those that should swap if they may.
INLINE uint wanted_pairs(Grid grid, local Cache *cache, uint item, uint first, uint2 mask) {
    uint wanted; // Oclgrind gets a switch on two bits wrong
    if (mask.x & 2)
        wanted = mask.x & 1 ? judge_pairs(cache, item, first, mask, 3)
                            : judge_pairs(cache, item, first, mask, 2);
    else
        wanted = mask.x & 1 ? judge_pairs(cache, item, first, mask, 1)
                            : judge_pairs(cache, item, first, mask, 0);
    for (uint rest = grid.has_flats ? wanted : 0; rest;) {
        uint bit = 31 - clz(rest), a[3], b[3];
        rest ^= 1U << bit;
        read_pair(cache, pair_of(item, first + bit, mask), a, b);
        if (resident_spoils(a, b)) wanted ^= 1U << bit;
    }
    return wanted;
}

// Returns the pairs for which the list has no room.
INLINE uint list_swaps(local Cache *cache, local uint *count, uint item, uint first, uint2 mask,
                       uint wanted) {
    while (wanted) {
        uint bit = 31 - clz(wanted), a[3], b[3];
        uint4 pair = pair_of(item, first + bit, mask);
        int began_a = cache->began[pair.y][pair.x], began_b = cache->began[pair.w][pair.z];
        read_pair(cache, pair, a, b);
        if ((began_a | began_b) != STILL) {
            uint slot = atomic_inc(count);
            if (slot >= LIST_LENGTH) break;
            cache->began[pair.y][pair.x] = began_b, cache->began[pair.w][pair.z] = began_a;
            cache->list[slot] = (uint4)(spot_at(pair.x, pair.y), keys_apart(b[0], a[0]),
                                        keys_apart(b[1], a[1]), keys_apart(b[2], a[2]));
        }
        wanted ^= 1U << bit;
    }
    return wanted;
}

// Patching

// A team patches one swap at a time. Each member keeps its own taps of the disc and its centre.
#define DISC_CELLS                                                                                 \
    (RADIUS < 4 ? 4 * RADIUS * (RADIUS - 1) + 5 : 32 * RADIUS - 79) // 5, 13, 29, 49, 81, 113
#define WIDEST_TEAM (RADIUS < 3 ? 8 * RADIUS : 32)
#define PATCH_TEAM (RESIDENT_GROUP < WIDEST_TEAM ? RESIDENT_GROUP : WIDEST_TEAM)
#define TAPS_EACH ((DISC_CELLS + PATCH_TEAM - 1) / PATCH_TEAM)

typedef struct {
    uint offsets[TAPS_EACH], weights[TAPS_EACH];
} Taps;

// A tap that is left over lies outside the tile.
INLINE void find_taps(Taps *taps, uint item) {
    UNROLL for (int i = 0; i < TAPS_EACH; i++) {
        int number = i * PATCH_TEAM + item % PATCH_TEAM, x = 0, y = RESIDENT_HEIGHT;
        UNROLL for (int dy = -RADIUS; dy <= RADIUS; dy++) {
            int half_width = disc_half_width(dy);
            if ((uint)number <= 2 * half_width) x = number - half_width, y = dy;
            number -= 2 * half_width + 1;
        }
        taps->offsets[i] = spot_at(x, y), taps->weights[i] = patch_weight(x, y);
    }
}

INLINE void patch(local Cache *cache, uint spot, uint4 swap, uint weight) {
    if (spot & ~spot_at(RESIDENT_WIDTH - 1, RESIDENT_HEIGHT - 1)) return;
    uint y = spot >> MASK_Y_SHIFT;
    local uint *word = cache->words + (spot - y * (spot_at(0, 1) - LINE));
    atomic_add(word, swap.y * weight);
    atomic_add(word + RESIDENT_WIDTH, swap.z * weight);
    atomic_add(word + 2 * RESIDENT_WIDTH, swap.w * weight);
}

INLINE void patch_swaps(local Cache *cache, const Taps *taps, uint item, uint mask, uint count) {
    ROLLED for (uint i = item / PATCH_TEAM; i < count; i += RESIDENT_GROUP / PATCH_TEAM) {
        uint4 swap = cache->list[i];
        UNROLL for (int tap = 0; tap < TAPS_EACH; tap++) {
            patch(cache, swap.x + taps->offsets[tap], swap, taps->weights[tap]);
            patch(cache, (swap.x ^ mask) + taps->offsets[tap], swap, -taps->weights[tap]);
        }
    }
}

// Writes the pixels that moved. No origin is written until all have been read.
#define CELLS_EACH (RESIDENT_CELLS / RESIDENT_GROUP)

COLLECTIVE void empty_cache(Grid grid, global uint *keys, global uint *origins, int2 corner,
                            uint item, local Cache *cache) {
    uint arriving[CELLS_EACH];
    _Pragma("unroll 16") for (int i = 0; i < CELLS_EACH; i++) {
        uint x = (i * RESIDENT_GROUP + item) % RESIDENT_WIDTH;
        uint y = (i * RESIDENT_GROUP + item) / RESIDENT_WIDTH;
        int began = cache->began[y][x];
        int2 from = corner + as_int2(mask_parts(began));
        bool moved = began != STILL && began != spot_at(x, y);
        arriving[i] = moved ? origins[cell_at(grid, from.x, from.y)] : NOWHERE;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    _Pragma("unroll 16") for (int i = 0; i < CELLS_EACH; i++) {
        uint x = (i * RESIDENT_GROUP + item) % RESIDENT_WIDTH;
        uint y = (i * RESIDENT_GROUP + item) / RESIDENT_WIDTH;
        if (arriving[i] == NOWHERE) continue;
        local uint *word = word_at(cache, x, y);
        int cell = cell_at(grid, corner.x + x, corner.y + y);
        origins[cell] = arriving[i];
        keys[cell] = KEY_MOVABLE | KEY_PRESENT |
                     key_of_channels(word[0] & KEY_MAX, word[RESIDENT_WIDTH] & KEY_MAX,
                                     word[2 * RESIDENT_WIDTH] & KEY_MAX);
    }
}

KERNEL_OF(RESIDENT_GROUP)
void swap_resident(Grid given, global uint *restrict keys, const global uint *restrict goals,
                   global uint *restrict origins, global uint *tallies, Resident resident) {
    DECLARE_SUBGROUP(group, RESIDENT_GROUP);
    local Cache cache;
    if (is_idle(given)) return;
    Grid grid = known_grid(given);
    int2 corner = resident_corner(&resident);
    uint item = group.item, turn = 0, swaps = 0;
    if (!item) cache.counts[0] = cache.moves = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    fill_cache(grid, keys, goals, corner, group, &cache);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    Taps taps;
    find_taps(&taps, item);
    uint end = cache.moves ? min(resident.end_pass, (uint)ITERATIONS) : 0;
    ROLLED for (uint pass = resident.first_pass; pass < end; pass++) {
        uint mask = resident.masks[pass], wanted[PAIR_WORDS], count;
        UNROLL for (int i = 0; i < PAIR_WORDS; i++) {
            wanted[i] = wanted_pairs(grid, &cache, item, i * WORD_PAIRS, mask_parts(mask));
        }
        do { // once, but for the first few passes of a sort
            UNROLL for (int i = 0; i < PAIR_WORDS; i++) {
                wanted[i] = list_swaps(&cache, cache.counts + turn, item, i * WORD_PAIRS,
                                       mask_parts(mask), wanted[i]);
            }
            barrier(CLK_LOCAL_MEM_FENCE);
            count = cache.counts[turn];
            turn ^= 1;
            if (!item) cache.counts[turn] = 0;
            swaps += min(count, (uint)LIST_LENGTH);
            patch_swaps(&cache, &taps, item, mask, min(count, (uint)LIST_LENGTH));
            barrier(CLK_LOCAL_MEM_FENCE);
        } while (count > LIST_LENGTH);
    }
    empty_cache(grid, keys, origins, corner, item, &cache);
    if (!item && swaps) atomic_add(tallies + get_group_id(0) % TALLY_SLOTS, swaps);
}

#endif
