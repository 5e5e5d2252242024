// Toward a picture as it is seen from afar. Plain passes come first, where they help.
#include "base/maths.h"
#include "lib/sort/schedule.h"
#include "lib/sort/schedule/modes.h"
#include "lib/sort/schedule/trips.h"

enum {
    OCTAVES = 4, // it takes as many passes, whatever the size
    STIRRED_SHARE = 5,
};

static uint32_t longest_trip(const Schedule *schedule) {
    uint32_t across = grid_longer_side(&schedule->grid) - 1;
    return is_confined(&schedule->options, &schedule->grid) ? MIN(schedule->grid.reach, across)
                                                            : across;
}

// Partners on a lattice are drawn blindly, and lie a pitch apart at least. So they are slow to find
// a pixel its one exact place, and of little use where few pixels move, or not far.
static bool needs_plain_passes(const Schedule *schedule, const Survey *survey) {
    return survey->supply >= SUPPLY_ONE * 3 / 4 || survey->sparse ||
           is_confined(&schedule->options, &schedule->grid);
}

bool dithering_plan(Schedule *schedule, const Survey *survey) {
    if (longest_trip(schedule) < LATTICE_PITCH) return true;
    bool seeks = needs_plain_passes(schedule, survey);
    if (!seeks) schedule->seeking_passes = 0;
    if (schedule->options.has_iters)
        schedule->seeking_passes /= 2;
    else
        schedule->passes = schedule->seeking_passes + passes_wanted(schedule, OCTAVES * LOG_ONE, 1);
    return seeks;
}

// Fine stripes cannot be seen from afar, so no pass would mend those of the input, or those that
// the first lattices leave. Noise melts them, and fades over the first of the passes.
static int32_t stir_at(const Schedule *schedule, uint32_t pass) {
    uint64_t stirred = schedule->passes / STIRRED_SHARE;
    if (schedule->seeking_passes || pass >= stirred) return 0;
    return (int32_t)(MOST_NOISE * (stirred - pass) / stirred);
}

// Half the passes fetch colours from anywhere. The others try nearer cells, which want much the
// same.
Step dithering_step(const Schedule *schedule, Random *random, uint32_t pass) {
    enum { LEAST_BITS = 2 };
    uint32_t most = ceil_log2(longest_trip(schedule) / LATTICE_PITCH + 1ULL);
    uint32_t bits = MAX(most, LEAST_BITS);
    if (trips_vary(schedule) || random_below(random, 2))
        bits -= random_below(random, bits - LEAST_BITS + 1);
    Near near = pairing_on_lattice(random, &schedule->grid, bits);
    near.lattice.noise = stir_at(schedule, pass);
    return (Step){STEP_NEAR, {.near = near}};
}
