// Stderr, where lines from any thread share the terminal with one progress bar, and JSON on stdout.
#pragma once

#include "formats/bytes.h"

#include <stdbool.h>
#include <stddef.h>

// Stderr, where lines from any thread share the terminal with one progress bar.

typedef struct {
    bool quiet;
    bool live;                // a person is watching: stderr is a terminal, and not --quiet
    int bar_width;            // of the bar now showing, in columns; guarded by console_lock
    bool told_of_still_frame; // only the thread that reports uses it
} Console;

Console console_open(bool quiet);

// Prints "pixsort: " and one line. Control characters, as a file name may hold, come out escaped.
__attribute__((format(printf, 2, 3))) void console_say(Console *console, const char *format, ...);

// Says a warning about a file, unless it is NULL or the console is quiet.
void console_warn(Console *console, const char *path, const char *warning);

// Replaces the bar with `text`, which is ASCII and narrower than the terminal.
void console_draw_bar(Console *console, const char *text);

// Between these two the bar is off the screen, and other threads' lines wait. They do not nest.
void console_lock(Console *console);
void console_unlock(void);

// The progress bar of one run, with the time remaining.

typedef struct {
    Console *console;
    char label[64];
    double started, drawn; // by clock_seconds
} Progress;

// The run is for file `index`, from 0, of `count`.
Progress progress_begin(Console *console, const char *activity, size_t index, size_t count);

// Draws nothing unless the console is live, and at most ten times a second.
void progress_show(Progress *progress, double fraction);

void progress_end(Progress *progress);

// One JSON object on a line of its own, built field by field.

// Starts zeroed.
typedef struct {
    Bytes text;
} Json;

// NULL gives null. A byte that is not UTF-8 becomes U+FFFD.
void json_text(Json *json, const char *name, const char *text);

void json_integer(Json *json, const char *name, uint64_t value);
void json_decimal(Json *json, const char *name, double value, int places);
void json_number(Json *json, const char *name, double value); // of any size, to 15 digits
void json_true(Json *json, const char *name);

// Between these, values have NULL for a name.
void json_open_array(Json *json, const char *name);
void json_close_array(Json *json);

// Writes the line to stdout, and frees it. Gives 0 or an errno.
int json_print(Json *json);
