// Finding partners, for keys and vectors alike. It has no kernel, so no race.

// The number whose bits, other than a zero at `bit` (a power of two), are those of `value`.
INLINE uint insert_zero(uint value, uint bit) { return value + (value & -bit); }

INLINE uint insert_zeros(uint value, uint bits) {
    UNROLL for (int i = 0; i < CLIQUE_BITS; i++) {
        value = insert_zero(value, bits & -bits);
        bits &= bits - 1;
    }
    return value;
}
