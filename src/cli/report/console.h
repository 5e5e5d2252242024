// Stderr, where lines from any thread share the terminal with one progress bar.
#pragma once

#include <stdbool.h>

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
