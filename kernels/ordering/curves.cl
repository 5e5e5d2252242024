// Turns a list of places into items whose keys are their ranks on a Z-order curve, and the ordered
// items back into a list. Lists, shuffles and homes are one to one, so each word has one writer.

// Spreads 16 bits to every second place.
INLINE uint spread_by_two(uint v) {
    v = (v & 0xFF) | (v & 0xFF00) << 8;
    v = (v | v << 4) & 0x0F0F0F0F;
    v = (v | v << 2) & 0x33333333;
    return (v | v << 1) & 0x55555555;
}

// Spreads 10 bits to every third place.
INLINE uint spread_by_three(uint v) {
    v = (v & 0xFF) | (v & 0x300) << 16;
    v = (v | v << 8) & 0x0300F00F;
    v = (v | v << 4) & 0x030C30C3;
    return (v | v << 2) & 0x09249249;
}

// Offsets of a third and two thirds stay out of step with the curve's cells at every scale.
#define CURVE_OFFSET 0x5555

INLINE uint code_of_place(uint place, uint curve) {
    uint offset = curve * CURVE_OFFSET;
    return spread_by_two((place & 0xFFFF) + offset) << curve % 2 |
           spread_by_two((place >> 16) + offset) << (curve + 1) % 2;
}

INLINE uint code_of_colour(uint key, uint curve) {
    uint offset = curve * CURVE_OFFSET;
    return spread_by_three((key >> KEY_SHIFT_0) + offset) << curve % 3 |
           spread_by_three((key >> KEY_SHIFT_1) + offset) << (curve + 1) % 3 |
           spread_by_three((key >> KEY_SHIFT_2) + offset) << (curve + 2) % 3;
}

// The curve runs through the colours of `targets`, or through the image if that is null. A shuffle
// of no bits leaves the items in the list's order.
ORDERING_KERNEL
void code_places(Grid grid, const global uint *restrict lists, uint at, uint curve, Shuffle shuffle,
                 const global uint *restrict targets, global Item *restrict items) {
    if (is_idle(grid)) return;
    Share share = share_of(shuffle.count);
    FOR_SHARE(rank, share) {
        uint place = lists[at + rank];
        uint code = targets ? code_of_colour(targets[cell_of(grid, place)], curve)
                            : code_of_place(place, curve);
        items[shuffle.bits ? shuffled(shuffle, rank) : rank] = (Item){code, place};
    }
}

// The items' places go into the list at `at`. Or, unless `homes` is null, that list stays, and
// each of its cells gets an item's place as its home.
ORDERING_KERNEL
void list_places(Grid grid, const global Item *restrict items, Part part,
                 global uint *restrict lists, uint at, global uint *restrict homes) {
    if (is_idle(grid)) return;
    Share share = share_of(part.count);
    FOR_SHARE(rank, share) {
        global uint *to = homes ? homes + cell_of(grid, lists[at + rank]) : lists + at + rank;
        *to = items[part.at + rank].place;
    }
}

ORDERING_KERNEL
void pack_plane(Grid grid, const global uint *restrict from, const global uint *restrict homes,
                global uint *restrict to) {
    if (is_idle(grid)) return;
    FOR_PIXELS(x, y, grid)
    to[cell_at(grid, x, y)] = from[cell_of(grid, homes[cell_at(grid, x, y)])];
}
