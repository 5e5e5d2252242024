// The command's start, its signals and its shell on Linux and macOS. A linker takes whole files, so
// these are kept apart from what the library uses, which must have no way to end its host.
#include "system/system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

bool process_begin(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    // Otherwise the first file opened would become a closed stdout or stderr, and take in its
    // text. Each is opened the wrong way round, so that using it still fails.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    // NVIDIA's driver makes eight channels to the GPU, where a sort uses one. Making and ending the
    // others takes a tenth of a second.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
    return true;
}

bool process_expand_wildcards(char ***names, size_t *count, size_t patterns) {
    (void)names;
    (void)count;
    (void)patterns;
    return true;
}

#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

int process_path(char path[PATH_BYTES]) {
    char own[PATH_BYTES] = "/proc/self/exe";
#ifdef __APPLE__
    if (_NSGetExecutablePath(own, &(uint32_t){sizeof own}) != 0) return ENAMETOOLONG;
#endif
    return realpath(own, path) ? 0 : errno;
}

// An opener that finds no browser soon says so. One that still runs after a second has found one.
bool process_open_document(const char *path) {
    enum { LOOKS = 100, NANOSECONDS_APART = 10000000 };
    Child child;
    pid_t ended = 0;
    int status = 0;
    // The opener may become the browser, which must hold none of the caller's pipes.
    if (child_start(&child, (char *[]){OPENER, (char *)path, NULL},
                    (File[]){NO_FILE, NO_FILE, NO_FILE}) != 0)
        return false;
    for (int i = 0; i < LOOKS && !(ended = waitpid(child.id, &status, WNOHANG)); i++)
        nanosleep(&(struct timespec){.tv_nsec = NANOSECONDS_APART}, NULL);
    return ended != -1 && status == 0;
}

static sigset_t stops;

// Blocking, unlike ignoring or handling, outlasts the handlers that an OpenCL runtime installs.
void process_claim_stops(void) {
    sigemptyset(&stops);
    sigaddset(&stops, SIGINT);
    sigaddset(&stops, SIGTERM);
    struct sigaction hangup;
    bool under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    if (!under_nohup) sigaddset(&stops, SIGHUP);

    sigset_t blocked = stops;
    sigaddset(&blocked, SIGHUP);
    sigaddset(&blocked, SIGPIPE);
    sigaddset(&blocked, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &blocked, NULL);
}

int process_await_stop(void) {
    int number = 0;
    while (sigwait(&stops, &number) != 0) continue;
    return number;
}

// The action may be an OpenCL runtime's handler, or to ignore it, as in a script's background job.
void process_die_of(int number) {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
    _exit(128 + number); // a container's first process outlives its own signals
}

const char shell_imagemagick[] = "convert"; // version 6 has no `magick`
const char shell_then[] = " && ";
const char shell_manual[] = "man pixsort";

bool shell_quote_path(const char *path, char *quoted, size_t size) {
    bool misleads = strspn(path, "-+@~|") || path[strcspn(path, ":/")] == ':';
    size_t length = (size_t)snprintf(quoted, size, "'%s", misleads ? "./" : "");
    for (; *path && length < size; path++)
        length +=
            (size_t)snprintf(quoted + length, size - length, *path == '\'' ? "'\\''" : "%c", *path);
    return length < size && (size_t)snprintf(quoted + length, size - length, "'") < size - length;
}
