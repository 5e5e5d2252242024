// The inputs of a run: the files that are named, those of --files-from, and those in the folders
// among either. A named file is always taken, and the others if they are pictures.
#pragma once

#include "cli/command.h"
#include "formats/triage.h"

typedef enum {
    ORIGIN_NAMED,
    ORIGIN_LISTED,
    ORIGIN_FOUND, // in a folder
} Origin;

// Why a file is passed over: a FileClass, or one of these.
enum {
    PASS_NONE = CLASS_PICTURE,
    PASS_SHEET = CLASS_COUNT, // of another name than this run's
    PASS_RESULT,              // of another input, in another folder than this run's
    PASS_REPEAT,
    PASS_SPECIAL,
    PASS_UNREADABLE,
    PASS_COUNT,               // the rest are not counted
    PASS_FOLDER = PASS_COUNT, // its files stand for it
    PASS_OWN,                 // an earlier run of this command wrote it
    PASS_UNTOLD,
};

typedef struct {
    char *path;
    FileFacts facts; // zero if it is missing
    Origin origin;
    int pass;
    uint32_t links;    // how many were followed to reach it
    bool is_from_list; // or from a folder in that
    bool in_out_dir;   // which lies among the inputs
    char *place;       // for --out-dir, its path in the tree that is kept; NULL if it is named
    bool has_twin;     // another input has its place, but for the extension
} InputFile;

// It starts zeroed.
typedef struct {
    InputFile *files;
    size_t count, room;
    bool has_unnamed; // a folder or the list gave some, whether or not they are taken
    size_t passed_over;
    FileId *kept; // of all the files that are not outputs, even those passed over, in rising order
    size_t kept_count;
} Inputs;

// Leaves only the files that are taken, of which there is at least one, and tells of the others.
// Whatever it returns, free the inputs.
Status inputs_gather(const Command *command, Inputs *inputs, Console *console, Error *error);
void inputs_free(Inputs *inputs);

// Whether there is a file at `path`, and it is one of the `kept`.
bool inputs_keep(const Inputs *inputs, const char *path);

// Whether a reader's refusal only passes the file over. Some kinds show only once it is read, such
// as a TIFF of several pages.
static inline bool input_is_excused(const InputFile *file, const Error *error) {
    return file->origin != ORIGIN_NAMED && error->status == PIXSORT_UNSUPPORTED;
}

// For {stem} and the output's name, for the caller to free: the file's place, or else its name.
char *input_stem(const InputFile *file, bool with_extension, Error *error);

// The rest is for inputs.c, list.c, order.c, own.c, tree.c and walk.c alone.

// Takes the file's `path`, which is NULL after a failure.
bool inputs_add(Inputs *inputs, InputFile file, Error *error);

// Gives the names in the list at `path`, each ended by a zero.
bool list_read(const char *path, Bytes *names, Error *error);

// It starts zeroed, but for the first four.
typedef struct {
    Inputs *inputs;
    Console *console;
    Error *error;
    FileId out_dir;
    FileId *entered; // a hash table, of the folders
    size_t entered_count, slots;
} Walk;

// Sets the `facts` of a file that was listed or found, and its `pass` as far as those and its name
// tell. `is_hidden` is as in a FolderItem.
void walk_inspect(InputFile *file, bool is_link, bool is_hidden);

// Adds, in order, all that lies below the folder which is the last of the inputs.
bool walk_folder(Walk *walk, bool is_link);

// Moves `*at` to the next part of a path, past separators and single dots, and gives its length.
size_t path_next_part(const char **at);

// Zero only if they have the same parts.
int path_compare(const char *first, const char *second);

// The deepest folder that some paths share, as the first `depth` parts of one. It starts zeroed.
typedef struct {
    const char *path;
    size_t depth;
} Root;

// The path itself may be the root if `is_folder`.
void root_extend(Root *root, const char *path, bool is_folder);

// What is left of a path after the folders that it shares with the root.
const char *root_strip(const Root *root, const char *path);

// Each sets that field of the files.
bool tree_find_places(Inputs *inputs, const FileId *out_dir, Error *error);
bool tree_find_twins(Inputs *inputs, Error *error);

// Sets PASS_RESULT, so that two batches whose results lie in the folder do not feed each other.
bool tree_pass_results(Inputs *inputs, Error *error);

// In turn, before and after the places are found, these set PASS_OWN. A second run then has the
// inputs of the first, wherever the outputs lie.
bool own_pass_by_name(const Command *command, Inputs *inputs, Error *error);
bool own_pass_by_input(const Command *command, Inputs *inputs, Error *error);

int compare_file_ids(const void *first, const void *second);
