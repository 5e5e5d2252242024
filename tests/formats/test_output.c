#include "fixture.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>

// The linker sends calls to access() here. With no /proc, a new file gets a temporary name, as it
// does on a file system that has no unnamed files.
static bool without_proc;
int wrapped_access(const char *path, int mode) __asm__("__wrap_access");
int wrapped_access(const char *path, int mode) {
    return without_proc && strncmp(path, "/proc", 5) == 0 ? -1 : faccessat(AT_FDCWD, path, mode, 0);
}

// Such a file system may have no hard links either, as FAT has none.
int wrapped_link(const char *existing, const char *added) __asm__("__wrap_link");
int wrapped_link(const char *existing, const char *added) {
    errno = EPERM;
    return without_proc ? -1 : linkat(AT_FDCWD, existing, AT_FDCWD, added, 0);
}

static int sync_failure;
static bool synced_folder;
int wrapped_fsync(int descriptor) __asm__("__wrap_fsync");
int wrapped_fsync(int descriptor) {
    struct stat file;
    synced_folder = fstat(descriptor, &file) == 0 && S_ISDIR(file.st_mode);
    errno = sync_failure;
    return sync_failure ? -1 : (int)syscall(SYS_fsync, descriptor);
}

static bool write_text(const char *path, const char *text) {
    Output *output = output_open(path, &problem);
    if (output && output_write(output, text, strlen(text), &problem))
        return output_commit(output, NULL, &problem);
    output_discard(output);
    return false;
}

static mode_t mode_of(const char *path) {
    struct stat file;
    EXPECT(lstat(path, &file) == 0);
    return file.st_mode;
}

static int status_of(pid_t child) {
    int status = -1;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child);
    return status;
}

SCRATCH_TEST(a_file_changes_only_on_commit_and_keeps_its_mode) {
    umask(022);
    EXPECT(write_text("a", "old"));
    assert_int_equal(mode_of("a") & 0777, 0644);
    EXPECT(chmod("a", 0640) == 0 && output_check("a", &problem) && output_check("b", &problem));
    Output *kept = output_open("a", &problem), *dropped = output_open("a", &problem);
    EXPECT(kept && dropped && output_write(kept, "now", 3, &problem) &&
           output_write(dropped, "x", 1, &problem));
    EXPECT(output_seek(kept, 1, &problem) && output_write(kept, "ew!", 3, &problem));
    output_discard(dropped);
    assert_file_is("a", "old");
    EXPECT(output_commit(kept, NULL, &problem));
    assert_file_is("a", "new!");
    assert_int_equal(mode_of("a") & 0777, 0640);
    assert_int_equal(count_files("."), 1);
}

SCRATCH_TEST(a_killed_writer_leaves_nothing) {
    put_text("a", "old");
    pid_t child = fork();
    if (child == 0) {
        Output *old = output_open("a", &problem), *new = output_open("b", &problem);
        _exit(old && new &&output_write(old, "x", 1, &problem) &&
              output_write(new, "x", 1, &problem) && raise(SIGKILL));
    }
    assert_int_equal(status_of(child), SIGKILL);
    assert_file_is("a", "old");
    assert_int_equal(access("b", F_OK), -1);
    int unnamed = open(".", O_TMPFILE | O_WRONLY, 0600);
    assert_int_equal(count_files("."), unnamed >= 0 && !without_proc ? 1 : 3);
    if (unnamed >= 0) close(unnamed);
}

SCRATCH_TEST(a_failed_write_leaves_the_old_file) {
    put_text("a.png", "old");
    Image image = make_image(64, 64, RGB8, 0);
    struct rlimit before;
    EXPECT(getrlimit(RLIMIT_FSIZE, &before) == 0 &&
           setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, before.rlim_max}) == 0);
    bool saved = save_image(&image, &(SaveOptions){.path = "a.png"}, &problem);
    EXPECT(setrlimit(RLIMIT_FSIZE, &before) == 0 && !saved);
    assert_says("File too large");
    assert_file_is("a.png", "old");
    assert_int_equal(count_files("."), 1);
    image_free(&image);
}

SCRATCH_TEST(a_file_is_synced_before_it_replaces_another_and_its_folder_after) {
    put_text("a", "old");
    sync_failure = EIO;
    assert_false(write_text("a", "new"));
    assert_file_is("a", "old");
    assert_int_equal(count_files("."), 1);
    sync_failure = EINVAL; // a file system that cannot sync
    assert_true(write_text("a", "new"));
    sync_failure = 0;
    synced_folder = false;
    assert_true(write_text("a", "newer") && synced_folder);
}

static void try_text(Trial *trial, const char *path, const char *text) {
    Output *output = output_open(path, &problem);
    EXPECT(output && output_write(output, text, strlen(text), &problem) &&
           output_commit(output, trial, &problem));
    assert_file_is(path, text);
}

SCRATCH_TEST(a_commit_on_trial_can_be_taken_back) {
    Trial trial = {0}, other = {0};
    put_text("a", "old");
    try_text(&trial, "a", "new");
    try_text(&other, "c", "new");
    try_text(&trial, "b", "new");
    trial_undo(&trial);
    assert_file_is("a", "old");
    assert_int_equal(count_files("."), 2);
    try_text(&trial, "a", "new");
    try_text(&trial, "b", "new");
    trial_confirm(&trial);
    trial_undo(&other);
    assert_file_is("a", "new");
    assert_int_equal(count_files("."), 2);
}

SCRATCH_TEST(links_are_followed_even_to_nothing) {
    EXPECT(output_make_folder("x/y/", &problem) && output_make_folder("x", &problem));
    EXPECT(symlink("y/file", "x/inner") == 0 && symlink("x/inner", "outer") == 0);
    EXPECT(write_text("outer", "one") && write_text("outer", "two"));
    assert_file_is("x/y/file", "two");
    assert_true(S_ISLNK(mode_of("outer")) && S_ISLNK(mode_of("x/inner")));
}

SCRATCH_TEST(a_fifo_is_written_to_and_a_closed_one_is_an_error) {
    EXPECT(mkfifo("pipe", 0600) == 0 && output_is_stream("pipe") && output_check("pipe", &problem));
    int reader = open("pipe", O_RDONLY | O_NONBLOCK);
    char got[8] = "";
    EXPECT(reader >= 0 && write_text("pipe", "text") && read(reader, got, 7) == 4);
    assert_string_equal(got, "text");
    Output *output = output_open("pipe", &problem);
    EXPECT(output && !output_can_seek(output) && close(reader) == 0);
    assert_false(output_write(output, "x", 1, &problem));
    assert_says("Broken pipe");
    output_discard(output);
    assert_true(S_ISFIFO(mode_of("pipe")));
}

SCRATCH_TEST(devices_are_written_to) {
    // Checked first, so that a fault cannot replace them when the tests run as root.
    EXPECT(output_is_stream("/dev/null") && output_is_stream("/dev/full"));
    assert_true(write_text("/dev/null", "x"));
    assert_false(write_text("/dev/full", "x"));
    assert_says("No space left");
}

SCRATCH_TEST(stdout_is_appended_to_under_any_name) {
    put_text("log", "0");
    pid_t child = fork();
    if (child == 0) {
        int log = open("log", O_WRONLY | O_APPEND);
        _exit(!(log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && output_is_stdout("/dev/fd/1") &&
                output_check("-", &problem) && write_text("-", "1") &&
                write_text("/dev/fd/1", "2")));
    }
    assert_int_equal(status_of(child), 0);
    assert_file_is("log", "012");
}

SCRATCH_TEST(a_terminal_takes_a_palette_but_no_png) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    EXPECT(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    assert_true(save_check(NULL, &(SaveOptions){.path = ptsname(terminal), .format = &hex_format},
                           &problem));
    assert_false(save_check(NULL, &(SaveOptions){.path = ptsname(terminal)}, &problem));
    assert_says("terminal");
    close(terminal);
}

SCRATCH_TEST(bad_destinations_are_found_by_the_check) {
    char name[300] = "";
    memset(name, 'n', sizeof name - 1);
    put_text("file", "");
    EXPECT(mkdir("folder", 0700) == 0 && symlink("loop", "loop") == 0);
    const char *const cases[][2] = {{"missing/a", "No such file"},
                                    {"", "No such file"},
                                    {"file/a", "Not a directory"},
                                    {"folder", "Is a directory"},
                                    {"folder/", "Is a directory"},
                                    {"loop", "ymbolic link"},
                                    {name, "too long"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(output_check(cases[i][0], &problem));
        assert_says(cases[i][1]);
    }
    assert_false(output_make_folder("file/a", &problem));
    assert_says("Not a directory");
    name[255] = '\0';
    assert_true(write_text(name, "one") && write_text(name, "two"));
}

SCRATCH_TEST(permissions_are_respected) {
    put_text("locked", "old");
    EXPECT(chmod(".", 0777) == 0 && chmod("locked", 0444) == 0 && mkdir("closed", 0555) == 0);
    pid_t child = fork();
    if (child == 0) {
        if (geteuid() == 0 && setuid(65534) != 0) _exit(2); // root may write anywhere
        _exit(output_check("locked", &problem) || output_check("closed/a", &problem) ||
              !write_text("fresh", "x"));
    }
    assert_int_equal(status_of(child), 0);
}

SCRATCH_TEST(bytes_that_once_lacked_memory_are_never_written) {
    Bytes bytes = {0};
    for (int length = 0; length < 300; length++) { // past the end of its room, several times
        size_t start = bytes.size;
        bytes_print(&bytes, "%*s", length, "");
        assert_int_equal(bytes.size, start + length);
        assert_int_equal(strlen((char *)bytes.data), bytes.size);
    }
    EXPECT(bytes_check(&bytes, &problem) && !bytes_reserve(&bytes, SIZE_MAX));
    bytes_print(&bytes, "more");
    Output *output = output_open("a", &problem);
    EXPECT(output && !output_send(output, &bytes, &problem) && !bytes.data);
    assert_int_equal(problem.status, PIXSORT_NO_MEMORY);
    EXPECT(output_commit(output, NULL, &problem));
    assert_file_is("a", "");
}

int main(void) {
    int failed = run_listed(NULL, NULL); // with unnamed files, and then with temporary names
    without_proc = true;
    return failed + run_listed(NULL, NULL);
}
