// What is said about each task, to people on stderr and to programs on stdout.
#include "cli/task.h"
#include "system/system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool printed(int cause, Console *console) {
    if (cause)
        console_say(console, "cannot write to stdout: %s; check what it is piped or redirected to",
                    strerror(cause));
    return !cause;
}

bool report_flush(Console *console) {
    return printed(fflush(stdout) == 0 && !ferror(stdout) ? 0 : errno ? errno : EIO, console);
}

static void add_result(Json *json, const Task *task, double total_seconds) {
    const pixsort_result *result = &task->result;
    json_text(json, "output", task->entry->only_records ? NULL : task->entry->output);
    json_integer(json, "width", task->facts.width);
    json_integer(json, "height", task->facts.height);
    if (task->facts.kinds & (PIXSORT_FOR_TILES | PIXSORT_FOR_SHEETS)) {
        json_integer(json, "columns", task->facts.columns);
        json_integer(json, "rows", task->facts.rows);
    }
    if (task->command->sheet) {
        json_integer(json, "files", task->album.count);
        json_integer(json, "used", task->album.grid.file_count);
        json_integer(json, "left_out", task->album.left_out);
    }
    if (task->table_format || task->command->features) reading_add_json(task, json);
    json_text(json, "device", *task->device ? task->device : NULL);
    const pixsort_recipe *used = task->entry->frames ? task_step(task, task->step) : task->recorded;
    const char *seed = pixsort_recipe_get(used, "seed"), *iters = pixsort_recipe_get(used, "iters");
    json_integer(json, "seed", seed ? strtoull(seed, NULL, 10) : 0);
    if (iters)
        json_integer(json, "iters", strtoull(iters, NULL, 10));
    else
        json_text(json, "iters", NULL);
    json_integer(json, "passes", result->passes);
    json_integer(json, "swaps", result->swaps);
    if (task->reports_distances) {
        json_decimal(json, "distance_before", task->distance_before, 4);
        json_decimal(json, "distance_after", task->distance_after, 4);
    } else {
        json_text(json, "distance_before", NULL);
        json_text(json, "distance_after", NULL);
    }
    json_decimal(json, "sort_seconds", result->seconds, 6);
    json_decimal(json, "total_seconds", total_seconds, 6);
}

// Stdout may be the terminal that shows the bar. If it is a pipe it may block, so hold no lock.
static bool print_line(Json *json, Console *console) {
    bool shares_screen = console->live && terminal_is(STANDARD_OUTPUT);
    if (shares_screen) console_lock(console);
    int cause = json_print(json);
    if (shares_screen) console_unlock();
    return printed(cause, console);
}

void report_passed_over(Console *console, const Error *error) {
    if (!console->quiet) console_say(console, "passed over %s", error->message);
}

void report_left_out(const Task *task, const char *path, const Error *error) {
    Console *console = task->console;
    console_say(console, "left out %s", error->message);
    if (!task->command->json) return;
    Json json = {0};
    json_text(&json, "input", path);
    json_text(&json, "error", error->message);
    print_line(&json, console); // the exit status is 1 already
}

static bool print_json(const Task *task, double total_seconds, Console *console) {
    Json json = {0};
    json_text(&json, "input", task->entry->input);
    if (task->entry->frames) json_integer(&json, "frame", task->frame + 1ULL);
    if (task->state == TASK_GOOD) {
        add_result(&json, task, total_seconds);
    } else if (task->state == TASK_SKIPPED) {
        json_text(&json, "output", task->entry->output);
        json_true(&json, "skipped");
    } else if (task->state == TASK_PASSED_OVER) {
        json_text(&json, "output", NULL);
        json_true(&json, "skipped");
        json_text(&json, "reason", task->error.message);
    } else if (task->state == TASK_STOPPED) {
        json_text(&json, "error", "interrupted");
        json_text(&json, "partial", task->saved_partial ? task->entry->partial : NULL);
    } else {
        json_text(&json, "error", task->error.message);
    }
    if (task->entry->tells_passed_over)
        json_integer(&json, "passed_over", task->entry->passed_over + task->album.passed_over);
    return print_line(&json, console);
}

typedef struct {
    char text[32];
} Label;

// What opens a line about the task: the frames of a stream have one name between them.
static Label label_of(const Task *task) {
    Label label = {""};
    if (task->frame || task->command->sequence)
        (void)snprintf(label.text, sizeof label.text, "frame %llu: ", task->frame + 1ULL);
    return label;
}

static const char *result_name(const Task *task) {
    return task->entry->only_records ? task->entry->recording : task->entry->output;
}

static void say_result(const Task *task, double total_seconds, Console *console) {
    char distances[64] = "";
    if (task->reports_distances)
        (void)snprintf(distances, sizeof distances, ", distance %.2f -> %.2f",
                       task->distance_before, task->distance_after);
    bool streaks = pixsort_recipe_get(task->recorded, "streak");
    console_say(console, "%s%s: %" PRIu64 " %s in %.2f s (%.2f s in all)%s", label_of(task).text,
                result_name(task), streaks ? task->result.swaps : task->result.passes,
                streaks ? "pixels moved" : "passes", task->result.seconds, total_seconds,
                distances);
}

static void say_clip(const Task *task, double seconds, Console *console) {
    const char *name = task->entry->sink == SINK_FILM ? task->entry->output : NULL;
    console_say(console, "%s%s%llu frame%s in %.2f s", name ? name : "", name ? ": " : "",
                task->frame + 1ULL, task->frame ? "s" : "", seconds);
}

static void say_stopped(const Task *task, Console *console) {
    if (task->entry->frames && !task->entry->partial) return; // the farewell says all
    if (task->saved_partial)
        console_say(console, "interrupted after %" PRIu64 " passes; saved the state so far as %s",
                    task->result.passes, task->entry->partial);
    else if (task->entry->partial)
        console_say(console, "interrupted, and the state so far is lost: %s", task->error.message);
    else if (task->entry->only_records)
        console_say(console, "interrupted; the recording %s",
                    step_is_last(task) ? "ends early" : "had not begun");
    else
        console_say(console, "interrupted; nothing is saved beside a pipe or a device");
}

// A clip's black frames are no surprise, and what holds one frame still is apt to hold the next.
static void warn_of_stillness(const Task *task, Console *console) {
    if (task->change == PIXSORT_CHANGED) return;
    if (task->entry->frames) {
        if (task->change == PIXSORT_NOTHING_TO_SORT || console->told_of_still_frame) return;
        console->told_of_still_frame = true;
    }
    console_say(console, "%s%s: warning: the sort moved nothing: %s", label_of(task).text,
                result_name(task), task->stillness);
}

Console *task_notices(const Task *task) {
    static Console unheard = {.quiet = true};
    return task->frame && entry_has_footage(task->entry) ? &unheard : task->console;
}

bool report_task(const Task *task, const Film *film) {
    Console *console = task->console;
    double total_seconds = clock_seconds() - task->started;
    // A clip of a known length has one bar, and one line at its end.
    bool tells = console->live && !task->source.count;
    console_warn(task_notices(task), task->entry->input, task->picture.warning);
    bool reported = !task->command->json || print_json(task, total_seconds, console);
    if (task->state == TASK_GOOD) {
        warn_of_stillness(task, console);
        console_warn(console, task->entry->output, task->output_warning);
        if (tells && reported) say_result(task, total_seconds, console);
    } else if (task->state == TASK_SKIPPED) {
        if (tells) console_say(console, "%s exists; skipped", task->entry->output);
    } else if (task->state == TASK_PASSED_OVER) {
        report_passed_over(console, &task->error);
    } else if (task->state == TASK_STOPPED) {
        say_stopped(task, console);
    } else {
        console_say(console, "%s%s", label_of(task).text, task->error.message);
    }
    if (console->live && !tells && task->ends_clip && task_is_well(task) && reported)
        say_clip(task, clock_seconds() - film->bar.started, console);
    return reported;
}
