#include "trail.h"

#include "base/array.h"

static void keep(Walker *walker, uint32_t *places, uint32_t count, bool closed) {
    Trail *trail = (Trail *)walker;
    REQUIRE(count <= trail->paths.longest);
    if (!count) return;
    trail->routes[trail->route_count++] = (Route){trail->place_count, count, closed};
    memcpy(trail->places + trail->place_count, places, count * sizeof *places);
    trail->place_count += count;
}

static bool joins(const Walker *walker, uint32_t before, uint32_t place) {
    const Trail *trail = (const Trail *)walker;
    return before != path_gap(&trail->paths) &&
           (!trail->loose || (trail->loose[before] && trail->loose[place]));
}

void trail_walk(Trail *trail, const pixsort_array *array, const SortOptions *options,
                const uint8_t *loose, bool may_skip) {
    Error error;
    *trail = (Trail){.loose = loose};
    SUCCEED(paths_make(&trail->paths, array, options, &error));
    size_t room = 2 * array_cells(array) + 4 * (size_t)trail->paths.groups; // a ring has 4 gaps
    trail->places = zeroed(room, sizeof *trail->places);
    trail->routes = zeroed(room, sizeof *trail->routes);
    trail->walker = (Walker){zeroed(trail->paths.longest, sizeof(uint32_t)), keep, joins, may_skip};
    for (uint32_t i = 0; i < trail->paths.groups; i++)
        trail->paths.kind->walk(&trail->paths, i, &trail->walker);
}

void trail_free(Trail *trail) {
    paths_free(&trail->paths);
    free(trail->places);
    free(trail->routes);
    free(trail->walker.places);
}

uint32_t *streaked(const pixsort_array *array, const SortOptions *options) {
    Error error;
    StreakJob *job = streak_job_create(array, options, &error);
    SUCCEED(job);
    SortResult result = {.origins = zeroed(array_cells(array), sizeof(uint32_t))};
    SUCCEED(streak_job_run(job, &result, &error));
    streak_job_free(job);
    return result.origins;
}
