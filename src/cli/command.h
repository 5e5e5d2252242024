// The command line, parsed and checked. The library's table has the options.
#pragma once

#include "formats/read.h"

typedef enum { STATUS_SUCCESS = 0, STATUS_FAILURE = 1, STATUS_USAGE = 2 } Status;

// An option that names a picture, which serves every input of a batch.
typedef struct {
    const char *option, *path;
} PictureOption;

typedef struct {
    pixsort_recipe *recipe; // every option that was given
    char **files;
    size_t file_count;
    bool brief_help;  // -h, and not --help
    bool sheet_leads; // no file is named before --sheet

    // What the command itself acts on, from the recipe.
    const char *animate, *out_dir, *sheet, *sheet_list, *features;
    PictureOption *pictures;
    size_t picture_count;
    bool json, quiet, verbose, force, skip_existing, sequence, allrgb, unique, reindex;
    bool sorts; // it makes passes
    uint32_t columns, scale, frames, threads;
    double save_every; // seconds
    TableOptions table;
} Command;

// Checks each option alone, and stops at --help or --version. It moves the file names to the front
// of `arguments`, which leave out the program's name. Whatever it returns, free the command.
bool command_parse(char **arguments, size_t count, Command *command, Error *error);
void command_free(Command *command);

static inline bool command_has(const Command *command, const char *option) {
    return pixsort_recipe_get(command->recipe, option);
}

// An option's number, or its default, or else 0.
double command_number(const Command *command, const char *option);

// Else the last file is the output.
static inline bool command_files_are_inputs(const Command *command) {
    return command->out_dir || command->sheet;
}

// Without --out-dir.
static inline const char *command_output(const Command *command) {
    return command->sheet ? command->sheet : command->files[command->file_count - 1];
}

// Streaks and copies ignore --device.
static inline bool command_needs_device(const Command *command) {
    return command->sorts && !command_has(command, "streak");
}

// Only a full sort goes on from the frame before.
static inline bool command_follows_frames(const Command *command) {
    return command->sequence && !command_has(command, "radius") &&
           !command_has(command, "target") && !command_has(command, "streak");
}

// Names what writes to stdout, and gives their count.
enum { MOST_STDOUT_USERS = 4 };
size_t command_stdout_users(const Command *command, const char *users[MOST_STDOUT_USERS]);

// How readily an input that is text is taken for a table. `output` is NULL in a batch.
TableHint command_table_hint(const Command *command, const char *input, const char *output);

// Refuses options and files that have no meaning together, and says why.
bool rules_check(const Command *command, Error *error);

// The rules that wait until the input's format is known, which may be TABLE_NONE.
bool rules_check_input(const Command *command, TableFormat input, Error *error);

// Those that need to know whether any file read or written is a palette, and any output a PNG.
bool rules_check_layout(const Command *command, bool has_palette, bool writes_png, Error *error);

// Refuses a name that cannot take a table's grid.
bool rules_check_grid_name(const char *path, Error *error);

// The texts of -h and --help.
void help_print_brief(void);
void help_print(void);
