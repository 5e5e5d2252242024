// Recipes as the text that a PNG keeps, which docs/formats.md defines. It is a stored format, and
// what is read may be a stranger's: every word is checked, so text that reads is also plain.
#include "lib/options/options.h"

#include "base/array.h"
#include "base/maths.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NEXT_STEP " | "
#define CUT_REMARK "(earlier steps are not recorded)"

enum { HASH_DIGITS = 16, PART = 1 << 16 };

typedef struct {
    const pixsort_array *array;
    _Atomic uint64_t sum;
} Hashing;

// A sum, so that the parts may come in any order. Editors differ in what lies under transparency.
static void hash_part(void *context, size_t part) {
    Hashing *work = context;
    Rgba colours[1024];
    uint64_t sum = 0;
    size_t end = MIN((part + 1) * PART, array_cells(work->array));
    for (size_t first = part * PART; first < end; first += COUNT_OF(colours)) {
        size_t count = MIN(end - first, COUNT_OF(colours));
        array_read(work->array, first, count, colours);
        for (size_t i = 0; i < count; i++) {
            Rgba c = colours[i];
            uint64_t word = (uint64_t)c.r << 48 | (uint64_t)c.g << 32 | (uint64_t)c.b << 16 | c.a;
            sum += random_next(&(Random){(c.a ? word : 0) + (first + i) * 0xD1B54A32D192ED03U});
        }
    }
    work->sum += sum;
}

void picture_name(const pixsort_array *picture, char name[PIXSORT_NAME_BYTES]) {
    Hashing work = {picture, picture->width};
    parallel_for(divide_up(array_cells(picture), PART), hash_part, &work);
    (void)snprintf(name, PIXSORT_NAME_BYTES, "FILE:%016" PRIx64, (uint64_t)work.sum);
}

static bool is_picture_name(const char *text) {
    return !strncmp(text, "FILE:", 5) && strspn(text + 5, "0123456789abcdef") == HASH_DIGITS &&
           !text[5 + HASH_DIGITS];
}

// A recipe gets pasted into a shell, so a name, or text that is not plain, is left to be filled in.
static const char *saved_text(const Recipe *recipe, OptionId id) {
    enum { LONGEST = 32 };
    const char *text = recipe->of[id].text;
    pixsort_type type = option_table[id].shown.type;
    if (type < PIXSORT_TYPE_TEXT || recipe->of[id].word != NO_WORD) return text;
    if (type != PIXSORT_TYPE_TEXT)
        return type == PIXSORT_TYPE_ARRAY && is_picture_name(text) ? text : "FILE";
    size_t plain =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-,:.");
    return text[plain] || plain > LONGEST ? "COLUMNS" : text;
}

static bool paces_ramps(OptionId id) {
    return id == OPTION_FRAMES || id == OPTION_EASE || id == OPTION_HOLD || id == OPTION_BOUNCE;
}

// NULL for an option that is left out, as most defaults are: equal settings then give equal files
// however they are typed.
static const char *value_to_save(const Recipe *recipe, OptionId id) {
    const Option *option = &option_table[id];
    const char *text = recipe->of[id].text, *usual = option->shown.default_value;
    if (paces_ramps(id) && pixsort_recipe_find_ramp(recipe)) return text;
    if (option->shown.role > PIXSORT_ROLE_READER) return NULL;
    if (!text) return option->is_always_saved && recipe_allows(recipe, id) ? usual : NULL;
    bool is_usual = option->shown.type == PIXSORT_TYPE_WORD
                        ? recipe->of[id].word == recipe_default_word(recipe, id)
                        : usual && !strcmp(text, usual);
    return is_usual && !option->is_always_saved ? NULL : saved_text(recipe, id);
}

// The room that a text leaves for remarks: this file's, and a partial's.
enum { REMARK_BYTES = 128 };

enum {
    MOST_SAVED = 0
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a term of the sum
#define OPTION(id, name, group, role, ...) +(PIXSORT_ROLE_##role <= PIXSORT_ROLE_FILM)
#include "lib/options/options.def"
#undef OPTION
};

void pixsort_recipe_save(const Recipe *recipe, char text[PIXSORT_RECIPE_BYTES]) {
    _Static_assert(MOST_SAVED * 40 + RAMPS_BYTES < PIXSORT_RECIPE_BYTES - REMARK_BYTES,
                   "ramps aside, options and their values take under 40 on average");
    int used = snprintf(text, PIXSORT_RECIPE_BYTES, "pixsort %s", PIXSORT_VERSION);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const char *value = value_to_save(recipe ? recipe : &nothing_set, id);
        bool is_switch = option_table[id].shown.type == PIXSORT_TYPE_SWITCH;
        if (value)
            used += snprintf(text + used, PIXSORT_RECIPE_BYTES - used, " --%s%s%s", option_name(id),
                             is_switch ? "" : " ", is_switch ? "" : value);
    }
}

// Cuts the next word from the text. It is empty at the end.
static char *take_word(char **text) {
    char *word = *text, *end = word + strcspn(word, " ");
    *text = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static bool read_option(Recipe *recipe, char **text, Error *error) {
    const char *word = take_word(text);
    OptionId id;
    if (!option_named(word + 2, &id, error)) return FAIL(error, "there is no option %.100s", word);
    const pixsort_option *option = &option_table[id].shown;
    // A ramp is saved before what paces it.
    if (option->role > PIXSORT_ROLE_READER &&
        !(paces_ramps(id) && pixsort_recipe_find_ramp(recipe)))
        return FAIL(error, "%s is no part of a recipe", word);
    const char *value = option->type == PIXSORT_TYPE_SWITCH ? "" : take_word(text);
    return recipe_set(recipe, id, value, error) &&
           (option->type < PIXSORT_TYPE_TEXT || !strcmp(value, saved_text(recipe, id)) ||
            FAIL(error, "its %s names a file or the like, which a recipe may not", word));
}

static bool read_remarks(pixsort_history *history, pixsort_step *step, const char *text,
                         Error *error) {
    while (*text) {
        int partial = 0, cut = 0; // where each ends
        (void)sscanf(text, "(partial:%*1[ ]stopped%*1[ ]after%*1[ ]%*[0-9]%*1[ ]passes)%n",
                     &partial);
        if (!strncmp(text, CUT_REMARK, strlen(CUT_REMARK))) cut = strlen(CUT_REMARK);
        if (!partial && !cut)
            return FAIL(error, "'%.100s' is no option; a recipe reads like --radius 3 --seed 1",
                        text);
        step->is_partial |= partial > 0;
        history->is_cut |= cut > 0;
        text += partial + cut;
        text += *text == ' ';
    }
    return true;
}

static bool read_step(pixsort_history *history, char *text, Error *error) {
    pixsort_step *step = &history->steps[history->count++];
    bool is_ours = !strcmp(take_word(&text), "pixsort");
    const char *version = take_word(&text);
    if (!is_ours || !*version || strlen(version) >= sizeof step->version ||
        version[strspn(version, "0123456789.")])
        return FAIL(error, "a step does not start with pixsort and a version");
    memcpy(step->version, version, strlen(version));
    Recipe *recipe = step->recipe = recipe_create(NULL, error);
    bool ok = recipe;
    while (ok && !strncmp(text, "--", 2)) ok = read_option(recipe, &text, error);
    ok = ok && read_remarks(history, step, text, error) && recipe_check(recipe, NULL, error);
    if (!ok && strcmp(version, PIXSORT_VERSION) != 0)
        error_set_as(error, error->status, "%s (pixsort %s made it, and this is %s)",
                     error->message, version, PIXSORT_VERSION);
    if (!ok) return false;
    if (history->count > 1 &&
        (recipe_has(recipe, OPTION_ALLRGB) || recipe_has(recipe, OPTION_SHEET)))
        return FAIL(error, "only the first step can have --allrgb or --sheet");
    // Version 1 of the format left out its default key.
    return !recipe_has(recipe, OPTION_STREAK) || recipe_has(recipe, OPTION_BY) ||
           recipe_set(recipe, OPTION_BY, "lightness", error);
}

static bool read_steps(pixsort_history *history, const char *given, Error *error) {
    char text[PIXSORT_RECIPE_BYTES];
    if (snprintf(text, sizeof text, "%s", given) >= (int)sizeof text)
        return FAIL(error, "it is past the limit of %zu bytes", sizeof text - 1);
    for (const char *at = text; *at; at++)
        if (*at < ' ' || *at > '~') return FAIL(error, "it is not plain text");
    for (char *step = text, *next; step; step = next) {
        if ((next = strstr(step, NEXT_STEP))) {
            *next = '\0';
            next += strlen(NEXT_STEP);
        }
        if (history->count == PIXSORT_MAX_STEPS)
            return FAIL(error, "it is past the limit of %d steps", PIXSORT_MAX_STEPS);
        if (!read_step(history, step, error)) return false;
    }
    return true;
}

pixsort_history *history_read(const char *text, Error *error) {
    pixsort_history *history = allocate(1, sizeof *history, error);
    if (!history || read_steps(history, text, error)) return history;
    pixsort_history_free(history);
    return NULL;
}

void pixsort_history_free(pixsort_history *history) {
    for (uint32_t i = 0; history && i < history->count; i++)
        pixsort_recipe_free(history->steps[i].recipe);
    free(history);
}

void pixsort_history_add(const char *earlier, const Recipe *recipe,
                         char text[PIXSORT_RECIPE_BYTES]) {
    char step[PIXSORT_RECIPE_BYTES], whole[2 * PIXSORT_RECIPE_BYTES + REMARK_BYTES];
    pixsort_recipe_save(recipe, step);
    if (!earlier) earlier = "";
    pixsort_history *history = *earlier ? history_read(earlier, &(Error){0}) : NULL;
    uint32_t count = history ? history->count : 0;
    pixsort_history_free(history);
    const char *kept = count ? earlier : "";
    for (; count == PIXSORT_MAX_STEPS ||
           (count && strlen(kept) + strlen(step) >= PIXSORT_RECIPE_BYTES - REMARK_BYTES);
         count--)
        kept = count > 1 ? strstr(kept, NEXT_STEP) + strlen(NEXT_STEP) : "";
    (void)snprintf(whole, sizeof whole, "%s%s%s%s", kept, count ? NEXT_STEP : "", step,
                   *earlier && kept != earlier ? " " CUT_REMARK : "");
    memcpy(text, whole, strlen(whole) + 1);
}
