// The command line, parsed.
#pragma once

#include "base/base.h"
#include "cli/options/table.h"
#include "formats/read.h"
#include "lib/cells/framing.h"
#include "lib/cells/tiles.h"
#include "lib/engine.h"
#include "lib/motion/timeline.h"
#include "pixsort.h"

#include <stddef.h>

typedef enum { STATUS_SUCCESS = 0, STATUS_FAILURE = 1, STATUS_USAGE = 2 } Status;

// Its strings are the arguments themselves. The value of an option not given is its default, or 0.
typedef struct {
    bool given[OPTION_COUNT];
    char **files;
    size_t file_count;
    pixsort_options sort;
    pixsort_streaks streaks; // `sort` points to it
    pixsort_settings sorter;
    double time, save_every;     // seconds
    const char *aids[AID_COUNT]; // their paths
    Framing framing;
    TableOptions table;
    bool brief_help; // -h, and not --help
    const char *animate, *out_dir;
    uint32_t allrgb_bits, columns, scale, frames, fps, hold;
    uint32_t block;
    const char *sheet, *sheet_list, *features;
    SheetStyle style;
    bool sheet_leads; // no file is named before --sheet
    Motion motion;
    Ease ease;
} Command;

// Checks each option alone, and stops at --help or --version. It moves the file names to the front
// of `arguments`, which leave out the program's name.
bool command_parse(char **arguments, size_t count, Command *command, Error *error);

// Else the last file is the output.
static inline bool command_files_are_inputs(const Command *command) {
    return command->out_dir || command->sheet;
}

// Without --out-dir.
static inline const char *command_output(const Command *command) {
    return command->sheet ? command->sheet : command->files[command->file_count - 1];
}

static inline bool command_sorts(const Command *command) {
    return !command->sort.has_iters || command->sort.iters;
}

static inline bool command_travels(const Command *command) {
    return command->motion == MOTION_TRAVEL;
}

// What is sorted is a list of the input's colours, and not its pixels.
static inline bool command_lists_colours(const Command *command) {
    return command->given[OPTION_UNIQUE] || command->given[OPTION_REINDEX];
}

// In such a list, a translucent colour's place is no soft edge that is worth keeping.
static inline pixsort_translucent command_default_translucent(const Command *command) {
    return command_lists_colours(command) ? PIXSORT_TRANSLUCENT_MOVE : PIXSORT_TRANSLUCENT_AUTO;
}

// A device that was asked for is opened even for a copy, so that a wrong one is always an error.
// Streaks ignore it.
static inline bool command_needs_device(const Command *command) {
    if (command->given[OPTION_STREAK]) return false;
    return command_sorts(command) || command->given[OPTION_DEVICE] ||
           command->given[OPTION_SUBGROUPS];
}
