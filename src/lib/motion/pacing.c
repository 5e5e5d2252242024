// When each frame falls: eases, the timeline and pacing.
#include "lib/motion/motion.h"

#include "base/maths.h"
#include "lib/cells/framing.h"

#include <stdlib.h>

// An ease keeps this share of an even pace. At a dead stop, the frame beside an end would be that
// end's double.
enum { STEADY_SHARE = 8 };

uint32_t ease_moment(Ease ease, uint32_t step, uint32_t steps) {
    uint64_t time = ((uint64_t)step << MOMENT_BITS) / steps, square = time * time >> MOMENT_BITS;
    const uint64_t curves[] = {
        [EASE_LINEAR] = time,
        [EASE_SMOOTH] = square * (3ULL * MOMENT_END - 2 * time) >> MOMENT_BITS,
        [EASE_IN] = square,
        [EASE_OUT] = 2 * time - square,
    };
    return (uint32_t)((curves[ease] * (STEADY_SHARE - 1) + time) / STEADY_SHARE);
}

Timeline timeline_of(uint32_t frames, uint32_t hold, bool bounce) {
    uint32_t moving = frames - 2 * hold, back = bounce ? moving / 2 : 0;
    return (Timeline){hold, bounce ? moving - back : moving - 1, back};
}

static uint32_t frame_moment(Timeline timeline, Ease ease, uint32_t frame) {
    if (frame <= timeline.hold || !timeline.steps_out) return 0;
    uint32_t step = frame - timeline.hold, turn = timeline.steps_out + timeline.hold;
    if (step > turn)
        step =
            timeline_step_out(timeline, timeline.steps_back - (step - turn), timeline.steps_back);
    return ease_moment(ease, MIN(step, timeline.steps_out), timeline.steps_out);
}

Recipe *recipe_for_frame(const Recipe *recipe, uint32_t frame, uint32_t frames, Error *error) {
    if (!pixsort_recipe_find_ramp(recipe)) return recipe_at(recipe, 0, NO_MOMENT, error);
    uint32_t hold = recipe_count(recipe, OPTION_HOLD);
    if (hold && frames < 2 * (hold + 1)) {
        error_set(error, "--hold %u keeps %u frames at the ends, and there are %u in all; lower it",
                  hold, 2 * (hold + 1), frames);
        return NULL;
    }
    Timeline timeline = timeline_of(frames, hold, recipe_has(recipe, OPTION_BOUNCE));
    Ease ease = recipe_word(recipe, OPTION_EASE);
    uint32_t before = frame ? frame_moment(timeline, ease, MIN(frame, frames) - 1) : NO_MOMENT;
    return recipe_at(recipe, frame_moment(timeline, ease, MIN(frame, frames - 1)), before, error);
}

// Pacing reduces each snapshot to the colours at a few thousand places. The change between any two
// pass counts is interpolated from the differences between snapshots. Differences do not add up
// along the run (pixels may churn and get nowhere), so frames are laid out like a walk with
// dividers: each is the first tick that differs enough from the frame before.

enum {
    MAX_PROBES = 8192, // so a sum of distances is under 2^13 * 4 * 2^8 = 2^23
    // The eye hardly tells one arrangement of noise from another, but sees at once when noise
    // turns smooth. So a change of grain counts this many times more than one of pixels.
    GRAIN_WEIGHT = 3,
    MAX_SNAPSHOTS = 256,
    ONE = 1 << 16, // a whole interval between snapshots
};

struct Pacing {
    const Image *image;
    uint32_t passes;
    uint32_t probes[MAX_PROBES], probe_count; // places, all visible
    uint32_t stops[MAX_SNAPSHOTS], stop_count, seen;
    uint8_t colours[MAX_SNAPSHOTS][MAX_PROBES * 4]; // rows not reached are never touched
    uint32_t grains[MAX_SNAPSHOTS]; // the distances from each probe to the next pixel, summed
    uint32_t differences[MAX_SNAPSHOTS][MAX_SNAPSHOTS]; // [earlier][later], under 2^25
    uint32_t frames, frame;
    uint64_t tick;
    Ease ease;
    uint64_t stride; // the mean change from frame to frame, in the units of change()
};

static uint8_t is_visible(Rgba colour) { return colour.a != 0; }

// One probe at random in each equal share of the visible pixels: a regular grid could fall in step
// with the image's width.
static bool place_probes(Pacing *pacing, Error *error) {
    uint8_t *visible = plane_measure(pacing->image, is_visible, error);
    if (!visible) return false;
    Random random = {0};
    uint64_t total = 0;
    for (size_t i = 0, pixels = image_pixels(pacing->image); i < pixels; i++) total += visible[i];
    uint32_t count = pacing->probe_count = total < MAX_PROBES ? total : MAX_PROBES;
    for (uint32_t probe = 0, place = 0, passed = 0; probe < count; probe++) {
        uint32_t first = total * probe / count, end = total * (probe + 1) / count;
        uint32_t chosen = first + random_below(&random, end - first);
        while (passed <= chosen) passed += visible[place++];
        pacing->probes[probe] = place - 1;
    }
    free(visible);
    return true;
}

// Intervals grow by a quarter, as a sort changes most at its start, up to a 96th of the run. That
// makes under 100 + log(10^9) / log(1.25) < 200 of them. The last pass has one of its own, as
// the stages after it may change much.
static void choose_stops(Pacing *pacing) {
    uint32_t longest = divide_up(pacing->passes, 96);
    pacing->stop_count = 1;
    for (uint32_t pass = 0, last = pacing->passes - 1; pass < last;) {
        pass += MIN(pass / 4 + 1, longest);
        pacing->stops[pacing->stop_count++] = MIN(pass, last);
    }
    pacing->stops[pacing->stop_count++] = pacing->passes;
}

Pacing *pacing_create(const Image *image, const uint32_t *start, uint32_t passes, Error *error) {
    Pacing *pacing = allocate(1, sizeof *pacing, error);
    if (!pacing) return NULL;
    pacing->image = image;
    pacing->passes = passes;
    if (!place_probes(pacing, error)) {
        pacing_free(pacing);
        return NULL;
    }
    choose_stops(pacing);
    pacing_observe(pacing, start);
    return pacing;
}

void pacing_free(Pacing *pacing) { free(pacing); }

uint32_t pacing_wanted(const Pacing *pacing) {
    return pacing->seen < pacing->stop_count ? pacing->stops[pacing->seen] : PACING_DONE;
}

static void read_colour(const Image *image, const uint32_t *origins, size_t place, uint8_t *to) {
    Rgba colour;
    image_read(image, origins ? origins[place] : place, 1, &colour);
    const uint16_t channels[] = {colour.r, colour.g, colour.b, colour.a};
    for (size_t c = 0; c < 4; c++) to[c] = channels[c] >> 8;
}

static uint32_t distance(const uint8_t *a, const uint8_t *b, size_t colours) {
    uint32_t sum = 0;
    for (size_t i = 0; i < 4 * colours; i++) sum += abs(a[i] - b[i]);
    return sum;
}

void pacing_observe(Pacing *pacing, const uint32_t *origins) {
    if (pacing->seen == pacing->stop_count) return;
    uint32_t now = pacing->seen++;
    uint8_t *colours = pacing->colours[now];
    for (size_t i = 0; i < pacing->probe_count; i++) {
        uint8_t next[4];
        size_t place = pacing->probes[i];
        read_colour(pacing->image, origins, place, colours + 4 * i);
        read_colour(pacing->image, origins, (place + 1) % image_pixels(pacing->image), next);
        pacing->grains[now] += distance(colours + 4 * i, next, 1);
    }
    for (uint32_t then = 0; then < now; then++)
        pacing->differences[then][now] =
            distance(colours, pacing->colours[then], pacing->probe_count) +
            GRAIN_WEIGHT * abs((int)pacing->grains[now] - (int)pacing->grains[then]);
}

// A tick, as a fraction (of ONE) of the way from one snapshot to the next.
typedef struct {
    uint64_t tick, fraction;
    uint32_t interval;
} Moment;

static uint64_t stop_tick(const Pacing *pacing, uint32_t stop) {
    return (uint64_t)pacing->stops[stop] << TICK_BITS;
}

static Moment moment(const Pacing *pacing, uint32_t interval, uint64_t tick) {
    uint64_t start = stop_tick(pacing, interval), end = stop_tick(pacing, interval + 1);
    return (Moment){tick, (tick - start) / ((end - start) / ONE), interval};
}

// In 2^-32 of a level of one channel of one probe, so under 2^58. The whole run counts for one
// level more, which spaces the frames evenly if the probes see nothing happen.
static uint64_t change(const Pacing *pacing, Moment from, Moment to) {
    uint64_t time = ((to.tick - from.tick) << (32 - TICK_BITS)) / pacing->passes;
    const uint32_t *early = pacing->differences[from.interval] + to.interval;
    const uint32_t *late = pacing->differences[from.interval + 1] + to.interval;
    if (from.interval == to.interval) return time + (to.fraction - from.fraction) * ONE * early[1];
    return time +
           (ONE - from.fraction) * ((ONE - to.fraction) * early[0] + to.fraction * early[1]) +
           from.fraction * ((ONE - to.fraction) * late[0] + to.fraction * late[1]);
}

#define NO_TICK UINT64_MAX

// The first tick after `tick` that differs from it by `stride`, or NO_TICK if none does.
static uint64_t advance(const Pacing *pacing, uint64_t tick, uint64_t stride) {
    uint32_t interval = 0, intervals = pacing->stop_count - 1;
    if (tick >= stop_tick(pacing, intervals)) return NO_TICK;
    while (stop_tick(pacing, interval + 1) <= tick) interval++;
    Moment from = moment(pacing, interval, tick);
    while (change(pacing, from, moment(pacing, interval, stop_tick(pacing, interval + 1))) < stride)
        if (++interval == intervals) return NO_TICK;

    uint64_t low = MAX(tick, stop_tick(pacing, interval)) + 1;
    uint64_t high = stop_tick(pacing, interval + 1);
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (change(pacing, from, moment(pacing, interval, middle)) >= stride)
            high = middle;
        else
            low = middle + 1;
    }
    // A frame within a pass costs two snapshots, so a pass's start is taken if it is nearly as
    // good.
    uint64_t whole = low - low % PASS_TICKS;
    return whole > tick &&
                   change(pacing, from, moment(pacing, interval, whole)) >= stride - stride / 8
               ? whole
               : low;
}

// The change that leads to `frame`. An ease is under twice as quick as the mean.
static uint64_t eased(const Pacing *pacing, uint64_t stride, uint32_t frame) {
    enum { PACE_BITS = 10 };
    if (pacing->ease == EASE_LINEAR) return stride;
    uint32_t steps = pacing->frames - 1;
    uint64_t share =
        ease_moment(pacing->ease, frame, steps) - ease_moment(pacing->ease, frame - 1, steps);
    return (stride >> PACE_BITS) * (share * steps >> (MOMENT_BITS - PACE_BITS));
}

static bool frames_fit(const Pacing *pacing, uint64_t stride) {
    uint64_t tick = 0;
    for (uint32_t frame = 1; frame < pacing->frames && tick != NO_TICK; frame++)
        tick = advance(pacing, tick, eased(pacing, stride, frame));
    return tick != NO_TICK;
}

void pacing_plan(Pacing *pacing, uint32_t frames, Ease ease) {
    pacing->frames = frames;
    pacing->ease = ease;
    pacing->tick = pacing->frame = 0;
    pacing->stride = 0; // a tick a frame, which always fits
    // Past its top twenty bits, a stride is too near the best to matter.
    for (uint64_t bit = (uint64_t)1 << 57; bit > pacing->stride >> 20; bit >>= 1)
        if (frames_fit(pacing, pacing->stride | bit)) pacing->stride |= bit;
}

uint64_t pacing_next_frame(Pacing *pacing) {
    uint32_t frame = pacing->frame++;
    if (frame + 1 >= pacing->frames) return stop_tick(pacing, pacing->stop_count - 1);
    if (frame) pacing->tick = advance(pacing, pacing->tick, eased(pacing, pacing->stride, frame));
    return pacing->tick;
}
