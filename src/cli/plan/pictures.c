#include "cli/plan/pictures.h"

#include "base/base.h"
#include "cli/plan/claims.h"
#include "cli/plan/names.h"
#include "formats/mark.h"
#include "formats/movie/animation.h"

#include <stdlib.h>
#include <string.h>

bool file_is_of_a_sheet(const char *path) {
    char *recipe = mark_text(path, MARK_RECIPE);
    bool found = recipe ? strstr(recipe, " --sheet FILE") != NULL : mark_is_on(path);
    free(recipe);
    return found;
}

static bool identify(const char *path, FileId *id) {
    FileFacts facts;
    if (!name_is_file(path, &facts)) return false;
    *id = facts.id;
    return file_id_known(id);
}

static int compare_ids(const void *first, const void *second) {
    return memcmp(first, second, sizeof(FileId));
}

typedef struct {
    FileId *ids;
    size_t count;
} Own;

static void add_if_written(Own *own, const char *path) {
    if (identify(path, &own->ids[own->count]) && file_is_of_a_sheet(path)) own->count++;
}

// Takes `path`, which is NULL after a failure.
static bool add_made_name(Own *own, char *path) {
    bool made = path;
    add_if_written(own, path);
    free(path);
    return made;
}

static bool find_own(const Command *command, const Entry *entry, Own *own, Error *error) {
    uint32_t frames = claims_recorded_files(command);
    if (!(own->ids = allocate(4 + (size_t)frames, sizeof *own->ids, error))) return false;
    own->count += identify(command->features, own->ids);
    add_if_written(own, command->sheet);
    add_if_written(own, command->sheet_list);
    bool ok = add_made_name(own, name_of_partial(command->sheet, ".png", error));
    AnimationOptions animation = {.path = command->animate, .stem = entry->stem};
    for (uint32_t frame = 0; ok && frame < frames; frame++)
        ok = add_made_name(own, animation_path(&animation, frame, error));
    qsort(own->ids, own->count, sizeof *own->ids, compare_ids);
    return ok;
}

Status pictures_list(const Command *command, Entry *entry, Error *error) {
    Own own = {0};
    bool ok = find_own(command, entry, &own, error) &&
              (entry->pictures = allocate(command->file_count, sizeof *entry->pictures, error));
    for (size_t i = 0; ok && i < command->file_count; i++) {
        FileId id;
        if (!own.count || !identify(command->files[i], &id) ||
            !bsearch(&id, own.ids, own.count, sizeof id, compare_ids))
            entry->pictures[entry->picture_count++] = command->files[i];
    }
    free(own.ids);
    if (!ok) return STATUS_FAILURE;
    if (entry->picture_count) return STATUS_SUCCESS;
    error_set(error, "--sheet has no pictures but its own files; name some");
    return STATUS_USAGE;
}
