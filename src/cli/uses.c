// Every file that a run reads or writes, and whether two of those uses clash. An option that names
// a file other than a picture to read must be listed here.
#include "base/base.h"
#include "cli/files.h"
#include "formats/write.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    ROLE_INPUT,
    ROLE_STDOUT, // redirected to a file, and written to directly
    ROLE_RESULT, // from here on, a use replaces the file
    ROLE_RECORDING,
    ROLE_PARTIAL,
} Role;

typedef struct {
    char *path;         // as the user would write it
    const Entry *entry; // NULL for stdout, and for a file that an option reads
    Role role;
    FileFacts file; // zero if it does not exist yet
} Use;

// Pipes and devices have no content to lose, and are left out. So are inputs that are missing.
typedef struct {
    Use *list;
    Place *places; // one for each use
    size_t count;
} Uses;

static bool inspect_input(const char *path, FileFacts *facts) {
    return path &&
           (name_is_dash(path) ? file_inspect_open(STANDARD_INPUT, facts)
                               : file_inspect(path, facts)) == 0 &&
           facts->kind == KIND_REGULAR;
}

static bool reads(const char *input, const FileId *id) {
    FileFacts facts;
    return inspect_input(input, &facts) && file_id_equal(&facts.id, id);
}

bool entry_reads(const Command *command, const Entry *entry, const char *path) {
    FileFacts facts;
    if (file_inspect(path, &facts) != 0) return false;
    for (size_t i = 0; i < command->picture_count; i++)
        if (reads(entry->options[i].path, &facts.id)) return true;
    for (size_t i = 0; i < entry->picture_count; i++)
        if (reads(entry->pictures[i], &facts.id)) return true;
    return reads(entry->input, &facts.id) || reads(command->features, &facts.id) ||
           reads(command_value(command, "recipe"), &facts.id);
}

bool entry_has_input(const Entry *entry, const char *path) {
    FileFacts facts;
    return file_inspect(path, &facts) == 0 && reads(entry->input, &facts.id);
}

// A standard stream has no place, and is known only by its file's identity. An input that has one
// needs no place either: they are slow to find, and to match.
static bool add(Uses *uses, const char *path, Use use, Error *error) {
    Place *place = &uses->places[uses->count];
    const char *stream = use.role == ROLE_STDOUT ? "stdout" : name_is_dash(path) ? "stdin" : NULL;
    use.path = name_copy(stream ? stream : path, error);
    uses->list[uses->count++] = use;
    if (!use.path) return false;
    bool is_known = use.role == ROLE_INPUT && file_id_known(&use.file.id);
    if (!stream && !is_known) return place_find(path, place, error);
    if (is_known) place->folder = use.file.id;
    place->tail = place->path = name_copy(stream ? stream : "", error);
    return place->path;
}

static bool add_input(Uses *uses, const char *path, const Entry *entry, Error *error) {
    Use use = {.entry = entry, .role = ROLE_INPUT};
    return !inspect_input(path, &use.file) || add(uses, path, use, error);
}

static bool add_output(Uses *uses, const char *path, const Entry *entry, Role role, Error *error) {
    Use use = {.entry = entry, .role = role};
    if (!path || name_is_dash(path)) return true;
    if (file_inspect(path, &use.file) == 0 && use.file.kind != KIND_REGULAR) return true;
    if (!add(uses, path, use, error)) return false;
    // A way through a missing folder, such as new/../a.png, may lead to a file that exists.
    FileFacts facts;
    if (!file_id_known(&use.file.id) && name_is_file(uses->places[uses->count - 1].path, &facts))
        uses->list[uses->count - 1].file = facts;
    return true;
}

uint32_t count_recorded_files(const Command *command, const Entry *entry) {
    AnimationKind kind;
    Error checked_earlier;
    if (!entry->recording || !animation_kind(command->animate, &kind, &checked_earlier)) return 0;
    return kind == ANIMATION_NUMBERED ? command->frames : !output_is_stdout(command->animate);
}

// The files of a --sequence may share their output, which then counts for the first.
static bool add_entry(Uses *uses, const Command *command, const Entry *entry, bool is_first,
                      Error *error) {
    bool is_listed = (command->out_dir || !output_is_stdout(entry->output)) &&
                     (is_first || !command->sequence || !entry->sink);
    bool ok = add_input(uses, entry->input, entry, error) &&
              (!is_listed || add_output(uses, entry->output, entry, ROLE_RESULT, error)) &&
              add_output(uses, entry->partial, entry, ROLE_PARTIAL, error);
    for (size_t i = 0; ok && i < command->picture_count; i++)
        if (is_first || strcmp(entry->options[i].path, command->pictures[i].path) != 0)
            ok = add_input(uses, entry->options[i].path, NULL, error);
    AnimationOptions animation = {.path = command->animate, .stem = entry->stem};
    for (uint32_t frame = 0, files = count_recorded_files(command, entry); ok && frame < files;
         frame++) {
        char *path = animation_path(&animation, frame, error);
        ok = path && add_output(uses, path, entry, ROLE_RECORDING, error);
        free(path);
    }
    return ok;
}

static bool add_sheet(Uses *uses, const Command *command, const Entry *entry, Error *error) {
    const char *list = command->sheet_list;
    bool ok =
        add_input(uses, command->features, NULL, error) &&
        (!list || output_is_stdout(list) || add_output(uses, list, entry, ROLE_RESULT, error));
    for (size_t i = 0; ok && i < entry->picture_count; i++)
        ok = add_input(uses, entry->pictures[i], NULL, error);
    return ok;
}

static bool add_stdout(Uses *uses, const Command *command, Error *error) {
    const char *users[MOST_STDOUT_USERS];
    Use use = {.role = ROLE_STDOUT};
    return !command_stdout_users(command, users) ||
           file_inspect_open(STANDARD_OUTPUT, &use.file) != 0 || use.file.kind != KIND_REGULAR ||
           add(uses, "-", use, error);
}

// Whatever it returns, free the uses.
static bool list_uses(const Command *command, const Batch *batch, Uses *uses, Error *error) {
    // An entry has an input, a result, a partial, a recording and its options' pictures. Three more
    // are for stdout, --recipe and --files-from, and a sheet has features and a list too.
    size_t most = 5 + batch->entries->picture_count;
    for (size_t i = 0; i < batch->count; i++)
        most += 3 + count_recorded_files(command, &batch->entries[i]) + command->picture_count;
    *uses = (Uses){0};
    bool ok = (uses->list = allocate(most, sizeof *uses->list, error)) &&
              (uses->places = allocate(most, sizeof *uses->places, error)) &&
              add_stdout(uses, command, error) &&
              add_input(uses, command_value(command, "recipe"), NULL, error) &&
              add_input(uses, command->files_from, NULL, error) &&
              add_sheet(uses, command, batch->entries, error);

    for (size_t i = 0; ok && i < batch->count; i++)
        ok = add_entry(uses, command, &batch->entries[i], i == 0, error);
    return ok;
}

static void free_uses(Uses *uses) {
    for (size_t i = 0; i < uses->count; i++) {
        free(uses->list[i].path);
        free(uses->places[i].path);
    }
    free(uses->list);
    free(uses->places);
}

// Uses with equal keys are on one file.
typedef struct {
    FileId key;
    const Use *use;
} Keyed;

static int compare_keyed(const void *first, const void *second) {
    const Keyed *a = first, *b = second;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    if (!order) order = (int)a->use->role - (int)b->use->role;
    return order ? order : (a->use > b->use) - (a->use < b->use);
}

static bool spares_input(const Command *command, const Use *input, const Use *other, Error *error) {
    if (other->role == ROLE_STDOUT) // an empty one is a log that a wildcard caught
        return !input->file.size ||
               FAIL(error, "stdout is redirected to the input %.300s; send it elsewhere",
                    input->path);
    // A lone sort in place is for the guard to judge. Another sort's input may be yet to be read.
    bool is_own = input->entry == other->entry, can_force = is_own || !input->entry;
    if (is_own && other->role == ROLE_RESULT && !command->out_dir) return true;
    return (can_force && command->force) ||
           FAIL(error, "%.300s would replace the input %.300s; choose another %s%s", other->path,
                input->path,
                other->role == ROLE_RECORDING ? "--animate path"
                : command->out_dir            ? "--out-dir"
                                              : "output",
                can_force ? ", or add --force" : "");
}

// They come in the order of their roles.
static bool can_share(const Command *command, const Use *a, const Use *b, Error *error) {
    if (a->role == ROLE_INPUT) return spares_input(command, a, b, error);
    if (a->role == ROLE_STDOUT)
        return FAIL(error, "stdout is redirected to %.300s, an output; send it elsewhere", b->path);
    if (a->role == ROLE_PARTIAL) return true; // only one file is being sorted at a time
    if (a->entry != b->entry)
        return FAIL(error,
                    "%.300s and %.300s would both write %.300s; rename one, or sort them into "
                    "different folders",
                    a->entry->input, b->entry->input, a->path);
    if (a->role == ROLE_RESULT && b->role == ROLE_RECORDING)
        return FAIL(error, "the output and --animate both name %.300s; rename one", a->path);
    return FAIL(error, "%.300s and %.300s are one file, and would both be written; rename one",
                a->path, b->path);
}

// Tries the uses whose role is at most `last` against the others with their key.
static bool check_keys(const Command *command, Keyed *keyed, size_t count, Role last,
                       Error *error) {
    qsort(keyed, count, sizeof *keyed, compare_keyed);
    // Inputs come first, and any number of them may share a file.
    for (const Keyed *a = keyed, *others = keyed, *end = keyed + count; a < end; a++) {
        if (a->use->role > last) continue;
        while (others < end && (others <= a || others->use->role == ROLE_INPUT)) others++;
        for (const Keyed *b = others; b < end && file_id_equal(&a->key, &b->key); b++)
            if (!can_share(command, a->use, b->use, error)) return false;
    }
    return true;
}

static bool check_uses(const Command *command, const Uses *uses, const size_t *first, Keyed *keyed,
                       Error *error) {
    size_t count = uses->count;
    for (size_t i = 0; i < count; i++) keyed[i] = (Keyed){{1, {first[i]}}, &uses->list[i]};
    if (!check_keys(command, keyed, count, ROLE_RECORDING, error)) return false;
    // Two outputs may be hard links to one file, as each name gets a new file of its own.
    for (size_t i = 0; i < count; i++) keyed[i] = (Keyed){uses->list[i].file.id, &uses->list[i]};
    return check_keys(command, keyed, count, ROLE_STDOUT, error);
}

Status batch_check_clashes(const Command *command, const Batch *batch, Error *error) {
    Uses uses;
    size_t *first = NULL;
    Keyed *keyed = NULL;
    Status status = STATUS_FAILURE;
    if (list_uses(command, batch, &uses, error) &&
        (first = allocate(uses.count, sizeof *first, error)) &&
        (keyed = allocate(uses.count, sizeof *keyed, error)) &&
        places_match(uses.places, uses.count, first, error))
        status = check_uses(command, &uses, first, keyed, error) ? STATUS_SUCCESS : STATUS_USAGE;
    free(keyed);
    free(first);
    free_uses(&uses);
    return status;
}
