// The command line, parsed and checked. The library's table has the options.
#pragma once

#include "cli/console.h"
#include "formats/read.h"

typedef enum { STATUS_SUCCESS = 0, STATUS_FAILURE = 1, STATUS_USAGE = 2 } Status;

// An option as it was typed.
typedef struct {
    const pixsort_option *option;
    const char *value; // NULL for --no-OPTION
    uint32_t steps;    // a bit for each that it goes to
} Flag;

// An option that names a picture.
typedef struct {
    const char *option, *path;
    uint32_t steps;                    // a bit for each that takes it
    char recorded[PIXSORT_NAME_BYTES]; // what --recipe has in its place, or empty
} PictureOption;

typedef struct {
    Flag *flags;
    size_t flag_count;
    pixsort_recipe *typed; // what they come to
    char **files;
    size_t file_count;
    bool brief_help;  // -h, and not --help
    bool sheet_leads; // no file is named before --sheet
    bool only_films;  // no output was named, and the null device stands in

    // What is done to each input, in turn. With no --recipe, the only step is what was typed.
    // The first says how the input is read.
    pixsort_recipe *steps[PIXSORT_MAX_STEPS];
    size_t step_count;
    char *replayed; // the text of --recipe, or NULL

    // What the command itself acts on, as command_value gives it.
    const char *animate, *out_dir, *files_from, *sheet, *sheet_list, *features;
    PictureOption *pictures;
    size_t picture_count;
    bool json, quiet, verbose, force, skip_existing, sequence, allrgb, unique, reindex;
    uint32_t columns, scale, frames, threads;
    double save_every; // seconds
    TableOptions table;
} Command;

// Checks each option alone, and stops at --help or --version. It moves the file names to the front
// of `arguments`, which leave out the program's name. Whatever it returns, free the command.
bool command_parse(char **arguments, size_t count, Command *command, Error *error);
void command_free(Command *command);

// Makes the steps of a parsed command, and fills in the rest.
Status command_settle(Command *command, Console *console, Error *error);

// For that: makes the steps from --recipe and the flags, and lists their pictures.
Status replay_merge(Command *command, Console *console, Error *error);

// Whether there is nothing to do but print the steps as a command.
bool replay_only_prints(const Command *command);
void replay_print(const Command *command);

// How many of the steps an input with this recipe, or NULL, has been through, which it tells the
// user. The last is never one.
size_t replay_skip(const Command *command, const char *input, const char *recipe, Console *console);

static inline bool command_typed(const Command *command, const char *option) {
    return pixsort_recipe_get(command->typed, option);
}

// The name of an option that has a ramp in any step, or NULL.
const char *command_find_ramp(const Command *command);

// Whether any step has it.
bool command_ever_has(const Command *command, const char *option);

// The first step's value of a saved option, the first that any step has of a film's, or else what
// was typed. NULL if it is not set.
const char *command_value(const Command *command, const char *option);

static inline bool command_has(const Command *command, const char *option) {
    return command_value(command, option);
}

// An option's number, or its default, or else 0.
double command_number(const Command *command, const char *option);

// Else the last file is the output.
static inline bool command_files_are_inputs(const Command *command) {
    return command->out_dir || command->sheet;
}

static inline size_t command_count_inputs(const Command *command) {
    return command->file_count - !command_files_are_inputs(command);
}

// Whether the inputs may be many, and so may be folders or come from a list.
static inline bool command_takes_many(const Command *command) {
    return command_files_are_inputs(command) || command->sequence;
}

// Without --out-dir.
static inline const char *command_output(const Command *command) {
    return command->sheet ? command->sheet : command->files[command->file_count - 1];
}

// Whether it makes passes.
bool step_sorts(const pixsort_recipe *step);

// Streaks and copies ignore --device.
static inline bool step_needs_device(const pixsort_recipe *step) {
    return step_sorts(step) && !pixsort_recipe_get(step, "streak");
}

// Only a full sort goes on from the frame before.
static inline bool step_follows_frames(const pixsort_recipe *step) {
    return pixsort_recipe_get(step, "sequence") && !pixsort_recipe_get(step, "radius") &&
           !pixsort_recipe_get(step, "target") && !pixsort_recipe_get(step, "streak");
}

// Names what writes to stdout, and gives their count.
enum { MOST_STDOUT_USERS = 4 };
size_t command_stdout_users(const Command *command, const char *users[MOST_STDOUT_USERS]);

// How readily an input that is text is taken for a table. `output` is NULL in a batch.
TableHint command_table_hint(const Command *command, const char *input, const char *output);

// Refuses options and files that have no meaning together, and says why.
bool rules_check(const Command *command, Error *error);

// For that: the names of a sheet and its list.
bool rules_check_sheet(const Command *command, Error *error);

// Refuses an input that is a folder, where there can be only one.
bool rules_check_folder(const Command *command, const char *path, Error *error);

// Refuses the options of --animate and of clips, for a run that has neither.
bool rules_check_no_film(const Command *command, Error *error);

// The rules that wait until the input's format is known, which may be TABLE_NONE.
bool rules_check_input(const Command *command, TableFormat input, Error *error);

// Those that need to know whether any file read or written is a palette, and any output a PNG.
bool rules_check_layout(const Command *command, bool has_palette, bool writes_png, Error *error);

// Refuses a name that cannot take a table's grid.
bool rules_check_grid_name(const char *path, Error *error);

// The texts of -h and --help.
void help_print_brief(void);
void help_print(void);
