#include "bench/process.h"

#include "base/base.h"

#include <errno.h>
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

static _Noreturn void become(const Words *words, const char *cache, int output) {
    static const char *const variables[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"};
    for (size_t i = 0; cache && i < COUNT_OF(variables); i++) setenv(variables[i], cache, 1);
    dup2(output, STDOUT_FILENO);
    execvp(words->words[0], words->words);
    perror(words->words[0]);
    _exit(EXIT_FAILURE);
}

static double sum_of_sort_seconds(const char *text) {
    static const char field[] = "\"sort_seconds\":";
    double sum = 0;
    while ((text = strstr(text, field))) {
        text += strlen(field);
        sum += strtod(text, NULL);
    }
    return sum;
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
    process->sort_seconds = sum_of_sort_seconds(process->output);
    (void)fclose(output);
    return ok;
}
