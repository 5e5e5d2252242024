// The entry points that take options in a struct. Each field is spelled as a user would type it and
// set in a recipe, so that the table of options checks it.
#include "base/array.h"
#include "lib/api/arguments.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT = 17 }; // digits, which give back any double

// A field that holds a word, a switch or a count. Zero leaves the option unset, unless it has a
// flag.
typedef struct {
    OptionId id;
    uint32_t value;
    const uint32_t *flag;
} Field;

static bool check_flag(uint32_t flag, bool has_value, OptionId id, Error *error) {
    return flag == 1 || (!flag && !has_value) ||
           FAIL(error, "has_%s must be 1 to give --%s, and else 0", option_name(id),
                option_name(id));
}

static bool set_fields(Recipe *recipe, const Field *fields, size_t count, Error *error) {
    for (const Field *field = fields; field < fields + count; field++) {
        const pixsort_option *option = &option_table[field->id].shown;
        bool is_on = option->type == PIXSORT_TYPE_SWITCH && field->value == 1;
        if ((field->flag && !check_flag(*field->flag, field->value, field->id, error)) ||
            ((field->flag ? *field->flag : field->value) &&
             !recipe_set(recipe, field->id, is_on ? "yes" : spell_word(option, field->value).text,
                         error)))
            return false;
    }
    return true;
}

static bool set_joined(Recipe *recipe, OptionId id, Spelling first, Spelling second, Error *error) {
    char text[VALUE_BYTES];
    (void)snprintf(text, sizeof text, "%s:%s", first.text, second.text);
    return recipe_set(recipe, id, text, error);
}

static bool set_pair(Recipe *recipe, OptionId id, uint32_t flag, double first, double second,
                     Error *error) {
    return check_flag(flag, first != 0 || second != 0, id, error) &&
           (!flag || set_joined(recipe, id, spell_decimal(first, EXACT),
                                spell_decimal(second, EXACT), error));
}

// An angle beside a word that takes none is refused as that would be if it were typed.
static bool set_direction(Recipe *recipe, OptionId id, uint32_t word, double angle, Error *error) {
    Spelling name = spell_word(&option_table[id].shown, word),
             degrees = spell_decimal(angle, EXACT);
    if (fabs(angle) > PIXSORT_MAX_ANGLE)
        return FAIL(error, "angle is %s; it must be within %d degrees either way", degrees.text,
                    PIXSORT_MAX_ANGLE);
    if (id == OPTION_STREAK && word == STREAK_ROWS)
        return recipe_set(recipe, id, degrees.text, error);
    return angle != 0 ? set_joined(recipe, id, name, degrees, error)
                      : !word || recipe_set(recipe, id, name.text, error);
}

// A byte a cell is a grey picture.
static bool set_bytes(Recipe *recipe, OptionId id, const uint8_t *bytes, const pixsort_array *like,
                      Error *error) {
    pixsort_array grey = {sizeof grey, bytes, .width = like->width, .height = like->height,
                          .channels = 1};
    return !bytes || recipe_set_array(recipe, id, &grey, error);
}

static bool set_streaks(Recipe *recipe, const pixsort_options *options, const pixsort_array *like,
                        Error *error) {
    pixsort_streaks s;
    if (!ARGUMENT_COPY(pixsort_streaks, unsorted, options->streaks, &s, error)) return false;
    const Field fields[] = {{OPTION_BY, s.key, &(const uint32_t){1}}, // zero is lightness

                            {OPTION_BREAK_RANDOM, s.break_random, NULL},
                            {OPTION_BREAK_WAVES, s.break_waves, NULL},
                            {OPTION_MAX_LENGTH, s.max_length, NULL},
                            {OPTION_UNSORTED, s.unsorted, NULL}};
    return argument_within(s.paths, 0, PIXSORT_PATHS_FLOW, "paths", error) &&
           set_direction(recipe, OPTION_STREAK, s.paths ? s.paths + STREAK_COLUMNS : STREAK_ROWS,
                         options->angle, error) &&
           set_fields(recipe, fields, COUNT_OF(fields), error) &&
           set_pair(recipe, OPTION_THRESHOLD, s.has_threshold, s.darkest, s.lightest, error) &&
           set_pair(recipe, OPTION_CENTRE, s.has_centre, s.centre_x, s.centre_y, error) &&
           (s.break_edges == 0 || recipe_set(recipe, OPTION_BREAK_EDGES,
                                             spell_decimal(s.break_edges, EXACT).text, error)) &&
           set_bytes(recipe, OPTION_BREAK_AT, s.break_map, like, error);
}

// Without `reads`, an option that is wanted only gets a name, as its array may not exist yet.
static bool set_picture(Recipe *recipe, OptionId id, const pixsort_array *given, bool is_wanted,
                        bool reads, const pixsort_array *like, Error *error) {
    pixsort_array array = {.content = id == OPTION_TARGET && like->content};
    if (reads && given && !argument_array(given, &array, error))
        return FAIL(error, "%s: %s", option_name(id), error->message);
    return (!given && !is_wanted) || recipe_set_array(recipe, id, &array, error);
}

static bool set_options(Recipe *recipe, const pixsort_options *o, const pixsort_array *like,
                        bool reads, Error *error) {
    const Field fields[] = {
        {OPTION_EFFORT, o->effort, NULL},
        {OPTION_ITERS, o->iters, &o->has_iters},
        {OPTION_REACH, MIN(o->reach, PIXSORT_MAX_SIDE), &o->has_reach}, // no side is longer
        {OPTION_SPACE, o->space, NULL},
        {OPTION_EDGES, o->edges, NULL},
        {OPTION_KERNEL, o->window, NULL},
        {OPTION_TRANSLUCENT, o->translucent, NULL},
        {OPTION_REVERSE, o->reverse, NULL},
        {OPTION_STRENGTH, o->strength, &o->has_strength},
        {OPTION_FINISH, o->finish, NULL},
        {OPTION_DITHER, o->dither, NULL},
        {OPTION_PROXIMITY, o->proximity, NULL},
        {OPTION_METRIC, o->metric, NULL},
        {OPTION_SCALE_COLUMNS, o->scale, NULL},
        {OPTION_RADIUS, o->last_radius ? 0 : o->radius, NULL},
    };
    char seed[VALUE_BYTES];
    (void)snprintf(seed, sizeof seed, "%" PRIu64, o->seed);
    bool has_streaks = o->mode == PIXSORT_MODE_STREAK || o->streaks;
    recipe->is_exact = true;
    return set_fields(recipe, fields, COUNT_OF(fields), error) &&
           recipe_set(recipe, OPTION_SEED, seed, error) &&
           (!like->content || recipe_set(recipe, OPTION_MISSING, "none", error)) &&
           (!o->last_radius || set_joined(recipe, OPTION_RADIUS, spell_decimal(o->radius, EXACT),
                                          spell_decimal(o->last_radius, EXACT), error)) &&
           set_direction(recipe, OPTION_LAYOUT, o->layout, has_streaks ? 0 : o->angle, error) &&
           (!has_streaks || set_streaks(recipe, o, like, error)) &&
           set_bytes(recipe, OPTION_FADE, o->fade, like, error) &&
           set_picture(recipe, OPTION_TARGET, o->target, o->mode == PIXSORT_MODE_TARGET, reads,
                       like, error) &&
           set_picture(recipe, OPTION_GUIDE, o->guide, !reads && o->has_strength && !o->layout,
                       reads, like, error);
}

// `mode` only repeats what the other fields imply.
static bool check_mode(const Recipe *recipe, uint32_t mode, Error *error) {
    static const char *const names[] = {"FULL", "RANGE", "FIXED", "TARGET", "STREAK"};
    return argument_within(mode, 0, PIXSORT_MODE_STREAK, "mode", error) &&
           (recipe_mode(recipe) == mode ||
            FAIL(error,
                 "mode is PIXSORT_MODE_%s, but radius, last_radius, target and streaks ask for "
                 "PIXSORT_MODE_%s; make them agree",
                 names[mode], names[recipe_mode(recipe)]));
}

// `like` is checked. If it has no samples, the options give its content. NULL on failure.
static Recipe *recipe_of(const pixsort_options *given, pixsort_array *like, bool reads,
                         Error *error) {
    pixsort_options options;
    if (!ARGUMENT_COPY(pixsort_options, translucent, given, &options, error) ||
        !argument_within(options.reserved | options.reserved_too, 0, 0, "a reserved field", error))
        return NULL;
    uint32_t channels = options.number_channels;
    if (!like->samples) {
        like->content = channels != 0;
        like->channels = channels;
    } else if (channels && (!like->content || channels != like->channels)) {
        error_set(error, "number_channels is %u, but the array has no such items; leave it zero",
                  channels);
        return NULL;
    }
    Recipe *recipe = recipe_create(NULL, error);
    if (recipe && set_options(recipe, &options, like, reads, error) &&
        check_mode(recipe, options.mode, error) && recipe_check(recipe, like, error))
        return recipe;
    pixsort_recipe_free(recipe);
    return NULL;
}

pixsort_status pixsort_check_size(const pixsort_context *context, const pixsort_options *options,
                                  uint32_t width, uint32_t height, pixsort_error *error) {
    Error own;
    pixsort_array like = {sizeof like, .width = width, .height = height};
    Recipe *recipe = recipe_of(options, &like, false, &own);
    bool ok = recipe && argument_given(context || !recipe_needs_device(recipe), "context", &own) &&
              !pixsort_recipe_check_size(recipe, context, &like, 1, &own);
    pixsort_recipe_free(recipe);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_prepare(pixsort_context *context, const pixsort_options *options,
                               uint32_t width, uint32_t height, pixsort_error *error) {
    Error own;
    pixsort_array like = {sizeof like, .width = width, .height = height};
    Recipe *recipe = recipe_of(options, &like, false, &own);
    bool ok = recipe && !pixsort_recipe_prepare(recipe, context, &like, 1, &own);
    pixsort_recipe_free(recipe);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_job_create(const pixsort_array *array, const pixsort_options *options,
                                  pixsort_job **job, pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Recipe *recipe = NULL;
    if (job) *job = NULL;
    bool ok = argument_given(job, "job", &own) && argument_array(array, &checked, &own) &&
              (recipe = recipe_of(options, &checked, true, &own)) &&
              (*job = job_make(recipe, &checked, 1, &own));
    if (ok) cells_free(&(*job)->cells);
    pixsort_recipe_free(recipe);
    return conclude(ok, &own, error);
}

pixsort_status pixsort_sort(pixsort_context *context, const pixsort_array *array,
                            const pixsort_options *options, uint32_t *origins,
                            pixsort_error *error) {
    pixsort_job *job = NULL;
    pixsort_status status = pixsort_job_create(array, options, &job, error);
    if (!status) status = pixsort_job_run(job, context, NULL, NULL, origins, NULL, error);
    pixsort_job_free(job);
    return status;
}

pixsort_status pixsort_find_movable(const pixsort_array *array, const pixsort_options *options,
                                    uint8_t *movable, pixsort_error *error) {
    Error own;
    pixsort_array checked;
    Recipe *recipe = NULL;
    Cells cells = {0};
    bool ok = argument_array(array, &checked, &own) &&
              (recipe = recipe_of(options, &checked, false, &own)) &&
              argument_given(movable, "movable", &own) &&
              cells_make(&cells, recipe, &checked, 1, &own) &&
              job_find_movable(&cells, recipe, movable, &own);
    cells_free(&cells);
    pixsort_recipe_free(recipe);
    return conclude(ok, &own, error);
}
