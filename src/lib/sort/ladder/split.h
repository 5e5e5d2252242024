// Shares pixels out by colour, with a balanced k-d split: always across the channel that varies
// most.
#pragma once

#include "lib/sort/keys/order.h"

// The shift of that channel, judged by a sample.
uint32_t split_widest_shift(const Item *items, uint32_t count);

// Writes the items to `ordered`, in order by that channel.
void split_order(const Item *items, Item *ordered, uint32_t count);

// Shares the pixels among bins. Each half of the colours goes to the half of the bins whose own
// colours lie on that side, so a bin gets pixels near its colour. If the bins have no colours, each
// still gets pixels that are alike.
typedef struct {
    Item *pixels, *spare; // as many as the capacities add up to; both are overwritten
    uint32_t count;
    Item *bins; // each has a colour, and as its `place` an index into the capacities; reordered
    uint32_t bin_count;
    const uint32_t *capacities;
    // Called once for each bin, from any thread. It may overwrite its share and as much of `spare`.
    void (*take)(void *context, uint32_t bin, Item *share, Item *spare);
    void *context;
} Split;

bool split_among_bins(const Split *split, Error *error);
