// What macOS does differently from Linux.
#include "system/posix/posix.h"

#include <fcntl.h>
#include <unistd.h>

const char utf8_locale_name[] = "en_US.UTF-8";

File unnamed_create(const char *folder, mode_t mode) {
    (void)folder;
    (void)mode;
    return NO_FILE;
}

int unnamed_link(File file, const char *path) {
    (void)file;
    (void)path;
    errno = ENOTSUP;
    return -1;
}

// Here fsync leaves the data in the drive's own cache. Network file systems offer nothing more.
int flush_to_disk(File file) {
#ifdef F_FULLFSYNC // the linter reads this file with Linux's headers
    if (fcntl(file, F_FULLFSYNC) == 0) return 0;
#endif
    return fsync(file);
}

size_t usable_cores(void) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (size_t)cores;
}
