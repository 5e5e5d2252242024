#include "cli/command.h"

#include "formats/write.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// An abbreviation is only ever a suggestion: a later option could change its meaning.
static const pixsort_option *find_option(const char *argument, Error *error) {
    bool is_long = argument[1] == '-';
    const char *start = argument + 1 + is_long;
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)MIN(strcspn(start, "="), sizeof name - 1),
                   start);
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++)
        if (is_long ? !strcmp(name, option->name) : start[0] == option->letter && !start[1])
            return option;
    if ((option = pixsort_option_nearest(name)))
        error_set(error, "unknown option '%.100s'; did you mean --%s?", argument, option->name);
    else
        error_set(
            error,
            "unknown option '%.100s'; see pixsort --help, or put -- before a file of that name",
            argument);
    return NULL;
}

// The saved option that an argument of the form --no-OPTION drops, or NULL.
static const pixsort_option *find_dropped(const char *argument) {
    const pixsort_option *option =
        strncmp(argument, "--no-", 5) == 0 ? pixsort_option_find(argument + 5) : NULL;
    return option && option->role <= PIXSORT_ROLE_READER ? option : NULL;
}

bool step_sorts(const pixsort_recipe *step) {
    const char *iters = pixsort_recipe_get(step, "iters");
    return !iters || strcmp(iters, "0") != 0;
}

const char *command_find_ramp(const Command *command) {
    const char *option = NULL;
    for (size_t i = 0; !option && i < command->step_count; i++)
        option = pixsort_recipe_find_ramp(command->steps[i]);
    return option;
}

bool command_ever_has(const Command *command, const char *option) {
    for (size_t i = 0; i < command->step_count; i++)
        if (pixsort_recipe_get(command->steps[i], option)) return true;
    return false;
}

const char *command_value(const Command *command, const char *option) {
    uint32_t role = pixsort_option_find(option)->role;
    if (role > PIXSORT_ROLE_FILM) return pixsort_recipe_get(command->typed, option);
    size_t step = 0;
    while (role == PIXSORT_ROLE_FILM && step + 1 < command->step_count &&
           !pixsort_recipe_get(command->steps[step], option))
        step++;
    return pixsort_recipe_get(command->steps[step], option);
}

double command_number(const Command *command, const char *option) {
    const char *text = command_value(command, option);
    if (!text) text = pixsort_option_find(option)->default_value;
    return text ? strtod(text, NULL) : 0;
}

static bool is(const Command *command, const char *option, const char *word) {
    const char *text = command_value(command, option);
    return text && !strcmp(text, word);
}

static TableOptions table_options(const Command *command) {
    return (TableOptions){
        .label = command_value(command, "label"),
        .channels = command_value(command, "channels"),
        .header = is(command, "header", "yes")  ? HEADER_YES
                  : is(command, "header", "no") ? HEADER_NO
                                                : HEADER_AUTO,
        .flatten = command_has(command, "flatten"),
    };
}

static void read_recipe(Command *command) {
    command->animate = command_value(command, "animate");
    command->out_dir = command_value(command, "out-dir");
    command->files_from = command_value(command, "files-from");
    command->sheet = command_value(command, "sheet");
    command->sheet_list = command_value(command, "sheet-list");
    command->features = command_value(command, "features");
    command->json = command_has(command, "json");
    command->quiet = command_has(command, "quiet");
    command->verbose = command_has(command, "verbose");
    command->force = command_has(command, "force");
    command->skip_existing = command_has(command, "skip-existing");
    command->sequence = command_typed(command, "sequence"); // which only some steps may have
    command->allrgb = command_has(command, "allrgb");
    command->unique = command_has(command, "unique");
    command->reindex = command_has(command, "reindex");
    command->columns = (uint32_t)command_number(command, "columns");
    command->scale = (uint32_t)command_number(command, "scale");
    command->frames = (uint32_t)command_number(command, "frames");
    command->threads = (uint32_t)command_number(command, "threads");
    command->save_every = command_number(command, "save-every");
    command->table = table_options(command);
}

bool command_parse(char **arguments, size_t count, Command *command, Error *error) {
    *command = (Command){.files = arguments};
    if (pixsort_recipe_create(NULL, &command->typed, error) ||
        !(command->flags = allocate(count, sizeof *command->flags, error)))
        return false;
    bool only_files = false;
    for (size_t i = 0;
         i < count && !command_typed(command, "help") && !command_typed(command, "version"); i++) {
        char *argument = arguments[i];
        if (only_files || argument[0] != '-' || !argument[1]) {
            command->files[command->file_count++] = argument;
            continue;
        }
        if ((only_files = strcmp(argument, "--") == 0)) continue;

        const pixsort_option *dropped = find_dropped(argument),
                             *option = dropped ? dropped : find_option(argument, error);
        if (!option) return false;
        const char *equals = strchr(argument, '=');
        bool is_switch = option->type == PIXSORT_TYPE_SWITCH;
        if (is_switch && equals) return FAIL(error, "--%s takes no value", option->name);
        const char *value = dropped                       ? NULL
                            : equals                      ? equals + 1
                            : !is_switch && i + 1 < count ? arguments[++i]
                                                          : "";
        if (pixsort_recipe_set(command->typed, option->name, value, error)) return false;
        command->flags[command->flag_count++] = (Flag){option, value, 0};
        if (!strcmp(option->name, "sheet")) command->sheet_leads = !command->file_count;
        command->brief_help = strcmp(argument, "-h") == 0;
    }
    return true;
}

// The flags that took its place were at least one argument, so there is room.
static void name_missing_output(Command *command) {
    static char nowhere[] = "/dev/null"; // on every system
    command->only_films = command->animate && !command_files_are_inputs(command) &&
                          command->file_count == !command->allrgb;
    if (command->only_films) command->files[command->file_count++] = nowhere;
}

Status command_settle(Command *command, Console *console, Error *error) {
    Status status = replay_merge(command, console, error);
    if (status != STATUS_SUCCESS) return status;
    read_recipe(command);
    name_missing_output(command);
    return STATUS_SUCCESS;
}

void command_free(Command *command) {
    for (size_t i = 0; i < command->step_count; i++) pixsort_recipe_free(command->steps[i]);
    pixsort_recipe_free(command->typed);
    free(command->flags);
    free(command->replayed);
    free(command->pictures);
}

TableHint command_table_hint(const Command *command, const char *input, const char *output) {
    const pixsort_option *option;
    for (uint32_t i = 0; (option = pixsort_option_at(i)); i++)
        if (!(option->applies_to & PIXSORT_FOR_COLOURS) && command_has(command, option->name))
            return TABLE_CERTAIN;
    if (output && table_format_of_name(output)) return TABLE_LIKELY;
    return output && !strcmp(input, "-") && output_is_stream(output) ? TABLE_POSSIBLE
                                                                     : TABLE_IF_NAMED;
}
