// A polishing pass: swaps close pixels if that lowers their true distances to their four
// neighbours. The host's lattices keep each pair from touching any other, so what a work-item
// reads, no other writes.
#if BOXES

// Sixteen times the distance between two keys, from a table of roots.
INLINE uint key_distance(const global ushort *roots, uint a, uint b) {
    int d0 = (int)(a & KEY_MAX) - (int)(b & KEY_MAX);
    int d1 = (int)(a >> KEY_SHIFT_1 & KEY_MAX) - (int)(b >> KEY_SHIFT_1 & KEY_MAX);
    int d2 = (int)(a >> KEY_SHIFT_2) - (int)(b >> KEY_SHIFT_2);
    uint squared = d0 * d0 + d1 * d1 + d2 * d2, coarse = squared < ROOT_ENTRIES ? 0 : 4;
    return (uint)roots[squared >> 2 * coarse] << coarse;
}

// A side too short to hold a pair and a gap does not wrap here.
INLINE int2 wrapping_sides(Frame frame) { return WRAP ? (int2)(frame.width, frame.height) > 2 : 0; }

// The roughness at `at` with its own key, and with its partner's. Their common edge is left out.
INLINE uint2 roughness(Frame frame, const global uint *keys, const global ushort *roots, int2 at,
                       int partner, uint own_key, uint partner_key) {
    int2 size = (int2)(frame.width, frame.height), before = at - 1, after = at + 1;
    before += size & wrapping_sides(frame) & (before < 0);
    after -= size & wrapping_sides(frame) & (after == size);
    int cells[4] = {cell_at(frame, before.x, at.y), cell_at(frame, after.x, at.y),
                    cell_at(frame, at.x, before.y), cell_at(frame, at.x, after.y)};
    uint own = 0, other = 0;
    UNROLL for (int i = 0; i < 4; i++) {
        uint key = keys[cells[i]];
        if (cells[i] == partner || !(key & KEY_PRESENT)) continue;
        own += key_distance(roots, own_key, key);
        other += key_distance(roots, partner_key, key);
    }
    return (uint2)(own, other);
}

INLINE uint polish_pass(Frame frame, global uint *keys, global uint *origins,
                        const global ushort *roots, Polish polish) {
    // Where a side wraps, its last line stays still, as the gap between the two ends.
    int2 size = (int2)(frame.width, frame.height), end = size + wrapping_sides(frame);
    uint swaps = 0;
    Share share = share_of(polish.columns * polish.rows);
    FOR_SHARE(task, share) {
        int i = task % polish.columns, j = task / polish.columns;
        int2 a = (int2)(polish.start_x + i * polish.pitch_x + j % 2 * polish.shear_x,
                        polish.start_y + j * polish.pitch_y + i % 2 * polish.shear_y);
        int2 b = a + (int2)(polish.step_x, polish.step_y), low = min(a, b), high = max(a, b);
        if (low.x < 0 || low.y < 0 || high.x >= end.x || high.y >= end.y) continue;
        if (WRAP) {
            a = (a + (int2)(polish.roll_x, polish.roll_y)) % size;
            b = (b + (int2)(polish.roll_x, polish.roll_y)) % size;
        }
        int cell_a = cell_at(frame, a.x, a.y), cell_b = cell_at(frame, b.x, b.y);
        uint key_a = keys[cell_a], key_b = keys[cell_b];
        if (!(key_a & key_b & KEY_MOVABLE) || key_a == key_b) continue;
        uint2 costs = roughness(frame, keys, roots, a, cell_b, key_a, key_b) +
                      roughness(frame, keys, roots, b, cell_a, key_b, key_a); // below 2^18
        if (costs.y * SLACK_ONE >= costs.x * (SLACK_ONE + polish.slack)) continue;
        uint origin_a = origins[cell_a], origin_b = origins[cell_b];
        if (REACH && !(WITHIN_REACH(frame.reach, origin_a, (uint)b.y << 16 | b.x) &
                       WITHIN_REACH(frame.reach, origin_b, (uint)a.y << 16 | a.x)))
            continue;
        keys[cell_a] = key_b, keys[cell_b] = key_a;
        origins[cell_a] = origin_b, origins[cell_b] = origin_a;
        swaps++;
    }
    return swaps;
}

KERNEL_OF(GROUP)
void swap_polish(Frame given, global uint *restrict keys, global uint *restrict origins,
                 const global ushort *restrict roots, global uint *tallies, Polish polish) {
    DECLARE_SUBGROUP(group, GROUP);
    tally_swaps(group, tallies, polish_pass(known_frame(given), keys, origins, roots, polish));
}

#endif
