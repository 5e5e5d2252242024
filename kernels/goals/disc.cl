// Sums over a small disc while moving down the image. Each row is read once, and its weighted sums
// are added to the 2R + 1 totals that it is part of.
#if RADIUS

#define DISC_WIDTH (2 * RADIUS + 1)

INLINE uint disc_weight(int dx, int dy) {
    int d2 = dx * dx + dy * dy;
    if (d2 == 0 || d2 > RADIUS * RADIUS) return 0;
    return (DISC_SCALE + (d2 + 1) / 2) / (d2 + 1) - (RINGS ? RING_FLOOR : 0);
}

typedef struct {
    Word pending[2 * RADIUS]; // the totals of the rows from R - 1 above the last one to R below
} Disc;

// Takes the next row's 2R + 1 samples, and returns the total that they complete: R rows above.
INLINE Word disc_add_row(Disc *disc, const Word *samples) {
    Word sums[RADIUS + 1] = {0}; // by vertical distance
    UNROLL for (int dx = 0; dx <= RADIUS; dx++) {
        Word both = dx ? samples[RADIUS - dx] + samples[RADIUS + dx] : samples[RADIUS];
        UNROLL for (int dy = 0; dy <= RADIUS; dy++) sums[dy] += both * disc_weight(dx, dy);
    }
    Word total = disc->pending[0] + sums[RADIUS];
    UNROLL for (int i = 1; i < 2 * RADIUS; i++) {
        disc->pending[i - 1] = disc->pending[i] + sums[i < RADIUS ? RADIUS - i : i - RADIUS];
    }
    disc->pending[2 * RADIUS - 1] = sums[RADIUS];
    return total;
}

#endif
