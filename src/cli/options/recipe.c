#include "cli/options/recipe.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void add(Recipe *recipe, OptionId id, const char *value) {
    size_t used = strlen(recipe->text);
    (void)snprintf(recipe->text + used, sizeof recipe->text - used, " --%s%s%s",
                   option_table[id].name, *value ? " " : "", value);
}

static void add_number(Recipe *recipe, OptionId id, uint64_t number) {
    char value[24];
    (void)snprintf(value, sizeof value, "%" PRIu64, number);
    add(recipe, id, value);
}

// A default, which here is 0, is left out: equal settings give equal files however they are
// typed.
static void add_word(Recipe *recipe, OptionId id, uint32_t meaning) {
    if (meaning) add(recipe, id, option_word(id, meaning));
}

static void add_switch(Recipe *recipe, const Command *command, OptionId id) {
    if (command->given[id]) add(recipe, id, "");
}

// Fifteen digits give back any decimal of up to fifteen that was typed.
static void add_decimal(Recipe *recipe, OptionId id, double number) {
    char value[24];
    (void)snprintf(value, sizeof value, "%.15g", number);
    add(recipe, id, value);
}

// A recipe gets pasted into a shell, so text that is not plain is left for the user to fill in.
static void add_columns(Recipe *recipe, OptionId id, const char *text) {
    if (!text) return;
    size_t plain = 0;
    while (isalnum((unsigned char)text[plain]) || (text[plain] && strchr("_-,:.", text[plain])))
        plain++;
    add(recipe, id, text[plain] || plain > 32 ? "COLUMNS" : text);
}

static void add_features(Recipe *recipe, const Command *command) {
    const TableOptions *table = &command->table;
    add(recipe, OPTION_FEATURES, "FILE");
    add_word(recipe, OPTION_METRIC, command->sort.metric);
    add_word(recipe, OPTION_SCALE_COLUMNS, command->sort.scale);
    add_columns(recipe, OPTION_CHANNELS, table->channels);
    add_columns(recipe, OPTION_LABEL, table->label);
    add_word(recipe, OPTION_HEADER, table->header);
    if (table->marks == MARKS_GIVEN)
        add_decimal(recipe, OPTION_MISSING, table->mark);
    else
        add_word(recipe, OPTION_MISSING, table->marks);
    add_switch(recipe, command, OPTION_FLATTEN);
}

static void add_tiles(Recipe *recipe, const Command *command) {
    if (command->given[OPTION_BLOCK]) add_number(recipe, OPTION_BLOCK, command->block);
    if (!command->sheet) return;
    add(recipe, OPTION_SHEET, "FILE");
    add_number(recipe, OPTION_CELL, command->style.cell);
    if (command->style.gap) add_number(recipe, OPTION_GAP, command->style.gap);
    if (command->features) add_features(recipe, command);
}

static void add_preparation(Recipe *recipe, const Command *command) {
    if (command->allrgb_bits) add_number(recipe, OPTION_ALLRGB, command->allrgb_bits);
    add_switch(recipe, command, OPTION_UNIQUE);
    add_switch(recipe, command, OPTION_REINDEX);
    if (command->columns) add_number(recipe, OPTION_COLUMNS, command->columns);
    for (AidId aid = 0; aid < AID_COUNT; aid++)
        if (command->aids[aid]) add(recipe, aid_options[aid], "FILE");
    add_switch(recipe, command, OPTION_FIT);
    add_switch(recipe, command, OPTION_INVERT_MASK);
    add_switch(recipe, command, OPTION_INVERT_FADE);
    add_word(recipe, OPTION_FRAMING, command->framing);
    add_switch(recipe, command, OPTION_SHUFFLE);
}

static void add_direction(Recipe *recipe, const pixsort_options *sort) {
    if (sort->layout == PIXSORT_LAYOUT_LINEAR) {
        char value[24];
        (void)snprintf(value, sizeof value, "%s:%g", option_word(OPTION_LAYOUT, sort->layout),
                       sort->angle);
        add(recipe, OPTION_LAYOUT, value);
    } else {
        add_word(recipe, OPTION_LAYOUT, sort->layout);
    }
    if (sort->reverse) add(recipe, OPTION_REVERSE, "");
    if (sort->has_strength && sort->strength != PIXSORT_DEFAULT_STRENGTH)
        add_number(recipe, OPTION_STRENGTH, sort->strength);
    add_word(recipe, OPTION_FINISH, sort->finish);
    if (sort->dither) add(recipe, OPTION_DITHER, "");
    if (sort->proximity) add_number(recipe, OPTION_PROXIMITY, sort->proximity);
}

static void add_pair(Recipe *recipe, OptionId id, double first, char separator, double second) {
    char value[48];
    (void)snprintf(value, sizeof value, "%.15g%c%.15g", first, separator, second);
    add(recipe, id, value);
}

static void add_streaks(Recipe *recipe, const pixsort_streaks *streaks, double angle) {
    if (angle != 0 && angle != 90)
        add_decimal(recipe, OPTION_STREAK, angle);
    else
        add(recipe, OPTION_STREAK,
            option_word(OPTION_STREAK, angle ? PATHS_COLUMNS : streaks->paths));
    if (streaks->has_centre && (streaks->centre_x != 0.5 || streaks->centre_y != 0.5))
        add_pair(recipe, OPTION_CENTRE, streaks->centre_x, ',', streaks->centre_y);
    add_word(recipe, OPTION_BY, streaks->key);
    if (streaks->has_threshold && (streaks->darkest != PIXSORT_DEFAULT_DARKEST ||
                                   streaks->lightest != PIXSORT_DEFAULT_LIGHTEST))
        add_pair(recipe, OPTION_THRESHOLD, streaks->darkest, ':', streaks->lightest);
    if (streaks->break_edges) add_decimal(recipe, OPTION_BREAK_EDGES, streaks->break_edges);
    if (streaks->break_random) add_number(recipe, OPTION_BREAK_RANDOM, streaks->break_random);
    if (streaks->break_waves) add_number(recipe, OPTION_BREAK_WAVES, streaks->break_waves);
    if (streaks->max_length) add_number(recipe, OPTION_MAX_LENGTH, streaks->max_length);
    if (streaks->unsorted) add_number(recipe, OPTION_UNSORTED, streaks->unsorted);
}

Recipe recipe_of(const Command *command, const pixsort_options *run) {
    const pixsort_options *sort = &command->sort;
    Recipe recipe = {"pixsort " PIXSORT_VERSION};
    add_tiles(&recipe, command);
    add_preparation(&recipe, command);
    if (sort->streaks) add_streaks(&recipe, sort->streaks, sort->angle);
    add_direction(&recipe, sort);
    if (sort->mode == PIXSORT_MODE_FIXED) add_number(&recipe, OPTION_RADIUS, sort->radius);
    if (sort->mode == PIXSORT_MODE_RANGE) {
        char range[24];
        (void)snprintf(range, sizeof range, "%u:%u", sort->radius, sort->last_radius);
        add(&recipe, OPTION_RADIUS, range);
    }
    if (run->has_iters)
        add_number(&recipe, OPTION_ITERS, run->iters);
    else if (sort->mode != PIXSORT_MODE_FIXED && !sort->streaks)
        add(&recipe, OPTION_EFFORT, option_word(OPTION_EFFORT, sort->effort));
    if (sort->has_reach) add_number(&recipe, OPTION_REACH, sort->reach);
    add_word(&recipe, OPTION_SPACE, sort->space);
    add_word(&recipe, OPTION_EDGES, sort->edges);
    add_word(&recipe, OPTION_KERNEL, sort->window);
    if (sort->translucent != command_default_translucent(command))
        add(&recipe, OPTION_TRANSLUCENT, option_word(OPTION_TRANSLUCENT, sort->translucent));
    if (command->given[OPTION_SEQUENCE]) add(&recipe, OPTION_SEQUENCE, "");
    add_number(&recipe, OPTION_SEED, sort->seed);
    if (command->scale > 1) add_number(&recipe, OPTION_SCALE, command->scale);
    return recipe;
}

const char *recipe_options(const char *text) {
    const char *first = strstr(text, "--");
    return first ? first : "";
}
