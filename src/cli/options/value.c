#include "cli/options/value.h"

#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SECONDS 1e9

// Returns the end of the number that `text` starts with, or NULL if it has none in range.
static const char *scan_number(const Option *option, const char *text, uint64_t *number) {
    if (*text < '0' || *text > '9') return NULL; // strtoull would take spaces and a minus sign
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno || *number < option->least || *number > option->most ? NULL : end;
}

static bool read_number(const Option *option, Value *value) {
    const char *end = scan_number(option, value->text, &value->number);
    if (end && *end == ':' && option->kind == VALUE_RANGE)
        end = scan_number(option, end + 1, &value->last);
    return end && !*end;
}

// The word is the text's first `length` bytes.
static bool read_word_of(const Option *option, size_t length, Value *value) {
    for (const OptionWord *word = option->words; word->word; word++) {
        if (strncmp(word->word, value->text, length) != 0 || word->word[length]) continue;
        value->word = word;
        value->number = word->meaning;
        return true;
    }
    return false;
}

static bool read_word(const Option *option, Value *value) {
    return read_word_of(option, strlen(value->text), value);
}

// Likewise for a decimal. strtod alone would take spaces, exponents, hexadecimal and words.
static const char *scan_decimal(const char *text, double least, double most, double *number) {
    char *end;
    *number = strtod(text, &end) + 0.0; // not -0
    bool plain = end > text && end == text + strspn(text, "+-0123456789.");
    return plain && *number >= least && *number <= most ? end : NULL;
}

static bool read_share(Value *value) {
    const char *end = scan_decimal(value->text, 0, 1, value->shares);
    return end && !*end && value->shares[0] > 0;
}

static bool read_pair(const char *separators, double least, double most, Value *value) {
    const char *end = scan_decimal(value->text, least, most, value->shares);
    return end && *end && strchr(separators, *end) &&
           (end = scan_decimal(end + 1, least, most, value->shares + 1)) && !*end;
}

// The sorts take an angle to the thousandth of a degree. Rounding to that here, within one turn,
// gives each direction one spelling in a recipe.
static bool read_degrees(const char *text, double *degrees) {
    const long turn = 360000;
    double typed;
    const char *end = scan_decimal(text, -DBL_MAX, DBL_MAX, &typed);
    if (!end || *end) return false;
    *degrees = (double)((lround(fmod(typed, 360) * 1000) + turn) % turn) / 1000;
    return true;
}

static bool read_layout(const Option *option, Value *value) {
    const char *colon = strchr(value->text, ':');
    if (!colon) return read_word(option, value);
    return read_word_of(option, (size_t)(colon - value->text), value) &&
           value->number == PIXSORT_LAYOUT_LINEAR && read_degrees(colon + 1, &value->degrees);
}

static bool read_any_decimal(Value *value) {
    char *end;
    value->decimal = strtod(value->text, &end);
    return end > value->text && !*end && isfinite(value->decimal);
}

static bool read_seconds(Value *value) {
    char *end;
    value->seconds = strtod(value->text, &end);
    return !value->text[strspn(value->text, "0123456789.")] && !*end && value->seconds > 0 &&
           value->seconds <= MAX_SECONDS;
}

bool value_read(const Option *option, Value *value, Error *wanted) {
    switch (option->kind) {
    case VALUE_WORD:
        return read_word(option, value) ||
               FAIL(wanted, "one of %s", option_words(option, ", ").text);
    case VALUE_WORD_OR_NUMBER:
        return read_word(option, value) || read_number(option, value) ||
               FAIL(wanted, "%s or an index", option_words(option, ", ").text);
    case VALUE_WORD_OR_DECIMAL:
        return read_word(option, value) || read_any_decimal(value) ||
               FAIL(wanted, "%s or a number", option_words(option, ", ").text);
    case VALUE_LAYOUT:
        return read_layout(option, value) ||
               FAIL(wanted, "one of %s, or linear with degrees, such as linear:-22.5",
                    option_words(option, ", ").text);
    case VALUE_PATHS:
        return read_word(option, value) || read_degrees(value->text, &value->degrees) ||
               FAIL(wanted, "one of %s, or degrees, such as -22.5",
                    option_words(option, ", ").text);
    case VALUE_SHARE:
        return read_share(value) || FAIL(wanted, "a number above 0 and up to 1, such as 0.08");
    case VALUE_SHARES:
        return read_pair(":", 0, 1, value) ||
               FAIL(wanted, "two numbers from 0 to 1, such as 0.25:0.8");
    case VALUE_POINT:
        return read_pair(",:", -1, 2, value) ||
               FAIL(wanted, "shares of the width and height, from -1 to 2, such as 0.5,0.25");
    case VALUE_NUMBER:
    case VALUE_RANGE:
        return read_number(option, value) ||
               FAIL(wanted, "a whole number from %" PRIu64 " to %" PRIu64 "%s", option->least,
                    option->most, option->kind == VALUE_RANGE ? ", or two such as 20:2" : "");
    case VALUE_SECONDS:
        return read_seconds(value) ||
               FAIL(wanted, "seconds above 0 and up to %.0f, such as 2.5", MAX_SECONDS);
    case VALUE_TEXT:
        return *value->text || FAIL(wanted, "%s", option->placeholder);
    case VALUE_FILE:
    case VALUE_FOLDER:
        return *value->text || FAIL(wanted, "a path");
    case VALUE_NONE:
        break;
    }
    return FAIL(wanted, "no value");
}
