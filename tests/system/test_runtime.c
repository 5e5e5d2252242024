#include "system/runtime.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

// Under a limit, an allocation waits until no thread is inside a runtime.
TEST(a_forked_child_waits_for_no_thread_of_its_parent) {
    runtime_enter();
    pid_t child = fork();
    if (!child) {
        struct rlimit limit;
        getrlimit(RLIMIT_DATA, &limit);
        if (limit.rlim_cur == RLIM_INFINITY) limit.rlim_cur = (rlim_t)1 << 62;
        alarm(10);
        _exit(setrlimit(RLIMIT_DATA, &limit) != 0 || !runtime_has_room(1));
    }
    runtime_leave();
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(void) { return run_listed(NULL, NULL); }
