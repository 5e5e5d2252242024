#include "cli/report/console.h"

#include "system/system.h"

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
