// Runs the user's ffmpeg and ffprobe as children.
#include "formats/video/internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// It guards the list. It also keeps a child from inheriting the pipes that are made for another.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Ffmpeg *running;
static uint32_t threads;

void ffmpeg_set_threads(uint32_t count) { threads = count; }

void ffmpeg_add(Ffmpeg *ffmpeg, const char *format, ...) {
    char words[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    for (const char *at = words; *(at += strspn(at, " ")); at += strcspn(at, " "))
        bytes_print(&ffmpeg->arguments, "%.*s%c", (int)strcspn(at, " "), at, '\0');
}

void ffmpeg_begin(Ffmpeg *ffmpeg, const char *program) {
    ffmpeg_add(ffmpeg, "%s -v level+error", program);
}

void ffmpeg_add_file(Ffmpeg *ffmpeg, const char *path) {
    bytes_print(&ffmpeg->arguments, "file:%s%c", path, '\0');
}

// Left to itself, ffmpeg would take a playlist under any name, and open what that lists.
void ffmpeg_add_input(Ffmpeg *ffmpeg, const FootageFacts *video) {
    ffmpeg_add(ffmpeg, "-protocol_whitelist file -f %s -i", video->demuxer);
    ffmpeg_add_file(ffmpeg, video->path);
}

void ffmpeg_add_threads(Ffmpeg *ffmpeg) {
    if (threads) ffmpeg_add(ffmpeg, "-threads %u -filter_threads %u", threads, threads);
}

// Keeps the first of ffmpeg's own errors, or else the last line. Its libraries print harmless lines
// too, such as x265 does in a container.
static void hear(Ffmpeg *ffmpeg, const char *line) {
    if (ffmpeg->has_complained || !*line) return;
    (void)snprintf(ffmpeg->complaint, sizeof ffmpeg->complaint, "%s", line);
    ffmpeg->has_complained = strstr(line, "[error] ") || strstr(line, "[fatal] ");
}

// A child whose stderr is not read would come to a halt.
static void *listen_to(void *context) {
    Ffmpeg *ffmpeg = context;
    char letter, line[sizeof ffmpeg->complaint] = "";
    size_t count, length = 0;
    while (file_read(ffmpeg->complaints, &letter, 1, &count) == 0 && count) {
        if (letter == '\r' || letter == '\n') {
            hear(ffmpeg, line);
            length = 0;
        } else if (length + 1 < sizeof line) {
            line[length++] = letter;
        }
        line[length] = '\0';
    }
    hear(ffmpeg, line);
    return NULL;
}

// `piped` is the child's stream that gets the pipe. Call it with the lock held.
static int spawn(Ffmpeg *ffmpeg, char *const arguments[], File piped, File output) {
    enum { STACK_BYTES = 1 << 18 };
    File data[2] = {NO_FILE, NO_FILE}, errors[2] = {NO_FILE, NO_FILE};
    int cause = pipe_create(data);
    if (!cause) cause = pipe_create(errors);
    ffmpeg->pipe = data[!piped];
    ffmpeg->complaints = errors[0];
    File streams[3] = {NO_FILE, output, errors[1]};
    streams[piped] = data[piped];
    if (!cause) cause = child_start(&ffmpeg->child, arguments, streams);
    file_close(data[piped]);
    file_close(errors[1]);
    if (!cause && (cause = thread_create(&ffmpeg->listener, STACK_BYTES, listen_to, ffmpeg))) {
        child_kill(&ffmpeg->child);
        child_wait(&ffmpeg->child, (char[FATE_BYTES]){0});
    }
    if (!cause) return 0;
    file_close(ffmpeg->pipe);
    file_close(ffmpeg->complaints);
    return cause;
}

static bool start(Ffmpeg *ffmpeg, File piped, File output, Error *error) {
    const Bytes *text = &ffmpeg->arguments;
    char **arguments =
        bytes_check(text, error) ? allocate(text->size, sizeof(char *), error) : NULL;
    if (!arguments) return false;
    for (size_t at = 0, i = 0; at < text->size; at += strlen(arguments[i++]) + 1)
        arguments[i] = (char *)text->data + at;
    pthread_mutex_lock(&lock);
    int cause = spawn(ffmpeg, arguments, piped, output);
    if ((ffmpeg->is_running = !cause)) {
        ffmpeg->next = running;
        running = ffmpeg;
    }
    pthread_mutex_unlock(&lock);
    free(arguments);
    if (cause == ENOENT)
        return FAIL(
            error, "video needs ffmpeg 5.1 or later, and there is no %s on the PATH; to get it: %s",
            (char *)text->data, ffmpeg_advice);
    return !cause || FAIL(error, "cannot start %s: %s; check its installation", (char *)text->data,
                          strerror(cause));
}

bool ffmpeg_start_reading(Ffmpeg *ffmpeg, Error *error) {
    return start(ffmpeg, STANDARD_OUTPUT, NO_FILE, error);
}

bool ffmpeg_start_writing(Ffmpeg *ffmpeg, File output, Error *error) {
    return start(ffmpeg, STANDARD_INPUT, output, error);
}

// Large reads go past the buffer.
bool ffmpeg_read(Ffmpeg *ffmpeg, void *data, size_t size) {
    size_t count = 0;
    for (uint8_t *to = data; size; to += count, size -= count) {
        if (ffmpeg->taken == ffmpeg->held) {
            bool is_large = size >= sizeof ffmpeg->buffer;
            if (file_read(ffmpeg->pipe, is_large ? to : ffmpeg->buffer,
                          is_large ? size : sizeof ffmpeg->buffer, &count) != 0 ||
                !count)
                return false;
            if (is_large) continue;
            ffmpeg->taken = 0;
            ffmpeg->held = count;
        }
        count = MIN(size, ffmpeg->held - ffmpeg->taken);
        memcpy(to, ffmpeg->buffer + ffmpeg->taken, count);
        ffmpeg->taken += count;
    }
    return true;
}

bool ffmpeg_read_line(Ffmpeg *ffmpeg, char *line, size_t size) {
    char letter = 0;
    size_t length = 0;
    while (ffmpeg_read(ffmpeg, &letter, 1) && letter != '\n')
        if (letter != '\r' && length + 1 < size) line[length++] = letter;
    line[length] = '\0';
    return letter == '\n';
}

// Its stderr closes as it ends, so the lock is held only for a moment.
static bool reap(Ffmpeg *ffmpeg, char fate[FATE_BYTES]) {
    file_close(ffmpeg->pipe);
    pthread_join(ffmpeg->listener, NULL);
    file_close(ffmpeg->complaints);
    pthread_mutex_lock(&lock);
    bool ok = child_wait(&ffmpeg->child, fate);
    Ffmpeg **link = &running;
    while (*link != ffmpeg) link = &(*link)->next;
    *link = ffmpeg->next;
    pthread_mutex_unlock(&lock);
    ffmpeg->is_running = false;
    return ok;
}

bool ffmpeg_finish(Ffmpeg *ffmpeg, Error *error) {
    char fate[FATE_BYTES];
    if (reap(ffmpeg, fate) && !ffmpeg->has_complained) return true;
    const char *program = (char *)ffmpeg->arguments.data, *said = ffmpeg->complaint;
    if (!ffmpeg->has_complained)
        return FAIL(error, "%s ended early: %s%s%s", program, fate, *said ? ", after saying " : "",
                    said);
    while (*said == '[' && strstr(said, "] ")) said = strstr(said, "] ") + 2; // who, and the level
    return FAIL(error, "%s says \"%s\"", program, said);
}

void ffmpeg_stop(Ffmpeg *ffmpeg) {
    if (ffmpeg->is_running) {
        child_kill(&ffmpeg->child);
        reap(ffmpeg, (char[FATE_BYTES]){0});
    }
    bytes_free(&ffmpeg->arguments);
}

void ffmpeg_end_all(void) {
    pthread_mutex_lock(&lock);
    for (; running; running = running->next) {
        child_kill(&running->child);
        child_wait(&running->child, (char[FATE_BYTES]){0});
    }
}
