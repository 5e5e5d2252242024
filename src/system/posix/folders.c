// What a folder holds, on Linux and macOS.
#include "system/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static bool is_link_at(int folder, const char *path) {
    struct stat status;
    return fstatat(folder, path, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode);
}

bool file_is_link(const char *path) { return is_link_at(AT_FDCWD, path); }

int folder_list(const char *path, FolderVisit *visit, void *context) {
    DIR *folder = opendir(path);
    if (!folder) return errno;
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        const char *name = entry->d_name;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) continue;
        bool is_link =
            entry->d_type == DT_UNKNOWN ? is_link_at(dirfd(folder), name) : entry->d_type == DT_LNK;
        visit(context, &(FolderItem){name, is_link, false});
    }
    int cause = errno;
    closedir(folder);
    return cause;
}
