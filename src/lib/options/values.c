// An option's value from its text, and back.
#include "lib/options/options.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

// Each scan gives the end of what `text` starts with, or NULL if that is not what the option takes.

static const char *scan_word(const pixsort_option *option, const char *text, uint32_t *word) {
    size_t length = strcspn(text, ":");
    const char *at = option->words;
    for (uint32_t place = 0; at; place++) {
        size_t own = strcspn(at, "|");
        if (own == length && !strncmp(at, text, length)) {
            *word = place;
            return text + length;
        }
        at = at[own] ? at + own + 1 : NULL;
    }
    return NULL;
}

static const char *scan_whole(const pixsort_option *option, const char *text, uint64_t *whole) {
    if (!strspn(text, DIGITS)) return NULL; // strtoull would take spaces and a minus sign
    char *end;
    errno = 0;
    *whole = strtoull(text, &end, 10);
    return errno || (double)*whole < option->least || (double)*whole > option->most ? NULL : end;
}

// strtod goes by the locale's decimal point, so it gets the digits without one, and an exponent.
static const char *scan_decimal(const pixsort_option *option, const char *text, double *number) {
    enum { MOST_DIGITS = 400, MOST_EXPONENT = 9999 };
    int signs = *text == '-' || *text == '+',
        before = (int)MIN(strspn(text + signs, DIGITS), MOST_DIGITS);
    const char *fraction = text + signs + before;
    fraction += *fraction == '.';
    int after = (int)MIN(strspn(fraction, DIGITS), MOST_DIGITS);
    const char *end = fraction + after;
    long exponent = 0;
    if ((*end == 'e' || *end == 'E') &&
        strspn(end + 1 + (end[1] == '-' || end[1] == '+'), DIGITS)) {
        char *past;
        exponent = strtol(end + 1, &past, 10);
        end = past;
    }
    if (!before && !after) return NULL;
    char plain[2 * MOST_DIGITS + 16];
    (void)snprintf(plain, sizeof plain, "%.*s%.*se%ld", signs + before, text, after, fraction,
                   MAX(MIN(exponent, MOST_EXPONENT), -MOST_EXPONENT) - after);
    *number = strtod(plain, NULL) + 0.0; // not -0
    return *number >= option->least && *number <= option->most ? end : NULL;
}

// The sorts take an angle to the thousandth of a degree. Rounding to that here, within one turn,
// gives each direction one spelling. A ramp needs the turns too.
static const char *scan_degrees(const pixsort_option *option, const char *text, double *degrees) {
    const long turn = 360000;
    const char *end = scan_decimal(option, text, &degrees[1]);
    if (end) degrees[0] = (double)((lround(fmod(degrees[1], 360) * 1000) + turn) % turn) / 1000;
    return end;
}

// `end` names the first of a pair, or the second.
static const char *scan_percent(const char *text, Value *value, size_t end) {
    double percent;
    const char *sign = scan_decimal(&(pixsort_option){.most = 100}, text, &percent);
    if (!sign || *sign != '%') return NULL;
    value->decimals[end] = percent;
    value->in_percent[end] = true;
    return sign + 1;
}

static const char *scan_length(const pixsort_option *option, const char *text, Value *value,
                               size_t end) {
    uint64_t *whole = end ? &value->last : &value->whole;
    const char *past = scan_percent(text, value, end);
    if (!past) return scan_whole(option, text, whole);
    *whole = 1;
    return value->decimals[end] > 0 || option->least == 0 ? past : NULL;
}

static const char *scan_pair(const pixsort_option *option, const char *text, const char *separators,
                             double *pair) {
    const char *end = scan_decimal(option, text, pair);
    return end && *end && strchr(separators, *end) ? scan_decimal(option, end + 1, pair + 1) : NULL;
}

static const char *scan(const pixsort_option *option, const char *text, Value *value) {
    const char *end = scan_word(option, text, &value->word);
    if (end && *end && option->type == PIXSORT_TYPE_DIRECTION && layout_has_angle(value->word))
        return scan_degrees(option, end + 1, value->decimals);
    if (end) return end;
    switch ((pixsort_type)option->type) {
    case PIXSORT_TYPE_SWITCH:
        return !*text || !strcmp(text, "yes") ? "" : NULL;
    case PIXSORT_TYPE_WORD:
    case PIXSORT_TYPE_DIRECTION:
        return NULL;
    case PIXSORT_TYPE_INTEGER:
        return scan_whole(option, text, &value->whole);
    case PIXSORT_TYPE_SIZE:
        end = scan_whole(option, text, &value->whole);
        if (end && *end && strchr("xX:", *end)) end = scan_whole(option, end + 1, &value->last);
        if (value->last == value->whole) value->last = 0;
        return end;
    case PIXSORT_TYPE_LENGTH:
        return scan_length(option, text, value, 0);
    case PIXSORT_TYPE_LENGTHS:
        end = scan_length(option, text, value, 0);
        return end && *end == ':' ? scan_length(option, end + 1, value, 1) : end;
    case PIXSORT_TYPE_DECIMAL:
        return scan_decimal(option, text, value->decimals);
    case PIXSORT_TYPE_POSITIVE:
        end = scan_decimal(option, text, value->decimals);
        return value->decimals[0] > 0 ? end : NULL;
    case PIXSORT_TYPE_INTERVAL:
        if (!(end = scan_percent(text, value, 0)))
            return scan_pair(option, text, ":", value->decimals);
        return *end == ':' ? scan_percent(end + 1, value, 1) : NULL;
    case PIXSORT_TYPE_POINT:
        return scan_pair(option, text, ",:", value->decimals);
    case PIXSORT_TYPE_DEGREES:
        return scan_degrees(option, text, value->decimals);
    default: // among words, only what looks like a name is one, so that a slip is refused as a slip
        if (option->words)
            return strpbrk(text, "./\\") || !strcmp(text, "-") || !strncmp(text, "FILE", 4) ? ""
                                                                                            : NULL;
        return *text ? "" : NULL;
    }
}

// Sets the message to what the option takes.
static void describe(const pixsort_option *option, Error *wanted) {
    char words[2 * VALUE_BYTES] = "", *to = words;
    for (const char *at = option->words; at && *at; at++) {
        if (*at == '|') *to++ = ',';
        *to++ = *at == '|' ? ' ' : *at;
    }
    double least = option->least, most = option->most;
    switch ((pixsort_type)option->type) {
    case PIXSORT_TYPE_SWITCH:
        error_set(wanted, "yes or no");
        break;
    case PIXSORT_TYPE_WORD:
        error_set(wanted, "one of %s", words);
        break;
    case PIXSORT_TYPE_INTEGER:
        error_set(wanted, "a whole number from %.0f to %" PRIu64, least,
                  most < 0x1p64 ? (uint64_t)most : UINT64_MAX);
        if (*words) error_set(wanted, "%s or %s", words, least ? wanted->message : "an index");
        break;
    case PIXSORT_TYPE_SIZE:
        error_set(wanted, "a whole number from %.0f to %.0f, or two such as 160x120", least, most);
        break;
    case PIXSORT_TYPE_LENGTH:
    case PIXSORT_TYPE_LENGTHS:
        error_set(wanted, "a whole number from %.0f to %.0f, or up to 100%% of the longer side%s",
                  least, most,
                  option->type == PIXSORT_TYPE_LENGTHS ? ", or two such as 20:2 or 2%:1" : "");
        break;
    case PIXSORT_TYPE_DECIMAL:
        error_set(wanted, "%s%sa number", words, *words ? " or " : "");
        break;
    case PIXSORT_TYPE_POSITIVE:
        error_set(wanted, "a number above 0 and up to %.0f", most);
        break;
    case PIXSORT_TYPE_INTERVAL:
    case PIXSORT_TYPE_POINT:
        error_set(wanted, "two numbers from %.0f to %.0f, such as %s%s", least, most,
                  option->default_value,
                  option->type == PIXSORT_TYPE_INTERVAL ? ", or two percentiles, such as 25%:80%"
                                                        : "");
        break;
    case PIXSORT_TYPE_DEGREES:
        error_set(wanted, "one of %s, or degrees, such as -22.5", words);
        break;
    case PIXSORT_TYPE_DIRECTION:
        error_set(wanted, "one of %s, or linear or bands with degrees, such as linear:-22.5",
                  words);
        break;
    default:
        error_set(wanted, "%s", option->type == PIXSORT_TYPE_TEXT ? option->placeholder : "a path");
        if (*words) error_set(wanted, "one of %s, or a picture such as ./map", words);
    }
}

// The first number of a value, or the second. Fifteen digits give back any decimal of up to fifteen
// that was typed.
static Spelling spell_end(const pixsort_option *option, const Value *value, size_t end) {
    Spelling spelling = spell_decimal(value->decimals[end], 15);
    if (value->in_percent[end])
        spelling.text[strlen(spelling.text)] = '%';
    else if (option->type >= PIXSORT_TYPE_INTEGER && option->type <= PIXSORT_TYPE_LENGTHS)
        (void)snprintf(spelling.text, sizeof spelling.text, "%" PRIu64,
                       end ? value->last : value->whole);
    return spelling;
}

bool value_read(const pixsort_option *option, const char *text, Value *value, Error *error) {
    *value = (Value){.given = true, .word = NO_WORD};
    const char *end = scan(option, text, value);
    if (!end || *end) {
        describe(option, error);
        return FAIL(error, "--%s takes %s%s%.100s%s", option->name, error->message,
                    *text ? ", not '" : "", text, *text ? "'" : "");
    }
    const double *pair = value->decimals;
    if (option->type == PIXSORT_TYPE_LENGTHS && value->in_percent[0] == value->in_percent[1] &&
        value->last && (value->whole < value->last || pair[0] < pair[1]))
        return FAIL(error, "--%s A:B shrinks from A to B; write %s:%s", option->name,
                    spell_end(option, value, 1).text, spell_end(option, value, 0).text);
    if (option->type == PIXSORT_TYPE_DEGREES) { // two of its words are angles too
        if (value->word == STREAK_COLUMNS) value->decimals[0] = value->decimals[1] = 90;
        if (value->word == NO_WORD && (pair[0] == 0 || pair[0] == 90))
            value->word = pair[0] ? STREAK_COLUMNS : STREAK_ROWS;
    }
    return true;
}

Spelling spell_decimal(double number, int digits) {
    Spelling spelling = {""};
    (void)snprintf(spelling.text, sizeof spelling.text, "%.*g", digits, number);
    char *point = spelling.text + strspn(spelling.text, "-0123456789");
    if (isfinite(number) && *point && *point != 'e') { // the locale's, which may have several bytes
        const char *rest = point + strcspn(point, DIGITS);
        *point = '.';
        memmove(point + 1, rest, spelling.text + sizeof spelling.text - rest);
    }
    return spelling;
}

Spelling spell_word(const pixsort_option *option, uint32_t word) {
    const char *at = option->words;
    for (uint32_t place = 0; at && place < word; place++)
        if ((at = strchr(at, '|'))) at++;
    if (!at) return spell_decimal(word, 10);
    Spelling spelling = {""};
    memcpy(spelling.text, at, strcspn(at, "|"));
    return spelling;
}

void value_spell(const pixsort_option *option, const Value *value, char text[VALUE_BYTES]) {
    Spelling first = spell_end(option, value, 0), second = spell_end(option, value, 1);
    pixsort_type type = option->type;
    if (type == PIXSORT_TYPE_DIRECTION && layout_has_angle(value->word))
        (void)snprintf(text, VALUE_BYTES, "%s:%s", spell_word(option, value->word).text,
                       first.text);
    else if (value->word != NO_WORD)
        (void)snprintf(text, VALUE_BYTES, "%s", spell_word(option, value->word).text);
    else if (type == PIXSORT_TYPE_SWITCH)
        (void)snprintf(text, VALUE_BYTES, "yes");
    else if (value->last || type == PIXSORT_TYPE_INTERVAL || type == PIXSORT_TYPE_POINT)
        (void)snprintf(text, VALUE_BYTES, "%s%c%s", first.text,
                       type == PIXSORT_TYPE_POINT  ? ','
                       : type == PIXSORT_TYPE_SIZE ? 'x'
                                                   : ':',
                       second.text);
    else
        (void)snprintf(text, VALUE_BYTES, "%s", first.text);
}
