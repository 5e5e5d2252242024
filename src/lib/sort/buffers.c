// One grid's buffers on a device: what they take, filling them and reading them back.
#include "lib/sort/run.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t vectors_bytes(const Grid *grid, uint32_t axes) {
    return (size_t)grid_pixels(grid) * axes * sizeof(int16_t);
}

bool sorter_holds(const Sorter *sorter, const KernelSpec *spec, Error *error) {
    uint32_t width = spec->width, height = spec->height;
    Grid grid = grid_of_size(width, height);
    uint64_t plane = plane_bytes(&grid);
    uint64_t lists = (uint64_t)width * height * sizeof(uint32_t) * spec->most_lists;
    uint64_t integral = spec->boxes || spec->rings ? integral_bytes(&grid) : 0;
    uint64_t vectors = vectors_bytes(&grid, spec->axes);
    if (vectors) integral = 2 * vectors;
    uint64_t origins = spec->fade ? 2 * plane : plane;
    uint64_t items = (uint64_t)width * height * 2 * sizeof(Item); // while the curves are made
    bool may_pack = !spec->boxes && !spec->radius;
    uint64_t sorting = 2 * plane + 2 * vectors + origins + MAX(integral, plane);
    uint64_t total = lists + MAX(sorting, items + 2 * vectors + (may_pack ? 3 : 1) * plane);
    uint64_t largest = MAX(MAX(origins, lists), MAX(integral, items));
    const DeviceInfo *device = &sorter->device;
    if (total <= device->memory_bytes && largest <= device->max_allocation) return true;
    return FAIL_AS(
        error, PIXSORT_TOO_LARGE,
        "%ux%u needs %" PRIu64 " MiB of device memory, %" PRIu64 " in one piece, and %s has "
        "%" PRIu64 " MiB, %" PRIu64 " in one piece; use a smaller %s or another device",
        width, height, divide_up(total, 1 << 20), divide_up(largest, 1 << 20), device->name,
        device->memory_bytes >> 20, device->max_allocation >> 20, vectors ? "array" : "image");
}

bool launcher_begin(Launcher *launcher, Sorter *sorter, const SortJob *job, uint32_t level,
                    Error *error) {
    const Schedule *schedule = &job->plan.levels[level].schedule;
    const Grid *grid = &schedule->grid;
    *launcher = (Launcher){
        .sorter = sorter, .schedule = schedule, .grid = *grid, .axes = job->vectors.axes};
    launcher->grid.features = kernel_features(&schedule->kernels);
    if (!sorter->device.ops->build(sorter, &schedule->kernels, !level, &launcher->program, error))
        return false;
    Planes *planes = &launcher->planes;
    planes->tallies = device_buffer(sorter, sizeof launcher->tallies, NULL);
    if (schedule->kernels.axes)
        planes->steps = device_buffer(sorter, SOLO_STEPS * sizeof(VectorStep), NULL);
    else if (launcher->program.solo ||
             (schedule->shrinking.bursts && launcher->program.tuning.span == 1))
        planes->steps = device_buffer(sorter, SOLO_STEPS * sizeof(Step), NULL);
    if (schedule->kernels.rings) {
        Box boxes[RING_BOXES] = {{0}};
        schedule_ring_boxes(schedule, boxes);
        planes->boxes = device_buffer(sorter, sizeof boxes, boxes);
        planes->rings = device_buffer(sorter, ring_points(grid) * 4 * sizeof(int32_t), NULL);
    }
    if (job->guide.planes[level])
        planes->guide = device_buffer(sorter, plane_bytes(grid), job->guide.planes[level]);
    return true;
}

void launcher_free(Launcher *launcher) {
    Planes *planes = &launcher->planes;
    void *buffers[] = {planes->keys,    planes->goals,    planes->origins, planes->lists,
                       planes->tallies, planes->integral, planes->boxes,   planes->rings,
                       planes->steps,   planes->guide,    planes->items,   planes->weights,
                       planes->homes};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) device_free(launcher->sorter, buffers[i]);
    *planes = (Planes){0};
}

bool launcher_finish(Launcher *launcher, Error *error) {
    uint32_t tallies[TALLY_SLOTS];
    device_read(launcher->sorter, tallies, launcher->planes.tallies, sizeof tallies);
    if (!device_finish(launcher->sorter, error)) return false;
    // A slot may wrap around, but a batch is too short for it to do so twice.
    for (size_t i = 0; i < TALLY_SLOTS; i++) {
        launcher->swaps += tallies[i] - launcher->tallies[i];
        launcher->tallies[i] = tallies[i];
    }
    return true;
}

void launch_numbering(Launcher *launcher, DeviceBuffer *plane) {
    launch_tasks(launcher, "number_places", grid_pixels(&launcher->grid),
                 DEVICE_ARGS(DEVICE_ARG(launcher->grid), DEVICE_ARG(plane)));
}

// `reaches` follow the origins in their buffer, unless that is NULL.
static void make_origins(Launcher *launcher, const uint32_t *reaches) {
    size_t bytes = plane_bytes(&launcher->grid);
    launcher->planes.origins = device_buffer(launcher->sorter, reaches ? 2 * bytes : bytes, NULL);
    if (reaches) device_write(launcher->sorter, launcher->planes.origins, bytes, reaches, bytes);
}

// `opening` is a plane of keys, or NULL.
static bool upload_vectors(Planes *planes, Sorter *sorter, const SortJob *job,
                           const uint32_t *opening, Error *error) {
    const Vectors *vectors = &job->vectors;
    const Grid *grid = &job->keys.grid;
    size_t bytes = vectors_bytes(grid, vectors->axes);
    int16_t *goals = NULL;
    if (opening) {
        if (!(goals = allocate(bytes, 1, error))) return false;
        vectors_from_keys(grid, opening, vectors->axes, goals);
    }
    planes->items = device_buffer(sorter, bytes, vectors->items);
    planes->goals = device_buffer(sorter, bytes, goals ? goals : vectors->targets);
    free(goals);
    if (vectors->targets) return true;
    planes->integral = device_buffer(sorter, 2 * bytes, NULL);
    planes->weights = device_buffer(sorter, grid_pixels(grid) * sizeof(int32_t), NULL);
    return true;
}

static bool upload_goals(Planes *planes, Sorter *sorter, const SortJob *job, Error *error) {
    const Schedule *schedule = job_top_schedule(job);
    size_t bytes = plane_bytes(&schedule->grid);
    const uint32_t *given = job_given_goals(job);
    uint32_t *opening = NULL;
    if (schedule->opening_epochs && !given) {
        if (!(opening = allocate(bytes, 1, error))) return false;
        opening_goals(&schedule->grid, &job->found.top.moments, job->plan.seed, opening);
    }
    bool ok = !job->vectors.axes || upload_vectors(planes, sorter, job, opening, error);
    if (!job->vectors.axes) planes->goals = device_buffer(sorter, bytes, opening ? opening : given);
    free(opening);
    return ok;
}

bool launcher_upload(Launcher *launcher, const SortJob *job, Error *error) {
    Sorter *sorter = launcher->sorter;
    Planes *planes = &launcher->planes;
    size_t bytes = plane_bytes(&launcher->grid);
    // The lists take the most memory while they are made, so the planes that can wait come after.
    if (!upload_goals(planes, sorter, job, error)) return false;
    launcher_make_lists(launcher, job);
    planes->keys = device_buffer(sorter, bytes, job_top_keys(job)->keys);
    if (planes->homes) launcher_pack(launcher, &planes->keys);
    make_origins(launcher, job->reaches[job->plan.depth]);
    if (planes->homes)
        device_copy(sorter, planes->origins, planes->homes, bytes);
    else
        launch_numbering(launcher, planes->origins);
    return true;
}

void launcher_expand(Launcher *launcher, const Launcher *coarser, DeviceBuffer *finer,
                     const uint32_t *reaches) {
    Sorter *sorter = launcher->sorter;
    Planes *planes = &launcher->planes;
    size_t bytes = plane_bytes(&launcher->grid);
    // The goals' plane is free until the first epoch, so it holds `finer`.
    planes->goals = finer;
    planes->keys = device_buffer(sorter, bytes, NULL);
    make_origins(launcher, reaches);
    if (launcher->grid.border_key) device_copy(sorter, planes->keys, planes->goals, bytes);
    launch_expand(launcher, coarser);
}
