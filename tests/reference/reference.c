// Unpacks a job and follows its ladder.
#include "reference.h"

#include "lib/sort/schedule/opening.h"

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

static size_t cells_of(const Reference *sort) { return (size_t)sort->width * (size_t)sort->height; }

static Point point_of(const Reference *sort, size_t index) {
    return (Point){(int)(index % (size_t)sort->width), (int)(index / (size_t)sort->width)};
}

static size_t cell_at(const Reference *sort, Point at) {
    return frame_cell(&sort->schedule->frame, at.x, at.y);
}

static void enter_rung(Reference *sort, uint32_t rung) {
    sort->rung = rung;
    sort->schedule = &sort->job->ladder.rungs[rung].schedule;
    sort->width = sort->schedule->frame.width;
    sort->height = sort->schedule->frame.height;
    sort->pixels = reference_allocate(cells_of(sort), sizeof *sort->pixels);
    sort->aims = reference_allocate(cells_of(sort), sizeof *sort->aims);
}

Reference reference_start(const SortJob *job) {
    const Keys *keys = job_top_keys(job);
    Reference sort = {.job = job,
                      .edges = job->options.edges,
                      .outside = reference_unpack(keys->frame.border_key)};
    enter_rung(&sort, job->ladder.depth);
    uint32_t *aims = reference_allocate(frame_cells(&keys->frame), sizeof *aims);
    if (job_given_aims(job))
        memcpy(aims, job_given_aims(job), frame_cells(&keys->frame) * sizeof *aims);
    else if (sort.schedule->shrinking.opening_levels)
        opening_aims(&keys->frame, &job->top_survey.spread, job->options.seed, aims);
    for (size_t i = 0; i < cells_of(&sort); i++) {
        Point at = point_of(&sort, i);
        sort.pixels[i] = reference_unpack(keys->keys[cell_at(&sort, at)]);
        sort.pixels[i].origin = at;
        sort.aims[i] = reference_unpack(aims[cell_at(&sort, at)]).shade;
    }
    const Vectors *vectors = &job->vectors;
    size_t numbers = cells_of(&sort) * vectors->axes;
    if (numbers) {
        sort.vector_aims = reference_allocate(numbers, sizeof *sort.vector_aims);
        if (vectors->targets)
            memcpy(sort.vector_aims, vectors->targets, numbers * sizeof *sort.vector_aims);
        else if (sort.schedule->shrinking.opening_levels)
            vectors_from_keys(&keys->frame, aims, vectors->axes, sort.vector_aims);
    }
    free(aims);
    return sort;
}

void reference_free(Reference *sort) {
    free(sort->pixels);
    free(sort->aims);
    free(sort->vector_aims);
    free(sort->targets);
    pyramid_free(&sort->dealt);
}

static const Pyramid *pyramid_of(const Reference *sort) {
    return sort->job->pyramid.sources ? &sort->job->pyramid : &sort->dealt;
}

static Pyramid deal_to_sketch(const Reference *sort) {
    uint32_t *plane = reference_allocate(frame_cells(&sort->schedule->frame), sizeof *plane);
    for (size_t i = 0; i < cells_of(sort); i++)
        for (int c = 0; c < 3; c++)
            plane[cell_at(sort, point_of(sort, i))] |= (uint32_t)sort->pixels[i].shade.channel[c]
                                                       << key_shift(c);
    Pyramid pyramid;
    Error error;
    if (!pyramid_deal(&pyramid, &sort->job->keys, &sort->job->blocks, plane, false, &error))
        abort();
    free(plane);
    return pyramid;
}

// Where the finer cell `at` began, if each cell of `coarse` is a block of this side.
static Point origin_within(const Reference *coarse, Point at, int side) {
    Point block = coarse->pixels[reference_index(coarse, (Point){at.x / side, at.y / side})].origin;
    return (Point){block.x * side + at.x % side, block.y * side + at.y % side};
}

void reference_step_down(Reference *sort) {
    Reference coarse = *sort;
    bool undealt = !pyramid_of(sort)->sources;
    if (undealt) sort->dealt = deal_to_sketch(sort);
    enter_rung(sort, sort->rung - 1);
    for (size_t i = 0; i < cells_of(sort); i++) {
        Point origin = undealt ? point_of(sort, i) : origin_within(&coarse, point_of(sort, i), 2);
        sort->pixels[i] =
            reference_unpack(pyramid_of(sort)->homes[sort->rung][cell_at(sort, origin)]);
        sort->pixels[i].origin = origin;
    }
    free(coarse.pixels);
    free(coarse.aims);
}

static uint32_t *arrangement(const Reference *sort) {
    const Frame *frame = &sort->job->keys.frame;
    const uint32_t *sources = sort->passes ? pyramid_of(sort)->sources : NULL;
    if (sort->passes && sort->rung && !sources) {
        Pyramid pyramid = deal_to_sketch(sort);
        uint32_t *origins = pyramid.sources;
        pyramid.sources = NULL;
        pyramid_free(&pyramid);
        return origins;
    }
    uint32_t *origins = reference_allocate(frame_pixels(frame), sizeof *origins);
    for (int i = 0; i < frame->width * frame->height; i++) {
        Point from =
            origin_within(sort, (Point){i % frame->width, i / frame->width}, 1 << sort->rung);
        origins[i] = (uint32_t)(from.y * frame->width + from.x);
        if (sources) origins[i] = sources[origins[i]];
    }
    return origins;
}

void reference_passes(Reference *sort, uint32_t first, uint32_t stop) {
    if (!job_moves_pixels(sort->job)) return;
    for (uint32_t pass = first; pass < stop; pass++) {
        Scheduled next = schedule_step(sort->schedule, pass, pass + 1);
        const Step *step = &next.step;
        if (sort->vector_aims)
            reference_vectors_step(sort, &next);
        else
            reference_aims(sort, &next.window);
        if (step->kind == STEP_NEAR) {
            const Near *near = &step->as.near;
            if (near->lattice.pitch_y) reference_dither_aims(sort, &near->lattice);
            for (uint32_t round = near->first_round; round < near->end_round; round++)
                reference_near(sort, near, round);
        } else if (step->kind == STEP_FAR) {
            reference_far(sort, &step->as.far);
        } else if (step->kind == STEP_MIRROR) {
            reference_mirror(sort, &step->as.mirror);
        } else {
            reference_polish(sort, &step->as.polish);
        }
    }
}

uint32_t *reference_advance(Reference *sort, uint32_t stop) {
    for (; sort->passes < stop; sort->passes++) {
        const Rung *rung = &sort->job->ladder.rungs[sort->rung];
        uint32_t first = sort->passes ? rung_passes_by(rung, sort->passes) : 0;
        for (; rung->end <= sort->passes; rung--, first = 0) {
            reference_passes(sort, first, rung->schedule.passes);
            reference_step_down(sort);
        }
        reference_passes(sort, first, rung_passes_by(rung, sort->passes + 1));
    }
    return arrangement(sort);
}
