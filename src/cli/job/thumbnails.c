#include "cli/job/thumbnails.h"

#include "base/parallel.h"
#include "cli/files/files.h"
#include "cli/report/progress.h"
#include "cli/report/report.h"
#include "formats/picture.h"
#include "formats/read.h"
#include "lib/cells/tiles.h"
#include "system/system.h"

// Whatever the count of cores, the decoders hold no more pixels than this, or one larger picture.
#define BUDGET_PIXELS (1U << 26)

// A codec's own reduction only averages, so the last halving is left to a better filter.
enum { OVERSAMPLING = 2 };

typedef struct {
    const Task *task;
    Console *console;
    Image *thumbnails;
    pthread_mutex_t lock; // guards the rest
    pthread_cond_t freed;
    size_t held_pixels, done;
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

static bool shrink(Gathering *job, Input *input, const char *path, Image *thumbnail, Error *error) {
    const Command *command = job->task->command;
    Canvas canvas = {command->style.cell, command->style.cell, command->framing};
    size_t pixels;
    if (!input_reduce(input, OVERSAMPLING * canvas.width, &pixels, error)) return false;
    reserve(job, pixels);
    Picture picture;
    bool ok = input_decode(input, &picture, error) && sheet_shrink(&picture.image, canvas, error) &&
              recolour_to_srgb(&picture, error) &&
              sheet_thumbnail(&picture.image, canvas.width, thumbnail, error);
    picture_free(&picture);
    release(job, pixels);
    console_warn(job->console, path, picture.warning);
    return ok;
}

static void make_one(void *context, size_t index) {
    Gathering *job = context;
    const Entry *entry = job->task->entry;
    const char *path = entry->pictures[index];
    Error error;
    Input *input = input_open_picture(path, &error);
    bool ok = input && shrink(job, input, path, &job->thumbnails[index], &error);
    input_close(input);
    if (!ok) blame(&error, path);
    pthread_mutex_lock(&job->lock);
    if (!ok) report_left_out(job->task->command, path, &error, job->console);
    progress_show(&job->bar, (double)++job->done / (double)entry->picture_count);
    pthread_mutex_unlock(&job->lock);
}

void thumbnails_make(const Task *task, Console *console, Image *thumbnails) {
    Gathering job = {.task = task,
                     .console = console,
                     .thumbnails = thumbnails,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .freed = PTHREAD_COND_INITIALIZER,
                     .bar = progress_begin(console, "reading", 0, 1)};
    parallel_for(task->entry->picture_count, make_one, &job);
    progress_end(&job.bar);
}
