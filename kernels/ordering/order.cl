// A stable counting sort of many parts of a list at once, each by one digit of its keys, into its
// spare room. A part is cut into `chunks`, for a team each. Where there are several, two launches
// first fill `counts`: for each part, a row for each chunk with the items of each digit in the
// chunks before it, and then a row of totals. A row, and an item's new place, have one writer.

INLINE uint digit_of(uint key, uint shift) { return (key >> shift) % DIGITS; }

typedef struct {
    uint first, end;
} Stretch;

INLINE Stretch chunk_of(Part part, uint chunk, uint chunks) {
    uint each = (part.count + chunks - 1) / chunks;
    if (part.shift == part.ordered_by) return (Stretch){0, 0};
    return (Stretch){part.at + min(chunk * each, part.count),
                     part.at + min(chunk * each + each, part.count)};
}

INLINE uint row_of(uint part, uint chunk, uint chunks) {
    return (part * (chunks + 1) + chunk) * DIGITS;
}

// A batch is read before any of it is stored. On a GPU its loads then overlap. So they do on a CPU
// where a load may not pass a store whose address is still unknown, as in many virtual machines.
#define BATCH 8
#define ITEMS_AHEAD 256
#define IN_BATCH(i) UNROLL for (uint i = 0; i < BATCH; i++)

// A CPU cannot foresee scattered writes, so it fetches the items that lie `to_spare` further on.
INLINE void count_chunk(const global Item *items, Stretch chunk, uint shift, OF_TEAM uint *counts,
                        int to_spare) {
    const global Item *from = items + chunk.first + MEMBER;
    int left = chunk.end - chunk.first - MEMBER;
    for (; left > (BATCH - 1) * TEAM; left -= BATCH * TEAM, from += BATCH * TEAM) {
        uint digits[BATCH];
        fetch_ahead(&from[ITEMS_AHEAD].key);
        fetch_ahead(&from[to_spare].key);
        IN_BATCH(i) digits[i] = digit_of(from[i * TEAM].key, shift);
        IN_BATCH(i) team_add(counts + digits[i], 1U);
    }
    for (int i = 0; i < left; i += TEAM) team_add(counts + digit_of(from[i].key, shift), 1U);
}

ORDERING_KERNEL
void count_digits(Grid grid, const global Item *restrict items, const global Part *restrict parts,
                  global uint *restrict counts, uint part_count, uint chunks) {
    OF_TEAM uint own[DIGITS];
    if (is_idle(grid)) return;
    FOR_TEAM(task, part_count * chunks) {
        Part part = parts[task / chunks];
        FOR_MEMBERS(digit, DIGITS) own[digit] = 0;
        team_barrier();
        count_chunk(items, chunk_of(part, task % chunks, chunks), part.shift, own, 0);
        team_barrier();
        global uint *row = counts + row_of(task / chunks, task % chunks, chunks);
        FOR_MEMBERS(digit, DIGITS) row[digit] = own[digit];
    }
}

ORDERING_KERNEL
void sum_counts(Grid grid, global uint *counts, uint part_count, uint chunks) {
    if (is_idle(grid)) return;
    Share share = share_of(part_count * DIGITS);
    FOR_SHARE(task, share) {
        global uint *column = counts + row_of(task / DIGITS, 0, chunks) + task % DIGITS;
        uint sum = 0;
        for (uint first = 0; first < chunks; first += BATCH) {
            uint loaded[BATCH];
            IN_BATCH(i) loaded[i] = first + i < chunks ? column[(first + i) * DIGITS] : 0;
            IN_BATCH(i) {
                if (first + i < chunks) column[(first + i) * DIGITS] = sum;
                sum += loaded[i];
            }
        }
        column[chunks * DIGITS] = sum;
    }
}

#if SPAN == 1
// The members take an item each, and count those of its digit among the members before them.
ORDERING_KERNEL
void scatter_items(Grid grid, global Item *items, const global Part *restrict parts,
                   const global uint *restrict counts, uint part_count, uint chunks) {
    local uint starts[DIGITS], shown[TEAM];
    uint index = get_group_id(0) / chunks, own = get_group_id(0) % chunks;
    if (is_idle(grid)) return;
    Part part = parts[index];
    Stretch chunk = chunk_of(part, own, chunks);
    FOR_MEMBERS(digit, DIGITS)
    starts[digit] = chunks > 1 ? counts[row_of(index, chunks, chunks) + digit] : 0;
    team_barrier();
    if (chunks == 1) count_chunk(items, chunk, part.shift, starts, 0);
    team_barrier();

    uint each = (DIGITS + TEAM - 1) / TEAM, low = MEMBER * each, high = min(low + each, DIGITS);
    uint sum = 0, start = part.spare;
    for (uint digit = low; digit < high; digit++) sum += starts[digit];
    shown[MEMBER] = sum;
    team_barrier();
    for (uint other = 0; other < MEMBER; other++) start += shown[other];
    for (uint digit = low; digit < high; digit++) {
        uint count = starts[digit];
        starts[digit] = start + (chunks > 1 ? counts[row_of(index, own, chunks) + digit] : 0);
        start += count;
    }
    team_barrier();

    for (uint first = chunk.first; first < chunk.end; first += TEAM) {
        Item item = items[min(first + MEMBER, chunk.end - 1)];
        uint digit = shown[MEMBER] = digit_of(item.key, part.shift);
        barrier(CLK_LOCAL_MEM_FENCE);
        uint to = starts[digit];
        for (uint other = 0; other < MEMBER; other++) to += shown[other] == digit;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (first + MEMBER < chunk.end) {
            items[to] = item;
            atomic_inc(starts + digit);
        }
    }
}
#else
// For a part that is one chunk.
INLINE void find_starts(const global Item *items, Part part, uint *starts) {
    uint low = 0, high = DIGITS - 1;
    // A few items have only a few digits between them, and the other counts are not worth clearing.
    if (part.count < DIGITS / 4) {
        low = high, high = 0;
        for (uint at = part.at; at < part.at + part.count; at++) {
            low = min(low, digit_of(items[at].key, part.shift));
            high = max(high, digit_of(items[at].key, part.shift));
        }
    }
    for (uint digit = low; digit <= high; digit++) starts[digit] = 0;
    count_chunk(items, chunk_of(part, 0, 1), part.shift, starts, part.spare - part.at);
    for (uint digit = low, start = part.spare; start < part.spare + part.count; digit++) {
        uint count = starts[digit];
        starts[digit] = start;
        start += count;
    }
}

ORDERING_KERNEL
void scatter_items(Grid grid, global Item *items, const global Part *restrict parts,
                   const global uint *restrict counts, uint part_count, uint chunks) {
    uint starts[DIGITS];
    if (is_idle(grid)) return;
    FOR_TEAM(task, part_count * chunks) {
        uint index = task / chunks, own = task % chunks;
        Part part = parts[index];
        Stretch chunk = chunk_of(part, own, chunks);
        if (chunk.first == chunk.end) continue;
        if (chunks == 1) find_starts(items, part, starts);
        for (uint digit = 0, start = part.spare; chunks > 1 && digit < DIGITS; digit++) {
            starts[digit] = start + counts[row_of(index, own, chunks) + digit];
            start += counts[row_of(index, chunks, chunks) + digit];
        }
        const global Item *from = items + chunk.first, *end = items + chunk.end;
        for (; end - from >= BATCH; from += BATCH) {
            uint digits[BATCH], ranks[BATCH];
            fetch_ahead(&from[ITEMS_AHEAD].key);
            IN_BATCH(i) digits[i] = digit_of(from[i].key, part.shift);
            IN_BATCH(i) ranks[i] = starts[digits[i]]++;
            IN_BATCH(i) items[ranks[i]] = from[i];
        }
        for (; from < end; from++) items[starts[digit_of(from->key, part.shift)]++] = *from;
    }
}
#endif
