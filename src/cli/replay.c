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

// Whether a flag has given the step this option.
static bool is_typed(const Command *command, const pixsort_option *option, uint32_t steps) {
    for (const Flag *flag = command->flags; flag < command->flags + command->flag_count; flag++)
        if (flag->option == option && flag->steps & steps) return true;
    return false;
}

// Else a recorded --allrgb has no input to give way to.
static bool names_an_input(const Command *command) {
    return command_typed(command, "files-from") ||
           command->file_count >
               !(command_typed(command, "animate") || command_typed(command, "out-dir"));
}

// These two say what the files are, which no recipe may.
static bool yields_to_files(const Command *command, const char *option) {
    return !replay_only_prints(command) &&
           (!strcmp(option, "sequence") || (!strcmp(option, "allrgb") && names_an_input(command)));
}

// Drops what was recorded and has lost its meaning, but never `kept`, and tells of it if `tells`.
// One option's going can take the meaning from another, so the search then starts again.
static void drop_overridden(const Replay *replay, size_t step, pixsort_recipe *recipe,
                            const pixsort_option *kept, bool tells) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i++));) {
        const char *name = option->name, *value = pixsort_recipe_get(recipe, name);
        if (!value || option == kept || is_typed(replay->command, option, 1U << step) ||
            (pixsort_recipe_allows(recipe, name) && !yields_to_files(replay->command, name)))
            continue;
        if (tells && !(option->default_value && !strcmp(value, option->default_value)))
            console_say(replay->console, "%s: leaving out its --%s, %s", replay->path, name,
                        strcmp(name, "sequence")
                            ? "which has no meaning here"
                            : "so each file is sorted alone; give that too for a clip");
        pixsort_recipe_set(recipe, name, NULL, NULL);
        i = 0;
    }
}

// The bit of the last of these steps in which the flag would have a meaning, or 0.
static uint32_t last_to_allow(const Replay *replay, const Flag *flag, uint32_t steps) {
    for (size_t i = replay->command->step_count; i--;) {
        pixsort_recipe *trial = NULL;
        bool allows = steps >> i & 1 &&
                      !pixsort_recipe_create(replay->command->steps[i], &trial, NULL) &&
                      !pixsort_recipe_set(trial, flag->option->name, flag->value, NULL);
        if (allows) drop_overridden(replay, i, trial, flag->option, false);
        allows = allows && pixsort_recipe_allows(trial, flag->option->name);
        pixsort_recipe_free(trial);
        if (allows) return 1U << i;
    }
    return 0;
}

static bool has_ramp(const Replay *replay) {
    return pixsort_recipe_find_ramp(replay->command->typed) || command_find_ramp(replay->command);
}

// A flag goes to the steps that recorded its option, or else joins the last in which it has a
// meaning, by choice one of `likely`. Those about the files are the first step's, and the last is
// the one that is filmed, though every step keeps the pace of a ramp.
static uint32_t steps_of(const Replay *replay, const Flag *flag, uint32_t likely) {
    const pixsort_option *option = flag->option;
    uint32_t all = (1U << replay->command->step_count) - 1, last = all - all / 2, steps = 0;
    if (last == 1 || !strcmp(option->name, "allrgb") || !strcmp(option->name, "sheet")) return 1;
    if (option->group == pixsort_option_find("animate")->group)
        return has_ramp(replay) ? all : last;
    if (option->role > PIXSORT_ROLE_READER && option->applies_to & PIXSORT_FOR_STREAKS) return 1;
    if (flag->value && pixsort_recipe_names_array(replay->command->typed, option->name))
        steps = steps_of_picture(replay, flag);
    if (!steps) steps = steps_with(replay, option->name, NULL);
    if (!steps && !strcmp(option->name, "sequence")) steps = all;
    if (!steps) steps = last_to_allow(replay, flag, likely);
    if (!steps) steps = last_to_allow(replay, flag, all);
    return steps ? steps : last;
}

// Flags that have a meaning only beside another come second, so that they can go where that went.
static bool apply_flags(const Replay *replay, Error *error) {
    Command *command = replay->command;
    uint32_t joined = 0;
    for (int second = 0; second < 2; second++)
        for (Flag *flag = command->flags; flag < command->flags + command->flag_count; flag++) {
            const char *option = flag->option->name;
            if (pixsort_recipe_allows(NULL, option) == second) continue;
            flag->steps = steps_of(replay, flag, second ? joined : 0);
            if (flag->option->role <= PIXSORT_ROLE_READER)
                joined |= flag->steps & ~steps_with(replay, option, NULL);
            for (size_t i = 0; i < command->step_count; i++)
                if (flag->steps >> i & 1 &&
                    pixsort_recipe_set(command->steps[i], option, flag->value, error))
                    return false;
        }
    return true;
}

static bool check_given(const Replay *replay, size_t step, Error *error) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++) {
        const char *name = option->name,
                   *value = pixsort_recipe_get(replay->command->steps[step], name);
        if (!value || is_typed(replay->command, option, 1U << step)) continue;
        if (!strcmp(name, "allrgb"))
            return FAIL(error,
                        "it was made from all colours; add --allrgb %s, or name an input too",
                        value);
        const char *blank = option->type == PIXSORT_TYPE_TEXT ? "COLUMNS" : "FILE";
        if (strncmp(value, blank, strlen(blank)) != 0) continue;
        if (is_typed(replay->command, option, UINT32_MAX))
            return FAIL(error, "its step %zu has a --%s of its own; give one for each, in order",
                        step + 1, name);
        return FAIL(error,
                    "it was made with a --%s, which it does not hold; add --%s %s, or --no-%s",
                    name, name, blank, name);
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

static bool list_pictures(const Replay *replay, Error *error) {
    Command *command = replay->command;
    size_t most = command->flag_count * command->step_count;
    if (replay_only_prints(command)) return true;
    if (!(command->pictures = allocate(most, sizeof *command->pictures, error))) return false;
    for (size_t step = 0; step < command->step_count; step++)
        for (uint32_t i = 0; pixsort_option_at(i); i++) {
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
}

static Status merge(const Replay *replay, Error *error) {
    Command *command = replay->command;
    const pixsort_history *history = replay->history;
    bool ok = true, is_complete = true;
    for (size_t i = 0; ok && i < (history ? history->count : 1); i++)
        ok = !pixsort_recipe_create(history ? history->steps[i].recipe : NULL,
                                    &command->steps[command->step_count++], error);
    ok = ok && apply_flags(replay, error);
    for (size_t i = 0; ok && is_complete && i < command->step_count; i++) {
        drop_overridden(replay, i, command->steps[i], NULL, !replay->console->quiet);
        is_complete = replay_only_prints(command) || check_given(replay, i, error) ||
                      blame(error, replay->path);
    }

    if (ok && is_complete && history) tell_of_differences(replay);
    if (!is_complete) return STATUS_USAGE;
    return ok && list_pictures(replay, error) ? STATUS_SUCCESS : STATUS_FAILURE;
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
    return command->replayed && !command->file_count && !command_typed(command, "files-from");
}

// From the first ramp on, the steps' results are clips, which pass through files.
void replay_print(const Command *command) {
    static const char sheet[] = "--sheet FILE"; // which comes first
    char input[32] = "in.png ", output[24];
    bool has_ramped = false;
    for (size_t i = 0; i < command->step_count; i++) {
        const pixsort_recipe *step = command->steps[i];
        bool is_last = i + 1 == command->step_count;
        char text[PIXSORT_RECIPE_BYTES];
        pixsort_recipe_save(step, text);
        bool is_piped = pixsort_recipe_get(step, "sequence") && !has_ramped;
        has_ramped |= pixsort_recipe_find_ramp(step) != NULL;
        const char *options = strstr(text, "--");
        (void)snprintf(output, sizeof output, "step%zu.mkv", i + 1);
        const char *to = has_ramped             ? is_last ? "out.mp4" : output
                         : is_last && !is_piped ? "out.png"
                                                : "-";
        if (!strncmp(options, sheet, strlen(sheet)))
            printf("pixsort *.jpg --sheet %s%s", to, options + strlen(sheet));
        else
            printf("pixsort %s%s %s",
                   pixsort_recipe_get(step, "allrgb") ? ""
                   : is_piped                         ? "- "
                                                      : input,
                   to, options);
        printf("%s", is_last ? "\n" : has_ramped ? shell_then : " | ");
        (void)snprintf(input, sizeof input, "%s ", to);
    }
}

size_t replay_skip(const Command *command, const char *input, const char *recipe,
                   Console *console) {
    static const char next[] = " | ";
    size_t length = recipe ? strlen(recipe) : 0, steps = 1;
    if (!length || !command->replayed || strncmp(command->replayed, recipe, length) != 0 ||
        strncmp(command->replayed + length, next, strlen(next)) != 0)
        return 0;
    while ((recipe = strstr(recipe, next))) steps++, recipe++;
    if (console->quiet) return steps;
    console_say(console, "%s has been through the recipe's earlier steps; going on from step %zu",
                input, steps + 1);
    for (const Flag *flag = command->flags; flag < command->flags + command->flag_count; flag++)
        if (flag->value && flag->option->role <= PIXSORT_ROLE_READER && !(flag->steps >> steps))
            console_say(console, "%s: warning: --%s has no effect, as it is for one of those steps",
                        input, flag->option->name);
    return steps;
}
