// Lists all that lies below a folder. Each folder is entered once, and links are followed last, so
// that a file goes by its own name wherever it can.
#include "cli/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WAITING = -1 }; // the `pass` of a folder that is yet to be entered

static FileId *find_slot(FileId *table, size_t slots, const FileId *id) {
    size_t at =
        (size_t)(((id->volume + id->number[0] + id->number[1]) * 0x9E3779B97F4A7C15U) >> 32);
    while (file_id_known(&table[at % slots]) && !file_id_equal(&table[at % slots], id)) at++;
    return &table[at % slots];
}

static bool note_entering(Walk *walk, const FileId *id, bool *is_new) {
    if (2 * walk->entered_count >= walk->slots) {
        size_t slots = 2 * walk->slots + 64;
        FileId *table = allocate(slots, sizeof *table, walk->error);
        if (!table) return false;
        for (size_t i = 0; i < walk->slots; i++)
            if (file_id_known(&walk->entered[i]))
                *find_slot(table, slots, &walk->entered[i]) = walk->entered[i];
        free(walk->entered);
        walk->entered = table;
        walk->slots = slots;
    }
    FileId *slot = find_slot(walk->entered, walk->slots, id);
    walk->entered_count += *is_new = !file_id_known(slot);
    *slot = *id;
    return true;
}

// Whether the folder `id` is the one that `path` lies in, or any above that.
static bool is_above(const FileId *id, const char *path) {
    char up[PATH_BYTES];
    FileFacts facts, below = {0};
    if (path_beside(path, ".", up) != 0) return false;
    for (size_t end = strlen(up); end + sizeof "/.." <= sizeof up && !file_inspect(up, &facts) &&
                                  !file_id_equal(&facts.id, &below.id);
         below = facts) {
        if (file_id_equal(&facts.id, id)) return true;
        end += (size_t)snprintf(up + end, sizeof up - end, "/..");
    }
    return false;
}

// A link that leads up would bring in all of the folder's neighbours. Where folders cannot be told
// apart, any link may.
static bool may_loop(const InputFile *link, const char *top) {
    return !file_id_known(&link->facts.id) || is_above(&link->facts.id, link->path) ||
           is_above(&link->facts.id, top);
}

void walk_inspect(InputFile *file, bool is_link, bool is_hidden) {
    bool exists = file_inspect(file->path, &file->facts) == 0;
    bool is_folder = exists && file->facts.kind == KIND_FOLDER;
    file->links += is_link;
    file->pass = triage_name(path_name(file->path), is_folder);
    if (file->pass) return;
    file->pass = is_hidden                          ? CLASS_HIDDEN
                 : !exists                          ? PASS_UNREADABLE
                 : is_folder                        ? PASS_FOLDER
                 : file->facts.kind != KIND_REGULAR ? PASS_SPECIAL
                                                    : PASS_NONE;
}

typedef struct {
    Walk *walk;
    InputFile folder;
    bool ok;
} Listing;

static void add_item(void *context, const FolderItem *item) {
    Listing *listing = context;
    const InputFile *folder = &listing->folder;
    Bytes path = {0};
    bytes_print(&path, "%s%s%s", folder->path, *path_name(folder->path) ? "/" : "", item->name);
    InputFile file = {.origin = ORIGIN_FOUND,
                      .links = folder->links,
                      .is_from_list = folder->is_from_list,
                      .in_out_dir = folder->in_out_dir};
    if (bytes_check(&path, listing->walk->error) &&
        (file.path = name_copy((char *)path.data, listing->walk->error)))
        walk_inspect(&file, item->is_link, item->is_hidden);
    bytes_free(&path);
    if (file.pass == PASS_FOLDER) file.pass = WAITING;
    listing->ok &= inputs_add(listing->walk->inputs, file, listing->walk->error);
}

// A folder that was asked for and cannot be read is a failure, as a file would be.
static bool enter(Walk *walk, size_t index) {
    InputFile *folder = &walk->inputs->files[index];
    bool is_new;
    if (!note_entering(walk, &folder->facts.id, &is_new)) return false;
    folder->pass = is_new || !folder->links ? PASS_FOLDER : PASS_REPEAT;
    if (!is_new) return true;
    if (folder->origin == ORIGIN_FOUND)
        folder->in_out_dir |= file_id_equal(&folder->facts.id, &walk->out_dir);
    Listing listing = {walk, *folder, true};
    int cause = folder_list(folder->path, add_item, &listing);
    folder = &walk->inputs->files[index];
    if (cause) folder->pass = folder->origin == ORIGIN_NAMED ? PASS_NONE : PASS_UNREADABLE;
    if (cause && folder->pass && !walk->console->quiet)
        console_say(walk->console, "%s: warning: cannot read this folder: %s", folder->path,
                    strerror(cause));
    return listing.ok;
}

// The links that it comes upon are left waiting.
static bool enter_tree(Walk *walk, size_t index) {
    const Inputs *inputs = walk->inputs;
    size_t next = inputs->count;
    bool ok = enter(walk, index);
    for (; ok && next < inputs->count; next++)
        if (inputs->files[next].pass == WAITING &&
            inputs->files[next].links == inputs->files[index].links)
            ok = enter(walk, next);
    return ok;
}

static bool follow(Walk *walk, size_t index, const char *top) {
    InputFile *link = &walk->inputs->files[index];
    if (!may_loop(link, top)) return enter_tree(walk, index);
    link->pass = PASS_REPEAT;
    return true;
}

static int compare_files(const void *first, const void *second) {
    return path_compare(((const InputFile *)first)->path, ((const InputFile *)second)->path);
}

bool walk_folder(Walk *walk, bool is_link) {
    Inputs *inputs = walk->inputs;
    size_t first = inputs->count;
    const char *top = inputs->files[first - 1].path;
    bool ok = is_link ? follow(walk, first - 1, top) : enter_tree(walk, first - 1);
    // Each round sorts what the last one found, so of two links to a folder the same one leads.
    for (size_t end = first; ok && end < inputs->count;) {
        end = inputs->count;
        qsort(inputs->files + first, end - first, sizeof *inputs->files, compare_files);
        for (size_t i = first; ok && i < end; i++)
            if (inputs->files[i].pass == WAITING) ok = follow(walk, i, top);
    }
    return ok;
}
