// A permutation of 0..count-1 that needs no memory. Each step is a bijection modulo 2^bits: an LCG
// with an odd multiplier, then an xorshift, without which the low bits would barely mix. Walking
// the cycle until it is back below the count keeps it one.

INLINE uint shuffled(Shuffle shuffle, uint index) {
    uint mask = (1U << shuffle.bits) - 1, fold = shuffle.bits / 2 + 1;
    do {
        UNROLL for (int step = 0; step < 2; step++) {
            index = (index * shuffle.multiplier[step] + shuffle.increment[step]) & mask;
            index ^= index >> fold;
        }
    } while (index >= shuffle.count);
    return index;
}
