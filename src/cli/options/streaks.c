#include "cli/options/streaks.h"

void streaks_store(Command *command, OptionId id, const Value *value) {
    pixsort_streaks *streaks = &command->streaks;
    uint32_t number = (uint32_t)value->number;
    // clang-format off
    switch (id) {
    case OPTION_STREAK:
        command->sort.mode = PIXSORT_MODE_STREAK;
        command->sort.streaks = streaks;
        command->sort.angle = number == PATHS_COLUMNS ? 90 : value->degrees;
        streaks->size = sizeof *streaks;
        streaks->paths = number == PATHS_COLUMNS ? PIXSORT_PATHS_LINES : number;
        break;
    case OPTION_CENTRE:
        streaks->has_centre = true;
        streaks->centre_x = value->shares[0];
        streaks->centre_y = value->shares[1];
        break;
    case OPTION_THRESHOLD:
        streaks->has_threshold = true;
        streaks->darkest = value->shares[0];
        streaks->lightest = value->shares[1];
        break;
    case OPTION_BY:           streaks->key = number; break;
    case OPTION_BREAK_EDGES:  streaks->break_edges = value->shares[0]; break;
    case OPTION_BREAK_RANDOM: streaks->break_random = number; break;
    case OPTION_BREAK_WAVES:  streaks->break_waves = number; break;
    case OPTION_MAX_LENGTH:   streaks->max_length = number; break;
    case OPTION_UNSORTED:     streaks->unsorted = number; break;
    default:                  break;
    }
    // clang-format on
}

bool streaks_check(const Command *command, Error *error) {
    const pixsort_streaks *streaks = &command->streaks;
    if (streaks->darkest > streaks->lightest)
        return FAIL(error, "--threshold A:B goes from dark to light; write %g:%g",
                    streaks->lightest, streaks->darkest);
    return !streaks->has_centre || streaks->paths == PIXSORT_PATHS_CIRCLES ||
           streaks->paths == PIXSORT_PATHS_RAYS ||
           FAIL(error, "--centre needs --streak circles or rays: no other paths have one");
}
