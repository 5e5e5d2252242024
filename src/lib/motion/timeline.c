#include "lib/motion/timeline.h"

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
