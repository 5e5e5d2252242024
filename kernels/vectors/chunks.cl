// Vectors, and the distances between them. The items never move: a cell's origin says which it
// holds. This has no kernel, so no race.

typedef short16 Chunk;

// Every function of this program is handed arrays.
#undef INLINE
#define INLINE HOT

typedef struct {
    Grid grid;
    uint pitch, wraps;       // the chunks in a vector; whether the edges wrap
    const global uint *keys; // a plane, for its flags alone
    global uint *origins;
    const global Chunk *items; // by origin, in row order
    global Chunk *goals;       // by place, likewise
} Field;

// For one place or eight.
#define VECTOR_AT(field, place)                                                                    \
    ((((place) >> 16) * (uint)(field)->grid.width + ((place)&0xFFFF)) * (field)->pitch)

// The items lie all over memory, so a CPU asks for each a while before it needs it.
INLINE void fetch_vector(const Field *field, uint at, uint chunks) {
    fetch_ahead((const global uint *)(field->items + at));
    fetch_ahead((const global uint *)(field->items + at + chunks - 1));
}

typedef union {
    uint8 all;
    uint each[8];
} Eight;

#define EIGHT(array)                                                                               \
    ((uint8)(array[0], array[1], array[2], array[3], array[4], array[5], array[6], array[7]))

// PoCL breaks convert_int16 and convert_short16 into small pieces.
#if HAS_SIMD
#define WIDENED(chunk) __builtin_convertvector(chunk, int16)
#define NARROWED(sums) __builtin_convertvector(sums, short16)
#else
#define WIDENED(chunk) convert_int16(chunk)
#define NARROWED(sums) convert_short16(sums)
#endif

// A squared distance so far: eight parts of it on a CPU, and the whole on a GPU.
INLINE Word squares_of(Chunk a, Chunk b) {
#if HAS_AVX2
    return as_uint8(__builtin_ia32_pmaddwd256(a - b, a - b));
#elif HAS_SSE2
    Chunk apart = a - b;
    return as_uint8((int8)(__builtin_ia32_pmaddwd128(apart.lo, apart.lo),
                           __builtin_ia32_pmaddwd128(apart.hi, apart.hi)));
#elif HAS_WASM
    Chunk apart = a - b;
    return as_uint8((int8)(__builtin_wasm_dot_s_i32x4_i16x8(apart.lo, apart.lo),
                           __builtin_wasm_dot_s_i32x4_i16x8(apart.hi, apart.hi)));
#else
    int16 apart = WIDENED(a) - WIDENED(b);
    uint16 squares = as_uint16(apart) * as_uint16(apart);
    uint8 pairs = squares.even + squares.odd;
#if SPAN > 1
    return pairs;
#else
    uint4 fours = pairs.lo + pairs.hi;
    return fours.x + fours.y + fours.z + fours.w;
#endif
#endif
}

// The sums of neighbouring elements, in the order that a CPU has one instruction for.
INLINE uint8 folded(uint8 a, uint8 b) {
#if HAS_AVX2
    return as_uint8(__builtin_ia32_phaddd256(as_int8(a), as_int8(b)));
#else
    return (uint8)(a.s02, b.s02, a.s46, b.s46) + (uint8)(a.s13, b.s13, a.s57, b.s57);
#endif
}

// Element i is the sum of the parts of word i.
INLINE uint8 totals_of(const Word words[8]) {
#if SPAN == 1
    return EIGHT(words);
#else
    uint8 low = folded(folded(words[0], words[1]), folded(words[2], words[3]));
    uint8 high = folded(folded(words[4], words[5]), folded(words[6], words[7]));
    return (uint8)(low.lo, high.hi) + (uint8)(low.hi, high.lo);
#endif
}

// `at` is less than a side past either end.
INLINE int wrapped(int at, int side) { return at < 0 ? at + side : at >= side ? at - side : at; }
