#include "lib/sort/descent.h"

#include "base/parallel.h"
#include "lib/sort/origins.h"

#include <stdlib.h>
#include <string.h>

bool descent_begin(Descent *descent, const SortJob *job, Sorter *sorter, Error *error) {
    *descent = (Descent){.job = job, .rung = job->ladder.depth};
    for (uint32_t i = 0; i <= descent->rung; i++) {
        if (!launcher_begin(&descent->rungs[i], sorter, &job->ladder.rungs[i].schedule, !i, error))
            return false;
        Launcher *launcher = &descent->rungs[i];
        launcher->axes = job->vectors.axes;
        if (job->guide.planes[i])
            launcher->planes.guide =
                ocl_buffer(sorter->queue, plane_bytes(&launcher->frame), job->guide.planes[i]);
        launch_idle(launcher);
    }
    bool uploaded = planes_upload(&descent->rungs[descent->rung].planes, sorter->queue, job, error);
    return ocl_finish(sorter->queue, error) && uploaded;
}

void descent_end(Descent *descent) {
    for (size_t i = 0; i < COUNT_OF(descent->rungs); i++) planes_free(&descent->rungs[i].planes);
    pyramid_free(&descent->dealt);
}

enum { TOUCHED_BYTES = 1 << 21 };

static void touch_part(void *memory, size_t part) {
    memset((char *)memory + part * TOUCHED_BYTES, 0, TOUCHED_BYTES);
}

// A copy of one of the launcher's planes, for the caller to free.
static uint32_t *read_plane(const Launcher *launcher, OclBuffer *plane, Error *error) {
    size_t bytes = plane_bytes(&launcher->frame);
    uint32_t *copy = allocate(bytes, 1, error);
    if (!copy) return NULL;
    // A driver would fault the pages in one by one, which takes longer than its copying.
    parallel_for(bytes / TOUCHED_BYTES, touch_part, copy);
    ocl_read(launcher->queue, copy, plane, bytes);
    if (ocl_finish(launcher->queue, error)) return copy;
    free(copy);
    return NULL;
}

// Empty while the rung in hand is a sketch that no pixels have been dealt to.
static const Pyramid *pyramid_of(const Descent *descent) {
    return descent->job->pyramid.sources ? &descent->job->pyramid : &descent->dealt;
}

static bool deal_to_sketch(const Descent *descent, Pyramid *pyramid, Error *error) {
    const SortJob *job = descent->job;
    const Launcher *top = &descent->rungs[descent->rung];
    uint32_t *sketch = read_plane(top, top->planes.keys, error);
    bool ok = sketch && pyramid_deal(pyramid, &job->keys, &job->blocks, sketch, false, error);
    free(sketch);
    return ok;
}

bool descent_step_down(Descent *descent, Error *error) {
    Launcher *coarser = &descent->rungs[descent->rung];
    if (!launcher_finish(coarser, error)) return false;
    if (!pyramid_of(descent)->sources &&
        !(deal_to_sketch(descent, &descent->dealt, error) &&
          planes_reset_origins(&coarser->planes, coarser->queue, &coarser->frame, error)))
        return false;
    descent->rung--;
    launch_expand(&descent->rungs[descent->rung], coarser,
                  pyramid_of(descent)->homes[descent->rung], descent->job->reaches[descent->rung]);
    return true;
}

bool descent_advance(Descent *descent, uint32_t stop, Error *error) {
    uint32_t first = descent->passes;
    descent->passes = stop;
    for (bool fresh = !first;; fresh = true) {
        Launcher *launcher = &descent->rungs[descent->rung];
        const Rung *rung = &descent->job->ladder.rungs[descent->rung];
        launch_passes(launcher, fresh ? 0 : rung_passes_by(rung, first),
                      rung_passes_by(rung, stop));
        if (stop <= rung->end) return launcher_finish(launcher, error);
        if (!descent_step_down(descent, error)) return false;
        planes_free(&launcher->planes);
    }
}

uint64_t descent_swaps(const Descent *descent) {
    uint64_t swaps = 0;
    for (size_t i = 0; i < COUNT_OF(descent->rungs); i++) swaps += descent->rungs[i].swaps;
    return swaps;
}

bool descent_read(const Descent *descent, uint32_t *origins, Error *error) {
    const Launcher *launcher = &descent->rungs[descent->rung];
    Arrangement arrangement = {descent->rung, NULL, pyramid_of(descent)->sources};
    Pyramid meanwhile = {0};
    uint32_t *places = NULL;
    bool ok = true;
    if (descent->rung && !arrangement.sources) {
        ok = deal_to_sketch(descent, &meanwhile, error);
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
