// Gathers the inputs, passes over those that are no pictures or come twice, and tells of them.
#include "base/parallel.h"
#include "cli/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int compare_file_ids(const void *first, const void *second) {
    return memcmp(first, second, sizeof(FileId));
}

bool inputs_add(Inputs *inputs, InputFile file, Error *error) {
    if (!file.path) return false;
    if (inputs->count == inputs->room) {
        InputFile *files = allocate(2 * inputs->room + 16, sizeof *files, error);
        if (!files) {
            free(file.path);
            return false;
        }
        if (inputs->count) memcpy(files, inputs->files, inputs->count * sizeof *files);
        free(inputs->files);
        inputs->files = files;
        inputs->room = 2 * inputs->room + 16;
    }
    inputs->files[inputs->count++] = file;
    inputs->has_unnamed |= file.origin != ORIGIN_NAMED;
    return true;
}

static bool add_named(const Command *command, Walk *walk) {
    size_t count = command_count_inputs(command);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        InputFile file = {.path = name_copy(command->files[i], walk->error)};
        bool is_folder = !name_is_dash(command->files[i]) &&
                         file_inspect(command->files[i], &file.facts) == 0 &&
                         file.facts.kind == KIND_FOLDER;
        file.in_out_dir = count > 1 && file_id_equal(&file.facts.id, &walk->out_dir);
        ok = inputs_add(walk->inputs, file, walk->error) &&
             (!is_folder || !command_takes_many(command) || walk_folder(walk, false));
    }
    return ok;
}

// `find` goes where a walk would not, so the folders between the list's root and the file count.
static void heed_folders(const Walk *walk, const Root *root, InputFile *file) {
    const char *at = root_strip(root, file->path), *name = path_name(file->path);
    char folder[PATH_BYTES];
    FileFacts facts;
    for (size_t length; (length = path_next_part(&at)) && at < name;) {
        at += length;
        (void)snprintf(folder, sizeof folder, "%.*s", (int)(at - file->path), file->path);
        FileClass class = triage_name(path_name(folder), true);
        if (class && strcmp(path_name(folder), "..") != 0) file->pass = class;
        file->in_out_dir |= file_id_known(&walk->out_dir) && file_inspect(folder, &facts) == 0 &&
                            file_id_equal(&facts.id, &walk->out_dir);
    }
}

// A file that is missing is taken, and its reading fails. The list's root is never hidden.
static bool add_listed(Walk *walk, const Root *root, const char *name, bool enters) {
    if (strcmp(name, "..") == 0) return true; // of `ls -a`
    InputFile file = {name_copy(name, walk->error), .origin = ORIGIN_LISTED, .is_from_list = true};
    if (!file.path) return false;
    bool is_link = file_is_link(name);
    walk_inspect(&file, is_link, false);
    if (file.pass == PASS_UNREADABLE && !is_link) file.pass = PASS_NONE;
    Root with_parent = *root;
    root_extend(&with_parent, name, false);
    if (file.facts.kind == KIND_FOLDER && (with_parent.depth < root->depth || !strcmp(name, ".")))
        file.pass = PASS_FOLDER;
    else if (file.facts.kind == KIND_FOLDER)
        file.in_out_dir = file_id_equal(&file.facts.id, &walk->out_dir);
    heed_folders(walk, root, &file);
    if (file.facts.kind == KIND_FOLDER && !enters) file.pass = PASS_UNTOLD;
    return inputs_add(walk->inputs, file, walk->error) &&
           (file.pass != PASS_FOLDER || walk_folder(walk, is_link));
}

static bool lies_in(const char *folder, const char *path) {
    Root whole = {0};
    root_extend(&whole, folder, true);
    Root shared = whole;
    root_extend(&shared, path, false);
    return shared.depth == whole.depth;
}

// A list that has a folder and then a file in it, as find's do, has made its choice of the files.
static bool add_list(const char *path, Walk *walk) {
    Bytes names = {0};
    Root root = {0};
    FileFacts facts;
    bool ok = list_read(path, &names, walk->error);
    const char *text = (const char *)names.data;
    const char *folder = NULL; // the last that lies in no other
    bool enters = true;
    for (size_t at = 0; ok && at < names.size; at += strlen(text + at) + 1) {
        if (file_inspect(text + at, &facts) != 0) continue;
        bool is_folder = facts.kind == KIND_FOLDER,
             is_inside = folder && lies_in(folder, text + at);
        root_extend(&root, text + at, is_folder);
        if (is_folder && !is_inside) folder = text + at;
        enters &= is_folder || !is_inside;
    }
    for (size_t at = 0; ok && at < names.size; at += strlen(text + at) + 1)
        ok = add_listed(walk, &root, text + at, enters);
    bytes_free(&names);
    return ok;
}

// Of those that are alike, the one to keep comes first.
static int compare_ranks(const InputFile *a, const InputFile *b) {
    int order = (b->origin == ORIGIN_NAMED) - (a->origin == ORIGIN_NAMED);
    if (!order) order = (a->links > b->links) - (a->links < b->links);
    return order ? order : (a > b) - (a < b);
}

static int compare_spellings(const void *first, const void *second) {
    const InputFile *a = *(InputFile *const *)first, *b = *(InputFile *const *)second;
    int order = path_compare(a->path, b->path);
    if (!order) order = compare_file_ids(&a->facts.id, &b->facts.id);
    return order ? order : compare_ranks(a, b);
}

static int compare_identities(const void *first, const void *second) {
    const InputFile *a = *(InputFile *const *)first, *b = *(InputFile *const *)second;
    int order = compare_file_ids(&a->facts.id, &b->facts.id);
    return order ? order : compare_ranks(a, b);
}

// A file may be both named and found. A clip's list may hold a frame by naming it again.
static bool is_spelled_again(const Command *command, const InputFile *kept, const InputFile *file) {
    return !path_compare(kept->path, file->path) &&
           !compare_file_ids(&kept->facts.id, &file->facts.id) &&
           (!command->sequence || kept->origin == ORIGIN_FOUND || file->origin == ORIGIN_FOUND);
}

// Either those that have one path, which is not worth telling, or pictures that are one file.
static bool pass_repeats(const Command *command, Inputs *inputs, bool by_path, Error *error) {
    InputFile **files = allocate(inputs->count, sizeof(InputFile *), error);
    if (!files) return false;
    size_t count = 0;
    for (InputFile *file = inputs->files; file < inputs->files + inputs->count; file++)
        if (by_path ? file->pass != PASS_FOLDER : !file->pass) files[count++] = file;
    qsort(files, count, sizeof(InputFile *), by_path ? compare_spellings : compare_identities);
    for (size_t i = 1, kept = 0; i < count; i++) {
        if (by_path ? !is_spelled_again(command, files[kept], files[i])
                    : !file_id_equal(&files[kept]->facts.id, &files[i]->facts.id))
            kept = i;
        else if (files[i]->origin != ORIGIN_NAMED)
            files[i]->pass = by_path ? PASS_UNTOLD : PASS_REPEAT;
    }
    free(files);
    return true;
}

typedef struct {
    const Command *command;
    InputFile *files;
} Triage;

// A list asks for its files by name, so a batch takes all of them that it can sort.
static void look_at(void *context, size_t index) {
    const Triage *triage = context;
    const Command *command = triage->command;
    InputFile *file = &triage->files[index];
    if (file->origin == ORIGIN_NAMED || file->pass) return;
    if (!file->facts.size && file_inspect(file->path, &file->facts) != 0) return;
    bool may_be_marked;
    FileClass class = triage_content(file->path, file->facts.size, &may_be_marked);
    bool is_sortable = class == CLASS_VIDEO || class == CLASS_PALETTE || class == CLASS_TABLE;
    if (is_sortable && file->origin == ORIGIN_LISTED && command->out_dir && !command->sequence)
        return;
    bool is_sheet = !class && command->sheet && may_be_marked && file_is_of_a_sheet(file->path);
    file->pass = is_sheet ? PASS_SHEET : (int)class;
}

static const struct {
    const char *one, *many;
} passes[PASS_COUNT] = {
    [CLASS_SIDECAR] = {"sidecar", "sidecars"},
    [CLASS_HIDDEN] = {"hidden file or folder", "hidden files or folders"},
    [CLASS_RAW] = {"camera raw (export it as JPEG)", "camera raws (export them as JPEG)"},
    [CLASS_FOREIGN] = {"file in an unsupported format", "files in unsupported formats"},
    [CLASS_VIDEO] = {"video", "videos"},
    [CLASS_PALETTE] = {"palette", "palettes"},
    [CLASS_TABLE] = {"table", "tables"},
    [CLASS_TEXT] = {"text file", "text files"},
    [CLASS_OTHER] = {"file of no known kind", "files of no known kind"},
    [PASS_SHEET] = {"earlier sheet", "earlier sheets"},
    [PASS_RESULT] = {"earlier result", "earlier results"},
    [PASS_REPEAT] = {"link that repeats or loops", "links that repeat or loop"},
    [PASS_SPECIAL] = {"pipe or device", "pipes or devices"},
    [PASS_UNREADABLE] = {"broken link or unreadable folder", "broken links or unreadable folders"},
};

// Leaves the files that are taken, and says in `notice` what the others were, if there were any.
static bool drop_passed(const Command *command, Inputs *inputs, Console *console, Bytes *notice,
                        Error *error) {
    if (!(inputs->kept = allocate(inputs->count, sizeof *inputs->kept, error))) return false;
    size_t counts[PASS_COUNT] = {0}, taken = 0;
    for (InputFile *file = inputs->files; file < inputs->files + inputs->count; file++) {
        if (file->pass < PASS_COUNT) {
            counts[file->pass]++;
            inputs->kept[inputs->kept_count++] = file->facts.id;
        }
        if (!file->pass) {
            inputs->files[taken++] = *file;
            continue;
        }
        if (command->verbose && file->pass < PASS_COUNT)
            console_say(console, "passed over %s: %s", file->path, passes[file->pass].one);
        free(file->path);
        free(file->place);
    }
    inputs->count = taken;
    inputs->passed_over = inputs->kept_count - taken;
    qsort(inputs->kept, inputs->kept_count, sizeof *inputs->kept, compare_file_ids);
    for (int pass = PASS_NONE + 1; pass < PASS_COUNT; pass++)
        if (counts[pass])
            bytes_print(notice, "%s %zu %s", notice->size ? "," : "passed over", counts[pass],
                        counts[pass] == 1 ? passes[pass].one : passes[pass].many);
    if (notice->size && !command->verbose)
        bytes_print(notice, "; --verbose names %s", inputs->passed_over == 1 ? "it" : "them");
    return bytes_check(notice, error);
}

static bool list_all(const Command *command, Inputs *inputs, Console *console, Error *error) {
    FileFacts out_dir = {0};
    if (command->out_dir) file_inspect(command->out_dir, &out_dir);
    Walk walk = {inputs, console, error, .out_dir = out_dir.id};
    bool ok = (inputs->files = allocate(0, sizeof *inputs->files, error)) && // a list may be empty
              add_named(command, &walk) &&
              (!command->files_from || add_list(command->files_from, &walk)) &&
              pass_repeats(command, inputs, true, error);
    free(walk.entered);
    if (!ok) return false;
    parallel_for(inputs->count, look_at, &(Triage){command, inputs->files});
    // A clip may hold a frame by links to it.
    return own_pass_by_name(command, inputs, error) &&
           (command->sequence || pass_repeats(command, inputs, false, error)) &&
           (!command->out_dir ||
            (tree_find_places(inputs, &out_dir.id, error) &&
             own_pass_by_input(command, inputs, error) && tree_pass_results(inputs, error)));
}

static void refuse_none(const Command *command, bool has_own, const char *notice, Error *error) {
    size_t sources = command_count_inputs(command) + (command->files_from != NULL);
    const char *source = sources > 1           ? "the inputs"
                         : command->files_from ? "the list"
                                               : *command->files;
    if (has_own && !notice && command->sheet)
        error_set(error, "--sheet has no pictures but its own files; name some");
    else
        error_set(error, "there are no pictures in %.300s; %s", source,
                  notice ? notice : "name some, or their folder");
}

Status inputs_gather(const Command *command, Inputs *inputs, Console *console, Error *error) {
    if (!list_all(command, inputs, console, error)) return STATUS_FAILURE;
    bool has_own = false;
    for (size_t i = 0; i < inputs->count; i++) has_own |= inputs->files[i].pass == PASS_OWN;
    Bytes notice = {0};
    bool ok = drop_passed(command, inputs, console, &notice, error) &&
              (!command->out_dir || tree_find_twins(inputs, error));
    if (ok && !inputs->count)
        refuse_none(command, has_own, (const char *)notice.data, error);
    else if (ok && notice.size && !console->quiet)
        console_say(console, "%s", (const char *)notice.data);
    bytes_free(&notice);
    return !ok ? STATUS_FAILURE : inputs->count ? STATUS_SUCCESS : STATUS_USAGE;
}

bool inputs_keep(const Inputs *inputs, const char *path) {
    FileFacts facts;
    return name_is_file(path, &facts) && file_id_known(&facts.id) &&
           bsearch(&facts.id, inputs->kept, inputs->kept_count, sizeof facts.id, compare_file_ids);
}

void inputs_free(Inputs *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->files[i].path);
        free(inputs->files[i].place);
    }
    free(inputs->files);
    free(inputs->kept);
}
