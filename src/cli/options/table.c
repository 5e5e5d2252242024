#include "cli/options/table.h"

#include "base/image.h"
#include "formats/table.h"
#include "lib/cells/framing.h"
#include "lib/cells/layout.h"
#include "lib/cells/tiles.h"
#include "lib/motion/timeline.h"
#include "pixsort.h"

#include <stdio.h>
#include <string.h>

// clang-format off
static const OptionWord efforts[] = {
    {"normal", PIXSORT_EFFORT_NORMAL}, {"fast", PIXSORT_EFFORT_FAST}, {"best", PIXSORT_EFFORT_BEST}, {0}};
static const OptionWord spaces[] = {
    {"lab", PIXSORT_SPACE_LAB}, {"oklab", PIXSORT_SPACE_OKLAB}, {"rgb", PIXSORT_SPACE_RGB}, {0}};
static const OptionWord edges[] = {
    {"neutral", PIXSORT_EDGES_NEUTRAL}, {"dark", PIXSORT_EDGES_DARK}, {"wrap", PIXSORT_EDGES_WRAP}, {0}};
static const OptionWord windows[] = {{"disc", PIXSORT_WINDOW_DISC}, {"box", PIXSORT_WINDOW_BOX}, {0}};
static const OptionWord translucents[] = {
    {"auto", PIXSORT_TRANSLUCENT_AUTO}, {"keep", PIXSORT_TRANSLUCENT_KEEP}, {"move", PIXSORT_TRANSLUCENT_MOVE}, {0}};
static const OptionWord layouts[] = {
    {"auto", PIXSORT_LAYOUT_AUTO}, {"linear", PIXSORT_LAYOUT_LINEAR}, {"radial", PIXSORT_LAYOUT_RADIAL},
    {"random", PIXSORT_LAYOUT_RANDOM}, {0}};
static const OptionWord finishes[] = {{"smooth", PIXSORT_FINISH_SMOOTH}, {"clean", PIXSORT_FINISH_CLEAN}, {0}};
static const OptionWord paths[] = {
    {"rows", PIXSORT_PATHS_LINES}, {"columns", PATHS_COLUMNS}, {"circles", PIXSORT_PATHS_CIRCLES},
    {"rays", PIXSORT_PATHS_RAYS}, {"flow", PIXSORT_PATHS_FLOW}, {0}};
static const OptionWord keys[] = {
    {"lightness", PIXSORT_KEY_LIGHTNESS}, {"hue", PIXSORT_KEY_HUE}, {"saturation", PIXSORT_KEY_SATURATION},
    {"intensity", PIXSORT_KEY_INTENSITY}, {"minimum", PIXSORT_KEY_MINIMUM}, {0}};
static const OptionWord framings[] = {
    {"crop", FRAMING_CROP}, {"pad", FRAMING_PAD}, {"stretch", FRAMING_STRETCH}, {0}};
static const OptionWord metrics[] = {{"euclidean", PIXSORT_METRIC_EUCLIDEAN}, {"cosine", PIXSORT_METRIC_COSINE}, {0}};
static const OptionWord scales[] = {
    {"none", PIXSORT_SCALE_NONE}, {"standard", PIXSORT_SCALE_STANDARD}, {"range", PIXSORT_SCALE_RANGE}, {0}};
static const OptionWord headers[] = {{"auto", HEADER_AUTO}, {"yes", HEADER_YES}, {"no", HEADER_NO}, {0}};
static const OptionWord marks[] = {{"auto", MARKS_AUTO}, {"none", MARKS_NONE}, {0}};
static const OptionWord motions[] = {{"sort", MOTION_SORT}, {"travel", MOTION_TRAVEL}, {0}};
static const OptionWord eases[] = {
    {"linear", EASE_LINEAR}, {"smooth", EASE_SMOOTH}, {"in", EASE_IN}, {"out", EASE_OUT}, {0}};
static const OptionWord devices[] = {{"gpu", PIXSORT_DEVICE_GPU}, {"cpu", PIXSORT_DEVICE_CPU}, {0}};
static const OptionWord back_ends[] = {
    {"auto", PIXSORT_SUBGROUPS_AUTO}, {"emulated", PIXSORT_SUBGROUPS_EMULATED}, {"khr", PIXSORT_SUBGROUPS_KHR},
    {"ptx", PIXSORT_SUBGROUPS_PTX}, {"off", PIXSORT_SUBGROUPS_OFF}, {0}};
static const OptionWord tiles[] = {
    {"auto", PIXSORT_TILE_AUTO}, {"off", PIXSORT_TILE_OFF}, {"8", 8}, {"16", 16}, {"32", 32}, {0}};
static const OptionWord builds[] = {
    {"auto", PIXSORT_BUILD_AUTO}, {"sized", PIXSORT_BUILD_SIZED}, {"general", PIXSORT_BUILD_GENERAL}, {0}};

#define WORD(list) .kind = VALUE_WORD, .words = (list)
#define NUMBER(shown, low, high) \
    .kind = VALUE_NUMBER, .placeholder = (shown), .least = (low), .most = (high)
#define SECONDS .kind = VALUE_SECONDS, .placeholder = "SECONDS"
#define PATH(shown) .kind = VALUE_FILE, .placeholder = (shown)
#define PERCENT NUMBER("0..100", 0, 100)
#define DIGITS(number) #number
#define TEXT_OF(macro) DIGITS(macro)

// The help goes into the completion scripts as it stands, so it has no quote, bracket or backslash.
const Option option_table[OPTION_COUNT] = {
    [OPTION_EFFORT] = {.heading = "Sorting", .name = "effort", WORD(efforts),
        .help = "trade time for smoothness"},
    [OPTION_RADIUS] = {.name = "radius", .kind = VALUE_RANGE, .placeholder = "R|A:B",
        .least = 1, .most = PIXSORT_MAX_RADIUS,
        .help = "sort at radius R only, or shrink from A to B"},
    [OPTION_ITERS] = {.name = "iters", NUMBER("N", 0, PIXSORT_MAX_ITERS),
        .help = "make N passes (1000 at one radius); 0 copies"},
    [OPTION_TIME] = {.name = "time", SECONDS,
        .help = "make the passes that fit this time, per image"},
    [OPTION_REACH] = {.name = "reach", NUMBER("N", 0, IMAGE_MAX_SIDE),
        .help = "move no pixel more than N along either axis"},
    [OPTION_SPACE] = {.name = "space", WORD(spaces),
        .help = "the colour space that measures likeness"},
    [OPTION_EDGES] = {.name = "edges", WORD(edges),
        .help = "what borders attract; wrap makes a tile"},
    [OPTION_KERNEL] = {.name = "kernel", WORD(windows),
        .help = "the shape of the neighbourhood at one radius"},
    [OPTION_TRANSLUCENT] = {.name = "translucent", WORD(translucents),
        .help = "whether partly transparent pixels move"},
    [OPTION_SEED] = {.name = "seed", NUMBER("N", 0, UINT64_MAX),
        .help = "choose another arrangement (0)"},
    [OPTION_SHUFFLE] = {.name = "shuffle",
        .help = "start from a random arrangement"},

    [OPTION_GUIDE] = {.heading = "Directing the sort", .name = "guide", PATH("FILE"),
        .help = "put the colours where this sketch has them"},
    [OPTION_LAYOUT] = {.name = "layout", .kind = VALUE_LAYOUT, .words = layouts,
        .placeholder = "auto|linear:DEG|radial|random",
        .help = "dark to light: 0 is rightward, 90 downward"},
    [OPTION_REVERSE] = {.name = "reverse",
        .help = "go from light to dark instead"},
    [OPTION_STRENGTH] = {.name = "strength", PERCENT,
        .help = "how closely to follow a guide or layout (" TEXT_OF(PIXSORT_DEFAULT_STRENGTH) ")"},
    [OPTION_FINISH] = {.name = "finish", WORD(finishes),
        .help = "clean trades fine grain for even colour"},

    [OPTION_TARGET] = {.heading = "Imitating a picture", .name = "target", PATH("FILE"),
        .help = "arrange the pixels to look like this picture"},
    [OPTION_DITHER] = {.name = "dither",
        .help = "match the target as it is seen from afar"},
    [OPTION_PROXIMITY] = {.name = "proximity", PERCENT,
        .help = "prefer short trips, so the input shows (0)"},

    [OPTION_STREAK] = {.heading = "Streaks (the glitch look; needs no device)", .name = "streak",
        .kind = VALUE_PATHS, .words = paths, .placeholder = "rows|columns|DEG|circles|rays|flow",
        .help = "sort runs of pixels along these paths"},
    [OPTION_CENTRE] = {.name = "centre", .kind = VALUE_POINT, .placeholder = "X,Y",
        .help = "of circles or rays, from 0 to 1 (0.5,0.5)"},
    [OPTION_BY] = {.name = "by", WORD(keys),
        .help = "what rises along a streak; see --reverse"},
    [OPTION_THRESHOLD] = {.name = "threshold", .kind = VALUE_SHARES, .placeholder = "A:B",
        .help = "sort only this range of lightness ("
            TEXT_OF(PIXSORT_DEFAULT_DARKEST) ":" TEXT_OF(PIXSORT_DEFAULT_LIGHTEST) ")"},
    [OPTION_BREAK_EDGES] = {.name = "break-edges", .kind = VALUE_SHARE, .placeholder = "STEP",
        .help = "break where lightness jumps by, say, 0.08"},
    [OPTION_BREAK_RANDOM] = {.name = "break-random", NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "break at random, every N pixels on average"},
    [OPTION_BREAK_WAVES] = {.name = "break-waves", NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "break in waves about N pixels apart"},
    [OPTION_BREAK_AT] = {.name = "break-at", PATH("FILE"),
        .help = "break between the black and white of this"},
    [OPTION_MAX_LENGTH] = {.name = "max-length", NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "make no streak longer than N pixels"},
    [OPTION_UNSORTED] = {.name = "unsorted", PERCENT,
        .help = "leave this share of the segments alone (0)"},

    [OPTION_MASK] = {.heading = "Masks, fades and shapes", .name = "mask", PATH("FILE"),
        .help = "move only the pixels under white"},
    [OPTION_INVERT_MASK] = {.name = "invert-mask",
        .help = "move only the others"},
    [OPTION_FADE] = {.name = "fade", PATH("FILE"),
        .help = "grey limits travel: black stays, white is free"},
    [OPTION_INVERT_FADE] = {.name = "invert-fade",
        .help = "white stays, black is free"},
    [OPTION_FRAMING] = {.name = "framing", WORD(framings),
        .help = "how a mask, guide, target or cell is scaled"},
    [OPTION_SHAPE] = {.name = "shape", PATH("FILE"),
        .help = "pour the pixels into this outline first"},
    [OPTION_FIT] = {.name = "fit",
        .help = "scale the shape to hold exactly the pixels"},

    [OPTION_BLOCK] = {.heading = "Mosaics and contact sheets", .name = "block",
        NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "move whole tiles of N by N pixels"},
    [OPTION_SHEET] = {.name = "sheet", PATH("FILE"),
        .help = "put all the inputs on it, like beside like"},
    [OPTION_CELL] = {.name = "cell", NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "the side of each picture on it (" TEXT_OF(SHEET_DEFAULT_CELL) ")"},
    [OPTION_GAP] = {.name = "gap", NUMBER("N", 0, IMAGE_MAX_SIDE),
        .help = "transparent pixels between them (0)"},
    [OPTION_SHEET_LIST] = {.name = "sheet-list", PATH("FILE"),
        .help = "write which file went where, as CSV"},
    [OPTION_FEATURES] = {.name = "features", PATH("FILE"),
        .help = "judge them by this .npy or CSV, a row a file"},

    [OPTION_ALLRGB] = {.heading = "Palettes and pixel art", .name = "allrgb",
        NUMBER("BITS", ALLRGB_MIN_BITS, ALLRGB_MAX_BITS),
        .help = "take every colour once as the input"},
    [OPTION_UNIQUE] = {.name = "unique",
        .help = "take each distinct colour once, as a palette"},
    [OPTION_REINDEX] = {.name = "reindex",
        .help = "order an indexed PNG palette; move no pixel"},
    [OPTION_COLUMNS] = {.name = "columns", NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "lay a palette, table or sheet out N wide"},
    [OPTION_SCALE] = {.name = "scale", NUMBER("N", 1, IMAGE_MAX_SIDE),
        .help = "write each pixel as an N by N square"},

    [OPTION_METRIC] = {.heading = "Tables (.npy or .csv, an item a row)", .name = "metric",
        WORD(metrics), .help = "what measures likeness; cosine for embeddings"},
    [OPTION_SCALE_COLUMNS] = {.name = "scale-columns", WORD(scales),
        .help = "give columns in mixed units equal weight"},
    [OPTION_CHANNELS] = {.name = "channels", .kind = VALUE_TEXT, .placeholder = "COLUMNS",
        .help = "sort by these: a,b or 2-5; -price drops one"},
    [OPTION_LABEL] = {.name = "label", .kind = VALUE_TEXT, .placeholder = "HEADING|N|none",
        .help = "the column of a CSV that names the items"},
    [OPTION_HEADER] = {.name = "header", WORD(headers),
        .help = "whether a CSV opens with headings"},
    [OPTION_MISSING] = {.name = "missing", .kind = VALUE_WORD_OR_DECIMAL, .words = marks,
        .placeholder = "auto|none|NUMBER", .help = "the number that marks a missing value"},
    [OPTION_FLATTEN] = {.name = "flatten",
        .help = "read an array of (N, H, W) as N items"},

    [OPTION_ANIMATE] = {.heading = "Animating", .name = "animate", PATH("PATH"),
        .help = "record to NAME.apng, NAME.y4m, DIR/%04d.png, -"},
    [OPTION_MOTION] = {.name = "motion", WORD(motions),
        .help = "show the sort at work, or the pixels gliding"},
    [OPTION_FRAMES] = {.name = "frames", NUMBER("N", 2, 1000000),
        .help = "the number of frames (60)"},
    [OPTION_FPS] = {.name = "fps", NUMBER("N", 1, 1000),
        .help = "frames a second (30)"},
    [OPTION_EASE] = {.name = "ease", WORD(eases),
        .help = "the pace (smooth for travel)"},
    [OPTION_HOLD] = {.name = "hold", NUMBER("N", 0, 499999),
        .help = "rest for N of the frames at each end"},
    [OPTION_BOUNCE] = {.name = "bounce",
        .help = "come back to the start, for a seamless loop"},

    [OPTION_OUT_DIR] = {.heading = "Batches and scripts", .name = "out-dir",
        .kind = VALUE_FOLDER, .placeholder = "DIR",
        .help = "sort every FILE to DIR/STEM.png"},
    [OPTION_SEQUENCE] = {.name = "sequence",
        .help = "sort the inputs as frames, without flicker"},
    [OPTION_SKIP_EXISTING] = {.name = "skip-existing",
        .help = "pass over a file whose output exists"},
    [OPTION_FORCE] = {.name = "force",
        .help = "replace files that pixsort did not write"},
    [OPTION_SAVE_EVERY] = {.name = "save-every", SECONDS,
        .help = "keep STEM.partial.png up to date"},
    [OPTION_JSON] = {.name = "json",
        .help = "print a line of JSON for each image"},
    [OPTION_QUIET] = {.name = "quiet", .letter = 'q',
        .help = "show no progress and no notices"},
    [OPTION_VERBOSE] = {.name = "verbose", .letter = 'v',
        .help = "show the device, back end and build options"},

    [OPTION_DEVICE] = {.heading = "Devices (the result is the same on all)", .name = "device",
        .kind = VALUE_WORD_OR_NUMBER, .placeholder = "gpu|cpu|INDEX", .words = devices,
        .most = UINT32_MAX, .help = "where to sort (a GPU, else a CPU)"},
    [OPTION_SUBGROUPS] = {.name = "subgroups", WORD(back_ends),
        .help = "how lanes share their pixels"},
    [OPTION_TILE] = {.name = "tile", WORD(tiles),
        .help = "work-groups across a column of the dispatch"},
    [OPTION_BUILD] = {.name = "build", WORD(builds),
        .help = "whether the kernels are compiled for one size"},
    [OPTION_LIST_DEVICES] = {.name = "list-devices",
        .help = "list the OpenCL devices with their indices"},

    [OPTION_VERIFY] = {.heading = "Other", .name = "verify",
        .help = "check that two files hold the same pixels"},
    [OPTION_HELP] = {.name = "help", .letter = 'h', .help = "list every option; -h shows examples"},
    [OPTION_VERSION] = {.name = "version", .help = "show the version"},
};

const OptionId aid_options[AID_COUNT] = {
    [AID_SHAPE] = OPTION_SHAPE,
    [AID_MASK] = OPTION_MASK,
    [AID_FADE] = OPTION_FADE,
    [AID_GUIDE] = OPTION_GUIDE,
    [AID_TARGET] = OPTION_TARGET, [AID_BREAKS] = OPTION_BREAK_AT,
};
// clang-format on

WordList option_words(const Option *option, const char *separator) {
    WordList list = {""};
    for (const OptionWord *entry = option->words; entry->word; entry++) {
        size_t used = strlen(list.text);
        (void)snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? separator : "",
                       entry->word);
    }
    return list;
}

const char *option_word(OptionId id, uint32_t meaning) {
    const OptionWord *entry = option_table[id].words;
    while (entry->word && entry->meaning != meaning) entry++;
    return entry->word;
}
