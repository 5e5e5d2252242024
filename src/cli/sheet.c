// --sheet: its files become the pictures of one job.
#include "base/parallel.h"
#include "cli/task.h"
#include "system/runtime.h"

#include <stdlib.h>
#include <string.h>

// Whatever the count of cores, the decoders hold no more pixels than this, or one larger picture.
#define BUDGET_PIXELS (1U << 26)

// A codec's own reduction only averages, so the last halving is left to a better filter.
enum { OVERSAMPLING = 2 };

typedef struct {
    const Task *task;
    const pixsort_recipe *recipe;
    const InputFile *files;
    Image *thumbnails;    // with no samples for a file that cannot be read
    pthread_mutex_t lock; // guards the rest
    pthread_cond_t freed;
    size_t held_pixels, done, passed_over;
    Progress bar;
} Gathering;

static void reserve(Gathering *job, size_t pixels) {
    pthread_mutex_lock(&job->lock);
    while (job->held_pixels && job->held_pixels + pixels > BUDGET_PIXELS)
        pthread_cond_wait(&job->freed, &job->lock);
    job->held_pixels += pixels;
    pthread_mutex_unlock(&job->lock);
}

static void release(Gathering *job, size_t pixels) {
    pthread_mutex_lock(&job->lock);
    job->held_pixels -= pixels;
    pthread_cond_broadcast(&job->freed);
    pthread_mutex_unlock(&job->lock);
}

// A picture is put in sRGB once it is small, which is quicker.
static bool shrink(Gathering *job, Input *input, size_t pixels, const char *path, Image *thumbnail,
                   Error *error) {
    reserve(job, pixels);
    Picture picture;
    pixsort_array *small = NULL;
    if (input_decode(input, &picture, error)) {
        pixsort_array large = image_as_array(&picture.image);
        pixsort_shrink(job->recipe, &large, &small, error);
        image_free(&picture.image);
    }
    release(job, pixels);
    if (small) picture.image = image_of_array(small);
    // A sheet has 8 bits, so the rest would only take up memory.
    bool ok =
        small && recolour_to_srgb(&picture, error) &&
        (picture.image.depth == 16 ? image_convert(&picture.image, COLOUR_RGBA, 8, thumbnail, error)
                                   : image_copy(&picture.image, thumbnail, error));
    picture_free(&picture);
    pixsort_array_free(small);
    console_warn(job->task->console, path, picture.warning);
    return ok;
}

// `side` is the longer one of a cell. A file's own thumbnail was made with a good filter.
static Wanted wanted_for(uint32_t side) {
    return (Wanted){WANT_PICTURE, .least_side = OVERSAMPLING * side, .least_preview = side,
                    .takes_first = true};
}

static void make_one(void *context, size_t index) {
    Gathering *job = context;
    const Entry *entry = job->task->entry;
    const char *path = entry->pictures[index];
    Error error;
    const uint32_t *cell = job->task->album.cell;
    InputHeader header;
    Input *input = input_open(path, wanted_for(MAX(cell[0], cell[1])), &header, &error);
    bool ok =
        input && shrink(job, input, header.held_pixels, path, &job->thumbnails[index], &error);
    input_close(input);
    if (!ok) blame(&error, path);
    pthread_mutex_lock(&job->lock);
    if (!ok && input_is_excused(&job->files[index], &error)) {
        job->passed_over++;
        report_passed_over(job->task->console, &error);
    } else if (!ok) {
        report_left_out(job->task, path, &error);
    }
    progress_show(&job->bar, (double)++job->done / (double)entry->picture_count);
    pthread_mutex_unlock(&job->lock);
}

static bool read_features(Task *task, pixsort_recipe *recipe) {
    const char *path = task->command->features;
    const Entry *entry = task->entry;
    Album *album = &task->album;
    TableOptions options = task->command->table;
    options.keeps_names = true;
    if (!table_read(path, &options, &album->features, &task->error) ||
        !features_match(&album->features, options.label, entry->pictures, entry->picture_count,
                        album->rows, &album->matched_by, &task->error))
        return blame(&task->error, path);
    pixsort_array all = table_as_array(&album->features); // for the device to learn their channels
    return !pixsort_recipe_set_array(recipe, "features", &all, &task->error);
}

bool sheet_open(Task *task, pixsort_recipe *recipe) {
    const Command *command = task->command;
    Album *album = &task->album;
    Error *error = &task->error;
    size_t count = task->entry->picture_count;
    return sheet_check_list(task) && (album->rows = allocate(count, sizeof *album->rows, error)) &&
           (album->names = allocate(count, sizeof *album->names, error)) &&
           (!command->features || read_features(task, recipe));
}

// Only the target's size counts here. Its colours are given when the job is made.
bool sheet_fit(Task *task, pixsort_recipe *recipe) {
    const Command *command = task->command;
    for (size_t i = 0; i < command->picture_count; i++) {
        const Image *image = &task->pictures[i].loaded->picture.image;
        if (!(command->pictures[i].steps & 1) || strcmp(command->pictures[i].option, "target") != 0)
            continue;
        pixsort_array target = image_as_array(image);
        if (pixsort_recipe_set_array(recipe, "target", &target, &task->error)) return false;
    }
    uint32_t size[2];
    if (pixsort_recipe_fit_sheet(recipe, task->entry->picture_count, task->album.cell, size,
                                 &task->error))
        return blame(&task->error, command->sheet);
    const char *cell = pixsort_recipe_get(recipe, "cell");
    if (cell && !pixsort_recipe_get(task->recorded, "cell") && !command->quiet)
        console_say(
            task->console,
            "the cells are %s pixels wide, as larger ones would pass the limit on a picture's size",
            cell);
    return !pixsort_recipe_set(task->recorded, "cell", cell, &task->error) &&
           sheet_check_format(task, size);
}

// Gives the recipe a row for each picture on the sheet.
static bool give_features(Task *task, pixsort_recipe *recipe) {
    Album *album = &task->album;
    pixsort_array all = table_as_array(&album->features);
    uint8_t *rows = pick_rows(&album->features, album->rows, album->count, &task->error);
    if (!rows) return false;
    album->own_features = (pixsort_array){sizeof all,
                                          rows,
                                          .sample_type = all.sample_type,
                                          .channels = all.channels,
                                          .content = PIXSORT_NUMBERS,
                                          .item_count = album->count};
    return !pixsort_recipe_set_array(recipe, "features", &album->own_features, &task->error);
}

bool sheet_gather(Task *task, Loader *loader) {
    const Entry *entry = task->entry;
    Album *album = &task->album;
    Error *error = &task->error;
    size_t files = entry->picture_count;
    Gathering job = {.task = task,
                     .recipe = loader->recipe,
                     .files = loader->batch->inputs.files,
                     .thumbnails = allocate(files, sizeof *job.thumbnails, error),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .freed = PTHREAD_COND_INITIALIZER,
                     .bar = progress_begin(task->console, "reading", 0, 1)};
    pixsort_array *arrays = allocate(files, sizeof *arrays, error);
    const pixsort_array **inputs = allocate(files, sizeof(const pixsort_array *), error);
    bool ok = job.thumbnails && arrays && inputs;
    if (ok) parallel_for(files, make_one, &job);
    progress_end(&job.bar);
    for (size_t i = 0; ok && i < task->command->picture_count; i++)
        ok = !task->pictures[i].loaded->table.values ||
             map_order_by_files(task, &task->pictures[i].loaded->table, job.thumbnails) ||
             blame(error, task->command->pictures[i].path);
    for (size_t i = 0; ok && i < files; i++) {
        if (!job.thumbnails[i].samples) continue;
        arrays[i] = image_as_array(&job.thumbnails[i]);
        inputs[album->count] = &arrays[i];
        album->names[album->count] = entry->pictures[i];
        album->rows[album->count++] = album->rows[i];
    }
    album->passed_over = job.passed_over;
    album->left_out = files - album->count - job.passed_over;
    ok = ok &&
         (album->count ||
          FAIL(error, "%.300s: none of its files could be read, so it is not written",
               entry->output)) &&
         (!task->command->features || give_features(task, loader->recipe)) &&
         load_job(task, loader, inputs, album->count) &&
         (!task->command->features || reading_conclude(task));
    for (size_t i = 0; job.thumbnails && i < files; i++) image_free(&job.thumbnails[i]);
    free(job.thumbnails);
    free(arrays);
    free(inputs);
    runtime_trim_heap(); // the thumbnails were as large as the sheet
    return ok;
}

bool sheet_measure_features(Task *task) {
    pixsort_array grid = task->album.own_features;
    grid.width = task->facts.columns;
    grid.height = task->facts.rows;
    size_t count = (size_t)grid.width * grid.height;
    uint32_t *items = allocate(count, sizeof *items, &(Error){0});
    bool ok = items && !pixsort_score(task->recorded, &grid, &task->distance_before, NULL, NULL);
    for (size_t i = 0; ok && task->origins && i < count; i++)
        items[i] = task->origins[i] < grid.item_count ? task->origins[i] : PIXSORT_EMPTY;
    if (task->origins) grid.items = items;
    ok = ok && !pixsort_score(task->recorded, &grid, &task->distance_after, NULL, NULL);
    free(items);
    return ok;
}
