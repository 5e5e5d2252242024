// How far a pixel may go, and what its trip costs. Every kernel that swaps asks here.

// Whether any pixel is kept from any place.
#define CONFINED (REACH || FADE)

// With a fade, the plane of reaches follows that of the origins in their buffer.
INLINE global uint *reaches_of(Grid grid, global uint *origins) {
    return origins + cell_at(grid, 0, grid.height + BORDER_ROWS);
}

// From a word of that plane. Each stands in both halves of the result, as a place has x and y.
INLINE Word place_reach(Word reaches) { return (reaches & 0xFFFF) | reaches << 16; }
INLINE Word pixel_reach(Word reaches) { return (reaches & 0xFFFF0000U) | reaches >> 16; }

// The word of a place, once the pixel that had the word `arriving` is in it.
#define REACHES_WITH(reaches, arriving) (((reaches)&0xFFFF) | ((arriving)&0xFFFF0000U))

// One end of a trip. `reach` is from place_reach or pixel_reach, and has a use only with a fade.
typedef struct {
    Word place, reach;
} End;

// Whether two pixels, which began at `from_a` and `from_b`, may go to `to_a` and `to_b`. A fade
// holds a trip to the lesser reach of its two ends.
INLINE Int trips_allowed(Grid grid, End from_a, End to_a, End from_b, End to_b) {
    Word reach_a =
        FADE ? (from_a.reach < to_a.reach ? from_a.reach : to_a.reach) : grid.reach * 0x10001;
    Word reach_b =
        FADE ? (from_b.reach < to_b.reach ? from_b.reach : to_b.reach) : grid.reach * 0x10001;
#if SPAN > 1
#define PAST_REACH(a, b, reach) SETTLED(((a) > (b) ? (a) : (b)) - ((a) < (b) ? (a) : (b)) > (reach))
    return SETTLED(as_int8(PAST_REACH(as_ushort16(from_a.place), as_ushort16(to_a.place),
                                      as_ushort16(reach_a)) |
                           PAST_REACH(as_ushort16(from_b.place), as_ushort16(to_b.place),
                                      as_ushort16(reach_b))) == 0);
#else
    return WITHIN_REACH(reach_a >> 16, from_a.place, to_a.place) &
           WITHIN_REACH(reach_b >> 16, from_b.place, to_b.place);
#endif
}

// A place, with the origin of the pixel in it and, with a fade, its word of the reaches.
typedef struct {
    Word place, origin, reaches;
} Site;

INLINE Int swap_in_reach(Grid grid, Site a, Site b) {
    return trips_allowed(
        grid, (End){a.origin, pixel_reach(a.reaches)}, (End){b.place, place_reach(b.reaches)},
        (End){b.origin, pixel_reach(b.reaches)}, (End){a.place, place_reach(a.reaches)});
}

// These two fill a site in. One that read memory and returned it would trip Oclgrind.
INLINE void site_in_span(Site *site, Grid grid, global uint *origins, Span span) {
    site->place = span.places;
    site->origin = span_load(grid, origins, span);
    site->reaches = FADE ? span_load(grid, reaches_of(grid, origins), span) : (Word)0;
}

INLINE void site_in_cells(Site *site, Grid grid, global uint *origins, Int cells, Word places) {
    site->place = places;
    site->origin = gather(origins, cells);
    site->reaches = FADE ? gather(reaches_of(grid, origins), cells) : (Word)0;
}

// Exchanges the origins in the elements that want it and may. Returns those elements.
INLINE Int swap_origins(Grid grid, global uint *origins, Span span_a, Span span_b, Int wanted) {
    Site a, b;
    site_in_span(&a, grid, origins, span_a);
    site_in_span(&b, grid, origins, span_b);
    if (CONFINED) wanted &= swap_in_reach(grid, a, b);
    span_store(grid, origins, span_a, wanted ? b.origin : a.origin);
    span_store(grid, origins, span_b, wanted ? a.origin : b.origin);
    if (!FADE) return wanted;
    global uint *reaches = reaches_of(grid, origins);
    span_store(grid, reaches, span_a, wanted ? REACHES_WITH(a.reaches, b.reaches) : a.reaches);
    span_store(grid, reaches, span_b, wanted ? REACHES_WITH(b.reaches, a.reaches) : b.reaches);
    return wanted;
}

// Exchanges the origins in two cells.
INLINE void swap_two_origins(Grid grid, global uint *origins, int a, int b) {
    uint origin = origins[a];
    origins[a] = origins[b], origins[b] = origin;
    if (!FADE) return;
    global uint *reaches = reaches_of(grid, origins);
    uint2 old = (uint2)(reaches[a], reaches[b]);
    reaches[a] = REACHES_WITH(old.x, old.y), reaches[b] = REACHES_WITH(old.y, old.x);
}

INLINE Halves scaled_place(Grid grid, Word place) {
    return halves_of(TRIP_UNITS(grid, place & 0xFFFF), TRIP_UNITS(grid, place >> 16));
}

// Half the rise in the weighted squares of two pixels' trips, if they swap: origins are to places
// as colours are to goals. Unless it is dithered, no colour can outweigh a fall of 3 * 2^20, so a
// greater one is cut to that.
INLINE Int trips_half_rise(Grid grid, Halves origins_apart, Halves places_apart) {
    Int rise = dot_halves(origins_apart, places_apart) >> (int)grid.trip_shift;
    if (DITHER) return rise;
    return rise < -(3 << 20) ? (Int) - (3 << 20) : rise;
}
