// The parts of an animation, which film.c puts together.
#pragma once

#include "base/image.h"
#include "lib/cells/tiles.h"
#include "lib/options/options.h"
#include "lib/streak/streak.h"

// The timeline says what each frame shows: holds, the way out, and the way back of a bounce.

// The moment after `step` of `steps`, which are 1 or more. Up to 10^6, it rises with every step.
uint32_t ease_moment(Ease ease, uint32_t step, uint32_t steps);

// In order: the start, 1 + `hold` times; `steps_out` - 1 frames between; the result, 1 + `hold`
// times; and in a bounce, `steps_back` - 1 frames between. The loop takes the last step back.
typedef struct {
    uint32_t hold, steps_out;
    uint32_t steps_back; // 0 without a bounce; else `steps_out`, or one fewer to fit an odd count
} Timeline;

// `frames` is at least what the two ends take.
Timeline timeline_of(uint32_t frames, uint32_t hold, bool bounce);

// The step of the way out that shows the same as `step` of `steps`, which are those out or back.
static inline uint32_t timeline_step_out(Timeline timeline, uint32_t step, uint32_t steps) {
    return step + (steps < timeline.steps_out && 2 * step >= steps);
}

// The recipe of one of a clip's frames, as pixsort_recipe_at describes it.
Recipe *recipe_for_frame(const Recipe *recipe, uint32_t frame, uint32_t frames, Error *error);

// Pacing spaces the frames so that each shows about as much change as the next.
//
// A sort is deterministic, so it is run twice. In the first run, stop whenever the passes made
// equal pacing_wanted() and call pacing_observe(); the last count wanted is the whole run's, which
// takes the result. Then call pacing_plan(), and pacing_next_frame() for each frame of the second.

#define PACING_DONE UINT32_MAX

typedef struct Pacing Pacing;

// `image` is borrowed until the last pacing_observe(). The run starts from its arrangement `start`,
// or from the image itself if that is NULL. `passes` is the length of the whole run, from 1 to
// 10^9. Memory is a few megabytes at most.
Pacing *pacing_create(const Image *image, const uint32_t *start, uint32_t passes, Error *error);
void pacing_free(Pacing *pacing); // accepts NULL

// The pass count of the next snapshot: never 0, always rising, and PACING_DONE once the whole run
// has been seen. At most 256 are wanted.
uint32_t pacing_wanted(const Pacing *pacing);

// Takes the arrangement after pacing_wanted() passes, as origins for image_permute.
void pacing_observe(Pacing *pacing, const uint32_t *origins);

// Prepares for `frames` frames, at least 2, whose shares of the change follow `ease`. Call it once
// pacing_wanted() gives PACING_DONE.
void pacing_plan(Pacing *pacing, uint32_t frames, Ease ease);

// A frame may fall within a pass, so its time is counted in ticks.
enum { TICK_BITS = 20, PASS_TICKS = 1 << TICK_BITS };

// The tick of the next frame: 0 for the first, and the run's end for the last. They always rise.
uint64_t pacing_next_frame(Pacing *pacing);

// Travel draws the frames in which each pixel glides from its place in one arrangement to its place
// in another. Every drawn pixel is a copy of one of theirs. All is in integers, and no result
// depends on the count of threads. docs/method.md has the method.

typedef struct {
    // Of one size and format. `start` has no colour on the move that `end` lacks.
    const Image *start, *end;
    // A byte a place, which is zero where the pixel stays and hides those that pass. With NULL,
    // every visible pixel travels, and the outline of `start` turns into that of `end`.
    const uint8_t *movable;
    const uint32_t *origins; // of `end` in `start`, if they are known
    uint32_t scale;          // of the frames, as scale_check_size allows
} TravelPlan;

typedef struct Travel Travel;

// Keeps no pointer to the plan or to what it names.
Travel *travel_create(const TravelPlan *plan, Error *error);
void travel_free(Travel *travel); // accepts NULL

// The frame lasts until the next call. Moment 0 is exactly the start, and MOMENT_END the end.
const Image *travel_draw(Travel *travel, uint32_t moment);

// A slide is the travel of streaks: each pixel keeps to its segment, and each frame is a
// permutation.

typedef struct Slide Slide;

// These behave as travel's do. The first may take over `segments`, and then zeroes them.
Slide *slide_create(const Image *start, Segments *segments, uint32_t scale, Error *error);
void slide_free(Slide *slide);
const Image *slide_draw(Slide *slide, uint32_t moment);

// A glide is the same for whole tiles. Unlike pixels of a shade, no two tiles can stand in for each
// other, so each makes its own trip. They leave one after another, and the start shows wherever
// none has landed yet, so that a frame has no holes.

typedef struct {
    const Image *start;
    Tiling tiling;
    const uint32_t *origins; // of the end's tiles in `start`, or NULL if none moves
    // Optional, a byte a tile, which is zero where the tile stays and hides those that pass.
    const uint8_t *movable;
    uint32_t scale;           // of the frames, as scale_check_size allows
    const Segments *segments; // optional; if there are any, tiles go along them, and not straight
} GlidePlan;

typedef struct Glide Glide;

// These behave as travel's do.
Glide *glide_create(const GlidePlan *plan, Error *error);
void glide_free(Glide *glide);
const Image *glide_draw(Glide *glide, uint32_t moment);
