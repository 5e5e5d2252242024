#include "cli/plan/place.h"

#include "cli/plan/names.h"
#include "system/system.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64 }; // of missing folders and of links to them; each costs 8 KiB of stack

typedef struct {
    char path[PATH_BYTES];
    size_t tail; // where it starts in `path`
    FileId folder;
} Route;

static bool extend(Route *route, const char *name) {
    size_t length = strlen(route->path), room = PATH_BYTES - length;
    return (size_t)snprintf(route->path + length, room, "/%s", name) < room;
}

// The route's last folder is missing, so it will be a plain one, and ".." will lead back from it.
static bool step(Route *route, const char *name) {
    if (strcmp(name, ".") == 0) return true;
    if (strcmp(name, "..") != 0) return extend(route, name);
    size_t last = (size_t)(path_name(route->path) - route->path);
    if (last > route->tail)
        route->path[last - 1] = '\0';
    else
        memcpy(route->path + last, ".", 2);
    return true;
}

static bool trace(const char *path, Route *route, int depth) {
    char followed[PATH_BYTES], folder[PATH_BYTES];
    if (depth > MAX_DEPTH || path_follow_links(path, followed) != 0 ||
        path_beside(followed, ".", folder) != 0)
        return false;
    const char *name = path_name(followed);
    size_t length = (size_t)(name - followed);
    FileFacts facts;
    if (file_inspect(folder, &facts) == 0) {
        memcpy(route->path, followed, strlen(followed) + 1);
        route->tail = length;
        route->folder = facts.id;
        return true;
    }
    while (length && path_is_separator(folder[length - 1])) length--;
    folder[length] = '\0';
    if (!length || !trace(folder, route, depth + 1)) return false;
    if (file_inspect(route->path, &facts) != 0) return step(route, name);
    // The way led back to a folder that exists, as new/../photos does.
    return extend(route, name) && trace(route->path, route, depth + 1);
}

bool place_find(const char *path, Place *place, Error *error) {
    Route route;
    bool traced = trace(path, &route, 0);
    *place = (Place){.path = name_copy(traced ? route.path : path, error)};
    if (!place->path) return false;
    if (traced) place->folder = route.folder;
    place->tail = place->path + (traced && file_id_known(&route.folder) ? route.tail : 0);
    return true;
}
