// Setting a recipe's options, and saving and loading them as text.
#include "lib/options/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Recipe nothing_set;

static char *copy_text(const char *text, Error *error) {
    char *copy = allocate(strlen(text) + 1, 1, error);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

static Value default_of(OptionId id) {
    const pixsort_option *option = &option_table[id].shown;
    Value value = {0};
    Error never;
    if (option->default_value) value_read(option, option->default_value, &value, &never);
    value.given = false;
    return value;
}

Recipe *recipe_create(const Recipe *model, Error *error) {
    Recipe *recipe = allocate(1, sizeof *recipe, error);
    for (OptionId id = 0; recipe && id < OPTION_COUNT; id++) {
        Value *value = &recipe->of[id];
        *value = model ? model->of[id] : default_of(id);
        if (!value->text || (value->text = copy_text(value->text, error))) continue;
        pixsort_recipe_free(recipe);
        return NULL;
    }
    if (recipe && model) recipe->is_exact = model->is_exact;
    return recipe;
}

void pixsort_recipe_free(Recipe *recipe) {
    for (OptionId id = 0; recipe && id < OPTION_COUNT; id++) free(recipe->of[id].text);
    free(recipe);
}

bool option_named(const char *name, OptionId *id, Error *error) {
    const pixsort_option *option = pixsort_option_find(name);
    if (option) {
        *id = (OptionId)((const Option *)option - option_table);
        return true;
    }
    if ((option = pixsort_option_nearest(name)))
        return FAIL(error, "unknown option '%.100s'; did you mean %s?", name, option->name);
    return FAIL(error, "unknown option '%.100s'; pixsort_option_at lists them", name ? name : "");
}

static bool is_any_text(const pixsort_option *option) { return option->type >= PIXSORT_TYPE_TEXT; }

bool recipe_set(Recipe *recipe, OptionId id, const char *text, Error *error) {
    const pixsort_option *option = &option_table[id].shown;
    Value value = default_of(id);
    bool unsets = !text || (option->type == PIXSORT_TYPE_SWITCH && !strcmp(text, "no"));
    if (!unsets && !value_read(option, text, &value, error)) return false;
    if (id == OPTION_BLOCK && value.whole == 1 && !value.in_percent[0])
        value = default_of(id); // such tiles are pixels
    if (value.given) {
        char plain[VALUE_BYTES];
        value_spell(option, &value, plain);
        if (!(value.text = copy_text(is_any_text(option) ? text : plain, error))) return false;
    }
    free(recipe->of[id].text);
    recipe->of[id] = value;
    return true;
}

bool recipe_set_array(Recipe *recipe, OptionId id, const pixsort_array *array, Error *error) {
    if (option_table[id].shown.type != PIXSORT_TYPE_ARRAY)
        return FAIL(error, "--%s takes no array; set it from text", option_name(id));
    if (id != OPTION_TARGET && array->content != (id == OPTION_FEATURES))
        return FAIL(error, "--%s takes %s; give that", option_name(id),
                    array->content ? "a picture" : "a table of numbers");
    if (!recipe_names_array(recipe, id) && !recipe_set(recipe, id, "FILE", error)) return false;
    recipe->of[id].array = *array;
    return true;
}

// One that is above 0% stays above 0, and a radius that shrinks never grows.
void recipe_fit_lengths(Recipe *recipe, uint32_t width, uint32_t height) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        pixsort_type type = option_table[id].shown.type;
        if (type != PIXSORT_TYPE_LENGTH && type != PIXSORT_TYPE_LENGTHS) continue;
        Value *value = &recipe->of[id];
        uint64_t *ends[] = {&value->whole, &value->last};
        for (size_t end = 0; end < COUNT_OF(ends); end++) {
            double percent = value->decimals[end];
            if (value->in_percent[end])
                *ends[end] = MAX(lround(percent * MAX(width, height) / 100), percent > 0);
        }
        if (value->in_percent[0]) value->whole = MAX(value->whole, value->last);
        value->last = MIN(value->last, value->whole);
    }
}

int pixsort_recipe_names_array(const Recipe *recipe, const char *name) {
    OptionId id;
    Error unheard;
    return recipe && option_named(name, &id, &unheard) && recipe_names_array(recipe, id);
}

const char *pixsort_recipe_get(const Recipe *recipe, const char *name) {
    OptionId id;
    Error unheard;
    return recipe && option_named(name, &id, &unheard) ? recipe->of[id].text : NULL;
}

int pixsort_recipe_allows(const Recipe *recipe, const char *name) {
    OptionId id;
    Error unheard;
    return option_named(name, &id, &unheard) && recipe_allows(recipe ? recipe : &nothing_set, id);
}

static uint32_t default_word(const Recipe *recipe, OptionId id) {
    // In a list of colours, a translucent one's place is no soft edge that is worth keeping.
    if (id == OPTION_TRANSLUCENT &&
        (recipe_has(recipe, OPTION_UNIQUE) || recipe_has(recipe, OPTION_REINDEX)))
        return PIXSORT_TRANSLUCENT_MOVE;
    if (id == OPTION_EASE && recipe->of[OPTION_MOTION].word == MOTION_TRAVEL) return EASE_SMOOTH;
    return default_of(id).word;
}

uint32_t recipe_word(const Recipe *recipe, OptionId id) {
    return recipe_has(recipe, id) ? recipe->of[id].word : default_word(recipe, id);
}

void pixsort_recipe_settings(const Recipe *recipe, pixsort_settings *settings) {
    if (!recipe || !settings) return;
    static const pixsort_device_choice named[] = {PIXSORT_DEVICE_GPU, PIXSORT_DEVICE_CPU,
                                                  PIXSORT_DEVICE_BUILTIN, PIXSORT_DEVICE_OPENCL};
    const Value *device = &recipe->of[OPTION_DEVICE];
    uint32_t tile = recipe->of[OPTION_TILE].word;
    settings->device = !device->given            ? PIXSORT_DEVICE_ANY
                       : device->word == NO_WORD ? PIXSORT_DEVICE_INDEX
                                                 : named[device->word];
    settings->device_index = recipe_count(recipe, OPTION_DEVICE);
    settings->subgroups = recipe->of[OPTION_SUBGROUPS].word;
    settings->tile = tile <= PIXSORT_TILE_OFF ? tile : 2U << tile;
    settings->build = recipe->of[OPTION_BUILD].word;
}

// A recipe gets pasted into a shell, so a name, or text that is not plain, is left to be filled in.
static const char *saved_text(const pixsort_option *option, const char *text) {
    enum { LONGEST = 32 };
    if (!is_any_text(option)) return text;
    if (option->type != PIXSORT_TYPE_TEXT) return "FILE";
    size_t plain =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-,:.");
    return text[plain] || plain > LONGEST ? "COLUMNS" : text;
}

// NULL for an option that is left out, as most defaults are: equal settings then give equal files
// however they are typed.
static const char *value_to_save(const Recipe *recipe, OptionId id) {
    const Option *option = &option_table[id];
    const char *text = recipe->of[id].text, *usual = option->shown.default_value;
    if (option->shown.role > PIXSORT_ROLE_READER) return NULL;
    if (recipe_names_array(recipe, id)) return saved_text(&option->shown, text);
    if (option->is_always_saved) return text ? text : recipe_allows(recipe, id) ? usual : NULL;
    if (!text) return NULL;
    bool is_usual = option->shown.type == PIXSORT_TYPE_WORD
                        ? recipe->of[id].word == default_word(recipe, id)
                        : usual && !strcmp(text, usual);
    return is_usual ? NULL : saved_text(&option->shown, text);
}

void pixsort_recipe_save(const Recipe *recipe, char text[PIXSORT_RECIPE_BYTES]) {

    _Static_assert(OPTION_COUNT * 48 < PIXSORT_RECIPE_BYTES, "no option takes 48 with its value");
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
    static const char spaces[] = " \t\r\n";
    char *word = *text + strspn(*text, spaces), *end = word + strcspn(word, spaces);
    *text = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

// A partial's recipe ends in a remark in brackets.
static bool load_words(Recipe *recipe, char *text, Error *error) {
    char *word = take_word(&text);
    if (!strcmp(word, "pixsort")) word = take_word(&text);
    if (*word >= '0' && *word <= '9') word = take_word(&text); // the version
    for (OptionId id; *word && *word != '('; word = take_word(&text)) {
        if (strncmp(word, "--", 2) != 0)
            return FAIL(error, "'%.100s' is no option; a recipe reads like --radius 3 --seed 1",
                        word);
        if (!option_named(word + 2, &id, error)) return false;
        const Option *option = &option_table[id];
        if (option->shown.role > PIXSORT_ROLE_FILM)
            return FAIL(error, "%s is no part of a saved recipe; set it by itself", word);
        const char *value = option->shown.type == PIXSORT_TYPE_SWITCH ? "" : take_word(&text);
        // Such a default was never asked for, and must not stand in the way of other options.
        if (option->is_always_saved && !strcmp(value, option->shown.default_value)) value = NULL;
        if (!recipe_set(recipe, id, value, error)) return false;
    }
    return true;
}

static bool load_text(Recipe *recipe, const char *text, Error *error) {
    char *words = copy_text(text, error);
    bool ok = words && load_words(recipe, words, error);
    free(words);
    return ok;
}

// A trial comes first, so that a refused text leaves the recipe as it was.
bool recipe_load(Recipe *recipe, const char *text, Error *error) {
    Recipe *trial = recipe_create(NULL, error);
    bool ok = trial && load_text(trial, text, error) && load_text(recipe, text, error);
    pixsort_recipe_free(trial);
    return ok;
}
