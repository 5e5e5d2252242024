#include "cli/options/value.h"

#include <errno.h>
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

// The sorts take an angle to the thousandth of a degree. Rounding to that here, within one turn,
// gives each direction one spelling in a recipe.
static bool read_degrees(const char *text, double *degrees) {
    const long turn = 360000;
    char *end;
    double typed = strtod(text, &end);
    if (text[strspn(text, "+-0123456789.")] || end == text || *end || !isfinite(typed))
        return false;
    *degrees = (double)((lround(fmod(typed, 360) * 1000) + turn) % turn) / 1000;
    return true;
}

static bool read_layout(const Option *option, Value *value) {
    const char *colon = strchr(value->text, ':');
    if (!colon) return read_word(option, value);
    return read_word_of(option, (size_t)(colon - value->text), value) &&
           value->number == PIXSORT_LAYOUT_LINEAR && read_degrees(colon + 1, &value->degrees);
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
    case VALUE_LAYOUT:
        return read_layout(option, value) ||
               FAIL(wanted, "one of %s, or linear with degrees, such as linear:-22.5",
                    option_words(option, ", ").text);
    case VALUE_NUMBER:
    case VALUE_RANGE:
        return read_number(option, value) ||
               FAIL(wanted, "a whole number from %" PRIu64 " to %" PRIu64 "%s", option->least,
                    option->most, option->kind == VALUE_RANGE ? ", or two such as 20:2" : "");
    case VALUE_SECONDS:
        return read_seconds(value) ||
               FAIL(wanted, "seconds above 0 and up to %.0f, such as 2.5", MAX_SECONDS);
    case VALUE_FILE:
    case VALUE_FOLDER:
        return *value->text || FAIL(wanted, "a path");
    case VALUE_NONE:
        break;
    }
    return FAIL(wanted, "no value");
}
