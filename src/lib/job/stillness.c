// Notices a sort that leaves everything as it was, and works out why.
#include "lib/job/job.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const Cells *cells;
    const Recipe *recipe;
    const char *noun;
    char *why;
    bool is_blank; // there was nothing to sort
} Inquiry;

// Each explanation below yields whether it applies, and then has said this.
#define BECAUSE(inquiry, ...)                                                                      \
    ((void)snprintf((inquiry)->why, PIXSORT_REASON_BYTES, __VA_ARGS__), true)

static const char *noun_of(const Job *job, const char *for_pixel) {
    uint32_t kinds = job->cells.kinds;
    if (kinds & PIXSORT_FOR_ROWS) return "item";
    if (kinds & PIXSORT_FOR_SHEETS) return "picture";
    if (kinds & PIXSORT_FOR_TILES) return "tile";
    if (kinds & PIXSORT_FOR_ENTRIES || recipe_has(job->recipe, OPTION_UNIQUE)) return "colour";
    return for_pixel ? for_pixel : "pixel";
}

// Equal cells may have changed places.
static bool is_unchanged(const Cells *cells, const uint32_t *origins) {
    for (size_t i = 0, count = cells_count(cells); origins && i < count; i++) {
        size_t start = cells->shuffle ? cells->shuffle[i] : i;
        if (origins[i] != start &&
            (origins[i] >= count || !cells->kind->match(cells, start, origins[i])))
            return false;
    }
    return true;
}

static bool explain_size(Inquiry *inquiry) {
    if (inquiry->cells->filled > 1) return false;
    return inquiry->cells->kinds & PIXSORT_FOR_TILES
               ? BECAUSE(inquiry, "the picture holds no two whole tiles; use a smaller --block")
               : BECAUSE(inquiry, "there is only one %s", inquiry->noun);
}

static bool explain_options(Inquiry *inquiry) {
    const Value *of = inquiry->recipe->of;
    const uint32_t side = cell_side(inquiry->recipe);
    Streaks streaks;
    SortOptions options = job_sort_options(inquiry->recipe, &(Sortable){0}, &streaks);
    if (!recipe_sorts(inquiry->recipe))
        return BECAUSE(inquiry, "--iters 0 makes no passes; raise it");
    if (options.has_reach && !options.reach)
        return BECAUSE(inquiry, "--reach %s allows no step of a whole %s; make it at least %u",
                       of[OPTION_REACH].text, inquiry->noun, side);
    if (streaks.max_length == 1)
        return BECAUSE(inquiry, "--max-length %s has no room for two %ss; make it at least %u",
                       of[OPTION_MAX_LENGTH].text, inquiry->noun, 2 * side);
    if (streaks.break_random == 1)
        return BECAUSE(inquiry, "--break-random %s breaks after every %s; make it at least %u",
                       of[OPTION_BREAK_RANDOM].text, inquiry->noun, 2 * side);
    return streaks.unsorted == 100 &&
           BECAUSE(inquiry, "--unsorted 100 leaves every streak alone; lower it");
}

typedef struct {
    size_t count; // SIZE_MAX if there was no memory to find out
    bool alike;
} Census;

// `marks` has a byte for each cell of an arrangement, or is NULL after a failure.
static Census take_census(const Cells *cells, const uint32_t *origins, const uint8_t *marks) {
    if (!marks) return (Census){SIZE_MAX, false};
    Census census = {0, true};
    for (size_t i = 0, first = 0, count = cells_count(cells); i < count; i++) {
        if (!marks[i]) continue;
        size_t cell = origins ? origins[i] : i;
        if (!census.count++) first = cell;
        census.alike = census.alike && cells->kind->match(cells, first, cell);
    }
    return census;
}

// Of the cells that neither are empty nor are held by transparency.
static Census count_solid(const Cells *cells, pixsort_translucent translucent) {
    uint8_t *marks = cells->kind->find_movable(cells, translucent, NULL, &(Error){0});
    Census census = take_census(cells, NULL, marks);
    free(marks);
    return census;
}

static bool explain_content(Inquiry *inquiry) {
    const Cells *cells = inquiry->cells;
    Census solid = count_solid(cells, cells->translucent);
    if (!solid.alike) return false;
    if (solid.count < 2 && !count_solid(cells, PIXSORT_TRANSLUCENT_MOVE).alike)
        return BECAUSE(inquiry, "partly transparent pixels stay put; give --translucent move");
    inquiry->is_blank = true;
    if (solid.count > 1)
        return BECAUSE(inquiry, "all the %ss that may move are the same", inquiry->noun);
    if (cells->kinds & PIXSORT_FOR_TILES)
        return BECAUSE(inquiry, "tiles with transparent pixels stay put; use a smaller --block");
    if (cells->kinds & PIXSORT_FOR_ROWS) return BECAUSE(inquiry, "no two items have any values");
    return BECAUSE(inquiry, "transparent pixels stay put, and there are no two others");
}

// A few scattered pixels within it make no streak either.
static bool explain_threshold(Inquiry *inquiry) {
    enum { FEW = 20 }; // one in so many
    const Cells *cells = inquiry->cells;
    if (!recipe_has(inquiry->recipe, OPTION_STREAK)) return false;
    Error ignored;
    uint8_t *marks = cells->kind->find_movable(cells, cells->translucent, NULL, &ignored);
    size_t solid = take_census(cells, cells->shuffle, marks).count;
    bool ok = marks && job_narrow_to_streaks(cells, inquiry->recipe, marks, &ignored);
    Census within = take_census(cells, cells->shuffle, ok ? marks : NULL);
    free(marks);
    if (!within.alike && within.count > solid / FEW) return false;
    const Value *of = inquiry->recipe->of;
    const uint32_t key = of[OPTION_THRESHOLD_BY].word;
    char range[VALUE_BYTES];
    value_spell(&option_table[OPTION_THRESHOLD].shown, &of[OPTION_THRESHOLD], range);
    return BECAUSE(
        inquiry, "%s %ss are within --threshold %s%s%s%s; widen it, up to --threshold 0:1",
        within.count ? "too few different" : "no", inquiry->noun, range, key ? " of " : "",
        key ? spell_word(&option_table[OPTION_THRESHOLD_BY].shown, key).text : "",
        key == PIXSORT_KEY_HUE ? ", which greys lack" : "");
}

typedef struct {
    char text[160];
} Flags;

// Those that were given, as "--one or --other".
static Flags name_given(const Recipe *recipe, const OptionId *ids, size_t count) {
    Flags flags = {""};
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(flags.text);
        if (recipe_has(recipe, ids[i]))
            (void)snprintf(flags.text + length, sizeof flags.text - length, "%s--%s",
                           length ? " or " : "", option_name(ids[i]));
    }
    return flags;
}

static bool explain_outcome(Inquiry *inquiry, pixsort_outcome outcome) {
    static const OptionId holds[] = {OPTION_MASK, OPTION_FADE};
    static const OptionId lengths[] = {OPTION_ITERS, OPTION_TIME};
    const Recipe *recipe = inquiry->recipe;
    Flags hold = name_given(recipe, holds, COUNT_OF(holds));
    if (outcome == PIXSORT_OUTCOME_HELD && *hold.text)
        return BECAUSE(inquiry, "%s leaves no two %ss free; draw what is to move in %s", hold.text,
                       inquiry->noun,
                       recipe_has(recipe, OPTION_INVERT_MASK) ||
                               recipe_has(recipe, OPTION_INVERT_FADE)
                           ? "black on white"
                           : "white on black");
    if (outcome != PIXSORT_OUTCOME_INPUT_KEPT) return false;
    Flags length = name_given(recipe, lengths, COUNT_OF(lengths));
    return BECAUSE(inquiry, "its result was rougher than the input, which was kept; %s%s%s",
                   *length.text ? "raise " : "start afresh with --shuffle", length.text,
                   *length.text && !recipe_has(recipe, OPTION_SHUFFLE)
                       ? ", or start afresh with --shuffle"
                       : "");
}

static bool explain_order(Inquiry *inquiry) {
    static const OptionId limits[] = {OPTION_MASK,         OPTION_FADE,        OPTION_REACH,
                                      OPTION_RADIUS,       OPTION_ITERS,       OPTION_TIME,
                                      OPTION_PROXIMITY,    OPTION_MAX_LENGTH,  OPTION_BREAK_EDGES,
                                      OPTION_BREAK_RANDOM, OPTION_BREAK_WAVES, OPTION_BREAK_AT,
                                      OPTION_UNSORTED};
    const Recipe *recipe = inquiry->recipe;
    Flags limit = name_given(recipe, limits, COUNT_OF(limits));
    if (*limit.text)
        return BECAUSE(inquiry, "the %ss are in order as far as %s allows; loosen or drop that",
                       inquiry->noun, limit.text);
    if (recipe_has(recipe, OPTION_STREAK))
        return BECAUSE(inquiry,
                       "every streak is in order already; try other paths, or another --by");
    return BECAUSE(inquiry, "the %ss are %s", inquiry->noun,
                   recipe_has(recipe, OPTION_TARGET)
                       ? "already as near to the target as they can be"
                       : "sorted already");
}

pixsort_change job_explain(const Job *job, const uint32_t *origins, pixsort_outcome outcome,
                           const char *noun, char *why) {
    Inquiry inquiry = {&job->cells, job->recipe, noun_of(job, noun), why, false};
    // Choosing a photomosaic's pictures has arranged them already.
    if (job->cells.mosaic.looks || !is_unchanged(&job->cells, origins)) return PIXSORT_CHANGED;
    (void)(explain_size(&inquiry) || explain_options(&inquiry) || explain_content(&inquiry) ||
           explain_threshold(&inquiry) || explain_outcome(&inquiry, outcome) ||
           explain_order(&inquiry));
    return inquiry.is_blank ? PIXSORT_NOTHING_TO_SORT : PIXSORT_UNCHANGED;
}
