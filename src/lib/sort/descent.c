#include "lib/sort/descent.h"

#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <stdlib.h>
#include <string.h>

bool descent_begin(Descent *descent, const SortJob *job, Sorter *sorter, Error *error) {
    *descent = (Descent){.job = job, .level = job->plan.depth};
    for (uint32_t i = 0; i <= descent->level; i++) {
        if (!launcher_begin(&descent->levels[i], sorter, &job->plan.levels[i].schedule, !i, error))
            return false;
        Launcher *launcher = &descent->levels[i];
        launcher->axes = job->vectors.axes;
        if (job->guide.planes[i])
            launcher->planes.guide =
                ocl_buffer(sorter->queue, plane_bytes(&launcher->grid), job->guide.planes[i]);
        launch_idle(launcher);
    }
    bool uploaded =
        planes_upload(&descent->levels[descent->level].planes, sorter->queue, job, error);
    return ocl_finish(sorter->queue, error) && uploaded;
}

void descent_end(Descent *descent) {
    for (size_t i = 0; i < COUNT_OF(descent->levels); i++) planes_free(&descent->levels[i].planes);
    pyramid_free(&descent->assigned);
}

enum { TOUCHED_BYTES = 1 << 21 };

static void touch_part(void *memory, size_t part) {
    memset((char *)memory + part * TOUCHED_BYTES, 0, TOUCHED_BYTES);
}

// A copy of one of the launcher's planes, for the caller to free.
static uint32_t *read_plane(const Launcher *launcher, OclBuffer *plane, Error *error) {
    size_t bytes = plane_bytes(&launcher->grid);
    uint32_t *copy = allocate(bytes, 1, error);
    if (!copy) return NULL;
    // A driver would fault the pages in one by one, which takes longer than its copying.
    parallel_for(bytes / TOUCHED_BYTES, touch_part, copy);
    ocl_read(launcher->queue, copy, plane, bytes);
    if (ocl_finish(launcher->queue, error)) return copy;
    free(copy);
    return NULL;
}

// Empty while the level in hand is a sketch that no pixels have been assigned to.
static const Pyramid *pyramid_of(const Descent *descent) {
    return descent->job->pyramid.sources ? &descent->job->pyramid : &descent->assigned;
}

static bool assign_to_top(const Descent *descent, Pyramid *pyramid, Error *error) {
    const SortJob *job = descent->job;
    const Launcher *top = &descent->levels[descent->level];
    uint32_t *sketch = read_plane(top, top->planes.keys, error);
    bool ok = sketch && pyramid_assign(pyramid, &job->keys, &job->blocks, sketch, false, error);
    free(sketch);
    return ok;
}

bool descent_step_down(Descent *descent, Error *error) {
    Launcher *coarser = &descent->levels[descent->level];
    if (!launcher_finish(coarser, error)) return false;
    if (!pyramid_of(descent)->sources &&
        !(assign_to_top(descent, &descent->assigned, error) &&
          planes_reset_origins(&coarser->planes, coarser->queue, &coarser->grid, error)))
        return false;
    descent->level--;
    launch_expand(&descent->levels[descent->level], coarser,
                  pyramid_of(descent)->planes[descent->level],
                  descent->job->reaches[descent->level]);
    return true;
}

bool descent_advance(Descent *descent, uint32_t stop, Error *error) {
    uint32_t first = descent->passes;
    descent->passes = stop;
    for (bool fresh = !first;; fresh = true) {
        Launcher *launcher = &descent->levels[descent->level];
        const Level *level = &descent->job->plan.levels[descent->level];
        launch_passes(launcher, fresh ? 0 : level_passes_by(level, first),
                      level_passes_by(level, stop));
        if (stop <= level->end) return launcher_finish(launcher, error);
        if (!descent_step_down(descent, error)) return false;
        planes_free(&launcher->planes);
    }
}

uint64_t descent_swaps(const Descent *descent) {
    uint64_t swaps = 0;
    for (size_t i = 0; i < COUNT_OF(descent->levels); i++) swaps += descent->levels[i].swaps;
    return swaps;
}

bool descent_read(const Descent *descent, uint32_t *origins, Error *error) {
    const Launcher *launcher = &descent->levels[descent->level];
    Arrangement arrangement = {descent->level, NULL, pyramid_of(descent)->sources};
    Pyramid meanwhile = {0};
    uint32_t *places = NULL;
    bool ok = true;
    if (descent->level && !arrangement.sources) {
        ok = assign_to_top(descent, &meanwhile, error);
        arrangement.sources = meanwhile.sources;
    } else {
        ok = (arrangement.places = places =
                  read_plane(launcher, launcher->planes.origins, error)) != NULL;
    }
    ok = ok && origins_find(&descent->job->keys, arrangement, origins, error);
    pyramid_free(&meanwhile);
    free(places);
    return ok;
}
