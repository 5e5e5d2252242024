#include "cli/plan/clashes.h"

#include "base/base.h"
#include "cli/plan/aliases.h"
#include "cli/plan/claims.h"

#include <stdlib.h>
#include <string.h>

// Claims with equal keys are on one file.
typedef struct {
    FileId key;
    const Claim *claim;
} Keyed;

static int compare_keyed(const void *first, const void *second) {
    const Keyed *a = first, *b = second;
    int order = memcmp(&a->key, &b->key, sizeof a->key);
    if (!order) order = (int)a->claim->use - (int)b->claim->use;
    return order ? order : (a->claim > b->claim) - (a->claim < b->claim);
}

static bool spares_input(const Command *command, const Claim *input, const Claim *other,
                         Error *error) {
    if (other->use == USE_INPUT) return true;
    if (other->use == USE_STDOUT) // an empty one is a log that a wildcard caught
        return !input->file.size ||
               FAIL(error, "stdout is redirected to the input %.300s; send it elsewhere",
                    input->path);
    // A lone sort in place is for the guard to judge. Another sort's input may be yet to be read.
    bool is_own = input->entry == other->entry, can_force = is_own || !input->entry;
    if (is_own && other->use == USE_RESULT && !command->out_dir) return true;
    return (can_force && command->given[OPTION_FORCE]) ||
           FAIL(error, "%.300s would replace the input %.300s; choose another %s%s", other->path,
                input->path,
                other->use == USE_RECORDING ? "--animate path"
                : command->out_dir          ? "--out-dir"
                                            : "output",
                can_force ? ", or add --force" : "");
}

// They come in the order of their uses.
static bool can_share(const Command *command, const Claim *a, const Claim *b, Error *error) {
    if (a->use == USE_INPUT) return spares_input(command, a, b, error);
    if (a->use == USE_STDOUT)
        return FAIL(error, "stdout is redirected to %.300s, an output; send it elsewhere", b->path);
    if (a->use == USE_PARTIAL) return true; // only one file is being sorted at a time
    if (a->entry != b->entry)
        return FAIL(error,
                    "%.300s and %.300s would both write %.300s; rename one, or sort them into "
                    "different folders",
                    a->entry->input, b->entry->input, a->path);
    if (a->use == USE_RESULT && b->use == USE_RECORDING)
        return FAIL(error, "the output and --animate both name %.300s; rename one", a->path);
    return FAIL(error, "%.300s and %.300s are one file, and would both be written; rename one",
                a->path, b->path);
}

// Tries the claims whose use is at most `last` against the others with their key.
static bool check_keys(const Command *command, Keyed *keyed, size_t count, Use last, Error *error) {
    qsort(keyed, count, sizeof *keyed, compare_keyed);
    for (const Keyed *a = keyed, *end = keyed + count; a < end; a++) {
        if (a->claim->use > last) continue;
        for (const Keyed *b = a + 1; b < end && file_id_equal(&a->key, &b->key); b++)
            if (!can_share(command, a->claim, b->claim, error)) return false;
    }
    return true;
}

static bool check_claims(const Command *command, const Claims *claims, const size_t *first,
                         Keyed *keyed, Error *error) {
    size_t count = claims->count;
    for (size_t i = 0; i < count; i++) keyed[i] = (Keyed){{1, {first[i]}}, &claims->list[i]};
    if (!check_keys(command, keyed, count, USE_RECORDING, error)) return false;
    // Two outputs may be hard links to one file, as each name gets a new file of its own.
    for (size_t i = 0; i < count; i++)
        keyed[i] = (Keyed){claims->list[i].file.id, &claims->list[i]};
    return check_keys(command, keyed, count, USE_STDOUT, error);
}

Status clashes_check(const Command *command, const Plan *plan, Error *error) {
    Claims claims;
    size_t *first = NULL;
    Keyed *keyed = NULL;
    Status status = STATUS_FAILURE;
    if (claims_list(command, plan, &claims, error) &&
        (first = allocate(claims.count, sizeof *first, error)) &&
        (keyed = allocate(claims.count, sizeof *keyed, error)) &&
        aliases_find(claims.places, claims.count, first, error))
        status =
            check_claims(command, &claims, first, keyed, error) ? STATUS_SUCCESS : STATUS_USAGE;
    free(keyed);
    free(first);
    claims_free(&claims);
    return status;
}
