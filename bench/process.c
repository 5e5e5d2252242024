// Runs other programs and measures them, in a temporary folder for their files and caches.
#include "bench/bench.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#ifdef __APPLE__
enum { RSS_UNIT = 1 }; // bytes
#else
enum { RSS_UNIT = 1024 };
#endif

enum { LONGEST_NAME = 64, OPEN_FOLDERS = 16 };

bool scratch_open(Path *folder, Error *error) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent) parent = "/tmp";
    // A path that is cut short loses its Xs, and so is refused.
    (void)snprintf(folder->text, sizeof folder->text - LONGEST_NAME, "%s/pixsort-bench-XXXXXX",
                   parent);
    return mkdtemp(folder->text) ||
           FAIL(error, "cannot make a folder in %s: %s; set TMPDIR", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void scratch_close(const Path *folder) {
    nftw(folder->text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

Path path_in(const Path *folder, const char *format, ...) {
    Path path = *folder;
    size_t length = strlen(path.text);
    path.text[length++] = '/';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(path.text + length, sizeof path.text - length, format, arguments);
    va_end(arguments);
    return path;
}

void words_add(Words *words, const char *format, ...) {
    char *word = words->text + words->used;
    size_t room = sizeof words->text - words->used;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(word, room, format, arguments);
    va_end(arguments);
    words->overflowed |= length >= room || words->count + 1 == COUNT_OF(words->words);
    if (words->overflowed) return;
    words->words[words->count++] = word;
    words->used += length + 1;
}

void words_split(Words *words, const char *text) {
    for (size_t length; *(text += strspn(text, " ")); text += length) {
        length = strcspn(text, " ");
        words_add(words, "%.*s", (int)length, text);
    }
}

static _Noreturn void become(const Words *words, const char *cache, int output) {
    static const char *const variables[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"};
    for (size_t i = 0; cache && i < COUNT_OF(variables); i++) setenv(variables[i], cache, 1);
    dup2(output, STDOUT_FILENO);
    execvp(words->words[0], words->words);
    perror(words->words[0]);
    _exit(EXIT_FAILURE);
}

static bool run_into(FILE *output, const Words *words, const char *cache, Process *process,
                     Error *error) {
    // A child's peak starts at this program's memory; with posix_spawn, at its highest ever.
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    double start = clock_seconds();
    pid_t child = fork();
    if (child < 0) return FAIL(error, "cannot start %s: %s", words->words[0], strerror(errno));
    if (child == 0) become(words, cache, fileno(output));
    // Ctrl-C ends the child alone, so that the caller can tidy up.
    void (*handler)(int) = signal(SIGINT, SIG_IGN);
    int status = -1;
    struct rusage usage = {0};
    wait4(child, &status, 0, &usage);
    (void)signal(SIGINT, handler);
    process->whole_seconds = clock_seconds() - start;
    process->peak_bytes = (double)usage.ru_maxrss * RSS_UNIT;
    return status == 0 || FAIL(error, "%s failed or was interrupted", words->words[0]);
}

bool process_run(const Words *words, const char *cache, Process *process, Error *error) {
    if (words->overflowed) return FAIL(error, "a command is too long; use a shorter TMPDIR");
    FILE *output = tmpfile();
    if (!output) return FAIL(error, "cannot make a temporary file: %s", strerror(errno));
    bool ok = run_into(output, words, cache, process, error);
    ssize_t length = pread(fileno(output), process->output, sizeof process->output - 1, 0);
    process->output[MAX(length, 0)] = '\0';
    (void)fclose(output);
    return ok;
}

double process_field(const Process *process, const char *name) {
    char key[64];
    int length = snprintf(key, sizeof key, "\"%s\":", name);
    double sum = 0;
    for (const char *at = process->output; (at = strstr(at, key)); at += length)
        sum += strtod(at + length, NULL);
    return sum;
}

bool baseline_run(const char *command, Path input, Path output, uint32_t radius, uint32_t passes,
                  bool on_gpu, double *seconds, Error *error) {
    Words words = {0};
    words_add(&words, "%s", command);
    words_add(&words, "%s", input.text);
    words_add(&words, "%s", output.text);
    words_add(&words, "%u", radius);
    words_add(&words, "%u", passes);
    words_add(&words, "%s", on_gpu ? "gpu" : "cpu");
    Process process;
    if (!process_run(&words, NULL, &process, error)) return false;
    *seconds = process_field(&process, "sort_seconds");
    return *seconds > 0 || FAIL(error, "%s printed no sort_seconds", command);
}
