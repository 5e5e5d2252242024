// Other programs, run as children on Linux and macOS.
#include "system/system.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
const char ffmpeg_advice[] = "brew install ffmpeg";
#else
const char ffmpeg_advice[] = "sudo apt install ffmpeg, or your system's like";
#endif

int pipe_create(File ends[2]) {
    if (pipe(ends) != 0) return errno;
    for (size_t i = 0; i < 2; i++) fcntl(ends[i], F_SETFD, FD_CLOEXEC);
#ifdef F_SETPIPE_SZ
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
#endif
    return 0;
}

static int connect_streams(posix_spawn_file_actions_t *actions, const File streams[3]) {
    int cause = 0;
    for (int i = 0; !cause && i < 3; i++)
        cause = streams[i] == NO_FILE
                    ? posix_spawn_file_actions_addopen(actions, i, "/dev/null", O_RDWR, 0)
                    : posix_spawn_file_actions_adddup2(actions, streams[i], i);
    return cause;
}

// It gets a group of its own, and none of the signals that process_claim_stops has blocked.
int child_start(Child *child, char *const arguments[], const File streams[3]) {
    extern char **environ; // NOLINT(readability-redundant-declaration): macOS has no header for it
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;
    pid_t id = 0;
    sigemptyset(&none);
    (void)signal(SIGCHLD, SIG_DFL); // a child that is ignored leaves no status
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause) return cause;
    if (!(cause = connect_streams(&actions, streams)) &&
        !(cause = posix_spawnattr_init(&attributes))) {
        (void)posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
        (void)posix_spawnattr_setsigmask(&attributes, &none);
        cause = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments, environ);
        posix_spawnattr_destroy(&attributes);
    }
    posix_spawn_file_actions_destroy(&actions);
    child->id = id;
    return cause;
}

void child_kill(const Child *child) { kill(-(pid_t)child->id, SIGKILL); }

bool child_wait(const Child *child, char fate[FATE_BYTES]) {
    int status = 0;
    while (waitpid((pid_t)child->id, &status, 0) < 0 && errno == EINTR) continue;
    if (WIFSIGNALED(status))
        (void)snprintf(fate, FATE_BYTES, "%s (signal %d)", strsignal(WTERMSIG(status)),
                       WTERMSIG(status));
    else
        (void)snprintf(fate, FATE_BYTES, "exit status %d", WEXITSTATUS(status));
    return status == 0;
}
