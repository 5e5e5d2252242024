// The device's share of the k-d split that assigns pixels to blocks, and of the pyramid that is
// built on them; src/lib/sort/split.c drives it. A task is one block, part or cell, and touches no
// word that another task writes. Within a team, a barrier lies between a write and another
// member's read, and the sums are atomic.
#if BOXES

#define EACH_CHANNEL(c) UNROLL for (int c = 0; c < 3; c++)

INLINE uint shift_of(int channel) {
    return channel == 0 ? KEY_SHIFT_0 : channel == 1 ? KEY_SHIFT_1 : KEY_SHIFT_2;
}

// Of up to 4096 keys.
typedef struct {
    uint sums[3], squares[3];
} Scatter;

INLINE void scatter_add(Scatter *scatter, uint key) {
    EACH_CHANNEL(c) {
        uint value = digit_of(key, shift_of(c));
        scatter->sums[c] += value;
        scatter->squares[c] += value * value;
    }
}

// The shift of the channel that varies most.
INLINE uint widest_of(const Scatter *scatter, uint count) {
    uint widest = KEY_SHIFT_0;
    ulong most = 0;
    EACH_CHANNEL(c) {
        ulong sum = scatter->sums[c], variance = (ulong)count * scatter->squares[c] - sum * sum;
        widest = variance > most ? shift_of(c) : widest;
        most = variance > most ? variance : most;
    }
    return widest;
}

INLINE uint mean_of(const Scatter *scatter, uint count) {
    uint key = KEY_PRESENT;
    EACH_CHANNEL(c) key |= (scatter->sums[c] + count / 2) / count << shift_of(c);
    return key;
}

// Lists every `step`-th movable pixel, block by block. `firsts`, a plane of the blocks, has the
// count of those before each. Unless `sources` is null, the other pixels become their own.
ORDERING_KERNEL
void list_pixels(Grid grid, Grid blocks, uint depth, const global uint *restrict keys,
                 const global uint *restrict firsts, uint step, global Item *restrict items,
                 global uint *restrict sources) {
    if (is_idle(grid)) return;
    FOR_PIXELS(column, row, blocks) {
        uint first = firsts[cell_at(blocks, column, row)];
        uint at = (first + step - 1) / step, skip = at * step - first;
        uint right = min((column + 1) << depth, (uint)grid.width);
        for (uint y = row << depth; y < min((row + 1) << depth, (uint)grid.height); y++) {
            for (uint x = column << depth; x < right; x++) {
                uint key = keys[cell_at(grid, x, y)], index = y * grid.width + x;
                if (!(key & KEY_MOVABLE)) {
                    if (sources) sources[index] = index;
                } else if (!skip--) {
                    items[at++] = (Item){key, index};
                    skip = step - 1;
                }
            }
        }
    }
}

// A few dozen pixels tell a wide channel from a narrow one. A part of many thousand shapes the
// picture, and is worth a closer look.
INLINE uint sample_step(uint count) { return count / max(48U, min(count >> 6, 2048U)) | 1; }

// Sets each part's shift, by a sample.
ORDERING_KERNEL
void choose_channels(Grid grid, const global Item *restrict items, global Part *restrict parts,
                     uint part_count) {
    OF_TEAM uint totals[6];
    if (is_idle(grid)) return;
    FOR_TEAM(task, part_count) {
        uint at = parts[task].at, count = parts[task].count, step = sample_step(count);
        uint taken = (count + step - 1) / step;
        Scatter scatter = {{0}};
        FOR_MEMBERS(i, 6) totals[i] = 0;
        FOR_MEMBERS(i, taken) scatter_add(&scatter, items[at + i * step].key);
        team_barrier();
        if (MEMBER < taken) EACH_CHANNEL(c) {
                team_add(totals + c, scatter.sums[c]);
                team_add(totals + 3 + c, scatter.squares[c]);
            }
        team_barrier();
        EACH_CHANNEL(c) scatter.sums[c] = totals[c], scatter.squares[c] = totals[3 + c];
        if (!MEMBER) parts[task].shift = widest_of(&scatter, taken);
    }
}

// Each part's block gets its mean.
ORDERING_KERNEL
void paint_blocks(Grid blocks, const global Item *restrict items, const global Part *restrict parts,
                  uint part_count, global uint *restrict keys) {
    if (is_idle(blocks)) return;
    Share share = share_of(part_count);
    FOR_SHARE(task, share) {
        Part part = parts[task];
        Scatter scatter = {{0}};
        for (uint i = 0; i < part.count; i++) scatter_add(&scatter, items[part.at + i].key);
        keys[cell_of(blocks, part.block)] = mean_of(&scatter, part.count) | KEY_MOVABLE;
    }
}

// Within a block, the split halves the height and the width in turn. So each part is a stretch of
// the Z-order curve, on which `before[z]` movable places precede z. Its pixels lie at the start of
// that stretch, and keys of zero fill the rest.
#define MOST_AREA (1 << 2 * MAX_DEPTH)

// A member ranks so many keys at once. Several spans keep a CPU's additions from waiting.
#define RANKED (SPAN == 1 ? 1 : 4 * SPAN)
#define EACH_SPAN(k) UNROLL for (int k = 0; k < RANKED / SPAN; k++)

// A block's row or column, with its bits in every second place.
static constant uchar SPREAD[1 << MAX_DEPTH] = {0,  1,  4,  5,  16, 17, 20, 21,
                                                64, 65, 68, 69, 80, 81, 84, 85};

// The position on the curve of a block's pixel. Where a slope falls, it starts from the far side.
INLINE uint position_of(uint column, uint row, uint2 flips) {
    return SPREAD[column ^ flips.x] | SPREAD[row ^ flips.y] << 1;
}

// Where the key of this rank in its part goes, if the part has `count` pixels and its first half,
// of `middle` places, takes `lower` of them.
INLINE uint seat_of(uint rank, uint count, uint lower, uint middle) {
    if (rank < count) return rank < lower ? rank : middle + rank - lower;
    return rank - count < middle - lower ? lower + rank - count : rank;
}

// Lays each part's pixels in its block of `keys`, and their indices in `sources`.
ORDERING_KERNEL
void fill_blocks(Grid grid, uint depth, Slopes slopes, const global Item *restrict items,
                 const global Part *restrict parts, uint part_count, global uint *restrict keys,
                 global uint *restrict sources) {
    OF_TEAM uint held[2][MOST_AREA];
    OF_TEAM uchar numbers[2][MOST_AREA]; // in the part, of the pixels that are held
    OF_TEAM int marks[MOST_AREA];        // all differ, and are in the order wanted
    OF_TEAM ushort before[MOST_AREA + 1];
    OF_TEAM bool is_ordered[MOST_AREA / 2]; // already, for each part
    if (is_idle(grid)) return;
    uint area = 1U << 2 * depth, spanned = max(area, (uint)RANKED), last = (1U << depth) - 1;
    uint2 flips = (uint2)(slopes.falls[1] * last, slopes.falls[0] * last);
    FOR_TEAM(task, part_count) {
        Part part = parts[task];
        bool is_full = part.count == area;
        uint left = (part.block & 0xFFFF) << depth, top = (part.block >> 16) << depth;
        const global Item *own_items = items + part.at;
        FOR_MEMBERS(z, part.count) held[0][z] = own_items[z].key;
        FOR_MEMBERS(z, spanned - part.count) held[0][part.count + z] = 0;
        FOR_MEMBERS(z, spanned) numbers[0][z] = z, before[z + 1] = min(z + 1, area);
        FOR_MEMBERS(row, last + 1) {
            fetch_ahead(keys + cell_at(grid, left, top + row));
            fetch_ahead(sources + (top + row) * grid.width + left + last);
        }
        FOR_MEMBERS(i, is_full ? 0 : area) {
            uint x = left + (i & last), y = top + (i >> depth);
            marks[position_of(i & last, i >> depth, flips)] =
                x < grid.width && y < grid.height && keys[cell_at(grid, x, y)] & KEY_MOVABLE;
        }
        if (!MEMBER) before[0] = 0;
        team_barrier();
        for (uint z = 0; z < spanned && !is_full && !MEMBER; z++)
            before[z + 1] = before[z] + (z < area && marks[z]);
        team_barrier();

        // The order within the last four is left to the passes, unless it is known.
        uint least = slopes.shifts[0] == NO_SHIFT ? 4 : 1, now = 0;
        for (uint size = area; size > least; size /= 2, now ^= 1) {
            const OF_TEAM uint *from = held[now];
            FOR_MEMBERS(i, spanned / size) {
                uint first = i * size, shift = now ? slopes.shifts[1] : slopes.shifts[0];
                const OF_TEAM uint *own = from + first;
                if (shift == NO_SHIFT) {
                    Scatter scatter = {{0}};
                    for (int z = 0; z < (int)size; z++) scatter_add(&scatter, own[z]);
                    shift = widest_of(&scatter, before[first + size] - before[first]);
                }
                OF_TEAM int *marked = marks + first;
                for (int z = 0; z < (int)size; z++)
                    marked[z] =
                        i << 21 | (~own[z] & KEY_MOVABLE) | digit_of(own[z], shift) << 8 | z;
                int falls = 0;
                for (int z = 1; z < (int)size && size > RANKED; z++)
                    falls |= marked[z] < marked[z - 1];
                is_ordered[i] = !falls;
            }
            team_barrier();
            // So few are quickest ranked by counting the lesser ones.
            FOR_MEMBERS(i, spanned / RANKED) {
                uint rivals = size <= RANKED || is_ordered[i * RANKED / size] ? RANKED : size;
                uint start = i * RANKED & -rivals, ranks[RANKED];
                Int own[RANKED / SPAN], lesser[RANKED / SPAN]; // a vector's true is -1
                EACH_SPAN(k) own[k] = AS_INT(LOAD_PRIVATE(marks + i * RANKED + k * SPAN));
                EACH_SPAN(k) lesser[k] = 0;
                _Pragma("unroll 4") for (int z = 0; z < (int)rivals; z++) EACH_SPAN(k) lesser[k] +=
                    own[k] > (marks + start)[z];
                EACH_SPAN(k)
                STORE_PRIVATE(start + AS_WORD(SPAN == 1 ? lesser[k] : -lesser[k]),
                              ranks + k * SPAN);
                for (uint k = 0; !is_full && k < RANKED; k++) {
                    uint first = ranks[k] & -size, count = before[first + size] - before[first];
                    ranks[k] = first + seat_of(ranks[k] - first, count,
                                               before[first + size / 2] - before[first], size / 2);
                }
                UNROLL for (int k = 0; k < RANKED; k++) {
                    held[now ^ 1][ranks[k]] = (from + i * RANKED)[k];
                    numbers[now ^ 1][ranks[k]] = (numbers[now] + i * RANKED)[k];
                }
            }
            team_barrier();
        }

        FOR_MEMBERS(i, area) {
            uint x = left + (i & last), y = top + (i >> depth);
            uint z = position_of(i & last, i >> depth, flips), first = z & -least;
            uint at = is_full ? z : first + before[z] - before[first];
            if (!is_full && before[z + 1] == before[z]) continue;
            keys[cell_at(grid, x, y)] = held[now][at];
            sources[y * grid.width + x] = own_items[numbers[now][at]].place;
        }
    }
}

// A cell is the mean of those of its four that are present, and may move only if all four may.
ORDERING_KERNEL
void halve_plane(Grid coarse, Grid fine, const global uint *restrict from,
                 global uint *restrict to) {
    if (is_idle(coarse)) return;
    Share share = share_of(cell_at(coarse, 0, coarse.height + BORDER_ROWS));
    FOR_SHARE(cell, share) {
        uint x = cell % coarse.stride - BORDER_COLUMNS, y = cell / coarse.stride - BORDER_ROWS;
        if (x >= coarse.width || y >= coarse.height) {
            to[cell] = coarse.border_key;
            continue;
        }
        Scatter scatter = {{0}};
        uint count = 0, movable = KEY_MOVABLE;
        UNROLL for (uint i = 0; i < 4; i++) {
            uint key = from[cell_at(fine, 2 * x + i % 2, 2 * y + i / 2)];
            scatter_add(&scatter, key); // an absent one is zero
            count += key >> KEY_PRESENT_BIT & 1;
            movable &= key;
        }
        to[cell] = movable ? mean_of(&scatter, 4) | movable : count ? mean_of(&scatter, count) : 0;
    }
}

#endif
