#include "cli/console.h"

#include "base/base.h"
#include "system/system.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// A failed write to stderr has nowhere to be reported, so results are dropped throughout.

enum { LINE_BYTES = 8192, BAR_BYTES = 256 }; // a line has room for the longest path and its message

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

Console console_open(bool quiet) {
    return (Console){.quiet = quiet, .live = !quiet && terminal_is(STANDARD_ERROR)};
}

// The padding rubs out the end of a longer bar.
static void replace_bar(Console *console, const char *text) {
    char line[BAR_BYTES];
    (void)snprintf(line, sizeof line, "\r%-*s%s", console->bar_width, text, *text ? "" : "\r");
    file_write(STANDARD_ERROR, line, strlen(line));
    console->bar_width = (int)strlen(text);
}

void console_lock(Console *console) {
    pthread_mutex_lock(&lock);
    if (console->bar_width) replace_bar(console, "");
}

void console_unlock(void) { pthread_mutex_unlock(&lock); }

void console_say(Console *console, const char *format, ...) {
    char text[LINE_BYTES], line[4 * LINE_BYTES + 16] = "pixsort: ";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    size_t length = strlen(line);
    length += text_show(text, line + length);
    line[length++] = '\n';
    console_lock(console);
    file_write(STANDARD_ERROR, line, length); // one write keeps parallel workers' lines apart
    console_unlock();
}

void console_warn(Console *console, const char *path, const char *warning) {
    if (warning && !console->quiet) console_say(console, "%s: warning: %s", path, warning);
}

void console_draw_bar(Console *console, const char *text) {
    pthread_mutex_lock(&lock);
    replace_bar(console, text);
    console_unlock();
}

#define REDRAW_SECONDS 0.1

enum { MAX_COLUMNS = 80, CELLS = 30 };

Progress progress_begin(Console *console, const char *activity, size_t index, size_t count) {
    Progress progress = {.console = console, .started = clock_seconds()};
    if (count > 1)
        (void)snprintf(progress.label, sizeof progress.label, "%zu/%zu %s", index + 1, count,
                       activity);
    else if (index) // a stream's frames are not counted beforehand
        (void)snprintf(progress.label, sizeof progress.label, "%zu %s", index + 1, activity);
    else
        (void)snprintf(progress.label, sizeof progress.label, "%s", activity);
    return progress;
}

static int usable_columns(void) {
    int columns = terminal_columns(STANDARD_ERROR);
    return columns > 0 && columns < MAX_COLUMNS ? columns : MAX_COLUMNS;
}

static void format_remaining(double elapsed, double fraction, char *text, size_t size) {
    // A run has at most 10^9 passes, so this fits unless one takes 300 years.
    long long seconds = fraction > 0 ? (long long)ceil(elapsed * (1 - fraction) / fraction) : 0;
    if (fraction <= 0)
        (void)snprintf(text, size, "-:--");
    else if (seconds < 3600)
        (void)snprintf(text, size, "%lld:%02lld", seconds / 60, seconds % 60);
    else
        (void)snprintf(text, size, "%lld:%02lld:%02lld", seconds / 3600, seconds / 60 % 60,
                       seconds % 60);
}

void progress_show(Progress *progress, double fraction) {
    double now = clock_seconds();
    if (!progress->console->live || now - progress->drawn < REDRAW_SECONDS) return;
    progress->drawn = now;

    char remaining[32], filled[CELLS + 1] = "", line[160];
    format_remaining(now - progress->started, fraction, remaining, sizeof remaining);
    // A line that reached the last column would wrap, and each redraw would then scroll.
    int columns = usable_columns() - 1;
    int cells =
        columns - (int)(strlen(progress->label) + strlen(" [] 100%  left") + strlen(remaining));
    cells = cells > CELLS ? CELLS : cells < 0 ? 0 : cells;
    memset(filled, '#', (size_t)(fraction * cells));
    (void)snprintf(line, sizeof line, "%s [%-*s] %3d%% %s left", progress->label, cells, filled,
                   (int)(fraction * 100), remaining);
    line[columns] = '\0';
    console_draw_bar(progress->console, line);
}

void progress_end(Progress *progress) {
    console_lock(progress->console);
    console_unlock();
}
