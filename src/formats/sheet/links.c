// The URLs by which a page finds its files.
//
// A browser takes ".." to drop a part of the page's address, whereas the system goes to the real
// parent. So a link is relative only if both ways agree: it then works whether the page is opened
// by the name that it was given or by its real one. Other symbolic links stay as they were typed,
// and can move with the page.
#include "formats/sheet/internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void url_append_path(Bytes *file, const char *path, size_t length) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~";
    for (const char *at = path; at < path + length; at++)
        if (path_is_separator(*at))
            bytes_append(file, "/", 1);
        else if (strchr(plain, *at))
            bytes_append(file, at, 1);
        else
            bytes_print(file, "%%%02X", (unsigned char)*at);
}

// An absolute path with no "." or "..", and a slash after each part.
typedef struct {
    char path[PATH_BYTES];
    size_t root, length; // the root is /, C:/ or //server/share/
} Folder;

static size_t part_length(const char *path) {
    size_t length = 0;
    while (path[length] && !path_is_separator(path[length])) length++;
    return length;
}

static bool is_backslash(char letter) { return letter == '\\' && path_is_separator(letter); }

// With the separator that ends it. 0 for a relative path.
static size_t root_length(const char *path) {
    if (*path && path[1] == ':' && is_backslash(path[2])) return 3;
    if (!is_backslash(*path) || !is_backslash(path[1])) return path_is_separator(*path);
    size_t server = 2 + part_length(path + 2);
    return path[server] ? server + 1 + part_length(path + server + 1) + 1 : 0;
}

// The length of the parent of the folder that is the first `length` bytes. The root is its own.
static size_t parent_length(const Folder *folder, size_t length) {
    if (length > folder->root) do
            length--;
        while (folder->path[length - 1] != '/');
    return length;
}

static bool walk(Folder *folder, const char *path);

static bool go_up(Folder *folder) {
    if (folder->length == folder->root) return true;
    char followed[PATH_BYTES];
    folder->path[folder->length - 1] = '\0';
    if (path_follow_links(folder->path, followed) != 0 ||
        (strcmp(followed, folder->path) != 0 && !walk(folder, followed)))
        return false;
    folder->length = parent_length(folder, folder->length);
    return true;
}

// Goes to `path`, which may be relative to where the folder is.
static bool walk(Folder *folder, const char *path) {
    const char *end = path + strlen(path);
    size_t root = root_length(path);
    for (size_t i = 0; i < root; i++)
        folder->path[i] = i + 1 == root || path_is_separator(path[i]) ? '/' : path[i];
    if (root) folder->root = folder->length = root;
    for (size_t at = root, length; path + at < end; at += length + 1) {
        const char *part = path + at;
        length = part_length(part);
        if (length > 2 || strncmp(part, "..", length) != 0) {
            if (folder->length + length + 1 >= PATH_BYTES) return false;
            memcpy(folder->path + folder->length, part, length);
            folder->length += length;
            folder->path[folder->length++] = '/';
        } else if (length == 2 && !go_up(folder)) {
            return false;
        }
    }
    folder->path[folder->length] = '\0';
    return true;
}

// Following "folder/." leaves it as it is, but on Windows gives it in full.
static bool find_folder_of(const char *path, Folder *folder) {
    char beside[PATH_BYTES], followed[PATH_BYTES];
    *folder = (Folder){0};
    return path_beside(path, ".", beside) == 0 && path_follow_links(beside, followed) == 0 &&
           (root_length(followed) || (getcwd(beside, sizeof beside) && walk(folder, beside))) &&
           walk(folder, followed) && folder->root;
}

static FileId identify(const char *path, size_t length) {
    char start[PATH_BYTES];
    FileFacts facts;
    (void)snprintf(start, sizeof start, "%.*s", (int)length, path);
    return file_inspect(start, &facts) == 0 ? facts.id : (FileId){0};
}

enum { MOST_CLIMBS = 64 };

// The folders that a relative link can start from: the page's own, its parent, and so on.
typedef struct {
    FileId ids[MOST_CLIMBS];
    size_t count;
} Reach;

static Reach find_reach(const char *page) {
    Reach reach = {0};
    Folder named, real;
    char followed[PATH_BYTES];
    if (!find_folder_of(page, &named) || path_follow_links(page, followed) != 0 ||
        !find_folder_of(followed, &real))
        return reach;
    for (size_t length = named.length; reach.count < MOST_CLIMBS;
         length = parent_length(&named, length)) {
        FileId id = identify(named.path, length), real_id = identify(real.path, real.length);
        if (!file_id_equal(&id, &real_id)) break;
        reach.ids[reach.count++] = id;
        if (length == named.root || !walk(&real, "..")) break;
    }
    return reach;
}

static void append_folder(Bytes *url, const Folder *folder, const Reach *reach) {
    size_t climbs = reach->count, from = 0;
    for (size_t length = folder->length; climbs; length = parent_length(folder, length)) {
        FileId id = identify(folder->path, length);
        for (size_t i = 0; i < climbs; i++)
            if (file_id_equal(&id, &reach->ids[i])) climbs = i, from = length;
        if (length == folder->root) break;
    }
    for (size_t i = 0; from && i < climbs; i++) bytes_print(url, "../");
    if (!from && *folder->path != '/')
        bytes_print(url, "file:///%.*s", (int)(from = folder->root), folder->path);
    else if (!from)
        bytes_print(url, "file:%s", folder->root > 1 ? "" : "//");
    url_append_path(url, folder->path + from, folder->length - from);
}

bool page_append_links(Bytes *file, const char *page, const char *const *files, size_t count,
                       Error *error) {
    Reach reach = find_reach(page);
    Bytes start = {0};       // of the last link,
    const char *last = NULL; // which was for this file
    for (size_t i = 0; i < count; i++) {
        const char *path = files[i], *name = path_name(path);
        if (name_is_file(path, &(FileFacts){0})) {
            Folder folder;
            if (!last || path_name(last) - last != name - path ||
                strncmp(last, path, (size_t)(name - path)) != 0) {
                start.size = 0;
                if ((last = find_folder_of(path, &folder) ? path : NULL))
                    append_folder(&start, &folder, &reach);
            }
            bytes_append(file, start.data, start.size);
            if (last) url_append_path(file, name, strlen(name));
        }
        bytes_append(file, "\n", 1);
    }
    bool ok = bytes_check(&start, error);
    bytes_free(&start);
    return ok;
}
