// The table of options, as options.def states it, and looking in it.
#include "lib/options/options.h"

#include <float.h>
#include <string.h>

// In the order that --help lists them.
#define GROUPS(GROUP)                                                                              \
    GROUP(SORTING, "Sorting")                                                                      \
    GROUP(DIRECTING, "Directing the sort")                                                         \
    GROUP(IMITATING, "Imitating a picture")                                                        \
    GROUP(STREAKS, "Streaks (the glitch look; needs no device)")                                   \
    GROUP(MASKS, "Masks, fades and shapes")                                                        \
    GROUP(TILES, "Mosaics and contact sheets")                                                     \
    GROUP(PALETTES, "Palettes and pixel art")                                                      \
    GROUP(TABLES, "Tables (.npy or .csv, an item a row)")                                          \
    GROUP(ANIMATING, "Animating")                                                                  \
    GROUP(RECIPES, "Recipes (--no-OPTION drops a recorded option)")                                \
    GROUP(BATCHES, "Batches and scripts")                                                          \
    GROUP(DEVICES, "Devices (the result is the same on all)")                                      \
    GROUP(OTHER, "Other")
#define GROUP_ID(id, heading) GROUP_##id,
#define GROUP_HEADING(id, heading) heading,
enum { GROUPS(GROUP_ID) GROUP_COUNT };

// Types.
#define TYPE(kind, shown_as) .shown.type = PIXSORT_TYPE_##kind, .shown.placeholder = (shown_as)
#define NUMBER(kind, shown_as, low, high)                                                          \
    TYPE(kind, shown_as), .shown.least = (low), .shown.most = (high)
#define INTEGER(shown_as, low, high) NUMBER(INTEGER, shown_as, low, high)
#define LENGTH(low) NUMBER(LENGTH, "N|P%", low, PIXSORT_MAX_SIDE)
#define PERCENT INTEGER("0..100", 0, 100)
#define SECONDS NUMBER(POSITIVE, "SECONDS", 0, 1e9)
#define SWITCH TYPE(SWITCH, NULL)
#define WORD(list) TYPE(WORD, NULL), OR(list)
#define TEXT(shown_as) TYPE(TEXT, shown_as)
#define ARRAY TYPE(ARRAY, "FILE")
#define PATH(shown_as) TYPE(FILE, shown_as)
#define FOLDER TYPE(FOLDER, "DIR")

// The rest of a row. Words are in the order of their enum.
#define OR(list) .shown.words = (list)
#define KEYS "lightness|hue|saturation|intensity|minimum|luma|red|green|blue|value|chroma"
#define DEFAULT(text) .shown.default_value = (text)
#define LETTER(short_form) .shown.letter = (short_form)
#define ALWAYS_SAVED .is_always_saved = true
#define RAMPS .shown.takes_ramp = 1
#define LIST(...) ((const OptionId[]){__VA_ARGS__, OPTION_COUNT})
#define NEEDS(...) .needs = LIST(__VA_ARGS__)
#define EXCLUDES(reason, ...) .why = (reason), .excludes = LIST(__VA_ARGS__)
#define DIGITS(number) #number
#define TEXT_OF(macro) DIGITS(macro)

// ONLY narrows those of the three lists that it names a kind of.
#define FOR(kind) PIXSORT_FOR_##kind
#define NARROW(list, kinds) ((kinds) & (list) ? (kinds) & (list) : (list))
#define ONLY(kinds)                                                                                \
    .shown.applies_to =                                                                            \
        (NARROW(SORT_KINDS, kinds) | NARROW(CELL_KINDS, kinds) | NARROW(CONTENT_KINDS, kinds))
#define NOT(kinds) .shown.applies_to = ((SORT_KINDS | CELL_KINDS | CONTENT_KINDS) & ~(kinds))

#pragma GCC diagnostic ignored "-Woverride-init" // a row's ONLY or NOT replaces the NOT(0)
#define OPTION(id, called, in_group, acting, takes, ...)                                           \
    [OPTION_##id] = {.shown.name = (called),                                                       \
                     .shown.group = GROUP_##in_group,                                              \
                     .shown.role = PIXSORT_ROLE_##acting,                                          \
                     NOT(0),                                                                       \
                     takes,                                                                        \
                     .shown.help = __VA_ARGS__},

const Option option_table[OPTION_COUNT] = {
#include "lib/options/options.def"
};

const char *pixsort_option_group(uint32_t group) {
    static const char *const headings[] = {GROUPS(GROUP_HEADING)};
    return group < GROUP_COUNT ? headings[group] : NULL;
}

const pixsort_option *pixsort_option_at(uint32_t index) {
    return index < OPTION_COUNT ? &option_table[index].shown : NULL;
}

const pixsort_option *pixsort_option_find(const char *name) {
    for (OptionId id = 0; name && id < OPTION_COUNT; id++)
        if (!strcmp(name, option_name(id))) return &option_table[id].shown;
    return NULL;
}

// The fewest letters to add, drop or change. `name` is an option's.
static size_t edit_distance(const char *name, const char *text) {
    size_t row[VALUE_BYTES], length = MIN(strlen(name), COUNT_OF(row) - 1);
    for (size_t i = 0; i <= length; i++) row[i] = i;
    for (; *text; text++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= length; i++) {
            size_t changed = diagonal + (name[i - 1] != *text);
            diagonal = row[i];
            row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

// A slip of a letter or two comes first, and then the longest start in common, of three or more.
const pixsort_option *pixsort_option_nearest(const char *misspelt) {
    const pixsort_option *nearest = NULL;
    size_t best = 2;
    for (OptionId id = 0; misspelt && id < OPTION_COUNT; id++) {
        const char *name = option_name(id);
        size_t likeness = 0, slips = edit_distance(name, misspelt);
        while (name[likeness] && name[likeness] == misspelt[likeness]) likeness++;
        if (slips <= MIN(strlen(name) / 3, 2)) likeness = VALUE_BYTES - slips;
        if (likeness <= best) continue;
        best = likeness;
        nearest = &option_table[id].shown;
    }
    return nearest;
}
