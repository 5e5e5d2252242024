#include "cli/job/tiles.h"

#include "base/base.h"
#include "cli/job/items.h"
#include "lib/cells/tiles.h"

#include <stdlib.h>

static bool needs_colours(const Command *command) {
    const pixsort_options *sort = &command->sort;
    return sort->mode == PIXSORT_MODE_FIXED || sort->mode == PIXSORT_MODE_STREAK ||
           sort->edges == PIXSORT_EDGES_DARK || sort->layout || sort->finish || sort->dither ||
           sort->proximity || command->aids[AID_GUIDE] || command->aids[AID_FADE] ||
           command->given[OPTION_SEQUENCE];
}

// A limit is rounded down, so that it holds in pixels. A size is rounded up, so that it is not
// lost.
static void count_in_tiles(const Command *command, pixsort_options *options) {
    options->reach = command->sort.reach / command->block;
    options->radius = divide_up(command->sort.radius, command->block);
    options->last_radius = divide_up(command->sort.last_radius, command->block);
}

pixsort_streaks tiles_streaks(const Command *command) {
    pixsort_streaks streaks = command->streaks;
    uint32_t side = MAX(command->block, 1);
    if (streaks.max_length) streaks.max_length = MAX(streaks.max_length / side, 1);
    streaks.break_random = divide_up(streaks.break_random, side);
    streaks.break_waves = divide_up(streaks.break_waves, side);
    return streaks;
}

void tiles_fit_options(Task *task) {
    if (task->command->given[OPTION_BLOCK]) count_in_tiles(task->command, &task->options);
    if (needs_colours(task->command)) return;
    const Table *features = &task->album.features;
    task->options.number_channels =
        features->values ? features->channels : looks_channels(task->tiling.side);
    // These have their say in the numbers, and in what may move.
    task->options.space = 0;
    task->options.translucent = 0;
}

static bool take_least(const Task *task, uint8_t **bytes, Error *error) {
    uint8_t *pixels = *bytes;
    if (!pixels) return true;
    *bytes = tiling_least(task->tiling, pixels, task->picture.image.width, error);
    free(pixels);
    return *bytes;
}

bool tiles_frame(const Task *task, uint8_t *movable, Framed *framed, Error *error) {
    free(framed->movable);
    framed->movable = movable;
    if (!movable || !take_least(task, &framed->fade, error) ||
        !take_least(task, &framed->breaks, error))
        return false;
    if (!framed->wanted.samples || task->options.number_channels) return true;
    Image pixels = framed->wanted;
    bool ok = looks_means(task->tiling, &pixels, &framed->wanted, error);
    image_free(&pixels);
    return ok;
}

static uint32_t unshuffled(const Task *task, size_t tile) {
    return task->shuffle ? task->shuffle[tile] : (uint32_t)tile;
}

uint32_t tiles_row(const Task *task, size_t tile) {
    return task->album.rows[unshuffled(task, tile)];
}

// For each tile, the row of numbers that stands for it.
static uint32_t *list_items(const Task *task, Error *error) {
    const Album *album = &task->album;
    Image means = {0};
    uint32_t *items = album->count || looks_means(task->tiling, &task->picture.image, &means, error)
                          ? allocate(tiling_count(task->tiling), sizeof *items, error)
                          : NULL;
    for (size_t tile = 0; items && tile < tiling_count(task->tiling); tile++) {
        Rgba mean = {.a = tile < album->count};
        if (means.samples) image_read(&means, tile, 1, &mean);
        items[tile] = !mean.a                  ? PIXSORT_EMPTY
                      : album->features.values ? tiles_row(task, tile)
                                               : tile;
    }
    image_free(&means);
    return items;
}

// `items` may be NULL.
static pixsort_array looks_array(Tiling tiling, const int16_t *looks, const uint32_t *items) {
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = looks,
                           .width = tiling.columns,
                           .height = tiling.rows,
                           .sample_type = PIXSORT_I16,
                           .channels = looks_channels(tiling.side),
                           .content = PIXSORT_NUMBERS,
                           .item_count = items ? tiling_count(tiling) : 0,
                           .items = items};
}

bool tiles_make_job(Task *task, const Framed *framed) {
    Error *error = &task->error;
    const Table *features = &task->album.features;
    Tiling tiling = task->tiling;
    pixsort_space space = task->command->sort.space;
    pixsort_options options = task->options;
    bool imitates = framed->wanted.samples;
    int16_t *looks = NULL, *wanted = NULL;
    uint32_t *items = list_items(task, error);
    bool ok =
        items &&
        (features->values || (looks = looks_measure(tiling, &task->picture.image, space, error))) &&
        (!imitates || (wanted = looks_measure(tiling, &framed->wanted, space, error)));
    pixsort_array target = looks_array(tiling, wanted, NULL);
    pixsort_array array = looks
                              ? looks_array(tiling, looks, items)
                              : items_array(features, &(Seats){items, tiling.columns, tiling.rows});
    array.movable = framed->movable;
    if (imitates) options.target = &target;
    ok = ok && pixsort_job_create(&array, &options, &task->job, error) == PIXSORT_OK;
    free(items);
    free(looks);
    free(wanted);
    return ok;
}

uint32_t *tiles_trace(const Task *task, Error *error) {
    uint32_t *trace = allocate(tiling_count(task->tiling), sizeof *trace, error);
    for (size_t tile = 0; trace && tile < tiling_count(task->tiling); tile++)
        trace[tile] = unshuffled(task, task->origins ? task->origins[tile] : tile);
    return trace;
}
