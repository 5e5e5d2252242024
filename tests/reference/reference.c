// Unpacks a job and follows its schedule.
#include "reference.h"

#include "sort/opening.h"

#include <stdlib.h>
#include <string.h>

void *reference_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) abort();
    return memory;
}

Pixel reference_unpack(uint32_t key) {
    Pixel pixel = {.present = key & KEY_PRESENT, .movable = key & KEY_MOVABLE};
    for (int c = 0; c < 3; c++) pixel.shade.channel[c] = (int)key_channel(key, c);
    return pixel;
}

Reference reference_start(const SortJob *job) {
    const Keys *keys = &job->keys;
    Reference sort = {.job = job,
                      .width = keys->frame.width,
                      .height = keys->frame.height,
                      .edges = job->schedule.options.edges,
                      .outside = reference_unpack(keys->frame.border_key)};
    size_t count = (size_t)sort.width * (size_t)sort.height;
    sort.pixels = reference_allocate(count, sizeof *sort.pixels);
    sort.targets = reference_allocate(count, sizeof *sort.targets);
    uint32_t *targets = reference_allocate(frame_cells(&keys->frame), sizeof *targets);
    if (job->schedule.opens)
        opening_targets(keys, job->schedule.options.seed, targets);
    else if (keys->targets)
        memcpy(targets, keys->targets, frame_cells(&keys->frame) * sizeof *targets);
    for (int y = 0; y < sort.height; y++) {
        for (int x = 0; x < sort.width; x++) {
            size_t index = reference_index(&sort, (Point){x, y});
            size_t cell = frame_cell(&keys->frame, x, y);
            sort.pixels[index] = reference_unpack(keys->keys[cell]);
            sort.pixels[index].origin = (Point){x, y};
            sort.targets[index] = reference_unpack(targets[cell]).shade;
        }
    }
    free(targets);
    return sort;
}

void reference_free(Reference *sort) {
    free(sort->pixels);
    free(sort->targets);
}

static void find_targets(Reference *sort, uint32_t window) {
    const Schedule *schedule = &sort->job->schedule;
    uint32_t radius = direct_radius(&schedule->options);
    if (radius) {
        reference_disc_targets(sort, (int)radius);
        return;
    }
    Box *boxes = reference_allocate((window + 1ULL) * schedule_boxes_each(schedule), sizeof *boxes);
    reference_box_targets(sort, schedule_window(schedule, window, boxes), boxes);
    free(boxes);
}

void reference_passes(Reference *sort, uint32_t first, uint32_t stop) {
    if (!job_moves_pixels(sort->job)) return;
    for (uint32_t pass = first; pass < stop; pass++) {
        Scheduled next = schedule_step(&sort->job->schedule, pass, pass + 1);
        const Step *step = &next.step;
        if (next.fresh_targets) find_targets(sort, next.window);
        if (step->kind == STEP_NEAR)
            reference_near(sort, &step->as.near, step->as.near.first_round);
        else if (step->kind == STEP_FAR)
            reference_far(sort, &step->as.far);
        else if (step->kind == STEP_MIRROR)
            reference_mirror(sort, &step->as.mirror);
        else
            reference_polish(sort, &step->as.polish);
    }
}
