// Which options make sense together. All but a few rules, on values, come from the table.
#include "lib/options/options.h"

#include "lib/device/device.h"

#include <string.h>

// A kind of job other than the usual one of its list. Of two that are asked for, the first counts.
typedef struct {
    uint32_t bit, list;
    OptionId option;   // that asks for it; OPTION_COUNT if the input does
    const char *asked; // how, in a message
    const char *why;   // some options have no meaning for it
} Kind;

static const Kind kinds[] = {
    {PIXSORT_FOR_STREAKS, SORT_KINDS, OPTION_STREAK, "--streak",
     "streaks are sorted exactly and with no device, as --by and --max-length say"},
    {PIXSORT_FOR_TARGET, SORT_KINDS, OPTION_TARGET, "--target",
     "a target says where the colours go, so pixels ignore their neighbours and the borders"},
    {PIXSORT_FOR_RANGE, SORT_KINDS, OPTION_RADIUS, "--radius A:B",
     "a radius keeps the input's composition, and its last value sets the grain"},
    {PIXSORT_FOR_FIXED, SORT_KINDS, OPTION_RADIUS, "a fixed --radius R",
     "a radius keeps the input's composition, and one that is fixed makes --iters passes"},
    {PIXSORT_FOR_ROWS, CELL_KINDS, OPTION_COUNT, "a table",
     "its items are no pixels; --metric, --scale-columns, --reach and --mask steer them"},
    {PIXSORT_FOR_SHEETS, CELL_KINDS, OPTION_SHEET, "--sheet",
     "a sheet is one rectangle of whole pictures, sized by --cell, and each may go anywhere"},
    {PIXSORT_FOR_TILES, CELL_KINDS, OPTION_BLOCK, "--block",
     "tiles are cut from the picture as it is, and stay whole"},
    {PIXSORT_FOR_ENTRIES, CELL_KINDS, OPTION_REINDEX, "--reindex",
     "--reindex orders a picture's palette, and moves no pixel"},
    {PIXSORT_FOR_NUMBERS, CONTENT_KINDS, OPTION_FEATURES, "a table or --features",
     "numbers have no colours, and --metric is what measures their likeness"},
};

enum { USUAL_KINDS = PIXSORT_FOR_FULL | PIXSORT_FOR_PIXELS | PIXSORT_FOR_COLOURS };

static bool is_asked_for(const Kind *kind, const Recipe *recipe, bool is_table) {
    if (is_table && (kind->bit & (PIXSORT_FOR_ROWS | PIXSORT_FOR_NUMBERS))) return true;
    return kind->option != OPTION_COUNT && recipe_has(recipe, kind->option) &&
           (kind->bit != PIXSORT_FOR_RANGE || recipe->of[OPTION_RADIUS].last);
}

uint32_t recipe_kinds(const Recipe *recipe, const pixsort_array *input) {
    uint32_t bits = USUAL_KINDS;
    for (const Kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        if (bits & kind->list & USUAL_KINDS && is_asked_for(kind, recipe, input && input->content))
            bits = (bits & ~kind->list) | kind->bit;
    return !input && bits & PIXSORT_FOR_PIXELS ? bits | PIXSORT_FOR_NUMBERS : bits;
}

// One that takes a picture or a word counts only with a picture.
static bool counts_as_given(const Recipe *recipe, OptionId id) {
    return option_table[id].shown.type == PIXSORT_TYPE_ARRAY ? recipe_names_array(recipe, id)
                                                             : recipe_has(recipe, id);
}

// OPTION_COUNT if none is.
static OptionId first_given(const Recipe *recipe, const OptionId *ids) {
    while (ids && *ids != OPTION_COUNT && !counts_as_given(recipe, *ids)) ids++;
    return ids ? *ids : OPTION_COUNT;
}

static bool refuse_pair(OptionId one, OptionId other, const char *why, Error *error) {
    return FAIL(error, "--%s and --%s do not combine: %s; drop one", option_name(one),
                option_name(other), why);
}

// The job is of none of the kinds in `list` that the option applies to.
static bool refuse_kind(const Recipe *recipe, OptionId id, uint32_t list, uint32_t bits,
                        Error *error) {
    uint32_t wanted = option_table[id].shown.applies_to & list;
    const Kind *kind = kinds;
    while (!(kind->bit & (wanted & USUAL_KINDS ? bits & list : wanted))) kind++;
    if (!(wanted & USUAL_KINDS))
        return FAIL(error, "--%s needs %s; add that, or drop it", option_name(id), kind->asked);
    if (kind->option != OPTION_COUNT && recipe_has(recipe, kind->option))
        return refuse_pair(kind->option, id, kind->why, error);
    return FAIL(error, "--%s has no meaning for a table: %s; drop it", option_name(id), kind->why);
}

// Some options need another to have certain words.
static bool check_words(const Value *of, OptionId id, Error *error) {
    uint32_t paths = streak_paths(&of[OPTION_STREAK]);
    if ((id == OPTION_REVERSE || id == OPTION_STRENGTH) && of[OPTION_LAYOUT].given &&
        of[OPTION_LAYOUT].word == PIXSORT_LAYOUT_AUTO)
        return FAIL(error,
                    "--layout auto has no direction, so --%s has no meaning; choose linear, bands, "
                    "radial or random",
                    option_name(id));
    return id != OPTION_CENTRE || paths == PIXSORT_PATHS_CIRCLES || paths == PIXSORT_PATHS_RAYS ||
           FAIL(error, "--centre needs --streak circles or rays: no other paths have one");
}

static bool check_option(const Recipe *recipe, OptionId id, uint32_t bits, Error *error) {
    static const uint32_t lists[] = {CELL_KINDS, SORT_KINDS, CONTENT_KINDS};
    const Option *option = &option_table[id];
    for (const uint32_t *list = lists; list < lists + COUNT_OF(lists); list++)
        if (!(option->shown.applies_to & bits & *list))
            return refuse_kind(recipe, id, *list, bits, error);
    OptionId other = first_given(recipe, option->excludes);
    if (other != OPTION_COUNT) return refuse_pair(id, other, option->why, error);
    if (!option->needs || first_given(recipe, option->needs) != OPTION_COUNT)
        return check_words(recipe->of, id, error);
    error_set(error, "--%s needs --%s", option_name(id), option_name(option->needs[0]));
    for (const OptionId *next = option->needs + 1; *next != OPTION_COUNT; next++)
        error_set(error, "%s%s--%s", error->message, next[1] == OPTION_COUNT ? " or " : ", ",
                  option_name(*next));
    return FAIL(error, "%s; add that, or drop it", error->message);
}

bool recipe_allows(const Recipe *recipe, OptionId id) {
    Error unheard;
    for (OptionId other = 0; other < OPTION_COUNT; other++)
        for (const OptionId *next = option_table[other].excludes; next && *next != OPTION_COUNT;
             next++)
            if (*next == id && recipe_has(recipe, other)) return false;
    return check_option(recipe, id, recipe_kinds(recipe, NULL), &unheard);
}

static bool check_edges(const Value *of, Error *error) {
    uint32_t layout = of[OPTION_LAYOUT].word;
    return !layout_has_angle(layout) || of[OPTION_EDGES].word != PIXSORT_EDGES_WRAP ||
           FAIL(error,
                "--layout %s and --edges wrap do not combine: a ramp's dark end would meet its "
                "light one; choose radial or random, which tile",
                spell_word(&option_table[OPTION_LAYOUT].shown, layout).text);
}

static bool check_for_numbers(const Value *of, uint32_t bits, Error *error) {
    const char *subject = bits & PIXSORT_FOR_ROWS ? "a table" : "--features";
    if (bits & PIXSORT_FOR_FIXED)
        return FAIL(error, "%s needs a radius that shrinks; write --radius %s:1", subject,
                    of[OPTION_RADIUS].is_ramp ? "A:1..B" : of[OPTION_RADIUS].text);
    if (of[OPTION_EDGES].word == PIXSORT_EDGES_DARK)
        return FAIL(error, "--edges dark draws dark colours, and %s has none; use neutral or wrap",
                    subject);
    return !of[OPTION_TARGET].given ||
           (bits & PIXSORT_FOR_ROWS && of[OPTION_TARGET].array.content) ||
           FAIL(error,
                "--target has no meaning for %s: a picture says where colours go, and "
                "numbers have none; drop it",
                subject);
}

static bool check_guide(const Value *of, uint32_t bits, Error *error) {
    const pixsort_array *guide = &of[OPTION_GUIDE].array;
    if (!guide->samples) return true;
    if (guide->content)
        return !of[OPTION_REACH].given ||
               refuse_pair(OPTION_GUIDE, OPTION_REACH, "a map sends items anywhere", error);
    return bits & PIXSORT_FOR_COLOURS ||
           FAIL(error,
                "--guide is a picture, and %s has no colours to put by it; give a map: a table of "
                "two columns, with a row for each item",
                bits & PIXSORT_FOR_ROWS ? "a table" : "--features");
}

bool settings_check(const pixsort_settings *settings, Error *error) {
    return settings->device != PIXSORT_DEVICE_BUILTIN || !settings_shape_opencl(settings) ||
           FAIL(error, "--subgroups, --tile and --build sized are for an OpenCL device; drop them, "
                       "or write --device opencl");
}

bool recipe_check(const Recipe *recipe, const pixsort_array *input, Error *error) {
    const Value *of = recipe->of;
    uint32_t bits = recipe_kinds(recipe, input), hold = recipe_count(recipe, OPTION_HOLD);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (of[id].given && !check_option(recipe, id, bits, error)) return false;
    // A ramp may run over a clip, whose length is not known yet.
    bool has_length = of[OPTION_FRAMES].given || !pixsort_recipe_find_ramp(recipe);
    if (has_length && of[OPTION_FRAMES].whole < 2 * (hold + 1ULL))
        return FAIL(
            error, "--hold %u keeps %u frames at the ends, and there are %u in all; raise --frames",
            hold, 2 * (hold + 1), recipe_count(recipe, OPTION_FRAMES));
    pixsort_settings settings;
    pixsort_recipe_settings(recipe, &settings);
    return settings_check(&settings, error) && check_edges(of, error) &&
           check_guide(of, bits, error) &&
           (bits & PIXSORT_FOR_COLOURS || check_for_numbers(of, bits, error));
}
