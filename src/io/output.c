#include "io/output.h"

#include "core/size.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // as in Linux

struct Output {
    int descriptor;
    int folder;          // -1 for a stream
    char path[PATH_MAX]; // with links followed
    const char *name;    // the last part of `path`
    char temporary[32];  // its name in `folder` until the commit, or empty while it has none
};

static const char *remedy(int cause) {
    switch (cause) {
    case ENOENT:
    case ENOTDIR:
        return "create its folder or correct the path";
    case ENOSPC:
    case EDQUOT:
        return "free some space or write elsewhere";
    case EACCES:
    case EPERM:
        return "change the permissions or write elsewhere";
    case EISDIR:
        return "give a file's name";
    case EPIPE:
        return "check the program that reads it";
    case EFBIG:
        return "raise the file size limit or write elsewhere";
    case ENAMETOOLONG:
        return "use a shorter name";
    default:
        return "write elsewhere";
    }
}

static bool cannot_write(int cause, Error *error) {
    return FAIL(error, "cannot write it: %s; %s", strerror(cause), remedy(cause));
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool output_is_stdout(const char *path) {
    if (strcmp(path, "-") == 0) return true;
    struct stat file, out, null;
    return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &out) == 0 && same_file(&file, &out) &&
           !(stat("/dev/null", &null) == 0 && same_file(&file, &null));
}

bool output_is_stream(const char *path) {
    struct stat file;
    // A file with no links is reached through /dev/fd, and has no name to be replaced under.
    return output_is_stdout(path) || (stat(path, &file) == 0 && !S_ISDIR(file.st_mode) &&
                                      (!S_ISREG(file.st_mode) || !file.st_nlink));
}

// Unlike realpath, this also follows a link whose target does not exist yet. Returns an errno.
static int follow_links(const char *start, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s", start) >= PATH_MAX) return ENAMETOOLONG;
    for (int links = 0; links < MAX_LINKS; links++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path, target, sizeof target);
        if (length < 0) return errno == EINVAL || errno == ENOENT ? 0 : errno;
        const char *slash = strrchr(path, '/');
        size_t kept = target[0] != '/' && slash ? (size_t)(slash + 1 - path) : 0;
        if (kept + (size_t)length >= PATH_MAX) return ENAMETOOLONG;
        memcpy(path + kept, target, (size_t)length);
        path[kept + (size_t)length] = '\0';
    }
    return ELOOP;
}

static int open_folder(Output *output, const char *path) {
    int cause = *path ? follow_links(path, output->path) : ENOENT;
    if (cause) return cause;
    char *slash = strrchr(output->path, '/');
    output->name = slash ? slash + 1 : output->path;
    const char *folder = !slash ? "." : slash == output->path ? "/" : output->path;
    if (slash) *slash = '\0';
    output->folder = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (output->folder < 0) return errno;
    return *output->name ? 0 : EISDIR;
}

// A rename ignores the old file's permissions, and fails late on another user's file in /tmp.
static int check_replaceable(const Output *output, const struct stat *old) {
    if (S_ISDIR(old->st_mode)) return EISDIR;
    struct stat folder;
    if (faccessat(output->folder, output->name, W_OK, 0) != 0 ||
        fstat(output->folder, &folder) != 0)
        return errno;
    uid_t user = geteuid();
    return folder.st_mode & S_ISVTX && user && user != old->st_uid && user != folder.st_uid ? EPERM
                                                                                            : 0;
}

static int choose_temporary(Output *output) {
    uint64_t number = 0;
    if (getentropy(&number, sizeof number) != 0) return errno;
    (void)snprintf(output->temporary, sizeof output->temporary, ".pixsort-%016" PRIx64, number);
    return 0;
}

// A file with no name vanishes if the process is killed. Giving it one later needs /proc, and some
// file systems, such as NFS and FAT, cannot make one.
static int create_file(Output *output, mode_t mode) {
    if (access("/proc/self/fd", X_OK) == 0) {
        output->descriptor = openat(output->folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
        if (output->descriptor >= 0) return 0;
    }
    int cause = choose_temporary(output);
    if (cause) return cause;
    output->descriptor =
        openat(output->folder, output->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    return output->descriptor >= 0 ? 0 : errno;
}

static int open_file(Output *output, const char *path) {
    int cause = open_folder(output, path);
    if (cause) return cause;
    struct stat old;
    if (fstatat(output->folder, output->name, &old, 0) != 0)
        return errno == ENOENT ? create_file(output, 0666) : errno;
    cause = check_replaceable(output, &old);
    if (!cause) cause = create_file(output, 0600);
    if (cause) return cause;
    // The new file takes the old one's owner, group and mode, as far as this user may give them.
    bool grouped = fchown(output->descriptor, old.st_uid, old.st_gid) == 0 ||
                   fchown(output->descriptor, (uid_t)-1, old.st_gid) == 0;
    mode_t others = old.st_mode & S_IRWXO;
    fchmod(output->descriptor,
           grouped ? old.st_mode & 0777 : (old.st_mode & S_IRWXU) | others << 3 | others);
    return 0;
}

static int open_stream(Output *output, const char *path) {
    output->descriptor = output_is_stdout(path)
                             ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)
                             : open(path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
    return output->descriptor >= 0 ? 0 : errno;
}

Output *output_open(const char *path, Error *error) {
    Output *output = allocate(1, sizeof *output, error);
    if (!output) return NULL;
    output->descriptor = output->folder = -1;
    int cause = output_is_stream(path) ? open_stream(output, path) : open_file(output, path);
    if (!cause) return output;
    output_discard(output);
    cannot_write(cause, error);
    return NULL;
}

bool output_check(const char *path, Error *error) {
    if (output_is_stdout(path)) {
        int flags = fcntl(STDOUT_FILENO, F_GETFL);
        return (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY) || cannot_write(EBADF, error);
    }
    if (output_is_stream(path)) return access(path, W_OK) == 0 || cannot_write(errno, error);
    Output *trial = output_open(path, error);
    bool ok = trial && output_write(trial, "", 1, error); // one byte finds a full disk
    output_discard(trial);
    return ok;
}

bool output_check_not_terminal(const char *path, Error *error) {
    bool terminal = false;
    struct stat file;
    if (output_is_stdout(path)) {
        terminal = isatty(STDOUT_FILENO);
    } else if (stat(path, &file) == 0 && S_ISCHR(file.st_mode)) {
        int device = open(path, O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
        terminal = device >= 0 && isatty(device);
        if (device >= 0) close(device);
    }
    return !terminal ||
           FAIL(error, "image data cannot go to a terminal; name a file, or redirect or pipe it");
}

bool output_make_folder(const char *path, Error *error) {
    char part[PATH_MAX];
    size_t length = strlen(path);
    int cause = !length ? ENOENT : length >= sizeof part ? ENAMETOOLONG : 0;
    for (size_t end = 1; !cause && end <= length; end++) {
        if (end < length && path[end] != '/') continue;
        memcpy(part, path, end);
        part[end] = '\0';
        // Another process may be making the same folder, so the attempt comes before the look.
        cause = mkdir(part, 0777) == 0 ? 0 : errno;
        struct stat existing;
        if (cause && stat(part, &existing) == 0) cause = S_ISDIR(existing.st_mode) ? 0 : ENOTDIR;
    }
    return !cause ||
           FAIL(error, "cannot make the folder: %s; choose another place", strerror(cause));
}

bool output_write(Output *output, const void *data, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(output->descriptor, (const uint8_t *)data + done, size - done);
        if (count > 0)
            done += (size_t)count;
        else if (count == 0)
            return cannot_write(ENOSPC, error);
        else if (errno == EAGAIN) // the parent process may have made stdout non-blocking
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return cannot_write(errno, error);
    }
    return true;
}

bool output_can_rewrite(const Output *output) { return output->folder >= 0; }

bool output_rewrite(Output *output, uint64_t offset, const void *data, size_t size, Error *error) {
    if (lseek(output->descriptor, (off_t)offset, SEEK_SET) < 0) return cannot_write(errno, error);
    if (!output_write(output, data, size, error)) return false;
    return lseek(output->descriptor, 0, SEEK_END) >= 0 || cannot_write(errno, error);
}

// A link cannot replace a file, so an old one is replaced by a rename from a temporary name.
static int link_unnamed(Output *output) {
    char self[32];
    (void)snprintf(self, sizeof self, "/proc/self/fd/%d", output->descriptor);
    if (linkat(AT_FDCWD, self, output->folder, output->name, AT_SYMLINK_FOLLOW) == 0) return 0;
    int cause = errno == EEXIST ? choose_temporary(output) : errno;
    if (cause) return cause;
    return linkat(AT_FDCWD, self, output->folder, output->temporary, AT_SYMLINK_FOLLOW) == 0
               ? 0
               : errno;
}

static int put_in_place(Output *output) {
    // Network file systems report failed writes on closing, which must precede the rename.
    int copy = fcntl(output->descriptor, F_DUPFD_CLOEXEC, 3);
    if (copy < 0 || close(copy) != 0) return errno;
    if (output->folder < 0) return 0;
    int cause = *output->temporary ? 0 : link_unnamed(output);
    if (cause || !*output->temporary) return cause;
    if (renameat(output->folder, output->temporary, output->folder, output->name) != 0)
        return errno;
    *output->temporary = '\0';
    return 0;
}

bool output_commit(Output *output, Error *error) {
    int cause = put_in_place(output);
    output_discard(output);
    return !cause || cannot_write(cause, error);
}

void output_discard(Output *output) {
    if (!output) return;
    if (output->descriptor >= 0) close(output->descriptor);
    if (*output->temporary) unlinkat(output->folder, output->temporary, 0);
    if (output->folder >= 0) close(output->folder);
    free(output);
}
