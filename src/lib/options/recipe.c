// Setting and getting a recipe's options.
#include "lib/options/options.h"

#include "lib/streak/streak.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const Recipe nothing_set;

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
    if (!recipe) return NULL;
    if (model) *recipe = *model;
    flow_memory_share(recipe->flow);
    bool ok = true;
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        Value *value = &recipe->of[id];
        if (!model) *value = default_of(id);
        if (value->text && !(value->text = copy_text(value->text, error))) ok = false;
    }
    if (ok) return recipe;
    pixsort_recipe_free(recipe);
    return NULL;
}

void pixsort_recipe_free(Recipe *recipe) {
    for (OptionId id = 0; recipe && id < OPTION_COUNT; id++) free(recipe->of[id].text);
    if (recipe) flow_memory_release(recipe->flow);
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
    char plain[RAMPS_BYTES];
    if (!unsets && !(text_is_ramp(option, text) ? ramp_read(recipe, id, text, &value, plain, error)
                                                : value_read(option, text, &value, error)))
        return false;
    if (id == OPTION_BLOCK && value.whole == 1 && !value.in_percent[0] && !value.is_ramp)
        value = default_of(id); // such tiles are pixels
    if (value.given) {
        if (!value.is_ramp) value_spell(option, &value, plain);
        if (!(value.text = copy_text(is_any_text(option) ? text : plain, error))) return false;
    }
    free(recipe->of[id].text);
    recipe->of[id] = value;
    return true;
}

bool recipe_set_array(Recipe *recipe, OptionId id, const pixsort_array *array, Error *error) {
    if (option_table[id].shown.type != PIXSORT_TYPE_ARRAY)
        return FAIL(error, "--%s takes no array; set it from text", option_name(id));
    if (id != OPTION_TARGET && id != OPTION_GUIDE && array->content != (id == OPTION_FEATURES))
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

uint32_t recipe_default_word(const Recipe *recipe, OptionId id) {
    // In a list of colours, a translucent one's place is no soft edge that is worth keeping.
    if (id == OPTION_TRANSLUCENT &&
        (recipe_has(recipe, OPTION_UNIQUE) || recipe_has(recipe, OPTION_REINDEX)))
        return PIXSORT_TRANSLUCENT_MOVE;
    if (id == OPTION_EASE && recipe->of[OPTION_MOTION].word == MOTION_TRAVEL) return EASE_SMOOTH;
    return default_of(id).word;
}

uint32_t recipe_word(const Recipe *recipe, OptionId id) {
    return recipe_has(recipe, id) ? recipe->of[id].word : recipe_default_word(recipe, id);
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
