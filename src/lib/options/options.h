// The table of options, and a recipe: a value for each of them.
#pragma once

#include "lib/engine.h"

typedef enum {
#define OPTION(id, ...) OPTION_##id,
#include "lib/options/options.def"
#undef OPTION
    OPTION_COUNT
} OptionId;

// The three lists of PIXSORT_FOR_ bits.
enum { SORT_KINDS = 0x1F, CELL_KINDS = 0x1F00, CONTENT_KINDS = 0x30000 };

typedef struct {
    pixsort_option shown;
    // Each list is NULL, or ends with OPTION_COUNT.
    const OptionId *needs; // one of these
    const OptionId *excludes;
    const char *why;      // it excludes them
    bool is_always_saved; // where it applies, even at its default
} Option;

extern const Option option_table[OPTION_COUNT];

static inline const char *option_name(OptionId id) { return option_table[id].shown.name; }

#define NO_WORD UINT32_MAX

// The words that no enum of pixsort.h numbers.
enum { STREAK_ROWS, STREAK_COLUMNS };
enum { MISSING_AUTO, MISSING_NONE };
enum { REUSE_EVEN };
enum { MOTION_SORT, MOTION_TRAVEL };
typedef enum { EASE_LINEAR, EASE_SMOOTH, EASE_IN, EASE_OUT } Ease;
typedef enum {
    FRAMING_CROP,   // its largest centred part that has the canvas's proportions fills the canvas
    FRAMING_PAD,    // all of it lies centred, between two bars
    FRAMING_STRETCH // all of it fills the canvas
} Framing;

// That of an option which is not given is its default, or else zero.
typedef struct {
    bool given;
    bool is_ramp;         // `text` then has its stops, and the rest is the greatest of them
    uint32_t word;        // its place among the option's words, or NO_WORD
    uint64_t whole, last; // `last` is the B of A:B or the H of an oblong WxH, else 0
    double decimals[2];   // degrees are from 0 to under 360, and then as they were typed
    bool in_percent[2];   // each decimal is then one; a length is 1 until recipe_fit_lengths
    char *text;           // NULL unless it is given
    pixsort_array array;  // checked, or else zero
} Value;

static inline pixsort_paths streak_paths(const Value *streak) {
    return streak->word == NO_WORD || streak->word <= STREAK_COLUMNS
               ? PIXSORT_PATHS_LINES
               : streak->word - STREAK_COLUMNS;
}

static inline bool layout_has_angle(uint32_t layout) {
    return layout == PIXSORT_LAYOUT_LINEAR || layout == PIXSORT_LAYOUT_BANDS;
}

enum { VALUE_BYTES = 64 }; // for a value that is not text or a name

// Reads all but `text` and `array`. Neither this nor the rest heeds the locale.
bool value_read(const pixsort_option *option, const char *text, Value *value, Error *error);
void value_spell(const pixsort_option *option, const Value *value, char text[VALUE_BYTES]);

typedef struct {
    char text[VALUE_BYTES / 2];
} Spelling;

Spelling spell_decimal(double number, int digits);

// The option's word in that place, or else the number.
Spelling spell_word(const pixsort_option *option, uint32_t word);

typedef struct pixsort_recipe {
    Value of[OPTION_COUNT];
    // Its target or guide is used as it stands: at the grid's size, and not laid on black.
    bool is_exact;
    // What a frame's recipe knows of its clip.
    bool has_changed[OPTION_COUNT]; // since the frame before
    uint32_t most_iters;            // in a ramp of them, or else 0
    FlowMemory *flow;               // which it shares with the other recipes of its clip, or NULL
} Recipe;

extern const Recipe nothing_set; // it lacks the defaults

// These are as pixsort.h describes them. The array has been checked.
Recipe *recipe_create(const Recipe *model, Error *error);
bool recipe_set(Recipe *recipe, OptionId id, const char *text, Error *error);
bool recipe_set_array(Recipe *recipe, OptionId id, const pixsort_array *array, Error *error);
bool recipe_check(const Recipe *recipe, const pixsort_array *input, Error *error);
pixsort_history *history_read(const char *text, Error *error);
void picture_name(const pixsort_array *picture, char name[PIXSORT_NAME_BYTES]); // for array_read

// A moment is a share of the way from the start to the end.
enum { MOMENT_BITS = 30, MOMENT_END = 1 << MOMENT_BITS, NO_MOMENT };

enum { RAMPS_BYTES = 1024 }; // for the texts of all of a recipe's ramps

bool text_is_ramp(const pixsort_option *option, const char *text);

// Reads a ramp that is to join the recipe, and gives its plainest spelling.
bool ramp_read(const Recipe *recipe, OptionId id, const char *text, Value *value,
               char plain[RAMPS_BYTES], Error *error);

// A copy with each ramp's value at that moment, and none of a film's options. `before` is the
// moment of the frame before, or NO_MOMENT.
Recipe *recipe_at(const Recipe *recipe, uint32_t moment, uint32_t before, Error *error);

// Turns the lengths that are in per cent into whole ones, for a picture of this size.
void recipe_fit_lengths(Recipe *recipe, uint32_t width, uint32_t height);

// Refuses a device that has no use for the other settings.
bool settings_check(const pixsort_settings *settings, Error *error);

bool option_named(const char *name, OptionId *id, Error *error);

static inline bool recipe_has(const Recipe *recipe, OptionId id) { return recipe->of[id].given; }

static inline bool recipe_names_array(const Recipe *recipe, OptionId id) {
    return option_table[id].shown.type == PIXSORT_TYPE_ARRAY && recipe_has(recipe, id) &&
           recipe->of[id].word == NO_WORD;
}

// For an option whose values have 32 bits.
static inline uint32_t recipe_count(const Recipe *recipe, OptionId id) {
    return (uint32_t)recipe->of[id].whole;
}

static inline bool recipe_sorts(const Recipe *recipe) {
    return !recipe_has(recipe, OPTION_ITERS) || recipe->of[OPTION_ITERS].whole;
}

// An option's word, where its default depends on other options.
uint32_t recipe_word(const Recipe *recipe, OptionId id);
uint32_t recipe_default_word(const Recipe *recipe, OptionId id);

// The PIXSORT_FOR_ bits of such a job. With no `input`, both of the contents may be set.
uint32_t recipe_kinds(const Recipe *recipe, const pixsort_array *input);

static inline pixsort_mode recipe_mode(const Recipe *recipe) {
    _Static_assert(PIXSORT_FOR_STREAKS == 1 << PIXSORT_MODE_STREAK,
                   "a mode is the place of its bit");
    return ceil_log2(recipe_kinds(recipe, NULL) & SORT_KINDS);
}

// Whether the option could be given beside the others.
bool recipe_allows(const Recipe *recipe, OptionId id);
