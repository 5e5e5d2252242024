#include "cli/options/command.h"

#include "cli/options/streaks.h"

#include <string.h>

// The table's bounds make each number fit its field.
static void store(Command *command, OptionId id, const Value *value) {
    pixsort_options *sort = &command->sort;
    uint32_t number = (uint32_t)value->number;
    for (AidId aid = 0; aid < AID_COUNT; aid++)
        if (aid_options[aid] == id) command->aids[aid] = value->text;
    streaks_store(command, id, value);
    // clang-format off
    switch (id) {
    case OPTION_RADIUS:
        sort->mode = value->last ? PIXSORT_MODE_RANGE : PIXSORT_MODE_FIXED;
        sort->radius = number;
        sort->last_radius = (uint32_t)value->last;
        break;
    case OPTION_DEVICE:
        command->sorter.device = value->word ? number : PIXSORT_DEVICE_INDEX;
        command->sorter.device_index = value->word ? 0 : number;
        break;
    case OPTION_SHEET:
        command->sheet = value->text;
        command->sheet_leads = !command->file_count;
        break;
    case OPTION_MISSING:
        command->table.marks = value->word ? number : MARKS_GIVEN;
        command->table.mark = value->decimal;
        break;
    case OPTION_TARGET:      sort->mode = PIXSORT_MODE_TARGET; break;
    case OPTION_ITERS:       sort->has_iters = true; sort->iters = number; break;
    case OPTION_REACH:       sort->has_reach = true; sort->reach = number; break;
    case OPTION_EFFORT:      sort->effort = number; break;
    case OPTION_SPACE:       sort->space = number; break;
    case OPTION_EDGES:       sort->edges = number; break;
    case OPTION_KERNEL:      sort->window = number; break;
    case OPTION_TRANSLUCENT: sort->translucent = number; break;
    case OPTION_SEED:        sort->seed = value->number; break;
    case OPTION_LAYOUT:      sort->layout = number; sort->angle = value->degrees; break;
    case OPTION_REVERSE:     sort->reverse = true; break;
    case OPTION_STRENGTH:    sort->has_strength = true; sort->strength = number; break;
    case OPTION_FINISH:      sort->finish = number; break;
    case OPTION_DITHER:      sort->dither = true; break;
    case OPTION_PROXIMITY:   sort->proximity = number; break;
    case OPTION_METRIC:      sort->metric = number; break;
    case OPTION_SCALE_COLUMNS: sort->scale = number; break;
    case OPTION_LABEL:       command->table.label = value->text; break;
    case OPTION_CHANNELS:    command->table.channels = value->text; break;
    case OPTION_FLATTEN:     command->table.flatten = true; break;
    case OPTION_HEADER:      command->table.header = number; break;
    case OPTION_SUBGROUPS:   command->sorter.subgroups = number; break;
    case OPTION_TILE:        command->sorter.tile = number; break;
    case OPTION_BUILD:       command->sorter.build = number; break;
    case OPTION_TIME:        command->time = value->seconds; break;
    case OPTION_SAVE_EVERY:  command->save_every = value->seconds; break;
    case OPTION_FRAMING:     command->framing = number; break;
    case OPTION_ANIMATE:     command->animate = value->text; break;
    case OPTION_OUT_DIR:     command->out_dir = value->text; break;
    case OPTION_ALLRGB:      command->allrgb_bits = number; break;
    case OPTION_COLUMNS:     command->columns = command->style.columns = number; break;
    case OPTION_BLOCK:       command->block = number; command->given[id] = number > 1; break;
    case OPTION_CELL:        command->style.cell = number; break;
    case OPTION_GAP:         command->style.gap = number; break;
    case OPTION_SHEET_LIST:  command->sheet_list = value->text; break;
    case OPTION_FEATURES:    command->features = value->text; break;
    case OPTION_SCALE:       command->scale = number; break;
    case OPTION_FRAMES:      command->frames = number; break;
    case OPTION_MOTION:      command->motion = number; break;
    case OPTION_EASE:        command->ease = number; break;
    case OPTION_HOLD:        command->hold = number; break;
    case OPTION_FPS:         command->fps = number; break;
    default:                 break; // `given` or `aids` says it all
    }
    // clang-format on
}

// An abbreviation is only ever a suggestion: a later option could change its meaning.
static bool find_option(const char *argument, OptionId *found, Error *error) {
    bool is_long = argument[1] == '-';
    const char *name = argument + 1 + is_long, *likely = NULL;
    size_t length = strcspn(name, "="), most_shared = 2;
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &option_table[id];
        size_t shared = 0;
        while (shared < length && name[shared] == option->name[shared]) shared++;
        if (is_long ? shared == length && !option->name[length]
                    : name[0] == option->letter && !name[1]) {
            *found = id;
            return true;
        }
        if (shared > most_shared) {
            most_shared = shared;
            likely = option->name;
        }
    }
    if (likely) return FAIL(error, "unknown option '%.100s'; did you mean --%s?", argument, likely);
    return FAIL(error,
                "unknown option '%.100s'; see pixsort --help, or put -- before a file of that name",
                argument);
}

bool command_parse(char **arguments, size_t count, Command *command, Error *error) {
    *command = (Command){.files = arguments,
                         .sort.size = sizeof command->sort,
                         .sorter.size = sizeof command->sorter,
                         .style.cell = SHEET_DEFAULT_CELL,
                         .scale = 1,
                         .frames = 60,
                         .fps = 30};
    bool only_files = false;
    for (size_t i = 0; i < count; i++) {
        char *argument = arguments[i];
        if (only_files || argument[0] != '-' || !argument[1]) {
            command->files[command->file_count++] = argument;
            continue;
        }
        if ((only_files = strcmp(argument, "--") == 0)) continue;

        OptionId id;
        if (!find_option(argument, &id, error)) return false;
        const Option *option = &option_table[id];
        const char *equals = strchr(argument, '=');
        command->given[id] = true;
        Value value = {.text = ""};
        if (equals || option->kind != VALUE_NONE) {
            value.text = equals ? equals + 1 : i + 1 < count ? arguments[++i] : "";
            if (!value_read(option, &value, error))
                return *value.text ? FAIL(error, "--%s takes %s, not '%.100s'", option->name,
                                          error->message, value.text)
                                   : FAIL(error, "--%s takes %s", option->name, error->message);
        }
        store(command, id, &value);
        command->brief_help = strcmp(argument, "-h") == 0;
        if (id == OPTION_HELP || id == OPTION_VERSION) break;
    }
    if (!command->given[OPTION_EASE] && command_travels(command)) command->ease = EASE_SMOOTH;
    if (!command->given[OPTION_TRANSLUCENT])
        command->sort.translucent = command_default_translucent(command);
    return true;
}
