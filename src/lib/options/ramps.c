// Ramps: values such as 0..90, which change over a clip. A recipe keeps only a ramp's text. A
// moment's value is spelt and then set like any other, so it cannot be one that a user could not
// type.
#include "lib/options/options.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BETWEEN_STOPS ".."

typedef struct {
    Value stops[PIXSORT_MAX_STOPS]; // an angle's first decimal is as it was typed, of any turns
    uint32_t count;
} Ramp;

bool text_is_ramp(const pixsort_option *option, const char *text) {
    return option->type < PIXSORT_TYPE_TEXT && strstr(text, BETWEEN_STOPS);
}

// After linear:0, a bare 90 stands for linear:90.
static bool read_stop(const pixsort_option *option, const char *text, size_t length, Ramp *ramp,
                      Error *error) {
    bool is_layout = option->type == PIXSORT_TYPE_DIRECTION,
         is_bare = is_layout && ramp->count && strspn(text, "0123456789+-.");
    char own[RAMPS_BYTES + VALUE_BYTES];
    (void)snprintf(own, sizeof own, "%s%s%.*s",
                   is_bare ? spell_word(option, ramp->stops[0].word).text : "", is_bare ? ":" : "",
                   (int)length, text);
    Value *stop = &ramp->stops[ramp->count++];
    if (!value_read(option, own, stop, error)) return false;
    if (!is_layout && option->type != PIXSORT_TYPE_DEGREES) return true;
    if (is_layout ? !layout_has_angle(stop->word) : streak_paths(stop) != PIXSORT_PATHS_LINES)
        return FAIL(error, "--%s %.100s has no angle to change; a ramp reads like %s", option->name,
                    own, is_layout ? "linear:0..90" : "0..90");
    stop->decimals[0] = stop->decimals[1];
    if (!is_layout) stop->word = NO_WORD;
    return true;
}

static bool read_stops(const pixsort_option *option, const char *text, Ramp *ramp, Error *error) {
    ramp->count = 0;
    for (const char *at = text, *end; at; at = end ? end + strlen(BETWEEN_STOPS) : NULL) {
        end = strstr(at, BETWEEN_STOPS);
        size_t length = end ? (size_t)(end - at) : strlen(at);
        if (!length)
            return FAIL(error, "--%s takes a stop on each side of .., as in A..B..C, not '%.100s'",
                        option->name, text);
        if (ramp->count == PIXSORT_MAX_STOPS)
            return FAIL(error, "--%s has a ramp of over %d stops; give fewer", option->name,
                        PIXSORT_MAX_STOPS);
        if (!read_stop(option, at, length, ramp, error)) return false;
    }
    return true;
}

// Nothing is the same in either unit.
static void give_zeros_a_unit(Ramp *ramp) {
    bool in_percent = false;
    for (const Value *stop = ramp->stops; stop < ramp->stops + ramp->count; stop++)
        in_percent |= stop->in_percent[0] && stop->decimals[0] > 0;
    for (Value *stop = ramp->stops; stop < ramp->stops + ramp->count; stop++)
        if (stop->in_percent[0] ? stop->decimals[0] == 0 : !stop->whole) {
            stop->in_percent[0] = in_percent;
            stop->whole = in_percent;
        }
}

static bool falls(const Value *pair) { return pair->decimals[0] > pair->decimals[1]; }

// NULL if there is a way from one stop to the other in small steps.
static const char *find_gap(const pixsort_option *option, const Value *from, const Value *to) {
    if (from->word != to->word) return "changes its layout; keep to linear, or to bands";
    if (!from->last != !to->last)
        return "mixes R and A:B, which are different sorts; write every stop one way";
    if (memcmp(from->in_percent, to->in_percent, sizeof to->in_percent) != 0)
        return "mixes per cent with plain numbers; write every stop in one unit";
    if (option->type == PIXSORT_TYPE_INTERVAL && falls(from) != falls(to))
        return "has ends that cross, where what is sorted would flip at once; put the lower end "
               "first in every stop, or in none";
    return NULL;
}

static bool read_ramp(const pixsort_option *option, const char *text, Ramp *ramp, Error *error) {
    if (!read_stops(option, text, ramp, error)) return false;
    if (option->type == PIXSORT_TYPE_LENGTH) give_zeros_a_unit(ramp);
    for (uint32_t i = 1; i < ramp->count; i++) {
        const char *gap = find_gap(option, &ramp->stops[i - 1], &ramp->stops[i]);
        if (gap) return FAIL(error, "--%s %.100s %s", option->name, text, gap);
    }
    return true;
}

static bool refuse_length(const pixsort_option *option, Error *error) {
    return FAIL(error, "--%s takes the ramps past %d characters in all; give fewer stops or digits",
                option->name, RAMPS_BYTES - 1);
}

bool ramp_read(const Recipe *recipe, OptionId id, const char *text, Value *value,
               char plain[RAMPS_BYTES], Error *error) {
    const pixsort_option *option = &option_table[id].shown;
    if (!option->takes_ramp)
        return FAIL(error, "--%s cannot change over time; give it one value, not the ramp '%.100s'",
                    option->name, text);
    if (strlen(text) >= RAMPS_BYTES) return refuse_length(option, error);
    Ramp ramp;
    if (!read_ramp(option, text, &ramp, error)) return false;
    size_t room = RAMPS_BYTES, used = 0;
    for (OptionId other = 0; other < OPTION_COUNT; other++)
        if (other != id && recipe->of[other].is_ramp) room -= strlen(recipe->of[other].text);
    *value = ramp.stops[0];
    for (const Value *stop = ramp.stops; stop < ramp.stops + ramp.count; stop++) {
        char own[VALUE_BYTES];
        value_spell(option, stop, own);
        used += snprintf(plain + used, room - used, "%s%s", used ? BETWEEN_STOPS : "", own);
        if (used >= room) return refuse_length(option, error);
        if (stop->whole > value->whole || stop->decimals[0] > value->decimals[0]) *value = *stop;
    }
    value->is_ramp = true;
    return true;
}

// Neither of these two ever falls as `from` or `to` rises, so a pair's ends stay in their order.

static uint64_t mix_wholes(uint64_t from, uint64_t to, uint32_t moment) {
    uint64_t rest = MOMENT_END - moment;
    return from / MOMENT_END * rest + to / MOMENT_END * moment +
           (from % MOMENT_END * rest + to % MOMENT_END * moment + MOMENT_END / 2) / MOMENT_END;
}

// To the millionth. Each operation is one that IEEE 754 defines exactly.
static double mix_decimals(double from, double to, uint32_t moment) {
    double share = (double)moment / MOMENT_END, early = from * (1 - share), late = to * share;
    double mixed = round((early + late) * 1e6) / 1e6;
    return MAX(MIN(from, to), MIN(mixed, MAX(from, to)));
}

static void spell_moment(const pixsort_option *option, const Ramp *ramp, uint32_t moment,
                         char text[VALUE_BYTES]) {
    uint64_t along = (uint64_t)moment * (ramp->count - 1);
    const Value *from = &ramp->stops[along / MOMENT_END], *to = from + 1;
    Value value = *from;
    uint32_t within = along % MOMENT_END;
    if (within) {
        value.whole = mix_wholes(from->whole, to->whole, within);
        value.last = mix_wholes(from->last, to->last, within);
        for (size_t end = 0; end < COUNT_OF(value.decimals); end++)
            value.decimals[end] = mix_decimals(from->decimals[end], to->decimals[end], within);
    }
    value_spell(option, &value, text);
}

static bool settle(Recipe *recipe, OptionId id, uint32_t moment, uint32_t before, Error *error) {
    const pixsort_option *option = &option_table[id].shown;
    if (option->role == PIXSORT_ROLE_FILM) return recipe_set(recipe, id, NULL, error);
    if (!recipe->of[id].is_ramp) return true;
    Ramp ramp;
    if (!read_ramp(option, recipe->of[id].text, &ramp, error)) return false;
    char text[VALUE_BYTES], earlier[VALUE_BYTES] = "";
    spell_moment(option, &ramp, moment, text);
    if (before != NO_MOMENT) spell_moment(option, &ramp, before, earlier);
    recipe->has_changed[id] = strcmp(text, earlier) != 0;
    if (id == OPTION_ITERS) recipe->most_iters = recipe_count(recipe, id);
    return recipe_set(recipe, id, text, error);
}

Recipe *recipe_at(const Recipe *recipe, uint32_t moment, uint32_t before, Error *error) {
    Recipe *copy = recipe_create(recipe, error);
    for (OptionId id = 0; copy && id < OPTION_COUNT; id++)
        if (!settle(copy, id, moment, before, error)) {
            pixsort_recipe_free(copy);
            return NULL;
        }
    return copy;
}

const char *pixsort_recipe_find_ramp(const Recipe *recipe) {
    for (OptionId id = 0; recipe && id < OPTION_COUNT; id++)
        if (recipe->of[id].is_ramp) return option_name(id);
    return NULL;
}
