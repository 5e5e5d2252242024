#include "lib/sort/schedule/guided.h"

#include "base/maths.h"
#include "lib/sort/guide.h"
#include "lib/sort/schedule/modes.h"

// The widest radii would draw a flat part's colours apart, each to one end of it. A strong guide
// leaves them out, so that such a part looks alike all over.
int64_t guided_log_radius(const Schedule *schedule) {
    enum { QUARTER_OCTAVES = 9 }; // fewer, at the greatest strength
    return widest_log_radius(schedule) -
           LOG_ONE * QUARTER_OCTAVES / 4 * guide_boldness(&schedule->options) / BOLDNESS_ONE;
}

// An epoch smooths by the square of its radius r. So against a pull of (r / L)², every epoch alike
// rounds off what is shorter than L in the guide, and keeps what is longer.
uint32_t guided_pull(const Schedule *schedule, uint64_t radius) {
    enum { LEAST = PULL_ONE / 128, MOST = PULL_ONE * 3 / 4 }; // the rest breaks a flat guide's ties
    if (!schedule->shrinking.guide_detail) return 0;
    uint64_t length = (uint64_t)grid_longer_side(&schedule->grid) * RADIUS_UNIT * DETAIL_ONE /
                      schedule->shrinking.guide_detail;
    uint64_t pull = PULL_ONE * radius * radius / (radius * radius + length * length);
    return pull < LEAST ? 0 : (uint32_t)MIN(pull, MOST);
}
