// Files, paths, drafts and terminals on Linux and macOS.
#include "system/system.h"

#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#else
#include <sys/random.h>
#endif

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

int file_close(File file) { return file == NO_FILE ? 0 : outcome(close(file)); }
int file_remove(const char *path) { return outcome(unlink(path)); }
int folder_make(const char *path) { return outcome(mkdir(path, 0777)); }
int folder_remove(const char *path) { return outcome(rmdir(path)); }

enum { MAX_LINKS = 40 }; // as in Linux

bool path_is_separator(char letter) { return letter == '/'; }

const char *path_after_drive(const char *path) { return path; }

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

int path_follow_links(const char *path, char followed[PATH_BYTES]) {
    if (snprintf(followed, PATH_BYTES, "%s", path) >= PATH_BYTES) return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_BYTES];
        ssize_t length = readlink(followed, target, sizeof target);
        if (length < 0) return errno == EINVAL || errno == ENOENT ? 0 : errno;
        size_t kept = target[0] == '/' ? 0 : (size_t)(path_name(followed) - followed);
        if (kept + (size_t)length >= PATH_BYTES) return ENAMETOOLONG;
        memcpy(followed + kept, target, (size_t)length);
        followed[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

int path_entropy(uint64_t *number) {
#ifdef __linux__ // the Python wheel is for glibc 2.17, which has no getentropy
    return syscall(SYS_getrandom, number, sizeof *number, 0) < 0 ? errno : 0;
#else
    return outcome(getentropy(number, sizeof *number));
#endif
}

// A rename ignores the old file's permissions, and fails late on another user's file in /tmp.
static int check_replaceable(const char *path, const char *folder, const struct stat *old) {
    if (S_ISDIR(old->st_mode)) return EISDIR;
    struct stat parent;
    if (access(path, W_OK) != 0 || stat(folder, &parent) != 0) return errno;
    uid_t user = geteuid();
    bool guarded = parent.st_mode & S_ISVTX && user && user != old->st_uid && user != parent.st_uid;
    return guarded ? EPERM : 0;
}

static int create(Draft *draft, const char *folder, mode_t mode) {
#ifdef O_TMPFILE
    // A file with no name. Naming it later needs /proc, and NFS and FAT cannot make one.
    if (access("/proc/self/fd", X_OK) == 0 &&
        (draft->file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode)) != NO_FILE)
        return 0;
#else
    (void)folder;
#endif
    draft->file = open(draft->path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    draft->named = draft->file != NO_FILE;
    return draft->named ? 0 : errno;
}

int draft_create(Draft *draft, const char *destination) {
    char folder[PATH_BYTES];
    int cause = path_beside(destination, ".", folder);
    if (cause) return cause;
    struct stat old;
    if (stat(destination, &old) != 0) return errno == ENOENT ? create(draft, folder, 0666) : errno;
    cause = check_replaceable(destination, folder, &old);
    if (!cause) cause = create(draft, folder, 0600);
    if (cause) return cause;
    // The new file takes the old one's owner, group and mode, as far as this user may give them.
    bool grouped = fchown(draft->file, old.st_uid, old.st_gid) == 0 ||
                   fchown(draft->file, (uid_t)-1, old.st_gid) == 0;
    mode_t others = old.st_mode & S_IRWXO;
    fchmod(draft->file,
           grouped ? old.st_mode & 0777 : (old.st_mode & S_IRWXU) | others << 3 | others);
    return 0;
}

static int flush_to_disk(File file) {
#ifdef F_FULLFSYNC
    // On macOS fsync leaves the data in the drive's own cache. Network file systems offer no more.
    if (fcntl(file, F_FULLFSYNC) == 0) return 0;
#endif
    // A file system that has no way to sync must still be usable.
    return fsync(file) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
}

int draft_settle(Draft *draft) {
    int cause = flush_to_disk(draft->file);
    if (cause || draft->named) return cause;
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", draft->file);
    draft->named = linkat(AT_FDCWD, self, AT_FDCWD, draft->path, AT_SYMLINK_FOLLOW) == 0;
    return draft->named ? 0 : errno;
}

int draft_lend(Draft *draft, const char **name) {
    *name = draft->named ? draft->path : "/proc/self/fd/1";
    return 0;
}

int draft_take_back(Draft *draft) {
    (void)draft;
    return 0;
}

int file_rename(const char *from, const char *to) {
    if (rename(from, to) != 0) return errno;
    // The old file is gone by now, so nothing below may count as a failure to replace it.
    char path[PATH_BYTES];
    File folder;
    if (path_beside(to, ".", path) == 0 && file_open_to_read(path, &folder) == 0) {
        fsync(folder);
        close(folder);
    }
    return 0;
}

int file_link(const char *existing, const char *added) { return outcome(link(existing, added)); }

bool terminal_is(File file) { return isatty(file); }

bool terminal_is_at(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISCHR(status.st_mode)) return false;
    File device = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    bool terminal = device != NO_FILE && isatty(device);
    file_close(device);
    return terminal;
}

int terminal_columns(File file) {
    struct winsize size;
    return ioctl(file, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
