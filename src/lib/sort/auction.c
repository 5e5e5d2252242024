// Makes an assignment of evenly spread points to the grid all but exact. Swaps cannot, as
// the last gains lie in long cycles. It is Bertsekas's auction, held in each block of the grid, in
// which a point bids only for the places near the one that it was given.
#include "base/parallel.h"
#include "lib/sort/map.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    SIDE = 64, // of a block
    REACH = 4, // of a point's bids
    PITCH = SIDE + 2 * REACH,
    PLACES = PITCH * PITCH, // with a rim that is not for sale
    FINE = 64,              // steps to a cell
    NOBODY = 0,             // a place in the rim
};

static const int64_t NOT_FOR_SALE = INT64_MAX / 2;

// A point is known by the place that it was given.
typedef struct {
    int32_t offsets[PLACES][MAP_AXES]; // of each point from that place
    int64_t prices[PLACES];
    uint16_t holders[PLACES];
    uint32_t cells[PLACES], sources[PLACES]; // of each place in the grid, and of its point
} Auction;

// The point takes its best place, and raises the price until its second best is better by `least`.
// Returns the point that it outbid.
static uint16_t bid(Auction *auction, uint16_t point, int64_t least) {
    int64_t squares[MAP_AXES][2 * REACH + 1];
    for (int c = 0; c < MAP_AXES; c++)
        for (int i = -REACH; i <= REACH; i++) {
            int64_t apart = auction->offsets[point][c] - i * FINE;
            squares[c][i + REACH] = apart * apart;
        }
    int64_t best = NOT_FOR_SALE, second = NOT_FOR_SALE;
    int chosen = point;
    for (int y = -REACH; y <= REACH; y++) {
        for (int x = -REACH; x <= REACH; x++) {
            int place = point + y * PITCH + x;
            int64_t cost = squares[0][x + REACH] + squares[1][y + REACH] + auction->prices[place];
            if (cost >= second) continue;
            second = MAX(cost, best);
            if (cost < best) best = cost, chosen = place;
        }
    }
    auction->prices[chosen] += (second < NOT_FOR_SALE ? second - best : 0) + least;
    uint16_t outbid = auction->holders[chosen];
    auction->holders[chosen] = point;
    return outbid;
}

// Large raises find the prices roughly and soon, and ever smaller ones refine them.
static void hold_auction(Auction *auction) {
    enum { FIRST_RAISE = 8 * FINE * FINE, LAST_RAISE = 32, FALL = 4 };
    for (int64_t raise = FIRST_RAISE; raise >= LAST_RAISE; raise /= FALL) {
        for (size_t i = 0; i < PLACES; i++) auction->holders[i] = NOBODY;
        for (size_t i = 0; i < PLACES; i++) {
            uint16_t point = auction->prices[i] < NOT_FOR_SALE ? (uint16_t)i : NOBODY;
            while (point != NOBODY) point = bid(auction, point, raise);
        }
    }
}

typedef struct {
    const Map *map;
    const Keys *keys;
    uint32_t *sources;
    int32_t shift; // of the blocks, up and to the left
    uint32_t across;
    atomic_bool failed;
    Error *error; // for the first to fail
} Round;

static void auction_block(void *context, size_t index) {
    Round *round = context;
    const Grid *grid = &round->keys->grid;
    int32_t left = (int32_t)(index % round->across) * SIDE - round->shift;
    int32_t top = (int32_t)(index / round->across) * SIDE - round->shift;
    Error error;
    Auction *auction = allocate(1, sizeof *auction, &error);
    if (!auction) {
        if (!atomic_exchange(&round->failed, true)) *round->error = error;
        return;
    }
    uint32_t *cells = auction->cells, *sources = auction->sources;
    int64_t sums[MAP_AXES] = {0}, count = 0;
    for (size_t i = 0; i < PLACES; i++) auction->prices[i] = NOT_FOR_SALE;
    for (int32_t y = MAX(top, 0); y < MIN(top + SIDE, grid->height); y++) {
        for (int32_t x = MAX(left, 0); x < MIN(left + SIDE, grid->width); x++) {
            if (!(round->keys->keys[grid_cell(grid, x, y)] & KEY_MOVABLE)) continue;
            int32_t i = (y - top + REACH) * PITCH + x - left + REACH;
            cells[i] = place_index(grid, place_at(x, y));
            sources[i] = round->sources[cells[i]];
            auction->prices[i] = 0;
            count++;
            for (int c = 0; c < MAP_AXES; c++) {
                int64_t level = map_level(round->map->points[sources[i]], c);
                int64_t at = level * FINE * (c ? grid->height : grid->width) / MAP_LEVELS;
                sums[c] += auction->offsets[i][c] = (int32_t)at - (c ? y : x) * FINE;
            }
        }
    }
    // A shift of all the points changes no choice, but it would take the prices long to undo.
    for (size_t i = 0; count && i < PLACES; i++)
        for (int c = 0; !auction->prices[i] && c < MAP_AXES; c++)
            auction->offsets[i][c] -= (int32_t)(sums[c] / count);
    hold_auction(auction);
    for (size_t i = 0; i < PLACES; i++)
        if (auction->holders[i] != NOBODY) round->sources[cells[i]] = sources[auction->holders[i]];
    free(auction);
}

// The second round mends the first's seams, and lets a point go farther.
bool map_auction(const Map *map, const Keys *keys, uint32_t *sources, Error *error) {
    const Grid *grid = &keys->grid;
    for (int32_t i = 0; i < 2; i++) {
        Round round = {map, keys, .shift = grid_longer_side(grid) > SIDE ? i * SIDE / 2 : 0,
                       .error = error};
        round.sources = sources;
        round.across = (uint32_t)divide_up((uint64_t)grid->width + round.shift, SIDE);
        parallel_for(round.across * divide_up((uint64_t)grid->height + round.shift, SIDE),
                     auction_block, &round);
        if (round.failed) return false;
    }
    return true;
}
