// Writes every pixel's target: the weighted mean of the small disc around it. It reads only keys
// and each target has one writer, so there is no race.
#if RADIUS

INLINE void store_target(Frame frame, global uint *targets, int x, int y, Word target) {
    if (touches_image(frame, x, y)) STORE_WORD(target, targets + cell_at(frame, x, y));
}

KERNEL_OF(PATCH_ITEMS)
void totals(Frame given, const global uint *restrict keys, global uint *restrict targets) {
    DECLARE_SUBGROUP(group, PATCH_ITEMS);
    Frame frame = known_frame(given);
    int2 corner = patch_corner(frame, 0) + strip_corner(group);
    for (int sweep = 0; sweep < PATCH_WIDTH; sweep += SWEEP_WIDTH) {
        int x = corner.x + sweep;
        if (LANES == 1 && x >= frame.width) break;
        FOR_EACH_TARGET(frame, keys, group, x, corner.y, STRIP_LINES, LANES > 1,
                        store_target(frame, targets, x + column, corner.y + line, target));
    }
}

#endif
