// Cells, places and spans. A span is the pixels that a work-item handles at once: one on a GPU,
// and eight, as explicit vectors, on a CPU. Most kernels are written once, for both.
// A vector has elements; lanes are a subgroup's.

#define INLINE static inline
#define SHARED static __attribute__((noinline)) // one copy of what is long: compiling is slow
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("nounroll")

// A few steps have an instruction on such a CPU that its compiler does not find by itself.
#if SPAN > 1 && defined(__clang__)
#ifdef __AVX2__
#define HAS_AVX2 1
#elif defined(__SSE2__)
#define HAS_SSE2 1
#elif defined(__aarch64__)
#define HAS_NEON 1
#elif defined(__wasm_simd128__)
#define HAS_WASM 1
#endif
#endif
#define HAS_SIMD (HAS_AVX2 || HAS_SSE2 || HAS_NEON || HAS_WASM)

// Where a call would keep a CPU's arrays out of registers. Mesa must not see the attribute.
#if HAS_SIMD
#define HOT static inline __attribute__((always_inline))
#else
#define HOT static inline
#endif

// The same vector. For WebAssembly, clang would merge the steps on either side of it into a form
// that is done element by element, or that no CPU has. Browsers drop a shuffle that moves nothing.
#if HAS_WASM
INLINE uint4 settled(uint4 four) {
    typedef signed char Bytes __attribute__((vector_size(16)));
    Bytes bytes = __builtin_astype(four, Bytes);
    return as_uint4(__builtin_wasm_shuffle_i8x16(bytes, bytes, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
                                                 12, 13, 14, 15));
}
INLINE uint8 both_settled(uint8 eight) { return (uint8)(settled(eight.lo), settled(eight.hi)); }
#define SETTLED(vector) __builtin_astype(both_settled(as_uint8(vector)), __typeof__(vector))
#else
#define SETTLED(vector) (vector)
#endif

INLINE int sum_of(int4 four) { return four.x + four.y + four.z + four.w; }

// A bit for each element that is true.
INLINE uint mask_of(int8 condition) {
#if HAS_AVX2
    return __builtin_ia32_movmskps256(as_float8(condition));
#elif HAS_SSE2
    return __builtin_ia32_movmskps(as_float4(condition.lo)) |
           __builtin_ia32_movmskps(as_float4(condition.hi)) << 4;
#elif HAS_WASM
    return __builtin_wasm_bitmask_i16x8(
        __builtin_wasm_narrow_s_i16x8_i32x4(condition.lo, condition.hi));
#else
    int8 bits = condition & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    return sum_of(bits.lo + bits.hi);
#endif
}

INLINE uint lowest_bit(ulong bits) { return popcount((bits - 1) & ~bits); }

#if SPAN == 1
typedef uint Word;
typedef int Int;
#define AS_WORD(value) ((uint)(value))
#define AS_INT(value) ((int)(value))
#define ANY(condition) (condition)
#define ELEMENT_BITS(condition) (condition)
#define ELEMENTS 0
#define LOAD_WORD(pointer) (*(pointer))
#define LOAD_PRIVATE(pointer) (*(pointer))
#define STORE_WORD(word, pointer) (*(pointer) = (word))
#define STORE_PRIVATE(word, pointer) (*(pointer) = (word))
INLINE Word flip_elements(Word word, uint flip) { return word; }
INLINE uint add_elements(Word word) { return word; }
#else
typedef uint8 Word;
typedef int8 Int;
#define AS_WORD(value) as_uint8(value)
#define AS_INT(value) as_int8(value)
#define ANY(condition) any_element(condition)
#define ELEMENT_BITS(condition) mask_of(condition)
#define ELEMENTS ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
// PoCL breaks vload8 and vstore8 into 64-bit pieces. A packed struct gives one unaligned move.
typedef struct __attribute__((packed)) {
    Word elements;
} Unaligned;
#define LOAD_WORD(pointer) (((const global Unaligned *)(pointer))->elements)
#define LOAD_PRIVATE(pointer) (((const Unaligned *)(pointer))->elements)
#define STORE_WORD(word, pointer) (((global Unaligned *)(pointer))->elements = (word))
#define STORE_PRIVATE(word, pointer) (((Unaligned *)(pointer))->elements = (word))

// any() tests element by element, with a branch for each, on PoCL.
INLINE bool any_element(Int condition) {
#if HAS_AVX2 || HAS_SSE2
    return mask_of(condition);
#elif HAS_WASM
    return __builtin_wasm_bitmask_i32x4(condition.lo | condition.hi);
#else
    ulong4 pairs = as_ulong4(condition);
    ulong2 folded = pairs.lo | pairs.hi;
    return (folded.x | folded.y) != 0;
#endif
}

// Element i takes the value of element i ^ flip.
INLINE Word flip_elements(Word word, uint flip) {
#if HAS_AVX2
    return as_uint8(__builtin_ia32_permvarsi256(as_int8(word), ELEMENTS ^ (int)flip));
#else
    word = flip & 1 ? word.s10325476 : word;
    word = flip & 2 ? word.s23016745 : word;
    return flip & 4 ? word.s45670123 : word;
#endif
}

INLINE uint add_elements(Word word) {
    uint4 folded = word.lo + word.hi;
    return folded.x + folded.y + folded.z + folded.w;
}
#endif

// An empty grid asks a kernel to do nothing; see launch_idle.
INLINE bool is_idle(Grid given) { return given.stride == 0; }

// Lets the compiler fold a size that was given at build time.
INLINE Grid known_grid(Grid grid) {
#ifdef WIDTH
    grid.width = WIDTH;
    grid.height = HEIGHT;
    grid.stride = STRIDE_FOR(WIDTH);
#endif
    return grid;
}

// For one pixel, or for each element.
#define CELL_AT(grid, x, y) (((y) + BORDER_ROWS) * (grid).stride + (x) + BORDER_COLUMNS)

INLINE int cell_at(Grid grid, int x, int y) { return CELL_AT(grid, x, y); }

// Cell 0 is in the border, so it stands for any place outside the image.
INLINE int cell_of(Grid grid, uint place) {
    return place == NOWHERE ? 0 : cell_at(grid, place & 0xFFFF, place >> 16);
}

INLINE bool touches_image(Grid grid, int x, int y) {
    return x > -SPAN && x < grid.width && y >= 0 && y < grid.height;
}

// Element i is the pixel at places[i], or where they lie in a row, the cell first + (i ^ flip).
typedef struct {
    Word places;
    int first; // negative if they are scattered
    uint flip;
} Span;

INLINE Span span_of_places(Grid grid, Word places, uint flip) {
#if SPAN == 1
    return (Span){places, cell_of(grid, places), 0};
#else
    bool scattered = places.s0 == NOWHERE || ANY(places != places.s0 + AS_WORD(ELEMENTS));
    return (Span){flip_elements(places, flip), scattered ? -1 : cell_of(grid, places.s0), flip};
#endif
}

INLINE Word gather(const global uint *from, Int cells) {
#if SPAN == 1
    return from[cells];
#else
    const volatile global uint *plane = from; // eight loads beat the instruction that gathers
    return (Word)(plane[cells.s0], plane[cells.s1], plane[cells.s2], plane[cells.s3],
                  plane[cells.s4], plane[cells.s5], plane[cells.s6], plane[cells.s7]);
#endif
}

#if SPAN > 1
INLINE Int cells_of(int stride, Word places) {
    Word cells = ((places >> 16) + BORDER_ROWS) * stride + (places & 0xFFFF) + BORDER_COLUMNS;
    return AS_INT(places == NOWHERE ? (Word)0 : cells);
}

SHARED Word load_scattered(const global uint *plane, int stride, Word places) {
    return gather(plane, cells_of(stride, places));
}

SHARED void store_scattered(global uint *plane, int stride, Word places, Word word) {
    ROLLED for (int i = 0; i < SPAN; i++) {
        uint place = ((const uint *)&places)[i];
        if (place != NOWHERE)
            plane[cell_of((Grid){.stride = stride}, place)] = ((const uint *)&word)[i];
    }
}
#endif

INLINE Word span_load(Grid grid, const global uint *plane, Span span) {
#if SPAN > 1
    if (span.first < 0) return load_scattered(plane, grid.stride, span.places);
#endif
    return flip_elements(LOAD_WORD(plane + span.first), span.flip);
}

// Some element must be a pixel. A span in a row is written whole, border cells included: no other
// work-item's span holds them, as the border is more than two spans wide.
INLINE void span_store(Grid grid, global uint *plane, Span span, Word word) {
#if SPAN > 1
    if (span.first < 0) {
        store_scattered(plane, grid.stride, span.places, word);
        return;
    }
#endif
    STORE_WORD(flip_elements(word, span.flip), plane + span.first);
}

// Asks for a cell before it is needed, where a CPU cannot follow so many rows at once. It may lie
// past the plane. OpenCL's own prefetch does nothing on PoCL.
#define CELLS_AHEAD 64
INLINE void fetch_ahead(const global uint *cell) {
#if HAS_SIMD
    __builtin_prefetch((const void *)(size_t)cell);
#endif
}

// The tasks, of `count`, that fall to this work-item.
typedef struct {
    uint first, end, step;
} Share;

// A CPU thread wants one stretch of memory; neighbouring GPU lanes want neighbouring tasks.
INLINE Share share_of(uint count) {
    uint item = get_global_id(0), items = get_global_size(0);
    if (SPAN == 1) return (Share){item, count, items};
    uint each = (count + items - 1) / items;
    return (Share){item * each, min(count, item * each + each), 1};
}

#define FOR_SHARE(task, share) for (uint task = share.first; task < share.end; task += share.step)

// The number whose bits, other than a zero at `bit` (a power of two), are those of `value`.
INLINE uint insert_zero(uint value, uint bit) { return value + (value & -bit); }

// The same for each of a clique's pivots, which numbers the cliques.
INLINE uint insert_zeros(uint value, uint bits) {
    UNROLL for (int i = 0; i < CLIQUE_BITS; i++) {
        value = insert_zero(value, bits & -bits);
        bits &= bits - 1;
    }
    return value;
}
