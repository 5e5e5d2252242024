// The options' pictures, such as a mask. One serves a whole batch, unless {stem} gives each file
// its own, or it is a clip and keeps step with the input's frames.
#include "cli/task.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release(LoadedPicture *loaded) {
    if (!loaded || --loaded->users) return;
    picture_free(&loaded->picture);
    table_free(&loaded->table);
    free(loaded);
}

static void close_feed(Feed *feed) {
    release(feed->now);
    footage_close(feed->footage);
    *feed = (Feed){0};
}

// A guide for a table is taken for one under any name. The options for reading tables are the
// input's, and not for it.
static bool read_file(const Task *task, const char *option, Feed *feed) {
    Wanted wanted = {strcmp(option, "guide") ? WANT_IMAGE : WANT_ANY,
                     .hint = task->table_format || task->command->features ? TABLE_CERTAIN
                                                                           : TABLE_IF_NAMED};
    TableOptions options = {.keeps_names = task->command->sheet != NULL};
    InputHeader header;
    Input *input = input_open(feed->path, wanted, &header, &feed->error);
    bool ok = input &&
              (header.table ? input_decode_table(input, &options, &feed->now->table, &feed->error)
                            : input_decode(input, &feed->now->picture, &feed->error));
    input_close(input);
    return ok;
}

// Frames go together by their numbers. But where two videos differ in their counts, the one that
// shows in the middle of the input's frame is taken.
static bool is_behind(const Task *task, const Feed *feed) {
    const FootageFacts *own = footage_facts(feed->footage), *input = &task->source;
    if (!task->has_own_times || !own->tick.under || own->count == input->count)
        return feed->frames <= task->frame;
    return (double)feed->timing.end * ratio_value(own->tick) <=
           (double)(task->timing.start + task->timing.end) / 2 * ratio_value(input->tick);
}

static bool read_frames(const Task *task, Feed *feed) {
    Picture *picture = &feed->now->picture;
    if (!feed->footage && !(feed->footage = footage_open(feed->path, &feed->error))) return false;
    do {
        picture_free(picture);
        feed->frames++;
        if (!footage_read(feed->footage, picture, &feed->timing, &feed->error)) return false;
    } while (is_behind(task, feed) && footage_has_frame(feed->footage));
    return true;
}

static bool name_picture(LoadedPicture *loaded, Error *error) {
    if (!loaded->picture.image.samples)
        return snprintf(loaded->name, sizeof loaded->name, "FILE") > 0;
    pixsort_array array = image_as_array(&loaded->picture.image);
    return !pixsort_array_name(&array, loaded->name, error);
}

void feed_advance(const Task *task, Feed *feed, size_t index) {
    const OptionFile *file = &task->entry->options[index];
    LoadedPicture *before = feed->now;
    feed->has_changed = false;
    if (before && !strcmp(feed->path, file->path) && (task->frame || !file->moves)) {
        if (!file->moves || !is_behind(task, feed)) return;
        if (!footage_has_frame(feed->footage)) {
            feed->overruns++;
            return;
        }
    } else {
        footage_close(feed->footage);
        *feed = (Feed){file->path, .is_fresh = true};
    }
    if ((feed->now = allocate(1, sizeof *feed->now, &feed->error))) feed->now->users = 1;
    if (feed->now &&
        (file->moves ? read_frames(task, feed)
                     : read_file(task, task->command->pictures[index].option, feed)) &&
        name_picture(feed->now, &feed->error)) {
        feed->has_changed =
            task->frame && before ? strcmp(before->name, feed->now->name) != 0 : file->moves;
    } else {
        release(feed->now);
        feed->now = NULL;
    }
    release(before);
}

static void warn_of_feed(Console *console, const PictureOption *option, Feed *feed) {
    const LoadedPicture *loaded = feed->now;
    char other[128];
    if (feed->overruns == 1)
        console_warn(console, feed->path, "it ends before the clip does, so its last frame stays");
    if (!feed->is_fresh) return;
    feed->is_fresh = false;
    (void)snprintf(other, sizeof other,
                   "it is not the --%s that the recipe was made with, so the result will differ",
                   option->option);
    console_warn(console, feed->path,
                 *loaded->table.warning ? loaded->table.warning : loaded->picture.warning);
    if (*option->recorded && strcmp(option->recorded, loaded->name) != 0)
        console_warn(console, feed->path, other);
}

bool pictures_take(Task *task, Feed *feeds) {
    const Command *command = task->command;
    for (size_t i = 0; i < command->picture_count; i++) {
        Feed *feed = &feeds[i];
        const PictureOption *option = &command->pictures[i];
        if (!feed->now) {
            // Unless it is this file's own, every other would fail in the same way.
            if (!strcmp(feed->path, option->path)) task->state = TASK_FATAL;
            task->error = feed->error;
            return blame(&task->error, feed->path);
        }
        warn_of_feed(task->console, option, feed);
        feed->now->users++;
        task->pictures[i].loaded = feed->now;
        task->pictures[i].has_changed = feed->has_changed;
    }
    return true;
}

void pictures_drop(Task *task) {
    for (size_t i = 0; task->pictures && i < task->command->picture_count; i++) {
        release(task->pictures[i].loaded);
        task->pictures[i].loaded = NULL;
    }
}

void feeds_close(Loader *loader, const Command *command) {
    for (size_t i = 0; loader->feeds && i < command->picture_count; i++)
        close_feed(&loader->feeds[i]);
    free(loader->feeds);
    loader->feeds = NULL;
}
