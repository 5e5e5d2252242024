#include "cli/options/tables.h"

#include "base/base.h"
#include "cli/files/files.h"
#include "formats/write.h"

static const OptionId own[] = {OPTION_METRIC, OPTION_SCALE_COLUMNS, OPTION_CHANNELS, OPTION_LABEL,
                               OPTION_HEADER, OPTION_MISSING,       OPTION_FLATTEN};

// OPTION_COUNT if none is.
static OptionId first_own(const Command *command) {
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (command->given[own[i]]) return own[i];
    return OPTION_COUNT;
}

TableHint tables_hint(const Command *command, const char *input, const char *output) {
    if (first_own(command) != OPTION_COUNT) return TABLE_CERTAIN;
    if (output && table_format_of_name(output)) return TABLE_LIKELY;
    return output && name_is_dash(input) && output_is_stream(output) ? TABLE_POSSIBLE
                                                                     : TABLE_IF_NAMED;
}

// NULL for an option that a table takes. One that only qualifies another is refused with that.
static const char *why_not(OptionId id) {
    switch (id) {
    case OPTION_SPACE:
        return "items have no colours, and --metric is what measures their likeness";
    case OPTION_KERNEL:
        return "items are sorted at a shrinking radius, which is always a box";
    case OPTION_TRANSLUCENT:
    case OPTION_REINDEX:
    case OPTION_FINISH:
        return "items have no colours";
    case OPTION_GUIDE:
    case OPTION_LAYOUT:
    case OPTION_TARGET:
        return "it says where colours go, and items have none";
    case OPTION_STREAK:
        return "streaks are runs of pixels, in order of colour";
    case OPTION_BLOCK:
        return "tiles are cut from a picture";
    case OPTION_FADE:
        return "it dissolves a picture, and --reach and --mask are what hold items back";
    case OPTION_UNIQUE:
        return "every item gets a cell, so that the grid's numbers are the table's rows";
    case OPTION_SCALE:
        return "it enlarges a picture, and --scale-columns is what evens out units";
    case OPTION_ANIMATE:
    case OPTION_SEQUENCE:
        return "a grid of numbers is no frame";
    default:
        return NULL;
    }
}

static bool check_values(const Command *command, TableFormat input, Error *error) {
    if (command->sort.mode == PIXSORT_MODE_FIXED)
        return FAIL(error, "a table is sorted at a shrinking radius; write --radius %u:1",
                    command->sort.radius);
    if (command->sort.edges == PIXSORT_EDGES_DARK)
        return FAIL(error, "no item of a table is dark; use --edges neutral or wrap");
    OptionId of_text = command->given[OPTION_LABEL] ? OPTION_LABEL : OPTION_HEADER;
    return input != TABLE_NPY || !command->given[of_text] || command->out_dir ||
           FAIL(error, "--%s is for a CSV, and every row and column of a .npy is numbers; drop it",
                option_table[of_text].name);
}

bool tables_check(const Command *command, TableFormat input, Error *error) {
    if (!input)
        return first_own(command) == OPTION_COUNT ||
               FAIL(error, "--%s is for a table or --features, and not for colours; drop it",
                    option_table[first_own(command)].name);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (command->given[id] && why_not(id))
            return FAIL(error, "--%s has no meaning for a table: %s; drop it",
                        option_table[id].name, why_not(id));
    return check_values(command, input, error);
}

bool tables_check_output(const char *path, Error *error) {
    return table_format_of_name(path) || !format_is_implied(path) ||
           FAIL(error, "a table's result is a grid of item numbers; end the name in .npy or .csv");
}
