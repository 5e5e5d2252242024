// Finding partners, and whether a place is in reach: for keys and vectors alike. It has no kernel,
// so no race.

// The number whose bits, other than a zero at `bit` (a power of two), are those of `value`.
INLINE uint insert_zero(uint value, uint bit) { return value + (value & -bit); }

INLINE uint insert_zeros(uint value, uint bits) {
    UNROLL for (int i = 0; i < CLIQUE_BITS; i++) {
        value = insert_zero(value, bits & -bits);
        bits &= bits - 1;
    }
    return value;
}

// For scalars and spans alike. Unsigned wrap-around turns each two-sided test into one.
#define WITHIN_REACH(reach, origin, place)                                                         \
    ((((origin)&0xFFFF) - ((place)&0xFFFF) + (reach) <= 2 * (reach)) &                             \
     (((origin) >> 16) - ((place) >> 16) + (reach) <= 2 * (reach)))
