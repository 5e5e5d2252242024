// Every option, stated once: the parser, --help and the shell completions all read this table.
#pragma once

#include <stdint.h>

// In the order that --help lists them.
typedef enum {
    OPTION_EFFORT,
    OPTION_RADIUS,
    OPTION_ITERS,
    OPTION_TIME,
    OPTION_REACH,
    OPTION_SPACE,
    OPTION_EDGES,
    OPTION_KERNEL,
    OPTION_TRANSLUCENT,
    OPTION_SEED,
    OPTION_SHUFFLE,
    OPTION_GUIDE,
    OPTION_LAYOUT,
    OPTION_REVERSE,
    OPTION_STRENGTH,
    OPTION_FINISH,
    OPTION_TARGET,
    OPTION_DITHER,
    OPTION_PROXIMITY,
    OPTION_STREAK,
    OPTION_CENTRE,
    OPTION_BY,
    OPTION_THRESHOLD,
    OPTION_BREAK_EDGES,
    OPTION_BREAK_RANDOM,
    OPTION_BREAK_WAVES,
    OPTION_BREAK_AT,
    OPTION_MAX_LENGTH,
    OPTION_UNSORTED,
    OPTION_MASK,
    OPTION_INVERT_MASK,
    OPTION_FADE,
    OPTION_INVERT_FADE,
    OPTION_FRAMING,
    OPTION_SHAPE,
    OPTION_FIT,
    OPTION_BLOCK,
    OPTION_SHEET,
    OPTION_CELL,
    OPTION_GAP,
    OPTION_SHEET_LIST,
    OPTION_FEATURES,
    OPTION_ALLRGB,
    OPTION_UNIQUE,
    OPTION_REINDEX,
    OPTION_COLUMNS,
    OPTION_SCALE,
    OPTION_METRIC,
    OPTION_SCALE_COLUMNS,
    OPTION_CHANNELS,
    OPTION_LABEL,
    OPTION_HEADER,
    OPTION_MISSING,
    OPTION_FLATTEN,
    OPTION_ANIMATE,
    OPTION_MOTION,
    OPTION_FRAMES,
    OPTION_FPS,
    OPTION_EASE,
    OPTION_HOLD,
    OPTION_BOUNCE,
    OPTION_OUT_DIR,
    OPTION_SEQUENCE,
    OPTION_SKIP_EXISTING,
    OPTION_FORCE,
    OPTION_SAVE_EVERY,
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_VERBOSE,
    OPTION_DEVICE,
    OPTION_SUBGROUPS,
    OPTION_TILE,
    OPTION_BUILD,
    OPTION_LIST_DEVICES,
    OPTION_VERIFY,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
} OptionId;

typedef enum { MOTION_SORT, MOTION_TRAVEL } Motion;

typedef enum {
    VALUE_NONE,
    VALUE_WORD,            // one of `words`
    VALUE_NUMBER,          // a whole number from `least` to `most`
    VALUE_WORD_OR_NUMBER,  // either of those
    VALUE_WORD_OR_DECIMAL, // one of `words`, or any finite number
    VALUE_LAYOUT,          // one of `words`, of which linear may have a colon and degrees
    VALUE_PATHS,           // one of `words`, or degrees
    VALUE_SHARE,           // a decimal above 0 and up to 1
    VALUE_SHARES,          // two from 0 to 1, with a colon between
    VALUE_POINT,           // two from -1 to 2, with a comma or a colon between
    VALUE_RANGE,           // a whole number, or two with a colon between
    VALUE_SECONDS,
    VALUE_TEXT,
    VALUE_FILE,
    VALUE_FOLDER,
} ValueKind;

typedef struct {
    const char *word;
    uint32_t meaning;
} OptionWord;

typedef struct {
    const char *heading;     // of the group that this option opens, if it opens one
    const char *name;        // without its dashes
    const char *placeholder; // for the value; a VALUE_WORD shows its words instead
    const OptionWord *words; // the default first, if there is one; ends with a null word
    const char *help;
    uint64_t least, most;
    ValueKind kind;
    char letter; // of the short form, if there is one
} Option;

extern const Option option_table[OPTION_COUNT];

// A meaning of --streak that is no pixsort_paths: lines at 90 degrees.
enum { PATHS_COLUMNS = 256 };

// An aid is a picture that an option names, and that serves every input of a batch.
typedef enum { AID_SHAPE, AID_MASK, AID_FADE, AID_GUIDE, AID_TARGET, AID_BREAKS, AID_COUNT } AidId;

extern const OptionId aid_options[AID_COUNT];

typedef struct {
    char text[64];
} WordList;

// The option's words, with `separator` between them.
WordList option_words(const Option *option, const char *separator);

// The word that has this meaning, which must be one of the option's.
const char *option_word(OptionId id, uint32_t meaning);
