// The rules of the command's own files and streams. The library has those of the options.
#include "cli/command.h"
#include "cli/files.h"
#include "formats/write.h"

#include <string.h>

static bool names_frames(const char *path) {
    return animation_kind(path, &(AnimationKind){0}, &(Error){0});
}

#define WAYS_FOR_MANY                                                                              \
    "add --sheet sheet.png to put its pictures on one sheet, --out-dir DIR to sort each, or "      \
    "--sequence if they are a clip's frames"

bool rules_check_folder(const Command *command, const char *path, Error *error) {
    FileFacts facts;
    return command_takes_many(command) || name_is_dash(path) || file_inspect(path, &facts) != 0 ||
           facts.kind != KIND_FOLDER || FAIL(error, "%.300s: it is a folder; " WAYS_FOR_MANY, path);
}

static bool check_file_count(const Command *command, Error *error) {
    if (command->files_from && !command_takes_many(command))
        return FAIL(error, "--files-from gives many inputs; %s",
                    command->allrgb ? "drop it, or --allrgb" : WAYS_FOR_MANY);
    size_t count = command->file_count + (command->files_from != NULL);
    if (command->allrgb)
        return count == 1 || FAIL(error, "--allrgb is the input, so name only the output: "
                                         "pixsort --allrgb BITS out.png");
    if (command->sheet)
        return count > 0 || FAIL(error, "--sheet has no pictures; name them first: "
                                        "pixsort photos --sheet sheet.png");
    if (command->out_dir)
        return count > 0 || FAIL(error, "--out-dir has no files to sort; name at least one");
    if (command->sequence)
        return (count > 1 && names_frames(command_output(command))) ||
               FAIL(error,
                    "--sequence has nowhere to put its frames; add --out-dir DIR, or end with "
                    "a video's name, or with - for PNGs on stdout");
    if (count > 2)
        return FAIL(error, "%zu files, but no --out-dir; add --out-dir DIR to sort them all",
                    count);
    if (count == 1 && !rules_check_folder(command, *command->files, error)) return false;
    return count == 2 || FAIL(error, "name an input and an output: pixsort in.png out.png; "
                                     "see pixsort --help");
}

static bool check_stdin(const Command *command, size_t inputs, Error *error) {
    size_t readers = name_is_dash(command->features) + name_is_dash(command->files_from) +
                     name_is_dash(command_value(command, "recipe"));
    for (size_t i = 0; i < command->picture_count; i++)
        readers += name_is_dash(command->pictures[i].path);
    for (size_t i = 0; i < inputs; i++) {
        if (!name_is_dash(command->files[i])) continue;
        if (command->sequence && (inputs > 1 || command->files_from))
            return FAIL(error, "--sequence takes its frames from stdin or from files, not both; "
                               "drop one");
        if (command->out_dir && !command->sequence)
            return FAIL(error, "stdin has no name to give its output in --out-dir; "
                               "use pixsort - out.png");
        readers++;
    }
    return readers < 2 || FAIL(error, "stdin holds one file, and - is given twice; name a file");
}

static bool check_output(const Command *command, const char *output, Error *error) {
    Format format = FORMAT_PNG;
    // The input is not yet read. It may be a table or a clip, and its name chooses the advice.
    if (!command->sheet && !table_format_of_name(output) && !names_frames(output) &&
        !format_of_output(output, FORMAT_PNG, &format, error)) {
        if (table_format_of_name(command->files[0]))
            rules_check_grid_name(output, error);
        else if (command_find_ramp(command) || footage_is_at(command->files[0], NULL))
            animation_kind(output, &(AnimationKind){0}, error);
        return blame(error, output);
    }
    if (command->reindex && format_is_palette(format))
        return FAIL(error, "--reindex writes a picture; end the name in .png, or use --unique for "
                           "the colours alone");
    if (command->only_films && (command->save_every || command->skip_existing))
        return FAIL(error, "--%s needs an output file; name one after the input",
                    command->save_every ? "save-every" : "skip-existing");
    if (command->save_every && output_is_stream(output))
        return FAIL(error, "--save-every writes beside the output, which is a pipe or a device; "
                           "name an output file");
    if (command->skip_existing && output_is_stream(output))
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
    if (kind == ANIMATION_NUMBERED && command_has(command, "fps"))
        return FAIL(error, "numbered PNGs have no frame rate; drop --fps, or record to a video");
    return true;
}

size_t command_stdout_users(const Command *command, const char *users[MOST_STDOUT_USERS]) {
    size_t count = 0;
    if (command->json) users[count++] = "--json";
    if (command->animate && output_is_stdout(command->animate)) users[count++] = "--animate";
    if (command->sheet_list && output_is_stdout(command->sheet_list))
        users[count++] = "--sheet-list";
    if (!command->out_dir && output_is_stdout(command_output(command)))
        users[count++] = "the result";
    return count;
}

static bool check_stdout(const Command *command, Error *error) {
    const char *users[MOST_STDOUT_USERS];
    return command_stdout_users(command, users) < 2 ||
           FAIL(error, "%s and %s cannot share stdout; name a file for %s, or /dev/null", users[0],
                users[1], users[1]);
}

// `others` names those that do have a meaning.
static bool check_alone(const Command *command, const char *action, const char *others,
                        Error *error) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++)
        if (command_has(command, option->name) && strcmp(option->name, action) != 0 &&
            !strstr(others, option->name))
            return FAIL(error, "--%s sorts nothing, so --%s has no meaning; drop it", action,
                        option->name);
    return true;
}

static bool check_steps(const Command *command, Error *error) {
    for (size_t i = 0; i < command->step_count; i++) {
        if (!pixsort_recipe_check(command->steps[i], NULL, error)) continue;
        if (command->replayed)
            error_set(error, "%s (--no-OPTION drops an option of the recipe)", error->message);
        return false;
    }
    return !command->sequence || !(command->allrgb || command->sheet || command->animate) ||
           FAIL(error, "--sequence takes a clip's frames, and goes with none of --allrgb, "
                       "--sheet and --animate; drop one");
}

bool rules_check_no_film(const Command *command, Error *error) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++)
        if (option->group == pixsort_option_find("animate")->group &&
            command_typed(command, option->name))
            return FAIL(error, "--%s needs --animate%s; add that, or drop it", option->name,
                        strcmp(option->name, "motion") ? " or a ramp" : "");
    return true;
}

static bool check_pace(const Command *command, const Entry *entry, Error *error) {
    static const char *const paces[] = {"ease", "hold", "bounce", "frames"};
    const char *ramp = command_find_ramp(command);
    for (size_t i = 0; !ramp && i < COUNT_OF(paces) - (entry->frames == FRAMES_STILL); i++)
        if (command_typed(command, paces[i]))
            return FAIL(error,
                        "--%s paces a clip's ramps, and there is none; give one, such as "
                        "--unsorted 100..0, or drop it",
                        paces[i]);
    if (ramp && entry->frames == FRAMES_STREAM && !command_has(command, "frames"))
        return FAIL(error, "--%s has a ramp, and a pipe does not tell its length; add --frames",
                    ramp);
    return !command_has(command, "motion") ||
           FAIL(
               error,
               "--motion is for recording one sort, and a clip has a sort for each frame; drop it");
}

static bool check_sink(const Command *command, const Entry *entry, Error *error) {
    const char *ramp = command_find_ramp(command);
    if (command->animate && !command->only_films && !command->out_dir)
        return FAIL(error, "a clip has no still; drop --animate or the output");
    if (!entry->sink && !command->out_dir && !output_is_stream(entry->output)) {
        animation_kind(".", &(AnimationKind){0}, error);
        if (entry->frames != FRAMES_STILL)
            return FAIL(error, "it is a clip, and %s", error->message);
        return FAIL(error, "%s%s changes over time, and %s", ramp ? "--" : "",
                    ramp ? ramp : "an option's picture", error->message);
    }
    if (entry->sink != SINK_FILM && command_has(command, "fps"))
        return FAIL(error, "PNGs have no frame rate; drop --fps, or write a video");
    if (entry->sink == SINK_FILM)
        return !command->save_every ||
               FAIL(error, "--save-every is for stills and frames that are PNGs; drop it");
    return command->step_count == 1 || !command->skip_existing ||
           FAIL(error, "--skip-existing cannot resume a clip of several steps, as only the last "
                       "one's frames are kept; drop it");
}

bool rules_check_clip(const Command *command, const Entry *entry, Error *error) {
    return check_pace(command, entry, error) && check_sink(command, entry, error);
}

bool rules_check(const Command *command, Error *error) {
    size_t count = command->file_count;
    if (command_has(command, "help") || command_has(command, "version")) return true;
    for (size_t i = 0; i < count; i++)
        if (!*command->files[i]) return FAIL(error, "a file name is empty; check the arguments");
    if (command_has(command, "list-devices"))
        return check_alone(command, "list-devices", "quiet verbose", error) &&
               (count == 0 || FAIL(error, "--list-devices takes no files; give it alone"));
    if (command_has(command, "web"))
        return check_alone(command, "web", "quiet verbose", error) &&
               (count == 0 || FAIL(error, "--web takes no files; drop them on the page"));
    if (command_has(command, "verify"))
        return check_alone(command, "verify", "quiet verbose threads unique reindex", error) &&
               !pixsort_recipe_check(command->steps[0], NULL, error) &&
               (count == 2 || FAIL(error, "--verify compares two files: pixsort --verify A B")) &&
               check_stdin(command, count, error);
    if (replay_only_prints(command)) return check_steps(command, error);
    return check_steps(command, error) && check_file_count(command, error) &&
           check_stdin(command, command_count_inputs(command), error) &&
           (!command->sheet || rules_check_sheet(command, error)) &&
           (command->out_dir || check_output(command, command_output(command), error)) &&
           (!command->animate || check_animation(command, error)) && check_stdout(command, error);
}

bool rules_check_input(const Command *command, TableFormat input, Error *error) {
    const char *of_text = command->table.label ? "label" : "header";
    pixsort_array like = {.size = sizeof like,
                          .content = input ? PIXSORT_NUMBERS : PIXSORT_COLOURS};
    return !pixsort_recipe_check(command->steps[0], &like, error) &&
           (!input || command->step_count == 1 ||
            FAIL(error,
                 "a table's grid is no input for the recipe's second step; give a picture")) &&
           (input != TABLE_NPY || !command_has(command, of_text) || command->out_dir ||
            FAIL(error, "--%s is for a CSV, and every row and column of a .npy is numbers; drop it",
                 of_text));
}

bool rules_check_layout(const Command *command, bool has_palette, bool writes_png, Error *error) {
    if (command_typed(command, "columns") && !has_palette && !command->sheet && !command->allrgb &&
        !command_ever_has(command, "unique") && !command_ever_has(command, "reindex"))
        return FAIL(error, "--columns lays out a palette, and an image keeps its own grid; "
                           "drop it, or use --unique or --shape");
    if (command_typed(command, "scale") && !writes_png && !command->animate)
        return FAIL(error, "--scale enlarges an image, and a palette lists each colour once; "
                           "drop it, or write a .png swatch");
    return true;
}

bool rules_check_grid_name(const char *path, Error *error) {
    return table_format_of_name(path) || !format_is_implied(path) ||
           FAIL(error, "a table's result is a grid of item numbers; end the name in .npy or .csv");
}
