// docs/editors.md defines the parameters. kdenlive.xml and shotcut/ give them controls.
#include "parameters.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The streaks come first.
typedef enum { LINES, CIRCLES, RAYS, FLOW, MELT, SMOOTH, LINEAR, BANDS, RADIAL } Style;

static const char *const styles[] = {"lines",  "circles", "rays",  "flow",   "melt",
                                     "smooth", "linear",  "bands", "radial", NULL};
static const char *const keys[] = {"luma", "lightness", "hue",     "saturation", "red",    "green",
                                   "blue", "intensity", "minimum", "value",      "chroma", NULL};

#define WORD(name, help, list)                                                                     \
    { {name, F0R_PARAM_STRING, help}, 0, 0, 0, list }
#define NUMBER(name, help, usual, least, most)                                                     \
    { {name, F0R_PARAM_DOUBLE, help}, usual, least, most, NULL }

const Parameter parameters[PARAMETER_COUNT] = {
    [AMOUNT] = NUMBER("amount", "How much is sorted; 0 leaves the picture as it is", 1, 0, 1),
    [STYLE] =
        WORD("style", "lines, circles, rays, flow, melt, smooth, linear, bands or radial", styles),
    [SIZE] = NUMBER("size", "The longest streak as a share of the picture, or how far a melt goes",
                    0.25, 0, 1),
    [ANGLE] =
        NUMBER("angle", "Of lines, linear and bands, in turns; 0 is rightward and 0.25 downward",
               0.25, -1000, 1000),
    [LOW] = NUMBER("low", "Streaks leave darker pixels alone", 0.15, 0, 1),
    [HIGH] = NUMBER("high", "Streaks leave lighter pixels alone", 0.9, 0, 1),
    [REVERSE] = {{"reverse", F0R_PARAM_BOOL, "Go from light to dark"}, 0, 0, 1, NULL},
    [BY] = WORD(
        "by",
        "luma, lightness, hue, saturation, red, green, blue, intensity, minimum, value or chroma",
        keys),
    [BREAK_EDGES] =
        NUMBER("break_edges", "Streaks end at such a jump in lightness; 0 for never", 0, 0, 1),
    [CENTRE_X] =
        NUMBER("centre_x", "Of circles and rays; 0 is the left and 1 the right", 0.5, -1, 2),
    [CENTRE_Y] =
        NUMBER("centre_y", "Of circles and rays; 0 is the top and 1 the bottom", 0.5, -1, 2),
    [SEED] = NUMBER("seed", "Each thousandth is another arrangement", 0, 0, 1),
};

// What has no meaning gives the default, as keeping the last value would tie a frame to the past.
double parameter_read(const Parameter *parameter, const void *given) {
    if (!parameter->words) {
        double number = *(const double *)given;
        if (isnan(number)) return parameter->usual;
        return fmin(fmax(number, parameter->least), parameter->most);
    }
    const char *word = *(const char *const *)given;
    if (!word || !*word) return parameter->usual;
    for (int i = 0; parameter->words[i]; i++)
        if (!strcmp(word, parameter->words[i])) return i;
    return UNKNOWN_WORD;
}

void parameter_write(const Parameter *parameter, double value, void *wanted) {
    if (parameter->words)
        *(const char **)wanted = value == UNKNOWN_WORD ? "unknown" : parameter->words[(int)value];
    else
        *(double *)wanted = value;
}

// Numbers are spelt in millionths, as in 250000e-6, since printf's decimal point is the host's
// locale's. That also drops the stray last bits of a product, so that 0.07 is exactly 7%.
#define DECIMAL "%llde-6"
static long long millionths(double number) { return llround(number * 1e6); }

bool values_move_pixels(const double *values) {
    return millionths(values[AMOUNT]) && (values[STYLE] > MELT || millionths(values[SIZE]));
}

bool values_need_device(const double *values) { return values[STYLE] >= MELT; }

// A recipe that is being filled in.
typedef struct {
    pixsort_recipe *recipe;
    pixsort_error *error;
    bool failed;
} Form;

__attribute__((format(printf, 3, 4))) static void set(Form *form, const char *option,
                                                      const char *format, ...) {
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (pixsort_recipe_set(form->recipe, option, text, form->error)) form->failed = true;
}

static void set_streaks(Form *form, Style style, const double *values) {
    if (style == LINES)
        set(form, "streak", DECIMAL, millionths(360 * values[ANGLE]));
    else
        set(form, "streak", "%s", styles[style]);
    if (style == CIRCLES || style == RAYS)
        set(form, "centre", DECIMAL "," DECIMAL, millionths(values[CENTRE_X]),
            millionths(values[CENTRE_Y]));
    set(form, "unsorted", "%ld", lround(100 * (1 - values[AMOUNT])));
    set(form, "threshold", DECIMAL ":" DECIMAL, millionths(values[LOW]), millionths(values[HIGH]));
    set(form, "by", "%s", keys[(int)values[BY]]);
    if (values[SIZE] < 1) set(form, "max-length", DECIMAL "%%", millionths(100 * values[SIZE]));
    if (millionths(values[BREAK_EDGES]))
        set(form, "break-edges", DECIMAL, millionths(values[BREAK_EDGES]));
}

static void set_smooth_sort(Form *form, Style style, const double *values) {
    if (style == MELT) set(form, "radius", DECIMAL "%%:1", millionths(10 * values[SIZE]));
    if (style == RADIAL) set(form, "layout", "radial");
    if (style == LINEAR || style == BANDS)
        set(form, "layout", "%s:" DECIMAL, styles[style], millionths(360 * values[ANGLE]));
    // A reach of a few per cent already hides most of a picture, so it starts slowly.
    double amount = values[AMOUNT];
    if (amount < 1) set(form, "reach", DECIMAL "%%", millionths(100 * amount * amount * amount));
}

bool values_fill_recipe(const double *values, pixsort_recipe *recipe, pixsort_error *error) {
    Form form = {recipe, error, false};
    Style style = (Style)values[STYLE];
    if (style < MELT)
        set_streaks(&form, style, values);
    else
        set_smooth_sort(&form, style, values);
    if (values[REVERSE] >= 0.5 && pixsort_recipe_allows(recipe, "reverse"))
        set(&form, "reverse", "yes");
    set(&form, "seed", "%ld", lround(1000 * values[SEED]));
    return !form.failed;
}
