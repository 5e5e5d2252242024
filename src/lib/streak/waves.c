#include "lib/streak/waves.h"

#include "lib/streak/chance.h"

enum { ONE = 1 << 12 };

static int64_t ease(int64_t t) { return t * t * (3 * ONE - 2 * t) / ONE / ONE; }
static int64_t blend(int64_t a, int64_t b, int64_t t) { return (a * (ONE - t) + b * t) / ONE; }

// Heights are drawn on a lattice, and this is the one between two of its rows.
static int64_t height_at(Random source, uint32_t column, uint32_t row, int64_t down) {
    return blend(chance_below(source, row << 16 | column, ONE),
                 chance_below(source, (row + 1) << 16 | column, ONE), down);
}

// Borders sway by up to a band, over two. The sway's slope then stays under 1, so none folds back.
void waves_mark(const Paths *paths, uint32_t length, uint32_t first, uint32_t count, Cell *cells) {
    const Random source = random_for(paths->seed, FOR_WAVES);
    const uint32_t pitch = 2 * length, width = (uint32_t)paths->width;
    for (uint32_t i = 0, x = first % width, y = first / width; i < count;) {
        uint32_t column = x / pitch;
        int64_t down = ease(y % pitch * ONE / pitch);
        int64_t left = height_at(source, column, y / pitch, down);
        int64_t right = height_at(source, column + 1, y / pitch, down);
        for (uint32_t k = x % pitch; k < pitch && i < count; k++, x++, i++) {
            int64_t sway = blend(left, right, ease(k * ONE / pitch));
            uint32_t phase = paths_phase(paths, (int32_t)x, (int32_t)y, length);
            if ((phase + sway * PHASE_ONE / ONE) & PHASE_ONE) cells[i] |= CELL_BAND;
        }
    }
}
