// Where each input lies in the tree that a batch keeps. The tree starts at the deepest folder that
// has all the named folders. A named file has no place in it, and goes to its top. A listed one
// keeps its whole path, so that its place does not depend on the rest of the list.
#include "cli/files.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

size_t path_next_part(const char **at) {
    for (;;) {
        while (path_is_separator(**at)) ++*at;
        size_t length = 0;
        while ((*at)[length] && !path_is_separator((*at)[length])) length++;
        if (length != 1 || **at != '.') return length;
        ++*at;
    }
}

// Moves `*path` past the parts that it shares with the root, and gives their count.
static size_t skip_shared(const Root *root, const char **path, bool is_folder) {
    const char *own = root->path, *name = path_name(*path);
    size_t depth = 0;
    for (size_t length; (length = path_next_part(path)) && depth < root->depth; depth++) {
        if ((*path == name && !is_folder) || path_next_part(&own) != length ||
            memcmp(own, *path, length) != 0)
            break;
        own += length;
        *path += length;
    }
    return depth;
}

void root_extend(Root *root, const char *path, bool is_folder) {
    if (!root->path) *root = (Root){path, SIZE_MAX};
    root->depth = skip_shared(root, &path, is_folder);
}

const char *root_strip(const Root *root, const char *path) {
    skip_shared(root, &path, false);
    return path;
}

// Beside named files a folder keeps its name, so that photos/* has the tree of photos. What only a
// second run would find has no say.
static Root find_root(const Inputs *inputs, const FileId *out_dir) {
    const InputFile *end = inputs->files + inputs->count;
    bool has_named = false;
    for (const InputFile *file = inputs->files; file < end; file++)
        has_named |= file->origin == ORIGIN_NAMED && file->pass != PASS_FOLDER;
    Root root = {0}, of_outputs = {0};
    for (const InputFile *file = inputs->files; file < end; file++) {
        if (file->origin == ORIGIN_NAMED && file->pass == PASS_FOLDER)
            root_extend(file_id_equal(&file->facts.id, out_dir) ? &of_outputs : &root, file->path,
                        !has_named);
    }
    return root.path ? root : of_outputs;
}

// No part of it leads out of --out-dir, or names a drive.
static char *find_place(const Root *root, const char *path, Error *error) {
    const char *at = MAX(root_strip(root, path), path_after_drive(path));
    char *place = allocate(strlen(at) + 1, 1, error), *to = place;
    for (size_t length; place && (length = path_next_part(&at)); at += length) {
        if (length == 2 && strncmp(at, "..", 2) == 0) continue;
        if (to > place) *to++ = '/';
        memcpy(to, at, length);
        to += length;
    }
    return place;
}

bool tree_find_places(Inputs *inputs, const FileId *out_dir, Error *error) {
    Root root = find_root(inputs, out_dir);
    for (InputFile *file = inputs->files; file < inputs->files + inputs->count; file++)
        if (file->origin != ORIGIN_NAMED && !file->pass &&
            !(file->place = find_place(file->is_from_list ? &(Root){0} : &root, file->path, error)))
            return false;
    return true;
}

static const char *place_of(const InputFile *file) {
    return file->place ? file->place : path_name(file->path);
}

static size_t stem_length(const InputFile *file, bool with_extension) {
    const char *place = place_of(file);
    return with_extension ? strlen(place) : (size_t)(path_extension(place) - place);
}

char *input_stem(const InputFile *file, bool with_extension, Error *error) {
    char *stem = name_copy(place_of(file), error);
    if (stem) stem[stem_length(file, with_extension)] = '\0';
    return stem;
}

typedef struct {
    InputFile *file;
    const char *text;
    size_t length;
} Stem;

// Many file systems take no notice of case.
static int compare_stems(const void *first, const void *second) {
    const Stem *a = first, *b = second;
    int order = strncasecmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

// A twin keeps its extension, and so may meet a third, as a.jpg does a.jpg.webp.
bool tree_find_twins(Inputs *inputs, Error *error) {
    Stem *stems = allocate(inputs->count, sizeof *stems, error);
    if (!stems) return false;
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (size_t i = 0; i < inputs->count; i++)
            stems[i] = (Stem){&inputs->files[i], place_of(&inputs->files[i]),
                              stem_length(&inputs->files[i], inputs->files[i].has_twin)};
        qsort(stems, inputs->count, sizeof *stems, compare_stems);
        for (size_t i = 1; i < inputs->count; i++) {
            if (compare_stems(&stems[i - 1], &stems[i]) != 0) continue;
            for (const Stem *twin = &stems[i - 1]; twin <= &stems[i]; twin++)
                if (twin->file->place && !twin->file->has_twin)
                    has_more = twin->file->has_twin = true;
        }
    }
    free(stems);
    return true;
}

// If pixsort wrote the original too, the result's recipe goes on from that one's.
static bool may_be_made_from(const char *result, const char *original) {
    Mark own = mark_read(result), first = own.is_on ? mark_read(original) : (Mark){0};
    size_t length = first.recipe ? strlen(first.recipe) : 0;
    bool may_be =
        own.is_on && (!first.recipe || (own.recipe && !strncmp(own.recipe, first.recipe, length) &&
                                        !strncmp(own.recipe + length, " |", 2)));
    free(own.recipe);
    free(first.recipe);
    return may_be;
}

// Whether, after some of its folders, a file's stem is an original's, with or without its
// extension.
static bool follows_original(const Stem *stems, size_t count, const InputFile *file) {
    const char *end = file->place + stem_length(file, false);
    for (const char *at = file->place; (at = strchr(at, '/'));) {
        at++;
        const Stem *same = bsearch(&(Stem){NULL, at, (size_t)(end - at)}, stems, count,
                                   sizeof *stems, compare_stems);
        if (same && may_be_made_from(file->path, same->file->path)) return true;
    }
    return false;
}

bool tree_pass_results(Inputs *inputs, Error *error) {
    InputFile *end = inputs->files + inputs->count;
    Stem *stems = allocate(inputs->count, 2 * sizeof *stems, error);
    if (!stems) return false;
    size_t count = 0;
    for (InputFile *file = inputs->files; file < end; file++)
        for (int is_whole = 0; !file->pass && is_whole < 2; is_whole++)
            stems[count++] = (Stem){file, place_of(file), stem_length(file, is_whole)};
    qsort(stems, count, sizeof *stems, compare_stems);
    for (InputFile *file = inputs->files; file < end; file++)
        if (file->origin == ORIGIN_FOUND && !file->pass && follows_original(stems, count, file))
            file->pass = PASS_RESULT;
    free(stems);
    return true;
}
