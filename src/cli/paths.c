// File names: how one is made from another, and where one leads.
#include "base/base.h"
#include "cli/files.h"
#include "formats/table.h"
#include "system/system.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Of a longer path, a message shows the end, which leaves room for the cause and the remedy.
enum { MAX_SHOWN_BYTES = 300 };

static const char partial_mark[] = ".partial";

bool name_is_dash(const char *path) { return path && strcmp(path, "-") == 0; }

static char *join(const char *start, const char *end, const char *second, const char *third,
                  const char *fourth, Error *error) {
    size_t size = (size_t)(end - start) + strlen(second) + strlen(third) + strlen(fourth) + 1;
    char *text = allocate(size, 1, error);
    if (text)
        (void)snprintf(text, size, "%.*s%s%s%s", (int)(end - start), start, second, third, fourth);
    return text;
}

char *name_copy(const char *path, Error *error) { return join(path, path, path, "", "", error); }

char *name_in_folder(const char *folder, const char *stem, const char *extension, Error *error) {
    const char *end = folder + strlen(folder);
    while (end > folder && path_is_separator(end[-1])) end--;
    return join(folder, end, "/", stem, extension, error);
}

char *name_of_partial(const char *output, const char *extension, Error *error) {
    return join(output, path_extension(output), partial_mark, extension, "", error);
}

bool name_is_partial(const char *path) {
    const char *extension = path_extension(path);
    size_t length = strlen(partial_mark);
    return (format_has_extension(path, format_extension(FORMAT_PNG)) ||
            table_format_of_name(path)) &&
           (size_t)(extension - path) >= length &&
           strncasecmp(extension - length, partial_mark, length) == 0;
}

bool blame(Error *error, const char *path) {
    if (!path) return false;
    size_t length = strlen(path), cut = length > MAX_SHOWN_BYTES ? length - MAX_SHOWN_BYTES : 0;
    return FAIL_AS(error, error->status, "%s%s: %s", cut ? "..." : "", path + cut, error->message);
}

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

// On some file systems a.png and A.png are one place, or two spellings of é. Each has rules of its
// own, so names that might be the same are tried on the file system itself.
typedef struct {
    const Place *place;
    size_t index;
    bool coarse; // no letter tells places apart
} Name;

static bool is_ascii(const char *text) {
    while (*text && !(*text & 0x80)) text++;
    return !*text;
}

// The next byte that no file system takes for another, but for its case; 0 at the end.
static int next_telling(const char **text, bool coarse) {
    int byte;
    do byte = (unsigned char)*(*text)++;
    while (coarse && (byte & 0x80 || isalpha(byte)));
    return tolower(byte);
}

// Zero for any two that might be one.
static int compare_loosely(const Name *a, const Name *b) {
    int order = memcmp(&a->place->folder, &b->place->folder, sizeof(FileId)), byte = 1;
    for (const char *one = a->place->tail, *other = b->place->tail; !order && byte;) {
        byte = next_telling(&one, a->coarse);
        order = byte - next_telling(&other, a->coarse);
    }
    return order;
}

static int compare_exactly(const void *first, const void *second) {
    const Name *a = first, *b = second;
    int order = compare_loosely(a, b);
    return order ? order : strcmp(a->place->tail, b->place->tail);
}

// Loosely equal tails have their separators in the same places, so flattening confuses none.
static bool path_in_scratch(const char *scratch, const Name *name, char path[PATH_BYTES]) {
    if (snprintf(path, PATH_BYTES, "%s/%s", scratch, name->place->tail) >= PATH_BYTES) return false;
    for (char *at = path + strlen(scratch) + 1; *at; at++)
        if (path_is_separator(*at)) *at = '_';
    return true;
}

// Makes a file that holds `*first`, or reads `*first` from the file that has the name already.
static void try_name(const char *path, size_t *first) {
    File file;
    size_t earlier, count;
    int cause = file_create_new(path, &file);
    if (!cause)
        file_write(file, first, sizeof *first);
    else if (cause == EEXIST && file_open_to_read(path, &file) == 0 &&
             file_read(file, &earlier, sizeof earlier, &count) == 0 && count == sizeof earlier)
        *first = earlier;
    file_close(file);
}

// A new folder has its parent's rules. Where none can be made, no file can be lost either.
static void try_names(const Name *names, size_t count, size_t *first) {
    const Place *place = names->place;
    char path[PATH_BYTES], scratch[PATH_BYTES];
    (void)snprintf(path, sizeof path, "%.*s", (int)(place->tail - place->path), place->path);
    if (path_temporary(path, scratch) != 0 || folder_make(scratch) != 0) return;
    for (const Name *name = names; name < names + count; name++)
        if (path_in_scratch(scratch, name, path)) try_name(path, &first[name->index]);
    for (const Name *name = names; name < names + count; name++)
        if (path_in_scratch(scratch, name, path)) file_remove(path);
    folder_remove(scratch);
}

bool places_match(const Place *places, size_t count, size_t *first, Error *error) {
    Name *names = allocate(count, sizeof *names, error);
    if (!names) return false;
    // Beyond ASCII, one letter can be the same as two, such as ß and ss.
    bool coarse = false;
    for (size_t i = 0; i < count; i++) coarse |= !is_ascii(places[i].tail);
    for (size_t i = 0; i < count; i++) names[i] = (Name){&places[i], i, coarse};
    qsort(names, count, sizeof *names, compare_exactly);
    for (const Name *start = names, *end; start < names + count; start = end) {
        first[start->index] = start->index;
        for (end = start + 1; end < names + count && compare_loosely(start, end) == 0; end++)
            first[end->index] = compare_exactly(end - 1, end) ? end->index : first[end[-1].index];
        if (compare_exactly(start, end - 1)) try_names(start, (size_t)(end - start), first);
    }
    free(names);
    return true;
}
