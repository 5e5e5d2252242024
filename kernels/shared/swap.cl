// What all the swapping kernels share: colours, the score of a swap, and the count of swaps.

// With wrapped edges, the image is rotated before its pixels are paired.
INLINE Int rolled(Grid grid, Int at, int roll, int side) {
    return !WRAP ? at : at + roll >= side ? at + roll - side : at + roll;
}

// Two small signed numbers for each pixel of a span. A CPU keeps them in the halves of a word, and
// so does twice the work with each instruction; a GPU keeps them in two registers.
#if SPAN == 1
typedef int2 Halves;
typedef int Half;

INLINE Halves halves_of(Word first, Word second) { return (int2)(first, second); }
INLINE Word first_half(Halves halves) { return halves.x; }
INLINE Word second_half(Halves halves) { return halves.y; }
INLINE Halves halves_exchanged(Halves halves) { return halves.yx; }
INLINE Halves choose_halves(Int condition, Halves yes, Halves no) { return condition ? yes : no; }
INLINE Int dot_halves(Halves a, Halves b) { return a.x * b.x + a.y * b.y; }
#else
typedef short16 Halves;
typedef short Half;

// These three are for numbers that are not negative.
INLINE Halves halves_of(Word first, Word second) { return as_short16(first | second << 16); }
INLINE Word first_half(Halves halves) { return as_uint8(halves) & 0xFFFF; }
INLINE Word second_half(Halves halves) { return as_uint8(halves) >> 16; }

// The low halves of two words, side by side, and the high ones.
#if HAS_WASM
INLINE Word blend_halves(Word low, Word high) {
    const Halves is_high = as_short16((Word)0xFFFF0000U);
    return SETTLED(as_uint8(is_high ? as_short16(SETTLED(high)) : as_short16(SETTLED(low))));
}
INLINE Word low_halves(Word a, Word b) { return blend_halves(a, b << 16); }
INLINE Word high_halves(Word a, Word b) { return blend_halves(a >> 16, b); }
#else
INLINE Word low_halves(Word a, Word b) { return (a & 0xFFFF) | b << 16; }
INLINE Word high_halves(Word a, Word b) { return a >> 16 | (b & 0xFFFF0000U); }
#endif

INLINE Halves halves_exchanged(Halves halves) { return halves.s1032547698badcfe; }

INLINE Halves choose_halves(Int condition, Halves yes, Halves no) {
    return as_short16(condition ? as_int8(yes) : as_int8(no));
}

INLINE Int dot_halves(Halves a, Halves b) {
#if HAS_AVX2
    return __builtin_ia32_pmaddwd256(a, b);
#elif HAS_SSE2
    return (int8)(__builtin_ia32_pmaddwd128(a.lo, b.lo), __builtin_ia32_pmaddwd128(a.hi, b.hi));
#elif HAS_WASM
    return (int8)(__builtin_wasm_dot_s_i32x4_i16x8(a.lo, b.lo),
                  __builtin_wasm_dot_s_i32x4_i16x8(a.hi, b.hi));
#elif HAS_NEON
    int16 products = __builtin_convertvector(a, int16) * __builtin_convertvector(b, int16);
    return products.even + products.odd;
#else
    int8 x = as_int8(a), y = as_int8(b);
    return (x << 16 >> 16) * (y << 16 >> 16) + (x >> 16) * (y >> 16);
#endif
}
#endif

INLINE Halves least_halves(Halves a, Halves b) { return a < b ? a : b; }
INLINE Halves most_halves(Halves a, Halves b) { return a > b ? a : b; }

INLINE Halves halves_apart(Halves a, Halves b) {
#if HAS_SIMD && __clang_major__ >= 14
    return __builtin_elementwise_abs(a - b);
#else
    return most_halves(a - b, -(a - b));
#endif
}

typedef struct {
    Halves c0_c1, c2; // the last half is zero
} Colour;

INLINE Word channel_of(Word key, int channel) {
    return key >> (channel == 0 ? KEY_SHIFT_0 : channel == 1 ? KEY_SHIFT_1 : KEY_SHIFT_2) & KEY_MAX;
}

// The three channels, and 1 if the key is present.
INLINE uint4 channels_of(uint key) {
    uint4 shifts = (uint4)(KEY_SHIFT_0, KEY_SHIFT_1, KEY_SHIFT_2, KEY_PRESENT_BIT);
    return (uint4)key >> shifts & (uint4)(KEY_MAX, KEY_MAX, KEY_MAX, 1);
}

INLINE Word key_of_channels(Word c0, Word c1, Word c2) {
    return c0 << KEY_SHIFT_0 | c1 << KEY_SHIFT_1 | c2 << KEY_SHIFT_2;
}

INLINE Colour colour_of(Word key) {
    return (Colour){halves_of(channel_of(key, 0), channel_of(key, 1)),
                    halves_of(channel_of(key, 2), 0)};
}

INLINE Word key_of(Colour colour) {
    return key_of_channels(first_half(colour.c0_c1), second_half(colour.c0_c1),
                           first_half(colour.c2));
}

INLINE Colour colour_minus(Colour a, Colour b) { return (Colour){a.c0_c1 - b.c0_c1, a.c2 - b.c2}; }

INLINE Colour choose_colour(Int condition, Colour yes, Colour no) {
    return (Colour){choose_halves(condition, yes.c0_c1, no.c0_c1),
                    choose_halves(condition, yes.c2, no.c2)};
}

// Within ±3 * 2^20.
INLINE Int colour_dot(Colour a, Colour b) {
    return dot_halves(a.c0_c1, b.c0_c1) + dot_halves(a.c2, b.c2);
}

INLINE Int squared_distance(Colour a, Colour b) {
    Colour difference = colour_minus(a, b);
    return colour_dot(difference, difference);
}

// A highlight gains more by leaving a dark place than a flat place loses by taking it in, but there
// it would sit as a sparkle. So a place whose pixel fits is kept from one that fits far worse.
// Only a small disc does so: a large one has to shift whole areas.
#define SPARES_FLATS(grid) (SMALL_DISC && (grid).has_flats)
#define SPOILS(arriving_cost, leaving_cost)                                                        \
    ((arriving_cost) > SPOIL_TIMES * (leaving_cost) + SPOIL_LEAST)

INLINE Int swap_spoils(Colour a, Colour b, Colour goal_a, Colour goal_b) {
    return SPOILS(squared_distance(b, goal_a), squared_distance(a, goal_a)) |
           SPOILS(squared_distance(a, goal_b), squared_distance(b, goal_b));
}

// Addition commutes, so the count does not depend on the order of work-items.
COLLECTIVE void tally_swaps(Subgroup group, global uint *tallies, uint swaps) {
    Ballot counted = subgroup_ballot(group, swaps != 0);
    swaps = subgroup_sum(group, swaps);
    if ((int)group.lane == ballot_lsb(counted))
        atomic_add(tallies + get_global_id(0) / LANES % TALLY_SLOTS, swaps);
}
