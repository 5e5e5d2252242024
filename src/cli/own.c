// Finds among the inputs what an earlier run of the same command wrote. Such a file lies where an
// output does, and has pixsort's mark. Any other file there stays an input, and so is not replaced.
#include "cli/files.h"
#include "formats/write.h"

#include <stdlib.h>
#include <string.h>

// Adds the identity of a regular file to a list of them. A dash is the `stream`.
static void add_id(Bytes *ids, const char *path, File stream) {
    FileFacts facts;
    if (name_is_dash(path) ? file_inspect_open(stream, &facts) == 0 : name_is_file(path, &facts))
        if (file_id_known(&facts.id)) bytes_append(ids, &facts.id, sizeof facts.id);
}

// Takes `path`, which is NULL after a failure.
static bool add_made_name(Bytes *ids, char *path) {
    bool made = path;
    add_id(ids, path, STANDARD_OUTPUT);
    free(path);
    return made;
}

static bool add_film(Bytes *ids, const char *path, const char *stem, size_t frames, Error *error) {
    AnimationKind kind;
    if (!path || !animation_kind(path, &kind, &(Error){0})) return true;
    AnimationOptions animation = {.path = path, .stem = stem};
    bool ok = true;
    for (uint32_t frame = 0; ok && frame < (kind == ANIMATION_NUMBERED ? frames : 1); frame++)
        ok = add_made_name(ids, animation_path(&animation, frame, error));
    return ok;
}

static bool sort_ids(Bytes *ids, Error *error) {
    if (ids->size) qsort(ids->data, ids->size / sizeof(FileId), sizeof(FileId), compare_file_ids);
    return bytes_check(ids, error);
}

static bool has_id(const Bytes *ids, const InputFile *file) {
    return ids->size && bsearch(&file->facts.id, ids->data, ids->size / sizeof(FileId),
                                sizeof(FileId), compare_file_ids);
}

static bool is_file(const InputFile *file) {
    return file->pass < PASS_SPECIAL && file->facts.kind == KIND_REGULAR;
}

static bool find_outputs(const Command *command, const Inputs *inputs, Bytes *ids, Error *error) {
    if (!command->sheet)
        return command->out_dir || !inputs->has_unnamed ||
               add_film(ids, command_output(command), NULL, inputs->count, error);
    add_id(ids, command->sheet, STANDARD_OUTPUT);
    add_id(ids, command->sheet_list, STANDARD_OUTPUT);
    return add_made_name(ids, name_of_partial(command->sheet, ".png", error)) &&
           add_film(ids, command->animate, "sheet", command->frames, error);
}

// A wildcard may catch a sheet's files too. An empty file under an output's name was made for it.
static bool is_own(const Command *command, const InputFile *file, bool is_output) {
    if (file->origin == ORIGIN_NAMED)
        return command->sheet && is_output && file_is_of_a_sheet(file->path);
    if (is_output && command->sheet) return !file->facts.size || file_is_of_a_sheet(file->path);
    return (is_output || file->in_out_dir || name_is_partial(file->path)) && mark_is_on(file->path);
}

bool own_pass_by_name(const Command *command, Inputs *inputs, Error *error) {
    Bytes outputs = {0}, features = {0}, others = {0};
    add_id(&features, command->features, STANDARD_INPUT);
    add_id(&others, command->files_from, STANDARD_INPUT);
    add_id(&others, "-", STANDARD_OUTPUT);
    add_id(&others, "-", STANDARD_ERROR);
    bool ok = find_outputs(command, inputs, &outputs, error) && sort_ids(&outputs, error) &&
              sort_ids(&features, error) && sort_ids(&others, error);
    for (InputFile *file = inputs->files; ok && file < inputs->files + inputs->count; file++) {
        if (!is_file(file)) continue;
        // A picture that stdout is appended to stays, for batch_check_clashes to refuse.
        bool is_other = file->origin != ORIGIN_NAMED && (file->pass || !file->facts.size) &&
                        has_id(&others, file);
        if (is_other || has_id(&features, file) || is_own(command, file, has_id(&outputs, file)))
            file->pass = PASS_OWN;
    }
    bytes_free(&outputs);
    bytes_free(&features);
    bytes_free(&others);
    return ok;
}

// A name in a folder, with no extension: a batch's depends on what the input turns out to be.
typedef struct {
    FileId folder;
    const char *name;
    size_t length;
    const InputFile *input; // whose result would have that name
} Claim;

static int compare_claims(const void *first, const void *second) {
    const Claim *a = first, *b = second;
    int order = compare_file_ids(&a->folder, &b->folder);
    if (!order) order = memcmp(a->name, b->name, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

// False if there is no folder for `path` to lie in. `name` is the same as its last part.
static bool claim_of(const char *path, const char *name, Claim *claim) {
    char folder[PATH_BYTES];
    FileFacts facts;
    if (path_beside(path, ".", folder) != 0 || file_inspect(folder, &facts) != 0) return false;
    *claim = (Claim){facts.id, name, (size_t)(path_extension(name) - name), NULL};
    return file_id_known(&facts.id);
}

// The input may keep its extension or not, so it makes two claims.
static bool add_claims(const Command *command, const InputFile *file, Bytes *claims, Bytes *films,
                       Error *error) {
    bool ok = true;
    for (int is_whole = 0; ok && is_whole < 2; is_whole++) {
        char *stem = input_stem(file, is_whole, error);
        char *path = stem ? name_in_folder(command->out_dir, stem, "", error) : NULL;
        ok = path && add_film(films, command->animate, stem, command->frames, error);
        Claim claim;
        if (ok && claim_of(path, path_name(file->path), &claim)) {
            if (is_whole) claim.length = strlen(claim.name);
            claim.input = file;
            bytes_append(claims, &claim, sizeof claim);
        }
        free(stem);
        free(path);
    }
    return ok;
}

static bool is_claimed(const Claim *claims, size_t count, const InputFile *file) {
    Claim own;
    if (!count || !claim_of(file->path, path_name(file->path), &own)) return false;
    const Claim *at = bsearch(&own, claims, count, sizeof own, compare_claims);
    while (at && at > claims && !compare_claims(at - 1, &own)) at--;
    for (; at && at < claims + count && !compare_claims(at, &own); at++)
        if (at->input != file && !at->input->pass) return true;
    return false;
}

bool own_pass_by_input(const Command *command, Inputs *inputs, Error *error) {
    Bytes claims = {0}, films = {0};
    InputFile *end = inputs->files + inputs->count;
    bool ok = true;
    for (const InputFile *file = inputs->files; inputs->has_unnamed && ok && file < end; file++)
        ok = file->pass || add_claims(command, file, &claims, &films, error);
    ok = ok && bytes_check(&claims, error) && sort_ids(&films, error);
    size_t count = claims.size / sizeof(Claim);
    if (count) qsort(claims.data, count, sizeof(Claim), compare_claims);
    for (InputFile *file = inputs->files; ok && file < end; file++)
        if (file->origin != ORIGIN_NAMED && is_file(file) &&
            (has_id(&films, file) || is_claimed((const Claim *)claims.data, count, file)) &&
            mark_is_on(file->path))
            file->pass = PASS_OWN;
    bytes_free(&claims);
    bytes_free(&films);
    return ok;
}
