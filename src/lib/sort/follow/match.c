#include "lib/sort/pyramid.h"

#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <string.h>

enum {
    // So many cuts are made with every core, and then each part is left to one. With the three
    // channels they make an even count of orderings, after which the items lie where they began.
    SHARED_CUTS = 5,
    PARTS = 1 << SHARED_CUTS,
    FEW = 8, // pixels so alike that the passes can order them
};

typedef struct {
    Item *items, *spare;
    uint32_t count;
    Stretch parts[PARTS]; // of the pixels
} Matching;

static Stretch half_of(Stretch whole, bool upper) {
    uint32_t lower = whole.count / 2;
    return upper ? (Stretch){whole.first + lower, whole.count - lower, 0}
                 : (Stretch){whole.first, lower, 0};
}

static Stretch places_of(const Matching *work, Stretch pixels) {
    return (Stretch){pixels.first + work->count, pixels.count, pixels.shift};
}

static bool are_equal(const Item *items, uint32_t count) {
    for (uint32_t i = 1; i < count; i++)
        if (items[i].key != items[0].key) return false;
    return true;
}

// It halves the part, so it recurses less than 27 deep.
static void match_part(const Matching *work, Stretch part, Item *from, Item *to) {
    Stretch places = places_of(work, part);
    if (part.count <= FEW || are_equal(from + part.first, part.count)) {
        if (from == work->items) return;
        memcpy(to + part.first, from + part.first, part.count * sizeof *to);
        memcpy(to + places.first, from + places.first, part.count * sizeof *to);
        return;
    }
    places.shift = part.shift = split_widest_shift(from + part.first, part.count);
    order_stretch(from, to, part);
    order_stretch(from, to, places);
    match_part(work, half_of(part, false), to, from);
    match_part(work, half_of(part, true), to, from);
}

static void finish_part(void *context, size_t index) {
    const Matching *work = context;
    match_part(work, work->parts[index], work->items, work->spare);
}

// Orders the first `count` parts, and their places, each by its shift.
static bool order_parts(Matching *work, size_t count, Error *error) {
    Stretch stretches[PARTS];
    for (size_t i = 0; i < count; i++) {
        stretches[2 * i] = work->parts[i];
        stretches[2 * i + 1] = places_of(work, work->parts[i]);
    }
    Item *from = work->items;
    work->items = work->spare;
    work->spare = from;
    return order_stretches(from, work->items, stretches, 2 * count, error);
}

bool match_colours(Item *items, uint32_t count, Error *error) {
    Matching work = {items, items + 2 * (size_t)count, count, {{0, count, 0}}};
    // Where a cut falls among equals, both sides must break the tie alike.
    for (int c = 3; c--;) {
        work.parts[0].shift = key_shift(c);
        if (!order_parts(&work, 1, error)) return false;
    }
    for (size_t parts = 1; parts < PARTS; parts *= 2) {
        for (Stretch *part = work.parts; part < work.parts + parts; part++)
            part->shift = split_widest_shift(work.items + part->first, part->count);
        if (!order_parts(&work, parts, error)) return false;
        for (size_t i = 2 * parts; i--;) work.parts[i] = half_of(work.parts[i / 2], i % 2);
    }
    parallel_for(PARTS, finish_part, &work);
    return true;
}
