#include "lib/device/opencl/planes.h"

#include "base/parallel.h"
#include "lib/sort/keys.h"

#include <inttypes.h>
#include <stdlib.h>

size_t plane_bytes(const Grid *grid) { return grid_cells(grid) * sizeof(uint32_t); }

size_t integral_bytes(const Grid *grid) {
    return (size_t)(grid->width + 1) * (size_t)(grid->height + 1) * 4 * sizeof(uint32_t);
}

static size_t vectors_bytes(const Grid *grid, uint32_t axes) {
    return (size_t)grid_pixels(grid) * axes * sizeof(int16_t);
}

bool sorter_holds(const Sorter *sorter, const KernelSpec *spec, Error *error) {
    uint32_t width = spec->width, height = spec->height;
    Grid grid = grid_of_size(width, height);
    uint64_t plane = plane_bytes(&grid);
    uint64_t lists = (uint64_t)width * height * sizeof(uint32_t) * spec->most_lists;
    uint64_t table = spec->boxes || spec->rings ? integral_bytes(&grid) : 0;
    uint64_t vectors = vectors_bytes(&grid, spec->axes);
    if (vectors) table = 2 * vectors;
    uint64_t origins = spec->fade ? 2 * plane : plane;
    uint64_t total = 2 * plane + 2 * vectors + origins + lists + MAX(table, plane),
             largest = MAX(MAX(origins, lists), table);
    const OclDevice *device = &sorter->device;
    if (total <= device->memory_bytes && largest <= device->max_allocation) return true;
    return FAIL_AS(
        error, PIXSORT_TOO_LARGE,
        "%ux%u needs %" PRIu64 " MiB of device memory, %" PRIu64 " in one piece, and %s has "
        "%" PRIu64 " MiB, %" PRIu64 " in one piece; use a smaller %s or another device",
        width, height, divide_up(total, 1 << 20), divide_up(largest, 1 << 20), device->name,
        device->memory_bytes >> 20, device->max_allocation >> 20, vectors ? "array" : "image");
}

typedef struct {
    const Grid *grid;
    uint32_t *plane;
} Numbering;

static void number_band(void *context, size_t band) {
    const Numbering *work = context;
    for (int32_t y = band_start(work->grid, band); y < band_start(work->grid, band + 1); y++) {
        uint32_t *row = work->plane + grid_cell(work->grid, 0, y);
        for (int32_t x = 0; x < work->grid->width; x++) row[x] = place_at(x, y);
    }
}

void planes_make_origins(Planes *planes, OclQueue *queue, const Grid *grid,
                         const uint32_t *reaches) {
    size_t bytes = plane_bytes(grid);
    planes->origins = ocl_buffer(queue, reaches ? 2 * bytes : bytes, NULL);
    if (reaches) ocl_write_at(queue, planes->origins, bytes, reaches, bytes);
}

bool planes_reset_origins(const Planes *planes, OclQueue *queue, const Grid *grid, Error *error) {
    Numbering work = {grid, allocate(plane_bytes(grid), 1, error)};
    if (!work.plane) return false;
    parallel_for(band_count(grid), number_band, &work);
    ocl_write(queue, planes->origins, work.plane, plane_bytes(grid));
    free(work.plane);
    return true;
}

// `opening` is a plane of keys, or NULL.
static bool upload_vectors(Planes *planes, OclQueue *queue, const SortJob *job,
                           const uint32_t *opening, Error *error) {
    const Vectors *vectors = &job->vectors;
    const Grid *grid = &job->keys.grid;
    size_t bytes = vectors_bytes(grid, vectors->axes);
    int16_t *goals = NULL;
    if (opening) {
        if (!(goals = allocate(bytes, 1, error))) return false;
        vectors_from_keys(grid, opening, vectors->axes, goals);
    }
    planes->items = ocl_buffer(queue, bytes, vectors->items);
    planes->goals = ocl_buffer(queue, bytes, goals ? goals : vectors->targets);
    free(goals);
    if (vectors->targets) return true;
    planes->table = ocl_buffer(queue, 2 * bytes, NULL);
    planes->weights = ocl_buffer(queue, grid_pixels(grid) * sizeof(int32_t), NULL);
    return true;
}

static bool upload_goals(Planes *planes, OclQueue *queue, const SortJob *job, Error *error) {
    const Schedule *schedule = job_top_schedule(job);
    size_t bytes = plane_bytes(&schedule->grid);
    const uint32_t *given = job_given_goals(job);
    uint32_t *opening = NULL;
    if (schedule->opening_epochs && !given) {
        if (!(opening = allocate(bytes, 1, error))) return false;
        opening_goals(&schedule->grid, &job->top_survey.moments, job->plan.seed, opening);
    }
    bool ok = !job->vectors.axes || upload_vectors(planes, queue, job, opening, error);
    if (!job->vectors.axes) planes->goals = ocl_buffer(queue, bytes, opening ? opening : given);
    free(opening);
    return ok;
}

bool planes_upload(Planes *planes, OclQueue *queue, const SortJob *job, Error *error) {
    const Keys *keys = job_top_keys(job);
    planes->keys = ocl_buffer(queue, plane_bytes(&keys->grid), keys->keys);
    planes_make_origins(planes, queue, &keys->grid, job->reaches[job->plan.depth]);
    if (job_top_schedule(job)->kernels.mirrors) {
        planes->moved = ocl_buffer(queue, plane_bytes(&keys->grid), NULL);
        ocl_copy(queue, planes->moved, planes->keys, plane_bytes(&keys->grid)); // for its border
    }
    planes->lists = ocl_buffer(queue, job->list_entries * sizeof *job->lists, job->lists);
    return planes_reset_origins(planes, queue, &keys->grid, error) &&
           upload_goals(planes, queue, job, error);
}

void planes_free(Planes *planes) {
    void *buffers[] = {planes->keys,    planes->goals, planes->origins, planes->lists,
                       planes->tallies, planes->moved, planes->table,   planes->boxes,
                       planes->rings,   planes->steps, planes->guide,   planes->items,
                       planes->weights};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) ocl_buffer_free(buffers[i]);
    *planes = (Planes){0};
}
