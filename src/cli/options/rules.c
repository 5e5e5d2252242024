#include "cli/options/rules.h"

#include "base/base.h"
#include "cli/files/files.h"
#include "cli/options/sheets.h"
#include "cli/options/streaks.h"
#include "cli/options/tables.h"
#include "formats/picture.h"
#include "formats/write.h"

#include <string.h>

typedef struct {
    OptionId one;
    const OptionId *others; // ends with OPTION_COUNT
    const char *why;
} Rule;

#define ANY(...) ((const OptionId[]){__VA_ARGS__, OPTION_COUNT})

static const Rule exclusions[] = {
    {OPTION_STREAK, ANY(OPTION_EFFORT, OPTION_ITERS, OPTION_TIME, OPTION_SAVE_EVERY),
     "streaks are sorted exactly, and at once"},
    {OPTION_STREAK, ANY(OPTION_RADIUS, OPTION_KERNEL, OPTION_EDGES, OPTION_FINISH),
     "a streak heeds its own path, and no neighbourhood"},
    {OPTION_STREAK, ANY(OPTION_REACH), "--max-length is what limits a streak"},
    {OPTION_STREAK, ANY(OPTION_SPACE), "--by is what orders a streak"},
    {OPTION_STREAK,
     ANY(OPTION_GUIDE, OPTION_LAYOUT, OPTION_STRENGTH, OPTION_TARGET, OPTION_DITHER,
         OPTION_PROXIMITY),
     "each says where the colours go"},
    {OPTION_STREAK, ANY(OPTION_SUBGROUPS, OPTION_TILE, OPTION_BUILD), "streaks use no device"},
    {OPTION_STREAK, ANY(OPTION_REINDEX), "--reindex moves no pixel"},
    {OPTION_EFFORT, ANY(OPTION_ITERS, OPTION_TIME), "each sets the number of passes"},
    {OPTION_ITERS, ANY(OPTION_TIME), "each sets the number of passes"},
    {OPTION_TARGET, ANY(OPTION_RADIUS, OPTION_KERNEL, OPTION_FINISH),
     "pixels that seek a target ignore their neighbours"},
    {OPTION_TARGET, ANY(OPTION_EDGES), "pixels that seek a target ignore the borders"},
    {OPTION_TARGET, ANY(OPTION_GUIDE, OPTION_LAYOUT), "each says where the colours go"},
    {OPTION_GUIDE, ANY(OPTION_LAYOUT), "each says where the colours go"},
    {OPTION_RADIUS, ANY(OPTION_GUIDE, OPTION_LAYOUT),
     "a radius keeps the input's composition, and the other makes a new one"},
    {OPTION_RADIUS, ANY(OPTION_FINISH), "a finish chooses its own last radius"},
    {OPTION_SHUFFLE, ANY(OPTION_FADE), "a shuffle sends pixels any distance, and a fade limits it"},
    {OPTION_SHAPE, ANY(OPTION_COLUMNS), "each sets the layout"},
    {OPTION_REINDEX, ANY(OPTION_UNIQUE), "one keeps the picture, and the other only its colours"},
    {OPTION_REINDEX, ANY(OPTION_ALLRGB), "--allrgb makes an image with no palette"},
    {OPTION_REINDEX, ANY(OPTION_MASK, OPTION_FADE, OPTION_SHAPE, OPTION_GUIDE, OPTION_TARGET),
     "--reindex moves no pixel"},
    {OPTION_REINDEX, ANY(OPTION_ANIMATE), "every frame would look the same"},
    {OPTION_BLOCK, ANY(OPTION_SHAPE), "pouring into a shape would break the tiles up"},
    {OPTION_BLOCK, ANY(OPTION_UNIQUE, OPTION_REINDEX, OPTION_COLUMNS), "a palette has no tiles"},
    {OPTION_SHEET, ANY(OPTION_BLOCK), "a sheet's tiles are its pictures, and --cell is their size"},
    {OPTION_SHEET, ANY(OPTION_OUT_DIR, OPTION_SEQUENCE), "a sheet is one picture of all the files"},
    {OPTION_SHEET, ANY(OPTION_ALLRGB, OPTION_UNIQUE, OPTION_REINDEX),
     "a sheet is made of pictures, not of colours"},
    {OPTION_SHEET, ANY(OPTION_SHAPE), "a sheet is a rectangle, which --columns sets"},
    {OPTION_SHEET, ANY(OPTION_MASK, OPTION_FADE, OPTION_TRANSLUCENT, OPTION_STREAK),
     "every picture on a sheet may go anywhere"},
    {OPTION_FEATURES, ANY(OPTION_SPACE, OPTION_GUIDE, OPTION_LAYOUT, OPTION_FINISH, OPTION_TARGET),
     "one judges the pictures by your numbers, and the other by their colours"},
    {OPTION_ALLRGB, ANY(OPTION_OUT_DIR), "--allrgb makes one image, and reads no files"},
    {OPTION_SEQUENCE, ANY(OPTION_ALLRGB), "--allrgb makes one image, and reads no frames"},
    {OPTION_SEQUENCE, ANY(OPTION_UNIQUE, OPTION_REINDEX, OPTION_COLUMNS), "a palette is no frame"},
    {OPTION_SEQUENCE, ANY(OPTION_ANIMATE),
     "one sorts a clip, and the other makes one of a picture"},
    {OPTION_SEQUENCE, ANY(OPTION_TIME),
     "the clock would give frames unequal passes, unlike --iters"},
};

static const Rule needs[] = {
    {OPTION_STRENGTH, ANY(OPTION_GUIDE, OPTION_LAYOUT), "it says how closely that is followed"},
    {OPTION_REVERSE, ANY(OPTION_LAYOUT, OPTION_STREAK), "it turns that round"},
    {OPTION_DITHER, ANY(OPTION_TARGET), "it mixes colours to match that picture"},
    {OPTION_PROXIMITY, ANY(OPTION_TARGET), "it shortens the trips toward that picture"},
    {OPTION_INVERT_MASK, ANY(OPTION_MASK), "it exchanges the mask's black and white"},
    {OPTION_INVERT_FADE, ANY(OPTION_FADE), "it exchanges the fade's black and white"},
    {OPTION_FRAMING,
     ANY(OPTION_MASK, OPTION_FADE, OPTION_GUIDE, OPTION_TARGET, OPTION_BREAK_AT, OPTION_SHEET),
     "it says how that picture is scaled"},
    {OPTION_CENTRE, ANY(OPTION_STREAK), "it places circles or rays"},
    {OPTION_BY, ANY(OPTION_STREAK), "it orders the pixels of a streak"},
    {OPTION_THRESHOLD, ANY(OPTION_STREAK), "it chooses the pixels of streaks"},
    {OPTION_BREAK_EDGES, ANY(OPTION_STREAK), "it says where streaks end"},
    {OPTION_BREAK_RANDOM, ANY(OPTION_STREAK), "it says where streaks end"},
    {OPTION_BREAK_WAVES, ANY(OPTION_STREAK), "it says where streaks end"},
    {OPTION_BREAK_AT, ANY(OPTION_STREAK), "it says where streaks end"},
    {OPTION_MAX_LENGTH, ANY(OPTION_STREAK), "it says where streaks end"},
    {OPTION_UNSORTED, ANY(OPTION_STREAK), "it leaves streaks out"},
    {OPTION_CELL, ANY(OPTION_SHEET), "it sizes the pictures on a sheet, as --block sizes tiles"},
    {OPTION_GAP, ANY(OPTION_SHEET), "it parts the pictures on a sheet"},
    {OPTION_SHEET_LIST, ANY(OPTION_SHEET), "it tells where the files went on a sheet"},
    {OPTION_FEATURES, ANY(OPTION_SHEET), "it describes the files of a sheet"},
    {OPTION_FIT, ANY(OPTION_SHAPE), "it scales the shape"},
    {OPTION_FRAMES, ANY(OPTION_ANIMATE), "it sets the length of the recording"},
    {OPTION_FPS, ANY(OPTION_ANIMATE), "it sets the speed of the recording"},
    {OPTION_MOTION, ANY(OPTION_ANIMATE), "it sets what the recording shows"},
    {OPTION_EASE, ANY(OPTION_ANIMATE), "it sets the pace of the recording"},
    {OPTION_HOLD, ANY(OPTION_ANIMATE), "it pauses the recording"},
    {OPTION_BOUNCE, ANY(OPTION_ANIMATE), "it makes the recording a loop"},
};

static const char *name(OptionId id) { return option_table[id].name; }

// OPTION_COUNT if none is.
static OptionId first_given(const bool *given, const OptionId *ids) {
    while (*ids != OPTION_COUNT && !given[*ids]) ids++;
    return *ids;
}

static bool fail_for_want(const Rule *rule, Error *error) {
    error_set(error, "--%s needs --%s", name(rule->one), name(rule->others[0]));
    for (const OptionId *id = rule->others + 1; *id != OPTION_COUNT; id++)
        error_set(error, "%s%s--%s", error->message, id[1] == OPTION_COUNT ? " or " : ", ",
                  name(*id));
    return FAIL(error, "%s: %s", error->message, rule->why);
}

static bool check_pairs(const bool *given, Error *error) {
    for (const Rule *rule = exclusions; rule < exclusions + COUNT_OF(exclusions); rule++) {
        OptionId other = first_given(given, rule->others);
        if (given[rule->one] && other != OPTION_COUNT)
            return FAIL(error, "--%s and --%s do not combine: %s; drop one", name(rule->one),
                        name(other), rule->why);
    }
    for (const Rule *rule = needs; rule < needs + COUNT_OF(needs); rule++)
        if (given[rule->one] && first_given(given, rule->others) == OPTION_COUNT)
            return fail_for_want(rule, error);
    return true;
}

static bool check_direction(const Command *command, Error *error) {
    if (command->sort.layout == PIXSORT_LAYOUT_LINEAR && command->sort.edges == PIXSORT_EDGES_WRAP)
        return FAIL(error, "--layout linear and --edges wrap do not combine: a ramp's dark end "
                           "would meet its light one; choose radial or random, which tile");
    OptionId idle = first_given(command->given, ANY(OPTION_REVERSE, OPTION_STRENGTH));
    return !command->given[OPTION_LAYOUT] || command->sort.layout != PIXSORT_LAYOUT_AUTO ||
           idle == OPTION_COUNT ||
           FAIL(error,
                "--layout auto has no direction, so --%s has no meaning; choose linear, radial or "
                "random",
                name(idle));
}

static bool check_radius(const Command *command, Error *error) {
    const pixsort_options *sort = &command->sort;
    if (sort->radius < sort->last_radius)
        return FAIL(error, "--radius A:B shrinks from A to B; write %u:%u", sort->last_radius,
                    sort->radius);
    if (sort->mode == PIXSORT_MODE_FIXED && command->given[OPTION_EFFORT])
        return FAIL(error, "--effort paces a shrinking radius, and --radius R is fixed; "
                           "use --iters N, or --radius A:B");
    if (sort->mode != PIXSORT_MODE_FIXED && command->given[OPTION_KERNEL])
        return FAIL(error, "--kernel needs a fixed --radius R: a shrinking radius is always a box");
    return true;
}

static bool check_file_count(const Command *command, Error *error) {
    size_t count = command->file_count;
    if (command->given[OPTION_ALLRGB])
        return count == 1 || FAIL(error, "--allrgb is the input, so name only the output: "
                                         "pixsort --allrgb BITS out.png");
    if (command->sheet)
        return count > 0 || FAIL(error, "--sheet has no pictures; name them first: "
                                        "pixsort photos/* --sheet sheet.png");
    if (command->out_dir)
        return count > 0 || FAIL(error, "--out-dir has no files to sort; name at least one");
    if (command->given[OPTION_SEQUENCE])
        return (count > 1 && output_is_stream(command->files[count - 1])) ||
               FAIL(error, "--sequence writes a PNG for each frame; add --out-dir DIR, or end with "
                           "- to write them to stdout");
    if (count > 2)
        return FAIL(error, "%zu files, but no --out-dir; add --out-dir DIR to sort them all",
                    count);
    return count == 2 || FAIL(error, "name an input and an output: pixsort in.png out.png; "
                                     "see pixsort --help");
}

static bool check_stdin(const Command *command, size_t inputs, Error *error) {
    size_t readers = name_is_dash(command->features);
    for (AidId aid = 0; aid < AID_COUNT; aid++) readers += name_is_dash(command->aids[aid]);
    for (size_t i = 0; i < inputs; i++) {
        if (!name_is_dash(command->files[i])) continue;
        if (command->given[OPTION_SEQUENCE] && inputs > 1)
            return FAIL(error, "--sequence takes its frames from stdin or from files, not both; "
                               "drop one");
        if (command->out_dir && !command->given[OPTION_SEQUENCE])
            return FAIL(error, "stdin has no name to give its output in --out-dir; "
                               "use pixsort - out.png");
        readers++;
    }
    return readers < 2 || FAIL(error, "stdin holds one file, and - is given twice; name a file");
}

static bool check_output(const Command *command, const char *output, Error *error) {
    const bool *given = command->given;
    Format format = FORMAT_PNG;
    // The input is not yet read. It may be a table, and its name chooses the advice.
    if (!table_format_of_name(output) && !format_of_output(output, FORMAT_PNG, &format, error)) {
        if (!command->sheet && table_format_of_name(command->files[0]))
            tables_check_output(output, error);
        return blame(error, output);
    }
    if (given[OPTION_REINDEX] && format_is_palette(format))
        return FAIL(error, "--reindex writes a picture; end the name in .png, or use --unique for "
                           "the colours alone");
    if (given[OPTION_JSON] && output_is_stdout(output))
        return FAIL(error, "--json and the image cannot share stdout; name an output file");
    if (command->animate && output_is_stdout(command->animate) && output_is_stdout(output))
        return FAIL(error, "--animate and the image cannot share stdout; name an output file, "
                           "or /dev/null");
    if (given[OPTION_SAVE_EVERY] && output_is_stream(output))
        return FAIL(error, "--save-every writes beside the output, which is a pipe or a device; "
                           "name an output file");
    if (given[OPTION_SKIP_EXISTING] && output_is_stream(output))
        return FAIL(error, "--skip-existing looks for an output file, and this is a pipe or a "
                           "device; name an output file");
    return true;
}

static bool check_animation(const Command *command, Error *error) {
    AnimationKind kind;
    if (!animation_kind(command->animate, &kind, error))
        return FAIL(error, "--animate: %s", error->message);
    if (command->out_dir && !strstr(command->animate, "{stem}"))
        return FAIL(error, "each file of a batch needs a recording of its own; "
                           "put {stem} in the --animate path");
    uint32_t least = timeline_least_frames(command->hold);
    if (command->frames < least)
        return FAIL(
            error, "--hold %u keeps %u frames at the ends, and there are %u in all; raise --frames",
            command->hold, least, command->frames);
    if (kind == ANIMATION_NUMBERED && command->given[OPTION_FPS])
        return FAIL(error, "numbered PNGs have no frame rate; drop --fps, or record to "
                           ".apng or .y4m");
    if (command->given[OPTION_JSON] && output_is_stdout(command->animate))
        return FAIL(error, "--json and --animate cannot share stdout; record to a .y4m file");
    return true;
}

static bool check_alone(const Command *command, OptionId action, Error *error) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        bool has_meaning =
            id == action || id == OPTION_QUIET || id == OPTION_VERBOSE ||
            (action == OPTION_VERIFY && (id == OPTION_UNIQUE || id == OPTION_REINDEX));
        if (command->given[id] && !has_meaning)
            return FAIL(error, "--%s sorts nothing, so --%s has no meaning; drop it", name(action),
                        name(id));
    }
    return true;
}

bool rules_check(const Command *command, Error *error) {
    size_t count = command->file_count;
    if (command->given[OPTION_HELP] || command->given[OPTION_VERSION]) return true;
    for (size_t i = 0; i < count; i++)
        if (!*command->files[i]) return FAIL(error, "a file name is empty; check the arguments");
    if (command->given[OPTION_LIST_DEVICES])
        return check_alone(command, OPTION_LIST_DEVICES, error) &&
               (count == 0 || FAIL(error, "--list-devices takes no files; give it alone"));
    if (command->given[OPTION_VERIFY])
        return check_alone(command, OPTION_VERIFY, error) && check_pairs(command->given, error) &&
               (count == 2 || FAIL(error, "--verify compares two files: pixsort --verify A B")) &&
               check_stdin(command, count, error);
    return check_pairs(command->given, error) && check_radius(command, error) &&
           check_direction(command, error) && streaks_check(command, error) &&
           check_file_count(command, error) &&
           check_stdin(command, command_files_are_inputs(command) ? count : count - 1, error) &&
           (!command->sheet || sheets_check(command, error)) &&
           (command->out_dir || check_output(command, command_output(command), error)) &&
           (!command->animate || check_animation(command, error));
}

bool rules_check_layout(const Command *command, bool has_palette, bool writes_png, Error *error) {
    if (command->given[OPTION_COLUMNS] && !has_palette && !command->sheet &&
        !command_lists_colours(command))
        return FAIL(error, "--columns lays out a palette, and an image keeps its own grid; "
                           "drop it, or use --unique or --shape");
    if (command->given[OPTION_SCALE] && !writes_png && !command->animate)
        return FAIL(error, "--scale enlarges an image, and a palette lists each colour once; "
                           "drop it, or write a .png swatch");
    return true;
}
