#include "system/file.h"

#include "system/path.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_TRANSFER = 1 << 30 }; // macOS refuses more than INT_MAX bytes in one call

static int outcome(int result) { return result < 0 ? errno : 0; }

static FileKind kind_of(const struct stat *status) {
    if (S_ISDIR(status->st_mode)) return KIND_FOLDER;
    // A file with no links is reached through /dev/fd, and has no name to be replaced under.
    if (S_ISREG(status->st_mode) && status->st_nlink) return KIND_REGULAR;
    struct stat null;
    bool is_null = S_ISCHR(status->st_mode) && stat("/dev/null", &null) == 0 &&
                   null.st_rdev == status->st_rdev;
    return is_null ? KIND_NULL : KIND_STREAM;
}

static int describe(int result, const struct stat *status, FileFacts *facts) {
    if (result != 0) return errno;
    *facts = (FileFacts){
        kind_of(status), {(uint64_t)status->st_dev, {status->st_ino}}, (uint64_t)status->st_size};
    return 0;
}

int file_inspect(const char *path, FileFacts *facts) {
    struct stat status;
    return describe(stat(path, &status), &status, facts);
}

int file_inspect_open(File file, FileFacts *facts) {
    struct stat status;
    return describe(fstat(file, &status), &status, facts);
}

static int open_as(const char *path, int flags, File *file) {
    return outcome(*file = open(path, flags | O_CLOEXEC | O_NOCTTY, 0666));
}

int file_open_to_read(const char *path, File *file) { return open_as(path, O_RDONLY, file); }

int file_open_stream(const char *path, File *file) {
    return open_as(path, O_WRONLY | O_TRUNC, file);
}

int file_create_new(const char *path, File *file) {
    return open_as(path, O_WRONLY | O_CREAT | O_EXCL, file);
}

const char temporary_variable[] = "TMPDIR";

// Many systems keep /tmp in memory.
int file_create_temporary(File *file) {
    const char *folder = getenv(temporary_variable);
    char path[PATH_BYTES];
    *file = NO_FILE;
    if (snprintf(path, sizeof path, "%s/.pixsort-XXXXXX",
                 folder && *folder ? folder : "/var/tmp") >= PATH_BYTES)
        return ENAMETOOLONG;
    return (*file = mkostemp(path, O_CLOEXEC)) == NO_FILE ? errno : outcome(unlink(path));
}

int file_duplicate(File original, File *file) {
    return outcome(*file = fcntl(original, F_DUPFD_CLOEXEC, STANDARD_ERROR + 1));
}

int file_check_stream(const char *path) { return outcome(access(path, W_OK)); }

int file_check_standard_output(void) {
    int flags = fcntl(STANDARD_OUTPUT, F_GETFL);
    return flags >= 0 && (flags & O_ACCMODE) != O_RDONLY ? 0 : EBADF;
}

// After a failed transfer. The parent process may have made a standard stream non-blocking.
static bool may_retry(File file, short event) {
    if (errno != EAGAIN) return errno == EINTR;
    poll(&(struct pollfd){.fd = file, .events = event}, 1, -1);
    return true;
}

int file_read(File file, void *data, size_t size, size_t *count) {
    ssize_t got;
    *count = 0;
    while ((got = read(file, data, size < MAX_TRANSFER ? size : MAX_TRANSFER)) < 0)
        if (!may_retry(file, POLLIN)) return errno;
    *count = (size_t)got;
    return 0;
}

int file_write(File file, const void *data, size_t size) {
    for (const char *at = data; size;) {
        ssize_t count = write(file, at, size < MAX_TRANSFER ? size : MAX_TRANSFER);
        if (count == 0) return ENOSPC;
        if (count < 0) {
            if (may_retry(file, POLLOUT)) continue;
            return errno;
        }
        at += count;
        size -= (size_t)count;
    }
    return 0;
}

int file_seek(File file, uint64_t offset) {
    return lseek(file, (off_t)offset, SEEK_SET) < 0 ? errno : 0;
}

int file_seek_end(File file) { return lseek(file, 0, SEEK_END) < 0 ? errno : 0; }
int file_close(File file) { return file == NO_FILE ? 0 : outcome(close(file)); }
int file_remove(const char *path) { return outcome(unlink(path)); }
int folder_make(const char *path) { return outcome(mkdir(path, 0777)); }
int folder_remove(const char *path) { return outcome(rmdir(path)); }
