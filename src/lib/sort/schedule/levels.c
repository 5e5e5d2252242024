#include "lib/sort/schedule/levels.h"

#include "base/maths.h"
#include "lib/sort/schedule.h"
#include "lib/sort/schedule/guided.h"
#include "lib/sort/schedule/modes.h"
#include "lib/sort/schedule/trips.h"

enum {
    MAX_HEAT = 36, // in HEAT_ONE
    MAX_REFINING_HEAT = 64,
    COLD_PASSES = 42,        // a refining epoch that has no more gets no heat
    FADED_COLD_PASSES = 100, // a fade's epochs are fewer and longer
};

// In RADIUS_UNITs. It falls by the same factor from each epoch to the next.
static uint32_t epoch_radius(const Schedule *schedule, uint32_t epoch) {
    int64_t last = schedule->shrinking.last_log_radius;
    int64_t span = schedule->shrinking.first_log_radius - last, epochs = schedule->shrinking.epochs;
    return (uint32_t)fixed_exp2(last + span * (epochs - 1 - epoch) / MAX(epochs - 1, 1));
}

static Window epoch_window(const Schedule *schedule, uint32_t radius) {
    WindowBounds bounds = schedule_bounds(schedule);
    uint32_t spacing = schedule->shrinking.spacing;
    bool lonely = spacing > 1 && radius < spacing * RADIUS_UNIT;
    Window window = lonely                         ? window_boxes(bounds, radius)
                    : is_clean(&schedule->options) ? window_mound(bounds, radius)
                                                   : window_square(bounds, radius);
    if (lonely) window_add_surround(&window, bounds, spacing);
    // Without their centres, the last two pixels of a ramp have one goal, and the ramp folds.
    if (MIN(bounds.width, bounds.height) == 1) window_keep_centre(&window);
    window.pull = guided_pull(schedule, radius);
    return window;
}

void schedule_end_windows(const Schedule *schedule, Window ends[2]) {
    uint32_t epochs = schedule->shrinking.epochs;
    for (uint32_t i = 0; i < 2; i++)
        ends[i] = epochs ? epoch_window(schedule, epoch_radius(schedule, i * (epochs - 1)))
                         : (Window){.kind = WINDOW_NONE};
}

static uint32_t epoch_heat(const Schedule *schedule, uint64_t epoch, uint64_t passes) {
    if (schedule->options.number_channels) return schedule->shrinking.heat;
    // Heat pays only with passes enough to cool again. The coarse epochs decide the layout, which
    // it improves in a small image; in a large one it costs more smoothness than it gains.
    uint64_t heat = passes / 3, evenness = schedule->shrinking.evenness;
    if (3 * epoch < schedule->shrinking.epochs)
        heat = schedule->movable <= SMALL_PIXELS ? passes * 2 / 3 : 0;
    heat = MIN(heat, MAX_HEAT);
    // Refining gains nothing from it in a short epoch, and a CPU is quicker without.
    if (schedule->refines)
        heat = MIN(passes - MIN(passes, schedule->grid.has_fade ? FADED_COLD_PASSES : COLD_PASSES),
                   MAX_REFINING_HEAT);
    // It would let a rare colour drift away from its kind, so uneven colours get less.
    return (uint32_t)(heat * evenness * evenness / EVENNESS_ONE / EVENNESS_ONE);
}

static uint32_t epoch_bits(const Schedule *schedule, Random *random, uint32_t epoch) {
    // A pixel that the opening leaves on the wrong side may be out of every later epoch's sight.
    if (epoch < schedule->opening_epochs)
        return MAX(ceil_log2(grid_longer_side(&schedule->grid)), 2) - random_below(random, 2);
    uint32_t radius = epoch_radius(schedule, epoch);
    // A pixel that is left behind at the end of its reach needs a partner from anywhere within it.
    bool faded = schedule->grid.has_fade;
    if (!faded && is_tethered(&schedule->options, &schedule->grid) && random_below(random, 2))
        return ceil_log2(2ULL * schedule->grid.reach + 2);
    if (is_clean(&schedule->options) && schedule->refines && !faded) return clean_bits(random);
    // A block of fewer than 16 cells would hold hardly more than one clique.
    uint32_t least = MAX(ceil_log2(divide_up(radius * 14 / 10, RADIUS_UNIT)), 2);
    // Under a fade such partners are at any range. From 4/5 of the cliques, they fall to 1/5.
    uint32_t epochs = schedule->shrinking.epochs;
    if (faded && random_below(random, 5 * epochs) < 4 * epochs - 3 * epoch)
        return bits_of_any_trip(&schedule->grid, random, least + 1);
    return least + random_below(random, 2);
}

static uint32_t epoch_least_reach(const Schedule *schedule, uint32_t epoch) {
    uint32_t radius = epoch_radius(schedule, epoch),
             last = epoch_radius(schedule, schedule->shrinking.epochs - 1);
    return faded_least_reach(&schedule->grid, radius - last, guided_pull(schedule, radius));
}

Scheduled epochs_step(const Schedule *schedule, Random *random, uint32_t pass) {
    // An epoch runs from the first clique that maps to it.
    uint64_t rounds = schedule->clique_rounds, cliques = cliques_of(schedule);
    uint64_t epochs = schedule->shrinking.epochs;
    uint32_t epoch = (uint32_t)(pass / rounds * epochs / cliques);
    uint64_t begin = divide_up(epoch * cliques, epochs) * rounds;
    uint64_t passes = divide_up((epoch + 1) * cliques, epochs) * rounds - begin;
    Near near = near_within(schedule, random, epoch_bits(schedule, random, epoch));
    if (schedule->grid.has_fade)
        near.least_reach = MAX(near.least_reach, epoch_least_reach(schedule, epoch));
    uint32_t heat = epoch_heat(schedule, epoch, passes);
    for (uint32_t round = 0; round < rounds; round++)
        near.heat[round] = cooled(heat, pass + round - begin, passes);
    Scheduled next = {.step = {STEP_NEAR, {.near = near}}, .radius = epoch_radius(schedule, epoch)};
    if (pass == begin && epoch >= schedule->opening_epochs)
        next.window = epoch_window(schedule, next.radius);
    return next;
}
