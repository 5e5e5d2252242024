// Unpacks a job and follows its plan.
#include "reference.h"

#include "lib/sort/keys.h"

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
    return grid_cell(&sort->schedule->grid, at.x, at.y);
}

static void enter_level(Reference *sort, uint32_t level) {
    sort->level = level;
    sort->schedule = &sort->job->plan.levels[level].schedule;
    sort->width = sort->schedule->grid.width;
    sort->height = sort->schedule->grid.height;
    sort->pixels = reference_allocate(cells_of(sort), sizeof *sort->pixels);
    sort->goals = reference_allocate(cells_of(sort), sizeof *sort->goals);
}

// A plane for the caller to free.
static uint32_t *make_top(Reference *sort) {
    const SortJob *job = sort->job;
    const Keys *keys = job_top_keys(job);
    size_t bytes = grid_cells(&keys->grid) * sizeof *keys->keys;
    uint32_t *top = memcpy(reference_allocate(bytes, 1), keys->keys, bytes);
    Assignment assignment = job->plan.assignment;
    if (assignment == ASSIGN_SAMPLE_FIRST) reference_sample_top(job, top);
    if (assignment == ASSIGN_BY_GRADIENT)
        opening_goals(&keys->grid, &job->found.image.moments, job->plan.seed, top);
    if (!sort->level || assignment == ASSIGN_SAMPLE_FIRST || assignment == ASSIGN_TO_TOP)
        return top;
    sort->pyramid = reference_pyramid(job, assignment == ASSIGN_BY_GRADIENT ? top : NULL);
    return memcpy(top, sort->pyramid.planes[sort->level], bytes);
}

Reference reference_start(const SortJob *job) {
    const Keys *keys = job_top_keys(job);
    Reference sort = {.job = job,
                      .lists = reference_lists(job),
                      .edges = job->plan.options.edges,
                      .outside = reference_unpack(keys->grid.border_key)};
    enter_level(&sort, job->plan.depth);
    uint32_t *top = make_top(&sort);
    uint32_t *goals = reference_allocate(grid_cells(&keys->grid), sizeof *goals);
    if (job_given_goals(job))
        memcpy(goals, job_given_goals(job), grid_cells(&keys->grid) * sizeof *goals);
    else if (sort.schedule->opening_epochs)
        opening_goals(&keys->grid, &job->found.top.moments, job->plan.seed, goals);
    for (size_t i = 0; i < cells_of(&sort); i++) {
        Point at = point_of(&sort, i);
        sort.pixels[i] = reference_unpack(top[cell_at(&sort, at)]);
        sort.pixels[i].origin = at;
        sort.goals[i] = reference_unpack(goals[cell_at(&sort, at)]).shade;
    }
    const Vectors *vectors = &job->vectors;
    size_t numbers = cells_of(&sort) * vectors->axes;
    if (numbers) {
        sort.vector_goals = reference_allocate(numbers, sizeof *sort.vector_goals);
        if (vectors->targets)
            memcpy(sort.vector_goals, vectors->targets, numbers * sizeof *sort.vector_goals);
        else if (sort.schedule->opening_epochs)
            vectors_from_keys(&keys->grid, goals, vectors->axes, sort.vector_goals);
    }
    free(goals);
    free(top);
    return sort;
}

void reference_free(Reference *sort) {
    free(sort->pixels);
    free(sort->goals);
    free(sort->vector_goals);
    free(sort->targets);
    free(sort->lists);
    reference_pyramid_free(&sort->pyramid);
}

static ReferencePyramid assign_to_top(const Reference *sort) {
    uint32_t *plane = reference_allocate(grid_cells(&sort->schedule->grid), sizeof *plane);
    for (size_t i = 0; i < cells_of(sort); i++)
        for (int c = 0; c < 3; c++)
            plane[cell_at(sort, point_of(sort, i))] |= (uint32_t)sort->pixels[i].shade.channel[c]
                                                       << key_shift(c);
    ReferencePyramid pyramid = reference_pyramid(sort->job, plane);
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
    bool unassigned = !sort->pyramid.sources;
    if (unassigned) sort->pyramid = assign_to_top(sort);
    enter_level(sort, sort->level - 1);
    for (size_t i = 0; i < cells_of(sort); i++) {
        Point origin =
            unassigned ? point_of(sort, i) : origin_within(&coarse, point_of(sort, i), 2);
        sort->pixels[i] =
            reference_unpack(sort->pyramid.planes[sort->level][cell_at(sort, origin)]);
        sort->pixels[i].origin = origin;
    }
    free(coarse.pixels);
    free(coarse.goals);
}

static uint32_t *arrangement(const Reference *sort) {
    const Grid *grid = &sort->job->keys.grid;
    const uint32_t *sources = !sort->passes        ? NULL
                              : sort->job->sources ? sort->job->sources
                                                   : sort->pyramid.sources;
    if (sort->passes && sort->level && !sources) {
        ReferencePyramid pyramid = assign_to_top(sort);
        uint32_t *origins = pyramid.sources;
        pyramid.sources = NULL;
        reference_pyramid_free(&pyramid);
        return origins;
    }
    uint32_t *origins = reference_allocate(grid_pixels(grid), sizeof *origins);
    for (int i = 0; i < grid->width * grid->height; i++) {
        Point from =
            origin_within(sort, (Point){i % grid->width, i / grid->width}, 1 << sort->level);
        origins[i] = (uint32_t)(from.y * grid->width + from.x);
        if (sources) origins[i] = sources[origins[i]];
    }
    return origins;
}

void reference_passes(Reference *sort, uint32_t first, uint32_t stop) {
    if (!job_moves_pixels(sort->job)) return;
    for (uint32_t pass = first; pass < stop; pass++) {
        Scheduled next = schedule_step(sort->schedule, pass, pass + 1);
        const Step *step = &next.step;
        if (sort->vector_goals)
            reference_vectors_step(sort, &next);
        else
            reference_goals(sort, &next.window);
        if (step->kind == STEP_NEAR) {
            const Near *near = &step->as.near;
            if (near->lattice.pitch_y) reference_dither_goals(sort, &near->lattice);
            for (uint32_t round = near->first_round; round < near->end_round; round++)
                reference_near(sort, near, round);
        } else if (step->kind == STEP_FAR) {
            reference_far(sort, &step->as.far);
        } else if (step->kind == STEP_RESIDENT) {
            reference_resident(sort, &next.resident, next.resident.first_pass);
        } else {
            reference_polish(sort, &step->as.polish);
        }
    }
}

uint32_t *reference_advance(Reference *sort, uint32_t stop) {
    for (; sort->passes < stop; sort->passes++) {
        const Level *level = &sort->job->plan.levels[sort->level];
        uint32_t first = sort->passes ? level_passes_by(level, sort->passes) : 0;
        for (; level->end <= sort->passes; level--, first = 0) {
            reference_passes(sort, first, level->schedule.passes);
            reference_step_down(sort);
        }
        reference_passes(sort, first, level_passes_by(level, sort->passes + 1));
    }
    uint32_t *origins = arrangement(sort);
    const uint32_t *gathered = sort->passes ? sort->job->gathering.sources : NULL;
    for (uint32_t i = 0; gathered && i < grid_pixels(&sort->job->keys.grid); i++)
        origins[i] = gathered[origins[i]];
    return origins;
}
