#include "cli/plan/aliases.h"

#include "base/base.h"
#include "system/system.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool aliases_find(const Place *places, size_t count, size_t *first, Error *error) {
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
