#include "lib/device/opencl/planes.h"

#include "base/parallel.h"
#include "lib/sort/schedule/opening.h"

#include <inttypes.h>
#include <stdlib.h>

size_t plane_bytes(const Frame *frame) { return frame_cells(frame) * sizeof(uint32_t); }

size_t table_bytes(const Frame *frame) {
    return (size_t)(frame->width + 1) * (size_t)(frame->height + 1) * 4 * sizeof(uint32_t);
}

static size_t vectors_bytes(const Frame *frame, uint32_t axes) {
    return (size_t)frame_pixels(frame) * axes * sizeof(int16_t);
}

bool sorter_check_size(const Sorter *sorter, const SortOptions *options, uint32_t width,
                       uint32_t height, Error *error) {
    if (options_copy_only(options)) return true;
    Frame frame = frame_of_size(width, height);
    uint64_t plane = plane_bytes(&frame);
    // Only the pixels tell how long the lists are, so take them at their longest.
    uint64_t lists = (uint64_t)width * height * sizeof(uint32_t) *
                     (CURVES + (options->mode == PIXSORT_MODE_FIXED));
    uint64_t table = may_use_table(options) ? table_bytes(&frame) : 0;
    uint64_t vectors = vectors_bytes(&frame, vectors_most_axes(options->number_channels));
    if (vectors) table = 2 * vectors;
    uint64_t origins = options->fade ? 2 * plane : plane;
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
    const Frame *frame;
    uint32_t *plane;
} Numbering;

static void number_band(void *context, size_t band) {
    const Numbering *work = context;
    for (int32_t y = band_start(work->frame, band); y < band_start(work->frame, band + 1); y++) {
        uint32_t *row = work->plane + frame_cell(work->frame, 0, y);
        for (int32_t x = 0; x < work->frame->width; x++) row[x] = place_at(x, y);
    }
}

void planes_make_origins(Planes *planes, OclQueue *queue, const Frame *frame,
                         const uint32_t *reaches) {
    size_t bytes = plane_bytes(frame);
    planes->origins = ocl_buffer(queue, reaches ? 2 * bytes : bytes, NULL);
    if (reaches) ocl_write_at(queue, planes->origins, bytes, reaches, bytes);
}

bool planes_reset_origins(const Planes *planes, OclQueue *queue, const Frame *frame, Error *error) {
    Numbering work = {frame, allocate(plane_bytes(frame), 1, error)};
    if (!work.plane) return false;
    parallel_for(band_count(frame), number_band, &work);
    ocl_write(queue, planes->origins, work.plane, plane_bytes(frame));
    free(work.plane);
    return true;
}

// `opening` is a plane of keys, or NULL.
static bool upload_vectors(Planes *planes, OclQueue *queue, const SortJob *job,
                           const uint32_t *opening, Error *error) {
    const Vectors *vectors = &job->vectors;
    const Frame *frame = &job->keys.frame;
    size_t bytes = vectors_bytes(frame, vectors->axes);
    int16_t *aims = NULL;
    if (opening) {
        if (!(aims = allocate(bytes, 1, error))) return false;
        vectors_from_keys(frame, opening, vectors->axes, aims);
    }
    planes->items = ocl_buffer(queue, bytes, vectors->items);
    planes->aims = ocl_buffer(queue, bytes, aims ? aims : vectors->targets);
    free(aims);
    if (vectors->targets) return true;
    planes->table = ocl_buffer(queue, 2 * bytes, NULL);
    planes->weights = ocl_buffer(queue, frame_pixels(frame) * sizeof(int32_t), NULL);
    return true;
}

static bool upload_aims(Planes *planes, OclQueue *queue, const SortJob *job, Error *error) {
    const Schedule *schedule = job_top_schedule(job);
    size_t bytes = plane_bytes(&schedule->frame);
    const uint32_t *given = job_given_aims(job);
    uint32_t *opening = NULL;
    if (schedule->shrinking.opening_levels && !given) {
        if (!(opening = allocate(bytes, 1, error))) return false;
        opening_aims(&schedule->frame, &job->top_survey.spread, job->options.seed, opening);
    }
    bool ok = !job->vectors.axes || upload_vectors(planes, queue, job, opening, error);
    if (!job->vectors.axes) planes->aims = ocl_buffer(queue, bytes, opening ? opening : given);
    free(opening);
    return ok;
}

bool planes_upload(Planes *planes, OclQueue *queue, const SortJob *job, Error *error) {
    const Keys *keys = job_top_keys(job);
    planes->keys = ocl_buffer(queue, plane_bytes(&keys->frame), keys->keys);
    planes_make_origins(planes, queue, &keys->frame, job->reaches[job->ladder.depth]);
    if (job_top_schedule(job)->fixed.mirrors) {
        planes->moved = ocl_buffer(queue, plane_bytes(&keys->frame), NULL);
        ocl_copy(queue, planes->moved, planes->keys, plane_bytes(&keys->frame)); // for its border
    }
    planes->lists = ocl_buffer(queue, job->list_entries * sizeof *job->lists, job->lists);
    return planes_reset_origins(planes, queue, &keys->frame, error) &&
           upload_aims(planes, queue, job, error);
}

void planes_free(Planes *planes) {
    void *buffers[] = {planes->keys,    planes->aims,  planes->origins, planes->lists,
                       planes->tallies, planes->moved, planes->table,   planes->boxes,
                       planes->rings,   planes->steps, planes->guide,   planes->items,
                       planes->weights};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) ocl_buffer_free(buffers[i]);
    *planes = (Planes){0};
}
