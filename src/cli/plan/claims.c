#include "cli/plan/claims.h"

#include "base/base.h"
#include "cli/plan/names.h"
#include "formats/movie/animation.h"
#include "formats/output.h"

#include <stdlib.h>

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

bool claims_is_read(const Command *command, const Entry *entry, const char *path) {
    FileFacts facts;
    if (file_inspect(path, &facts) != 0) return false;
    for (size_t i = 0; i < AID_COUNT; i++)
        if (reads(command->aids[i], &facts.id)) return true;
    for (size_t i = 0; i < entry->picture_count; i++)
        if (reads(entry->pictures[i], &facts.id)) return true;
    return reads(entry->input, &facts.id) || reads(command->features, &facts.id);
}

bool claims_is_input(const Entry *entry, const char *path) {
    FileFacts facts;
    return file_inspect(path, &facts) == 0 && reads(entry->input, &facts.id);
}

// A standard stream has no place, and is known only by its file's identity.
static bool add(Claims *claims, const char *path, Claim claim, Error *error) {
    Place *place = &claims->places[claims->count];
    const char *stream = claim.use == USE_STDOUT ? "stdout" : name_is_dash(path) ? "stdin" : NULL;
    claim.path = name_copy(stream ? stream : path, error);
    claims->list[claims->count++] = claim;
    if (!claim.path) return false;
    if (!stream) return place_find(path, place, error);
    place->tail = place->path = name_copy(stream, error);
    return place->path;
}

static bool add_input(Claims *claims, const char *path, const Entry *entry, Error *error) {
    Claim claim = {.entry = entry, .use = USE_INPUT};
    return !inspect_input(path, &claim.file) || add(claims, path, claim, error);
}

static bool add_output(Claims *claims, const char *path, const Entry *entry, Use use,
                       Error *error) {
    Claim claim = {.entry = entry, .use = use};
    if (!path || name_is_dash(path)) return true;
    if (file_inspect(path, &claim.file) == 0 && claim.file.kind != KIND_REGULAR) return true;
    return add(claims, path, claim, error);
}

uint32_t claims_recorded_files(const Command *command) {
    AnimationKind kind;
    Error checked_earlier;
    if (!command->animate || !animation_kind(command->animate, &kind, &checked_earlier)) return 0;
    return kind == ANIMATION_NUMBERED ? command->frames : !output_is_stdout(command->animate);
}

static bool add_entry(Claims *claims, const Command *command, const Entry *entry, Error *error) {
    bool to_stdout = !command->out_dir && output_is_stdout(entry->output);
    bool ok = add_input(claims, entry->input, entry, error) &&
              (to_stdout || add_output(claims, entry->output, entry, USE_RESULT, error)) &&
              add_output(claims, entry->partial, entry, USE_PARTIAL, error);
    AnimationOptions animation = {.path = command->animate, .stem = entry->stem};
    for (uint32_t frame = 0, files = claims_recorded_files(command); ok && frame < files; frame++) {
        char *path = animation_path(&animation, frame, error);
        ok = path && add_output(claims, path, entry, USE_RECORDING, error);
        free(path);
    }
    return ok;
}

static bool add_sheet(Claims *claims, const Command *command, const Entry *entry, Error *error) {
    const char *list = command->sheet_list;
    bool ok =
        add_input(claims, command->features, NULL, error) &&
        (!list || output_is_stdout(list) || add_output(claims, list, entry, USE_RESULT, error));
    for (size_t i = 0; ok && i < entry->picture_count; i++)
        ok = add_input(claims, entry->pictures[i], NULL, error);
    return ok;
}

static bool add_stdout(Claims *claims, const Command *command, const Plan *plan, Error *error) {
    bool used = command->given[OPTION_JSON] ||
                (command->animate && output_is_stdout(command->animate)) ||
                (command->sheet_list && output_is_stdout(command->sheet_list)) ||
                (!command->out_dir && output_is_stdout(plan->entries->output));
    Claim claim = {.use = USE_STDOUT};
    return !used || file_inspect_open(STANDARD_OUTPUT, &claim.file) != 0 ||
           claim.file.kind != KIND_REGULAR || add(claims, "-", claim, error);
}

bool claims_list(const Command *command, const Plan *plan, Claims *claims, Error *error) {
    // An entry has an input, a result, a partial and a recording. One more is for stdout.
    size_t most = plan->count * (3 + (size_t)claims_recorded_files(command)) + AID_COUNT + 1;
    most += plan->entries->picture_count + 2; // a sheet has features and a list too
    *claims = (Claims){0};
    bool ok = (claims->list = allocate(most, sizeof *claims->list, error)) &&
              (claims->places = allocate(most, sizeof *claims->places, error)) &&
              add_stdout(claims, command, plan, error) &&
              add_sheet(claims, command, plan->entries, error);
    for (size_t i = 0; ok && i < AID_COUNT; i++)
        ok = add_input(claims, command->aids[i], NULL, error);
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = add_entry(claims, command, &plan->entries[i], error);
    return ok;
}

void claims_free(Claims *claims) {
    for (size_t i = 0; i < claims->count; i++) {
        free(claims->list[i].path);
        free(claims->places[i].path);
    }
    free(claims->list);
    free(claims->places);
}
