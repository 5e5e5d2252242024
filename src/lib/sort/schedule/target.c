// Toward a picture, whose keys are the goals throughout. The whole run is one slow cooling.
#include "lib/sort/schedule.h"
#include "lib/sort/schedule/modes.h"
#include "lib/sort/schedule/trips.h"

enum {
    MOST_HEAT = 40,       // in HEAT_ONE
    PASSES_FOR_HEAT = 64, // a run has no more heat than its passes over this
    TINY_TIMES = 8,       // a cooling gains more from length than a shrinking radius does
    ALL_NEAR =
        25, // from this proximity on, places that want like colours are too far apart to help
};

static void plan(Schedule *schedule, const Survey *survey) {
    trips_weigh(&schedule->grid, &schedule->options, survey);
    int64_t span = widest_log_radius(schedule) - finest_log_radius();
    schedule->passes = schedule->seeking_passes = passes_wanted(schedule, span, TINY_TIMES);
    bool seeks = !schedule->options.dither || dithering_plan(schedule, survey);
    schedule->clique_rounds = rounds_for(schedule->seeking_passes, span);
    if (seeks && !is_tethered(&schedule->options, &schedule->grid) &&
        schedule->options.proximity < ALL_NEAR)
        schedule->curves = CURVE_OF_TARGETS;
}

static Near partners(const Schedule *schedule, Random *random) {
    if (trips_vary(schedule) &&
        (schedule->curves != CURVE_OF_TARGETS ||
         random_below(random, 2 * ALL_NEAR) < ALL_NEAR + schedule->options.proximity))
        return near_within(schedule, random, bits_of_any_trip(&schedule->grid, random, 2));
    if (schedule->curves != CURVE_OF_TARGETS)
        return near_within(schedule, random,
                           2 + random_below(random, ceil_log2(schedule->grid.reach + 1ULL) + 1));
    uint32_t count = schedule->movable, most = MAX(ceil_log2(count), 4);
    uint32_t at = random_below(random, CURVES) * count;
    return pairing_on_curve(random, at, count, 4 + random_below(random, most - 3));
}

static Scheduled step(const Schedule *schedule, Random *random, uint32_t pass) {
    Near near = partners(schedule, random);
    uint32_t heat = MIN(schedule->seeking_passes / PASSES_FOR_HEAT, MOST_HEAT);
    for (uint32_t round = 0; round < schedule->clique_rounds; round++)
        near.heat[round] = cooled(heat, pass + round, schedule->seeking_passes);
    return (Scheduled){.step = {STEP_NEAR, {.near = near}}};
}

const Mode TARGET_MODE = {plan, step};
