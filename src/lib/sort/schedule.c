// Works out a schedule's steps. The order of the random draws is part of every result.
#include "lib/sort/schedule.h"

#include "lib/sort/guide.h"

static Step near_step(Near near) { return (Step){STEP_NEAR, {.near = near}}; }

// Falls from `heat` to nothing over the first three fifths of `count` passes.
static uint32_t cooled(uint32_t heat, uint64_t pass, uint64_t count) {
    uint64_t warm = 3 * count;
    return 5 * pass >= warm ? 0 : (uint32_t)((heat * (warm - 5 * pass) + warm / 2) / warm);
}

static Near pairing_within(const Schedule *schedule, Random *random, uint32_t bits) {
    const Grid *grid = &schedule->grid;
    if (schedule->curves != CURVE_OF_PLACES)
        return pairing_on_grid(random, grid, bits, schedule->kernels.wrap);
    // Such a block holds between all of its pixels and the image's average share of them.
    uint64_t width = (uint64_t)grid->width, height = (uint64_t)grid->height;
    uint32_t full = MIN(bits, ceil_log2(width)) + MIN(bits, ceil_log2(height));
    uint32_t thinning = random_below(random, ceil_log2(width * height / schedule->movable) + 1);
    uint32_t list = schedule->uses_lut + random_below(random, CURVES);
    return pairing_on_curve(random, list * schedule->movable, schedule->movable,
                            MAX(full, thinning + 2) - thinning);
}

// Cliques about 2^bits pixels across.
static Near near_within(const Schedule *schedule, Random *random, uint32_t bits) {
    bits = MIN(bits, schedule->most_bits);
    Near near = pairing_within(schedule, random, bits);
    near.least_reach = (1U << bits) / 4; // with less, hardly any partner would be in reach
    return near;
}

// From `least` up to the bits of the longest trip allowed, all equally likely.
static uint32_t bits_of_any_trip(const Grid *grid, Random *random, uint32_t least) {
    uint32_t side = grid_longer_side(grid);
    uint32_t most = ceil_log2(grid->reach ? MIN(2 * grid->reach + 2, side) : side);
    return least + random_below(random, MAX(most, least) - least + 1);
}

// It falls by the same factor from each epoch to the next. If it dwells, its logarithm goes as the
// square root of the epochs to come.
static uint32_t epoch_radius(const Shrinking *shrinking, uint32_t epoch) {
    int64_t last = shrinking->last_log_radius, span = shrinking->first_log_radius - last;
    int64_t all = MAX(shrinking->epochs - 1, 1), to_come = shrinking->epochs - 1 - epoch;
    int64_t above = span * to_come / all;
    if (shrinking->dwells) above = integer_sqrt((uint64_t)(above * span));
    return (uint32_t)fixed_exp2(last + above);
}

static uint32_t radius_to_go(const Schedule *schedule, uint32_t radius) {
    return radius - (uint32_t)fixed_exp2(schedule->shrinking.last_log_radius);
}

// An epoch smooths by the square of its radius r. So against a pull of (r / L)², every epoch alike
// rounds off what is shorter than L in the guide, and keeps what is longer. Under a fade the pull
// must end at nothing, however wide the last radius, or the darker greys would never join in.
static uint32_t guide_pull(const Schedule *schedule, uint64_t radius) {
    enum { LEAST = PULL_ONE / 128, MOST = PULL_ONE * 3 / 4 }; // the rest breaks a flat guide's ties
    if (schedule->grid.has_fade) radius = radius_to_go(schedule, radius);
    if (!schedule->shrinking.guide_detail || !radius) return 0;
    uint64_t length = (uint64_t)grid_longer_side(&schedule->grid) * RADIUS_UNIT * DETAIL_ONE /
                      schedule->shrinking.guide_detail;
    uint64_t pull = PULL_ONE * radius * radius / (radius * radius + length * length);
    return pull < LEAST ? 0 : (uint32_t)MIN(pull, MOST);
}

static Window epoch_window(const Schedule *schedule, uint32_t radius) {
    Window window = window_shrinking(schedule, radius);
    window.pull = guide_pull(schedule, radius);
    return window;
}

void schedule_end_windows(const Schedule *schedule, Window ends[2]) {
    const Shrinking *shrinking = &schedule->shrinking;
    ends[0] = ends[1] = (Window){.kind = WINDOW_NONE};
    for (uint32_t i = 0; shrinking->epochs && i < 2; i++)
        ends[i] = epoch_window(schedule, epoch_radius(shrinking, i * (shrinking->epochs - 1)));
}

static uint32_t epoch_heat(const Shrinking *shrinking, uint32_t epoch, uint64_t passes) {
    const Heat *rule = &shrinking->heat;
    uint64_t thirds = 3 * epoch < shrinking->epochs ? rule->early_thirds : rule->late_thirds;
    uint64_t heat = MIN((passes - MIN(passes, rule->cold_passes)) * thirds / 3, rule->most);
    if (shrinking->dwells) heat -= heat * 2 * epoch / (3ULL * shrinking->epochs);
    return (uint32_t)(heat * rule->evenness * rule->evenness / EVENNESS_ONE / EVENNESS_ONE);
}

static uint32_t epoch_bits(const Schedule *schedule, Random *random, uint32_t epoch,
                           uint32_t radius) {
    const Shrinking *shrinking = &schedule->shrinking;
    // A pixel that the opening leaves on the wrong side may be out of every later epoch's sight.
    if (epoch < schedule->opening_epochs)
        return MAX(ceil_log2(grid_longer_side(&schedule->grid)), LEAST_BITS) -
               random_below(random, 2);
    // A pixel that is left behind at the end of its reach needs a partner from anywhere within it.
    if (shrinking->spans_reach && random_below(random, 2)) return schedule->most_bits;
    uint32_t least =
        MAX(ceil_log2(divide_up(radius * shrinking->block_tenths / 10, RADIUS_UNIT)), LEAST_BITS);
    // Where reaches vary, such partners are at any range: in 4/5 of the cliques, falling to 1/5.
    uint32_t epochs = shrinking->epochs;
    if (schedule->mixes_trips && random_below(random, 5 * epochs) < 4 * epochs - 3 * epoch)
        return bits_of_any_trip(&schedule->grid, random, least + 1);
    return least + random_below(random, shrinking->block_widths);
}

// Under a fade, the least reach that takes part in an epoch. A guide strands pixels as a wide
// radius does, so the harder it pulls, the lighter must be the grey.
static uint32_t epoch_least_reach(const Schedule *schedule, uint32_t radius) {
    uint32_t to_go = radius_to_go(schedule, radius);
    uint32_t guided = schedule->grid.reach * guide_pull(schedule, radius) / PULL_ONE * 3 / 4;
    return MAX(MIN(to_go * FADE_RADII / RADIUS_UNIT, free_reach(&schedule->grid)), guided);
}

static Scheduled shrinking_step(const Schedule *schedule, Random *random, uint32_t pass) {
    // An epoch runs from the first clique that maps to it.
    uint64_t rounds = schedule->clique_rounds, cliques = schedule_cliques(schedule);
    uint64_t epochs = schedule->shrinking.epochs;
    uint32_t epoch = (uint32_t)(pass / rounds * epochs / cliques);
    uint64_t begin = divide_up(epoch * cliques, epochs) * rounds;
    uint64_t passes = divide_up((epoch + 1) * cliques, epochs) * rounds - begin;
    uint32_t radius = epoch_radius(&schedule->shrinking, epoch);
    uint32_t heat = epoch_heat(&schedule->shrinking, epoch, passes);
    uint32_t least_reach = epoch_least_reach(schedule, radius);
    Near near = near_within(schedule, random, epoch_bits(schedule, random, epoch, radius));
    near.least_reach = MAX(near.least_reach, least_reach);
    uint64_t cooling = schedule->shrinking.heat.lingers ? passes * 5 / 3 : passes;
    for (uint32_t round = 0; round < rounds; round++)
        near.heat[round] = cooled(heat, pass + round - begin, cooling);
    Scheduled next = {.step = near_step(near), .radius = radius};
    uint32_t first_averaged = (uint32_t)epochs - schedule->shrinking.averaged_epochs;
    next.averaged = epoch < first_averaged ? 0 : epoch - first_averaged + 1;
    if (schedule->shrinking.bursts) {
        next.burst_pass = pass - (uint32_t)((pass - begin) % (BURST_CLIQUES * rounds));
        Random shared = random_for(schedule->seed, 1ULL << 32 | next.burst_pass);
        next.burst =
            pairing_burst(&shared, &schedule->grid, schedule->kernels.wrap, &next.step.as.near);
    }
    if (pass == begin && epoch >= schedule->opening_epochs)
        next.window = epoch_window(schedule, radius);
    return next;
}

static Scheduled far_step(const Schedule *schedule, Random *random) {
    Step step = {STEP_FAR, {.far = pairing_far(random, schedule->movable)}};
    return (Scheduled){schedule->fixed.window, step, .passes = 1};
}

// Every pass is judged against goals that are current at its start.
static Scheduled fixed_step(const Schedule *schedule, Random *random, uint32_t pass) {
    if (schedule->kernels.resident)
        return (Scheduled){.step.kind = STEP_RESIDENT,
                           .resident = pairing_resident(schedule, random, pass)};
    const Grid *grid = &schedule->grid;
    Window window = schedule->fixed.window;
    uint32_t bits =
        MAX(ceil_log2(schedule->fixed.radius), LEAST_BITS) + 1 + random_below(random, 3);
    // Blocks that overhang an edge leave pixels unpaired, so they stay small beside the image.
    bits = MIN(bits, MAX(ceil_log2(grid_longer_side(grid)), 7) - 3);
    if (schedule->mixes_trips && random_below(random, 2))
        bits = bits_of_any_trip(grid, random, LEAST_BITS);
    return (Scheduled){window, .step = near_step(near_within(schedule, random, bits))};
}

static Near target_partners(const Schedule *schedule, Random *random) {
    const Grid *grid = &schedule->grid;
    bool has_curves = schedule->curves == CURVE_OF_TARGETS;
    if (schedule->mixes_trips &&
        (!has_curves || random_below(random, SHARE_ONE) < schedule->target.grid_share))
        return near_within(schedule, random, bits_of_any_trip(grid, random, LEAST_BITS));
    if (!has_curves)
        return near_within(schedule, random,
                           LEAST_BITS + random_below(random, ceil_log2(grid->reach + 1ULL) + 1));
    uint32_t count = schedule->movable, most = MAX(ceil_log2(count), 4);
    uint32_t at = random_below(random, CURVES) * count;
    return pairing_on_curve(random, at, count, 4 + random_below(random, most - 3));
}

// The target's keys are the goals throughout, and the whole run is one slow cooling.
static Scheduled target_step(const Schedule *schedule, Random *random, uint32_t pass) {
    Near near = target_partners(schedule, random);
    for (uint32_t round = 0; round < schedule->clique_rounds; round++)
        near.heat[round] = cooled(schedule->target.heat, pass + round, schedule->seeking_passes);
    return (Scheduled){.step = near_step(near)};
}

static Step closing_step(const Schedule *schedule, uint32_t pass) {
    Random random = random_for(schedule->seed, pass);
    if (schedule->closing == CLOSE_POLISH) {
        Polish polish = pairing_polish(&random, &schedule->grid, schedule->kernels.wrap);
        polish.slack = cooled(schedule->slack, pass - schedule->seeking_passes,
                              schedule->passes - schedule->seeking_passes);
        polish.goal_eighths = schedule->goal_eighths;
        return (Step){STEP_POLISH, {.polish = polish}};
    }
    // Half of a dither's passes fetch colours from anywhere. The others try nearer cells, which
    // want much the same.
    uint32_t bits = schedule->lattice.most_bits;
    if (schedule->closing == CLOSE_DITHER && (schedule->mixes_trips || random_below(&random, 2)))
        bits -= random_below(&random, bits - LEAST_BITS + 1);
    Near near = pairing_on_lattice(&random, &schedule->grid, bits);
    near.lattice.most_step = schedule->lattice.most_step;
    uint64_t noisy = schedule->lattice.noisy_passes;
    if (pass < noisy) near.lattice.noise = (int32_t)(MOST_NOISE * (noisy - pass) / noisy);
    return near_step(near);
}

Scheduled schedule_step(const Schedule *schedule, uint32_t pass, uint32_t stop) {
    static Scheduled (*const step_of[])(const Schedule *, Random *, uint32_t) = {
        [SEEK_SHRINKING] = shrinking_step, [SEEK_FIXED] = fixed_step, [SEEK_TARGET] = target_step};
    if (pass >= schedule->seeking_passes)
        return (Scheduled){.step = closing_step(schedule, pass), .passes = 1};

    uint32_t rounds = schedule->clique_rounds, start = pass / rounds * rounds;
    Random random = random_for(schedule->seed, start);
    if (schedule->uses_lut && pass % schedule->fixed.far_period == 0)
        return far_step(schedule, &random);
    Scheduled next = step_of[schedule->seeking](schedule, &random, start);
    next.passes = MIN(MIN(start + rounds, schedule->seeking_passes), stop) - pass;
    if (pass > start) next.window.kind = WINDOW_NONE;
    if (next.step.kind == STEP_NEAR) {
        next.step.as.near.first_round = pass - start;
        next.step.as.near.end_round = pass - start + next.passes;
    } else {
        next.resident.first_pass = pass - start;
        next.resident.end_pass = pass - start + next.passes;
    }
    return next;
}
