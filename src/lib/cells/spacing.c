// Parts the copies of a photomosaic's pictures. A sort gathers them, as neighbours want much the
// same, and it gathers like errors into blotches. So cells whose goals are alike trade pictures,
// under fines for a copy nearby. The fines rise slowly, so that the cheapest trades are made first.
#include "base/maths.h"
#include "lib/cells/mosaic.h"

#include <stdlib.h>

void mosaic_find_around(const Mosaic *mosaic, uint32_t cell, size_t count, uint32_t *around) {
    static const int8_t steps[NEARBY][2] = {
        {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1},  {-1, 1},  {1, -1}, {-1, -1}, {2, 0},  {-2, 0},
        {0, 2}, {0, -2}, {2, 1}, {-2, 1}, {2, -1}, {-2, -1}, {1, 2},  {-1, 2},  {1, -2}, {-1, -2}};
    const uint32_t column = cell % mosaic->columns, row = cell / mosaic->columns;
    for (size_t i = 0; i < count; i++) {
        uint32_t x = column + steps[i][0], y = row + steps[i][1];
        around[i] =
            x < mosaic->columns && y < mosaic->rows ? y * mosaic->columns + x : PIXSORT_EMPTY;
    }
}

int64_t mosaic_fine(const Mosaic *mosaic, const Fines *fines, const uint32_t *holds,
                    const uint32_t *around, uint32_t picture) {
    int64_t sum = 0;
    for (size_t i = 0; i < NEARBY; i++) {
        uint32_t other = around[i] == PIXSORT_EMPTY ? PIXSORT_EMPTY : holds[around[i]];
        if (other == PIXSORT_EMPTY || mosaic->kin[other] != mosaic->kin[picture]) continue;
        sum += i >= TOUCHING      ? fines->nearby
               : i >= BESIDE      ? fines->touching
               : other == picture ? fines->twin
                                  : fines->beside;
    }
    return sum;
}

bool mosaic_has_twins(const Mosaic *mosaic, const uint32_t *holds) {
    const size_t columns = mosaic->columns;
    for (size_t y = 0; y < mosaic->rows; y++, holds += columns)
        for (size_t x = 0; x < columns; x++)
            if ((x && holds[x] == holds[x - 1]) || (y && holds[x] == (holds - columns)[x]))
                return true;
    return false;
}

enum {
    AXES = 3, // the first numbers of a look, which are its mean colour
    // With a lower number, colours would be truer from afar, but a face would drown in grain.
    BLOTCH_SHARE = 8,
    ROUNDS = 24,
    STRICT_ROUNDS = 4, // the last
    LEAST_TRIES = 6,
    MOST_TRIES = 32, // of a cell in a round
    ALL_TRIES = 1 << 19,
};

typedef struct {
    int32_t misfit;     // of its picture, as a squared distance from its goal
    int32_t cast[AXES]; // the errors in mean colour around it, those beside it counted twice
} Seat;

typedef struct {
    const Mosaic *mosaic;
    uint32_t *holds, *origins;
    const uint32_t *order; // the cells, so that like goals lie near
    Seat *seats;
    uint32_t cells;
    Fines fines;
    Random random;
} Parting;

// Adds the cell's picture to the figures, or with a `sign` of -1 takes it out.
static void count_in(const Parting *job, uint32_t cell, int sign) {
    const Look *look = &job->mosaic->looks[job->holds[cell]], *goal = &job->mosaic->goals[cell];
    uint32_t around[TOUCHING];
    mosaic_find_around(job->mosaic, cell, TOUCHING, around);
    job->seats[cell].misfit = look_distance(look, goal);
    for (size_t i = 0; i < TOUCHING; i++)
        for (size_t c = 0; around[i] != PIXSORT_EMPTY && c < AXES; c++)
            job->seats[around[i]].cast[c] +=
                (i < BESIDE ? 2 : 1) * sign * (look->of[c] - goal->of[c]);
}

// What the picture would pay in that cell, if the cell `but` were to lose its own.
static int64_t fines_at(const Parting *job, uint32_t picture, uint32_t cell, uint32_t but) {
    uint32_t around[NEARBY];
    mosaic_find_around(job->mosaic, cell, NEARBY, around);
    for (size_t i = 0; i < NEARBY; i++) around[i] = around[i] == but ? PIXSORT_EMPTY : around[i];
    return mosaic_fine(job->mosaic, &job->fines, job->holds, around, picture);
}

// What a swap would cost, fines aside. A picture's error costs more where those around it err
// alike.
static int64_t cost_of_swap(const Parting *job, uint32_t one, uint32_t other) {
    const Look *first = &job->mosaic->looks[job->holds[one]],
               *second = &job->mosaic->looks[job->holds[other]];
    const Seat *here = &job->seats[one], *there = &job->seats[other];
    int64_t blotches = 0;
    for (size_t c = 0; c < AXES; c++)
        blotches += (int64_t)(second->of[c] - first->of[c]) * (here->cast[c] - there->cast[c]);
    return blotches / BLOTCH_SHARE + look_distance(first, &job->mosaic->goals[other]) -
           here->misfit + look_distance(second, &job->mosaic->goals[one]) - there->misfit;
}

static void swap(uint32_t *words, uint32_t one, uint32_t other) {
    uint32_t kept = words[one];
    words[one] = words[other];
    words[other] = kept;
}

// Any octave of distances in the order is as likely as any other.
static uint32_t draw_partner(Parting *job, uint32_t place) {
    uint32_t reach = 4U << random_below(&job->random, ceil_log2(job->cells));
    uint32_t first = place - MIN(place, reach), end = MIN(place + reach, job->cells);
    return job->order[first + random_below(&job->random, end - first)];
}

static void improve(Parting *job, uint32_t place, uint32_t tries) {
    const uint32_t cell = job->order[place], own = job->holds[cell];
    const int64_t fines = fines_at(job, own, cell, cell);
    int64_t best = 0;
    uint32_t chosen = cell;
    for (uint32_t i = 0; i < tries; i++) {
        uint32_t other = draw_partner(job, place), theirs = job->holds[other];
        int64_t change = theirs == own ? 0 : cost_of_swap(job, cell, other) - fines;
        if (change >= best) continue;
        change += fines_at(job, own, other, cell) + fines_at(job, theirs, cell, other) -
                  fines_at(job, theirs, other, other);
        if (change < best) best = change, chosen = other;
    }
    if (chosen == cell) return;
    count_in(job, cell, -1), count_in(job, chosen, -1);
    swap(job->holds, cell, chosen);
    if (job->origins) swap(job->origins, cell, chosen);
    count_in(job, cell, 1), count_in(job, chosen, 1);
}

bool mosaic_part(const Mosaic *mosaic, uint32_t *holds, uint32_t *origins, Error *error) {
    const uint32_t cells = mosaic->columns * mosaic->rows;
    LookTree *tree = look_tree_create(mosaic->goals, cells, error);
    Seat *seats = tree ? allocate(cells, sizeof *seats, error) : NULL;
    if (seats) {
        Parting job = {mosaic,
                       holds,
                       origins,
                       look_tree_order(tree),
                       seats,
                       cells,
                       .random = random_for(mosaic->seed, 1)};
        for (uint32_t cell = 0; cell < cells; cell++) count_in(&job, cell, 1);
        const uint32_t tries = MIN(MAX(ALL_TRIES / MAX(cells, 1), LEAST_TRIES), MOST_TRIES);
        for (int round = 0; round < ROUNDS; round++) {
            const int64_t least = STRICT_FINES.nearby, fine = least << round * 2 / 5;
            job.fines = round < ROUNDS - STRICT_ROUNDS ? (Fines){3 * fine, 2 * fine, fine, least}
                                                       : STRICT_FINES;
            for (uint32_t place = 0; place < cells; place++) improve(&job, place, tries);
        }
    }
    look_tree_free(tree);
    free(seats);
    return seats;
}

bool mosaic_spread(const Mosaic *mosaic, const uint32_t *holds, uint32_t *origins, Error *error) {
    const uint32_t cells = mosaic->columns * mosaic->rows;
    uint32_t *sorted = allocate(cells, sizeof *sorted, error);
    for (size_t i = 0; sorted && i < cells; i++) sorted[i] = holds[origins[i]];
    bool ok = sorted && mosaic_part(mosaic, sorted, origins, error);
    if (ok && mosaic_has_twins(mosaic, sorted)) // the start has none
        for (uint32_t i = 0; i < cells; i++) origins[i] = i;
    free(sorted);
    return ok;
}
