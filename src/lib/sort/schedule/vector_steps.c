#include "lib/sort/schedule.h"

#include "base/maths.h"
#include "lib/sort/schedule/modes.h"

enum {
    LAST_RADIUS = 13,       // in RADIUS_UNITs
    NARROWER_TENTHS = 12,   // of an octave, by which the first radius is less than an image's
    PASSES_BY_SIDE = 72000, // for each halving of the radius, over the side of a square as large
    LEAST_EACH_OCTAVE = 250,
    MOST_EACH_OCTAVE = 2000,
    POLISH_SHARE = 12,   // one pass in so many polishes
    POLISH_SLACK = 19,   // at first, in SLACK_ONE
    EPOCHS_TENTHS = 18,  // times the root of the cliques, in each octave
    PASSES_FOR_HEAT = 4, // an epoch has its passes over this, in HEAT_ONE
    MOST_HEAT = 16,
    OPENING_SHARE = 30,     // of the epochs
    CHUNKS_BY_RADIUS = 384, // over the radius, in RADIUS_UNITs
    // An item keeps most of its weight in its own goal. With so many axes it would otherwise leave
    // a good place for one that chance favours.
    CENTRE_LESS = 1,
};

static uint32_t passes_for(const Schedule *schedule, int64_t span) {
    static const uint32_t quarters[] = {
        [PIXSORT_EFFORT_FAST] = 1, [PIXSORT_EFFORT_NORMAL] = 4, [PIXSORT_EFFORT_BEST] = 40};
    if (schedule->options.has_iters) return schedule->options.iters;
    uint32_t each = PASSES_BY_SIDE / (integer_sqrt(schedule->movable) + 1);
    each = MIN(MAX(each, LEAST_EACH_OCTAVE), MOST_EACH_OCTAVE);
    return (uint32_t)((int64_t)each * quarters[schedule->options.effort] / 4 * span / LOG_ONE);
}

void vectors_plan(Schedule *schedule, bool opens) {
    int64_t first = schedule->shrinking.first_log_radius,
            last = schedule->shrinking.last_log_radius;
    if (schedule->options.mode == PIXSORT_MODE_FULL) {
        last = schedule->shrinking.last_log_radius = fixed_log2(LAST_RADIUS);
        first = schedule->shrinking.first_log_radius =
            MAX(first - LOG_ONE * NARROWER_TENTHS / 10, last);
    }
    int64_t span = MAX(first - last, LOG_ONE);
    uint32_t passes = schedule->passes = passes_for(schedule, span);
    schedule->seeking_passes =
        passes - (schedule->options.last_radius > 1 ? 0 : passes / POLISH_SHARE);
    uint32_t rounds = schedule->clique_rounds = rounds_for(schedule->seeking_passes, span);
    uint32_t cliques = (uint32_t)divide_up(schedule->seeking_passes, rounds);
    uint32_t wanted = integer_sqrt((uint64_t)(cliques * span / LOG_ONE)) * EPOCHS_TENTHS / 10;
    uint32_t epochs = schedule->shrinking.epochs = MIN(wanted, cliques);
    if (!epochs) return;
    schedule->opening_epochs = opens && epochs > 1 ? epochs / OPENING_SHARE + 1 : 0;
    schedule->shrinking.slack = POLISH_SLACK;
    schedule->shrinking.heat = MIN(schedule->seeking_passes / epochs / PASSES_FOR_HEAT, MOST_HEAT);
}

// A wide window's means hardly differ along the lesser axes, so those are left out.
static uint32_t chunks_at(uint32_t radius, uint32_t axes) {
    uint32_t all = axes / CHUNK_AXES;
    return radius ? MIN(MAX(CHUNKS_BY_RADIUS / radius, 1), all) : all;
}

// Past the grid, a window finds nothing more, or with wrapped edges, the same items again.
static Square extent_along(uint32_t radius, int32_t side, bool wraps) {
    int32_t eighths = (int32_t)divide_up(radius, RADIUS_UNIT / SQUARE_WEIGHT);
    int32_t most = wraps ? (side - 1) / 2 : side - 1;
    if (eighths / SQUARE_WEIGHT >= most) return (Square){most, 0};
    return (Square){eighths / SQUARE_WEIGHT, eighths % SQUARE_WEIGHT};
}

static void write_sweeps(const Schedule *schedule, uint32_t radius, uint32_t chunks,
                         VectorStep steps[2]) {
    enum {
        EXACT_AREA_BITS = 12, // with 14 bits of a coordinate and 4 of the ring's weight, 30
        LEAST_STRETCH = 16,
    };
    const int32_t sides[] = {schedule->grid.width, schedule->grid.height};
    // An item with no close neighbour still needs a goal.
    if (schedule->shrinking.spacing > 1)
        radius = MAX(radius, schedule->shrinking.spacing * RADIUS_UNIT);
    uint64_t area = 1;
    for (int i = 0; i < 2; i++) {
        Square square =
            extent_along(radius, sides[i], schedule->options.edges == PIXSORT_EDGES_WRAP);
        area *= (uint64_t)MIN(2 * square.whole + 3, sides[i]);
        // Without their centres, the last two items of a row have one goal, and the row folds.
        Sweep sweep = {square, .chunks = chunks,
                       .centre_less = MIN(sides[0], sides[1]) == 1 ? 0 : CENTRE_LESS,
                       .stretch = MAX(2 * square.whole, LEAST_STRETCH)};
        steps[i] = (VectorStep){i ? VECTOR_COLUMNS : VECTOR_ROWS, chunks, {.sweep = sweep}};
    }
    steps[0].as.sweep.dropped_bits = steps[1].as.sweep.dropped_bits =
        MAX(ceil_log2(area), EXACT_AREA_BITS) - EXACT_AREA_BITS;
}

uint32_t vector_steps_of(const Schedule *schedule, const Scheduled *next, uint32_t axes,
                         VectorStep steps[MOST_VECTOR_STEPS]) {
    uint32_t chunks = chunks_at(next->radius, axes), count = 0;
    if (next->window.kind != WINDOW_NONE) {
        write_sweeps(schedule, next->radius, chunks, steps);
        count = 2;
    }
    steps[count] = next->step.kind == STEP_NEAR
                       ? (VectorStep){VECTOR_NEAR, chunks, {.near = next->step.as.near}}
                       : (VectorStep){VECTOR_POLISH, chunks, {.polish = next->step.as.polish}};
    return count + 1;
}
