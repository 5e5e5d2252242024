// The steps of a command: those that --recipe recorded, with the flags laid over them.
//
// A recipe may be a stranger's. The library lets it name no file, so every path here was typed.
#include "cli/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Command *command;
    const pixsort_history *history; // as recorded, or NULL
    const char *path;
    Console *console;
} Replay;

// What a step recorded for an option, or NULL.
static const char *recorded(const Replay *replay, size_t step, const char *option) {
    return replay->history ? pixsort_recipe_get(replay->history->steps[step].recipe, option) : NULL;
}

// A bit for each step that recorded the option, as `value` unless that is NULL.
static uint32_t steps_with(const Replay *replay, const char *option, const char *value) {
    uint32_t steps = 0;
    for (size_t i = 0; i < replay->command->step_count; i++) {
        const char *own = recorded(replay, i, option);
        if (own && (!value || !strcmp(own, value))) steps |= 1U << i;
    }
    return steps;
}

// Where the steps had different pictures for an option, each of its flags takes the next of them.
// No step, if they had none.
static uint32_t steps_of_picture(const Replay *replay, const Flag *flag) {
    const char *option = flag->option->name;
    size_t earlier = 0;
    for (const Flag *other = replay->command->flags; other < flag; other++)
        earlier += other->option == flag->option;
    uint32_t steps = 0, seen = 0;
    for (size_t i = 0; replay->history && i < replay->command->step_count; i++) {
        if (seen >> i & 1 || !pixsort_recipe_names_array(replay->history->steps[i].recipe, option))
            continue;
        seen |= steps = steps_with(replay, option, recorded(replay, i, option));
        if (!earlier--) break;
    }
    return steps;
}

// A flag goes to the steps that recorded its option, or else to the last in which it has a meaning.
// Those about the files are the first step's, and the last is the one that is filmed.
static uint32_t steps_of(const Replay *replay, const Flag *flag) {
    const Command *command = replay->command;
    const char *option = flag->option->name;
    size_t last = command->step_count - 1;
    if (!strcmp(option, "sequence")) return UINT32_MAX;
    if (!strcmp(option, "allrgb") || !strcmp(option, "sheet")) return 1;
    if (flag->option->role > PIXSORT_ROLE_READER)
        return 1 | (flag->option->group == pixsort_option_find("animate")->group) << last;
    uint32_t steps = flag->value && pixsort_recipe_names_array(command->typed, option)
                         ? steps_of_picture(replay, flag)
                         : 0;
    if (steps || (steps = steps_with(replay, option, NULL))) return steps;
    for (size_t i = command->step_count; i--;)
        if (pixsort_recipe_allows(command->steps[i], option)) return 1U << i;
    return 1U << last;
}

// Sets a bit in typed[i] for each step that gets the option with index i from a flag.
static bool apply_flags(const Replay *replay, uint32_t *typed, Error *error) {
    Command *command = replay->command;
    for (const Flag *flag = command->flags; flag < command->flags + command->flag_count; flag++) {
        uint32_t steps = steps_of(replay, flag), index = 0;
        while (pixsort_option_at(index) != flag->option) index++;
        typed[index] |= steps;
        for (size_t i = 0; i < command->step_count; i++)
            if (steps >> i & 1 &&
                pixsort_recipe_set(command->steps[i], flag->option->name, flag->value, error))
                return false;
    }
    return true;
}

// An input takes the place of a recorded --allrgb. Where one file could be either, it is not taken
// for the output.
static bool names_an_input(const Command *command) {
    return command->file_count > !(command_typed(command, "animate") ||
                                   command_typed(command, "out-dir") ||
                                   command_typed(command, "sheet"));
}

// One option's going can take the meaning from another, so the search then starts again.
static void drop_overridden(const Replay *replay, const uint32_t *typed, size_t step) {
    pixsort_recipe *recipe = replay->command->steps[step];
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i));) {
        const char *value = pixsort_recipe_get(recipe, option->name);
        bool has_meaning =
            pixsort_recipe_allows(recipe, option->name) &&
            (strcmp(option->name, "allrgb") != 0 || !names_an_input(replay->command));
        if (typed[i++] >> step & 1 || !value || has_meaning) continue;
        if (!replay->console->quiet &&
            !(option->default_value && !strcmp(value, option->default_value)))
            console_say(replay->console, "%s: leaving out its --%s, which has no meaning here",
                        replay->path, option->name);
        pixsort_recipe_set(recipe, option->name, NULL, NULL);
        i = 0;
    }
}

static bool check_given(const Replay *replay, const uint32_t *typed, size_t step, Error *error) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++) {
        const char *name = option->name,
                   *value = pixsort_recipe_get(replay->command->steps[step], name);
        if (!value || typed[i] >> step & 1 ||
            (option->type == PIXSORT_TYPE_TEXT ? strcmp(value, "COLUMNS")
                                               : strncmp(value, "FILE", 4)))
            continue;
        if (typed[i])
            return FAIL(error,
                        "its step %zu was made with another --%s; give one for each, in order",
                        step + 1, name);
        return FAIL(error,
                    "it was made with a --%s, which it does not hold; add --%s %s, or --no-%s",
                    name, name, option->type == PIXSORT_TYPE_TEXT ? "COLUMNS" : "FILE", name);
    }
    return true;
}

// Steps that name the same file for an option, in place of the same picture, share one reading.
static void add_picture(const Replay *replay, size_t step, const char *option) {
    Command *command = replay->command;
    PictureOption own = {option, .path = pixsort_recipe_get(command->steps[step], option)};
    const char *name = recorded(replay, step, option);
    if (name && !strncmp(name, "FILE:", 5))
        (void)snprintf(own.recorded, sizeof own.recorded, "%s", name);
    PictureOption *picture = command->pictures, *end = picture + command->picture_count;
    while (picture < end && (picture->option != option || strcmp(picture->path, own.path) != 0 ||
                             strcmp(picture->recorded, own.recorded) != 0))
        picture++;
    if (picture == end) command->pictures[command->picture_count++] = own;
    picture->steps |= 1U << step;
}

static bool list_pictures(const Replay *replay, size_t options, Error *error) {
    Command *command = replay->command;
    if (!(command->pictures =
              allocate(options * command->step_count, sizeof *command->pictures, error)))
        return false;
    for (size_t step = 0; step < command->step_count; step++)
        for (uint32_t i = 0; i < options; i++) {
            const char *option = pixsort_option_at(i)->name;
            if (pixsort_recipe_names_array(command->steps[step], option) &&
                strcmp(option, "features") != 0)
                add_picture(replay, step, option);
        }
    return true;
}

static void tell_of_differences(const Replay *replay) {
    const pixsort_history *history = replay->history;
    const char *version = NULL;
    bool is_partial = false;
    if (replay->console->quiet) return;
    for (const pixsort_step *step = history->steps; step < history->steps + history->count;
         step++) {
        if (strcmp(step->version, pixsort_version()) != 0) version = step->version;
        is_partial |= step->is_partial;
    }
    if (version)
        console_say(replay->console,
                    "%s: another version made it, pixsort %s, so this one may arrange the pixels "
                    "differently",
                    replay->path, version);
    if (is_partial)
        console_say(replay->console, "%s: its sort was stopped early, and a replay goes to the end",
                    replay->path);
    if (history->is_cut)
        console_say(replay->console, "%s: its earliest steps are not recorded", replay->path);
    if (steps_with(replay, "sequence", NULL) && !command_typed(replay->command, "sequence"))
        console_say(replay->console,
                    "%s: it is a frame of a clip; add --sequence to sort the inputs as one",
                    replay->path);
}

static Status merge(const Replay *replay, Error *error) {
    Command *command = replay->command;
    const pixsort_history *history = replay->history;
    uint32_t options = 0;
    while (pixsort_option_at(options)) options++;
    uint32_t *typed = allocate(options, sizeof *typed, error);
    bool ok = typed, is_complete = true;
    for (size_t i = 0; ok && i < (history ? history->count : 1); i++)
        ok = !pixsort_recipe_create(history ? history->steps[i].recipe : NULL,
                                    &command->steps[command->step_count++], error);
    ok = ok && apply_flags(replay, typed, error);
    for (size_t i = 0; ok && is_complete && i < command->step_count; i++) {
        drop_overridden(replay, typed, i);
        is_complete = replay_only_prints(command) || check_given(replay, typed, i, error) ||
                      blame(error, replay->path);
    }
    free(typed);
    if (ok && is_complete && history) tell_of_differences(replay);
    if (!is_complete) return STATUS_USAGE;
    return ok && list_pictures(replay, options, error) ? STATUS_SUCCESS : STATUS_FAILURE;
}

Status replay_merge(Command *command, Console *console, Error *error) {
    const char *path = pixsort_recipe_get(command->typed, "recipe");
    pixsort_history *history = NULL;
    if (path && !command_typed(command, "help") && !command_typed(command, "version")) {
        if ((command->replayed = mark_find_recipe(path, error)) &&
            pixsort_history_read(command->replayed, &history, error))
            error_set(error, "its recipe cannot be used: %s", error->message);
        if (!history) {
            blame(error, path);
            return STATUS_FAILURE;
        }
    }
    Status status = merge(&(Replay){command, history, path, console}, error);
    pixsort_history_free(history);
    return status;
}

bool replay_only_prints(const Command *command) {
    static const char *const outputs[] = {"animate", "out-dir", "sheet"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (command_typed(command, outputs[i])) return false;
    return command->replayed && !command->file_count;
}

void replay_print(const Command *command) {
    static const char sheet[] = "--sheet FILE"; // which comes first
    for (size_t i = 0; i < command->step_count; i++) {
        const pixsort_recipe *step = command->steps[i];
        bool is_last = i + 1 == command->step_count;
        char text[PIXSORT_RECIPE_BYTES];
        pixsort_recipe_save(step, text);
        const char *options = strstr(text, "--"), *output = is_last ? "out.png" : "-";
        if (!strncmp(options, sheet, strlen(sheet)))
            printf("pixsort *.jpg --sheet %s%s", output, options + strlen(sheet));
        else
            printf("pixsort %s%s %s",
                   i                                    ? "- "
                   : pixsort_recipe_get(step, "allrgb") ? ""
                                                        : "in.png ",
                   output, options);
        printf(is_last ? "\n" : " | ");
    }
}

size_t replay_steps_done(const Command *command, const char *recipe) {
    static const char next[] = " | ";
    size_t length = recipe ? strlen(recipe) : 0, steps = 1;
    if (!length || !command->replayed || strncmp(command->replayed, recipe, length) != 0 ||
        strncmp(command->replayed + length, next, strlen(next)) != 0)
        return 0;
    while ((recipe = strstr(recipe, next))) steps++, recipe++;
    return steps;
}
