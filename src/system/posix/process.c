#include "system/process.h"

#include "system/thread.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

bool process_begin(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    // Otherwise the first file opened would become a closed stdout or stderr, and take in its
    // text. Each is opened the wrong way round, so that using it still fails.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    return true;
}

bool process_expand_wildcards(char ***names, size_t *count, size_t patterns) {
    (void)names;
    (void)count;
    (void)patterns;
    return true;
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

// A thread begins with its creator's mask. A fault goes to the thread that causes it, and if it is
// blocked there, ends the process past any handler.
int thread_start_background(size_t stack_bytes, void *(*body)(void *)) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGSYS, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    int cause = thread_create(&thread, stack_bytes, body, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return cause ? cause : pthread_detach(thread);
}

void thread_on_fork(void (*in_child)(void)) { pthread_atfork(NULL, NULL, in_child); }
