// A whole near pass in one launch: a work-group finds its patch's targets, which never leave local
// memory, and then swaps within the patch. Blocks are aligned with patches, so partners share one.
// Keys are read from one plane and written to another, so a neighbouring group never sees a swap.
#if RADIUS && FUSED

#define PATCH_CELLS (PATCH_WIDTH * PATCH_HEIGHT)

INLINE Span span_in_patch(Frame frame, int2 corner, uint index, uint flip, bool inside) {
    int x = corner.x + index % PATCH_WIDTH, y = corner.y + index / PATCH_WIDTH;
    Span span = span_in_row(frame, x, y, flip);
    if (inside) span.first = cell_at(frame, x, y);
    return span;
}

// `inside` promises that the patch is all pixels. Returns the swaps made.
INLINE uint swap_patch(Frame frame, const global uint *restrict keys, global uint *restrict moved,
                       global uint *restrict origins, const local uint *targets, uint item,
                       int2 corner, uint mask, bool inside) {
    // A mask within one span pairs the span with itself: both lanes of a pair then do the same.
    uint flip = mask % SPAN, jump = mask - flip, pivot = 0x80000000U >> clz(jump | 1);
    uint swaps = 0, tasks = jump ? PATCH_CELLS / 2 : PATCH_CELLS;
    for (uint task = item * SPAN; task < tasks; task += PATCH_ITEMS * SPAN) {
        uint index = jump ? insert_zero(task, pivot) : task;
        Span a = span_in_patch(frame, corner, index, 0, inside);
        Span b = span_in_patch(frame, corner, index ^ jump, flip, inside);
        if (!inside && !a.first && !b.first) continue;
        Word key_a = LOAD_WORD(keys + a.first), key_b = flip_lanes(LOAD_WORD(keys + b.first), flip);
        Int swap = swap_helps(key_a, key_b, LOAD_WORD(targets + index),
                              flip_lanes(LOAD_WORD(targets + (index ^ jump)), flip));
        if (ANY(swap)) {
            swap = swap_origins(frame, origins, a, b, swap);
            swaps += add_lanes(AS_WORD(swap) & 1);
        }
        if (inside || a.first) STORE_WORD(swap ? key_b : key_a, moved + a.first);
        if (inside || b.first) STORE_WORD(flip_lanes(swap ? key_a : key_b, flip), moved + b.first);
    }
    return jump ? swaps : swaps / 2;
}

KERNEL_OF(PATCH_ITEMS)
void fused(Frame given, const global uint *restrict keys, global uint *restrict moved,
           global uint *restrict origins, global uint *tallies, int2 shift, uint2 masks) {
    local uint targets[PATCH_CELLS] __attribute__((aligned(32)));
    DECLARE_SUBGROUP(group, PATCH_ITEMS);
    Frame frame = known_frame(given);
    int2 corner = patch_corner(frame, shift), strip = strip_corner(group);
    int y = corner.y + strip.y, lines = STRIP_LINES;
    if (LANES == 1) lines = min(lines, frame.height - y);
    for (int sweep = 0; sweep < PATCH_WIDTH; sweep += SWEEP_WIDTH) {
        int x = corner.x + strip.x + sweep;
        if (LANES == 1 && (x <= -SPAN * COLUMNS || x >= frame.width)) continue;
        local uint *own = targets + strip.y * PATCH_WIDTH + strip.x + sweep;
        FOR_EACH_TARGET(frame, keys, group, x, y, lines, LANES > 1,
                        STORE_WORD(target, own + line * PATCH_WIDTH + column));
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    uint mask = masks.y * PATCH_WIDTH + masks.x, swaps;
    if (corner.x >= 0 && corner.y >= 0 && corner.x + PATCH_WIDTH <= frame.width &&
        corner.y + PATCH_HEIGHT <= frame.height)
        swaps = swap_patch(frame, keys, moved, origins, targets, group.item, corner, mask, true);
    else
        swaps = swap_patch(frame, keys, moved, origins, targets, group.item, corner, mask, false);
    tally_swaps(group, tallies, swaps);
}

#endif
