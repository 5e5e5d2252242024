#include "fixture.h"
#include "formats/write.h"
#include "system/runtime.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_room_under_a_low_limit(void) {
    struct rlimit before;
    getrlimit(RLIMIT_AS, &before);
    setrlimit(RLIMIT_AS, &(struct rlimit){1 << 20, before.rlim_max});
    bool room = runtime_has_room(1);
    setrlimit(RLIMIT_AS, &before);
    return room;
}

// It comes first, as the loader stays open.
TEST(no_memory_is_kept_spare_before_there_is_a_runtime) {
    assert_true(has_room_under_a_low_limit());
    runtime_open_loader();
    assert_false(has_room_under_a_low_limit());
}

// Under a limit, an allocation waits until no thread is inside a runtime.
TEST(a_forked_child_waits_for_no_thread_of_its_parent) {
    runtime_open_loader();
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

SCRATCH_TEST(only_pocl_alone_with_no_sign_of_a_driver_rules_out_a_gpu) {
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                            "OPENCL_VENDOR_PATH", "POCL_DEVICES"};
    static const char *const signs[] = {"etc/OpenCL/vendors/rusticl.icd",
                                        "dev/dri/renderD128",
                                        "dev/nvidiactl",
                                        "usr/bin/nvidia-modprobe",
                                        "dev/nvhost-gpu",
                                        "dev/dxg",
                                        "dev/mali0"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) unsetenv(variables[i]);
    EXPECT(output_make_folder("etc/OpenCL/vendors", &problem) &&
           output_make_folder("dev/dri", &problem) && output_make_folder("usr/bin", &problem));
    assert_true(runtime_may_have_gpu(".")); // the loader may look elsewhere
    put_text("etc/OpenCL/vendors/pocl.icd", "");
    put_text("dev/dri/card0", ""); // a server's display, which cannot compute
    assert_false(runtime_may_have_gpu("."));
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        put_text(signs[i], "");
        assert_true(runtime_may_have_gpu("."));
        unlink(signs[i]);
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        setenv(variables[i], "x", 1);
        assert_true(runtime_may_have_gpu("."));
        unsetenv(variables[i]);
    }
    assert_false(runtime_may_have_gpu("."));
}

int main(void) { return run_listed(NULL, NULL); }
