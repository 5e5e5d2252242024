// Hides the seams where a picture's opposite edges meet, when its edges wrap.
//
// A small radius keeps any long edge as it finds it, and so would keep a seam. Eddies along the
// seam wind its two sides into each other, until it is an outline like any other, and seldom at the
// edge.
#include "lib/sort/pyramid.h"

#include <stdlib.h>

enum {
    LAYERS = 3,       // of eddies, each two thirds as wide as the last
    RADIUS_SHARE = 6, // the widest have that share of the shorter side
    LEAST_RADIUS = 3,
    TURN = 1 << 12,
};

typedef struct {
    int32_t x, y;
} Point;

// The summed steps between the lines `at` and `at` - 1, which are columns or else rows.
static uint64_t step_across(const Keys *keys, bool columns, int32_t at) {
    const Grid *grid = &keys->grid;
    int32_t side = columns ? grid->width : grid->height, before = (at + side - 1) % side;
    uint64_t sum = 0;
    for (int32_t i = 0; i < (columns ? grid->height : grid->width); i++) {
        uint32_t a = keys->keys[columns ? grid_cell(grid, at, i) : grid_cell(grid, i, at)];
        uint32_t b = keys->keys[columns ? grid_cell(grid, before, i) : grid_cell(grid, i, before)];
        if (a & b & KEY_MOVABLE) sum += integer_sqrt(keys_squared_distance(a, b));
    }
    return sum;
}

// The step across the edge is over a third more than those just inside it.
static bool has_seam(const Keys *keys, bool columns) {
    int32_t last = (columns ? keys->grid.width : keys->grid.height) - 1;
    return 3 * step_across(keys, columns, 0) >
           2 * (step_across(keys, columns, 1) + step_across(keys, columns, last));
}

typedef struct {
    Keys *keys;
    uint32_t *sources;
    uint32_t *ring; // the movable places of the ring in hand, in order round it
    Item *moving;   // their keys and sources
} Stirring;

// The pixels from `radius` up to `radius` + 1 away. It walks one quarter, four times.
static uint32_t list_ring(const Stirring *work, Point centre, int32_t radius) {
    const Grid *grid = &work->keys->grid;
    const int64_t inner = (int64_t)radius * radius, outer = inner + 2LL * radius + 1;
    uint32_t count = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        for (int64_t x = radius, y = 0; x > 0;) {
            Point at = {(int32_t)x, (int32_t)y};
            for (int i = 0; i < quarter; i++) at = (Point){-at.y, at.x};
            at = (Point){(centre.x + at.x + 2 * grid->width) % grid->width,
                         (centre.y + at.y + 2 * grid->height) % grid->height};
            if (work->keys->keys[grid_cell(grid, at.x, at.y)] & KEY_MOVABLE)
                work->ring[count++] = place_at(at.x, at.y);
            if ((x - 1) * (x - 1) + y * y >= inner) {
                x--;
            } else {
                y++;
                if (x * x + y * y >= outer) x--;
            }
        }
    }
    return count;
}

// Each ring turns as a whole, the inner ones by up to `twist`, and the outermost not at all.
static void make_eddy(const Stirring *work, Point centre, int32_t radius, int64_t twist) {
    const Grid *grid = &work->keys->grid;
    uint32_t *keys = work->keys->keys;
    for (int32_t ring = 1; ring < radius; ring++) {
        uint32_t count = list_ring(work, centre, ring);
        int64_t rest = TURN - (int64_t)TURN * ring / radius * ring / radius;
        int64_t shift = count + count * twist * rest / TURN * rest / TURN / TURN;
        for (uint32_t i = 0; i < count; i++)
            work->moving[(i + shift) % count] =
                (Item){keys[place_cell(grid, work->ring[i])],
                       work->sources[place_index(grid, work->ring[i])]};
        for (uint32_t i = 0; i < count; i++) {
            keys[place_cell(grid, work->ring[i])] = work->moving[i].key;
            work->sources[place_index(grid, work->ring[i])] = work->moving[i].place;
        }
    }
}

// The eddies turn each way in turn, so that the seam swings from side to side.
static void stir_seam(const Stirring *work, bool columns, int32_t radius, Random *random) {
    int32_t length = columns ? work->keys->grid.height : work->keys->grid.width;
    int32_t count = 2 * MAX(length * 3 / 8 / radius, 1),
            start = (int32_t)random_below(random, (uint32_t)length);
    for (int32_t i = 0; i < count; i++) {
        int32_t own = radius - (int32_t)random_below(random, (uint32_t)radius / 3);
        int32_t along = (int32_t)((start + (int64_t)i * length / count) % length);
        int32_t aside = (int32_t)random_below(random, (uint32_t)own) - own / 2;
        int64_t twist = TURN * 3 / 16 + random_below(random, TURN / 8);
        make_eddy(work, columns ? (Point){aside, along} : (Point){along, aside}, own,
                  i % 2 ? twist : -twist);
    }
}

bool seams_stir(Keys *keys, uint64_t seed, uint32_t **sources, Error *error) {
    int32_t radius = MIN(keys->grid.width, keys->grid.height) / RADIUS_SHARE;
    *sources = NULL;
    if (radius < LEAST_RADIUS) return true;
    const bool seams[] = {has_seam(keys, false), has_seam(keys, true)};
    if (!seams[0] && !seams[1]) return true;
    // A quarter of a ring takes a step up or inward for each pixel.
    size_t longest = 8 * ((size_t)radius + 1);
    Stirring work = {keys, *sources = allocate(grid_pixels(&keys->grid), sizeof **sources, error),
                     allocate(longest, sizeof *work.ring, error),
                     allocate(longest, sizeof *work.moving, error)};
    bool ok = work.sources && work.ring && work.moving;
    if (ok) origins_reset(&keys->grid, work.sources);
    Random random = random_for(seed, 1ULL << 34);
    for (int layer = 0; ok && layer < LAYERS && radius >= LEAST_RADIUS;
         layer++, radius = radius * 2 / 3)
        for (int columns = 0; columns < 2; columns++)
            if (seams[columns]) stir_seam(&work, columns, radius, &random);
    free(work.ring);
    free(work.moving);
    return ok;
}
