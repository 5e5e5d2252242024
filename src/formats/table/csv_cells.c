#include "formats/table/internal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// Room for the largest double written out in full, with decimals.
enum { MAX_NUMBER_BYTES = 512, MAX_UNIT_BYTES = 10 };

static const char dressed[] = "is no plain number; save it with no unit or separator of thousands";

static bool is_one_of(Field field, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (field_is(field, words[i])) return true;
    return false;
}

#define IS_ONE_OF(field, ...)                                                                      \
    is_one_of(field, (const char *const[]){__VA_ARGS__},                                           \
              COUNT_OF(((const char *const[]){__VA_ARGS__})))

// Only digits, signs, an exponent and a mark reach strtod, which would take hexadecimal and words.
static bool read_number(Field field, Meaning *meaning) {
    char text[MAX_NUMBER_BYTES], *end;
    if (!field.length || field.length >= sizeof text) return false;
    size_t mark = 0;
    for (size_t i = 0; i < field.length; i++) {
        char c = text[i] = field.start[i];
        if (c >= '0' && c <= '9') continue;
        if (c == '.' || c == ',') {
            meaning->mark = c;
            text[mark = i] = '.';
        } else if (c != '-' && c != '+' && c != 'e' && c != 'E') {
            return false;
        }
    }
    text[field.length] = 0;
    meaning->value = strtod(text, &end);
    meaning->may_be_groups =
        field.length - mark == 4 && fabs(meaning->value) >= 1 && fabs(meaning->value) < 1000;
    return end == text + field.length;
}

static Meaning unclear(const char *fault) {
    return (Meaning){.content = CONTENT_UNCLEAR, .fault = fault};
}

// A number, a missing value, an infinity or else text.
static Meaning read_value(Field field) {
    static const char infinite[] = "is infinite; give it a number, or leave it empty";
    Meaning meaning = {.content = CONTENT_NUMBER};
    if (read_number(field, &meaning)) return isfinite(meaning.value) ? meaning : unclear(infinite);
    Field word = field_part(field, field.length && strchr("+-", *field.start), field.length);
    if (IS_ONE_OF(word, "", "-", ".", "?", "nan", "na", "n/a", "n.a.", "<na>", "null", "none",
                  "\\n", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#null!", "#name?",
                  "\u2013", "\u2014"))
        return (Meaning){.content = CONTENT_MISSING, .value = NAN};
    if (IS_ONE_OF(field, "true", "false"))
        return (Meaning){.content = CONTENT_NUMBER, .value = field_is(field, "true")};
    return IS_ONE_OF(word, "inf", "infinity") ? unclear(infinite)
                                              : (Meaning){.content = CONTENT_TEXT};
}

static bool parts_list(char c) {
    switch (c) {
    // clang-format off
    case ' ': case ',': case ';': case '\t': case '\r': case '\n':
    case '[': case ']': case '(': case ')': case '{': case '}':
        // clang-format on
        return true;
    default:
        return false;
    }
}

// What Python and R print round a list's numbers: array(..., dtype=float32), np.float32(...),
// c(...).
static bool is_wrapping(Field word, bool is_called) {
    if (memchr(word.start, '=', word.length)) return true;
    return is_called && (IS_ONE_OF(word, "array", "tensor", "c") ||
                         (word.length > 3 && memcmp(word.start, "np.", 3) == 0));
}

// With no brackets, a list needs two decimals: 1,234.5 and 1 234 567 are none. Nor is an
// accountant's (1,234), or the label 1 (2).
static Meaning read_list(Field field, double *numbers, size_t room) {
    char first = *field.start, last = field.start[field.length - 1];
    bool is_enclosed = (first == '[' && last == ']') || (first == '{' && last == '}') ||
                       (last == ')' && (first == '(' || isalpha((unsigned char)first)) &&
                        memchr(field.start, ' ', field.length));
    Meaning list = {.content = CONTENT_LIST};
    size_t decimals = 0;
    for (size_t start = 0, end = 0; start < field.length; start = ++end) {
        while (end < field.length && !parts_list(field.start[end])) end++;
        Field word = field_part(field, start, end);
        if (!word.length) continue;
        Meaning item = read_value(word);
        if (item.content == CONTENT_TEXT &&
            is_wrapping(word, end < field.length && field.start[end] == '('))
            continue;
        if (item.content == CONTENT_TEXT && is_enclosed && list.length && field_is(word, "..."))
            return unclear("was cut short when it was printed; save the whole list, as with "
                           ".tolist()");
        if (item.content == CONTENT_TEXT || item.content == CONTENT_UNCLEAR) return item;
        if (list.length < room) numbers[list.length] = item.value;
        list.length++;
        decimals += item.mark != 0;
    }
    if (!is_enclosed && (decimals < 2 || last == ')')) return (Meaning){.content = CONTENT_TEXT};
    if (memchr(field.start, ';', field.length) && memchr(field.start, ',', field.length))
        return unclear("could have decimal commas; save the list with decimal points");
    return list.length ? list : (Meaning){.content = CONTENT_MISSING, .value = NAN};
}

// Labels such as 12b or "2 May" are not lengths, and may be told from 12g only by their column.
static Meaning read_suffix(Field number, Field unit) {
    Meaning text = {.content = CONTENT_TEXT, .suffix = HASH_START};
    bool is_apart = *unit.start == ' ';
    unit = field_trim(unit);
    for (size_t i = 0; i < unit.length; i++) {
        char c = unit.start[i];
        if (i >= MAX_UNIT_BYTES ||
            !(c & 0x80 || isalpha((unsigned char)c) || (i && strchr(" ./^23", c))))
            return (Meaning){.content = CONTENT_TEXT};
        text.suffix = hash_text(text.suffix, (char[]){c, 0});
    }
    bool is_decimal =
        memchr(number.start, '.', number.length) || memchr(number.start, ',', number.length);
    return is_decimal || (is_apart && islower((unsigned char)*unit.start)) ? unclear(dressed)
                                                                           : text;
}

// A number with a unit, a currency or separators of thousands is unclear. A date has a hyphen, a
// slash or a colon within it, or two dots with less than three digits between them, and so is text.
static Meaning read_dressed(Field field) {
    static const char dress[] = " .,'\"%$()\u20ac\u00a3\u00a5\u20b9\u00b1\u2212\u00a0\u202f";
    const Meaning text = {.content = CONTENT_TEXT};
    size_t digits_end = 0, dot = 0;
    for (size_t i = 0; i < field.length; i++) {
        char c = field.start[i];
        if ((c == '.' && dot && i - dot < 3) || (c == '(' && digits_end && !dot)) return text;
        if (c == '.') dot = i + 1;
        if (isdigit((unsigned char)c))
            digits_end = i + 1;
        else if (!memchr(dress, c, sizeof dress - 1) && (digits_end || (c != '-' && c != '+')))
            return digits_end ? read_suffix(field_part(field, 0, digits_end),
                                            field_part(field, digits_end, field.length))
                              : text;
    }
    return digits_end ? unclear(dressed) : text;
}

void cell_read(Field field, Meaning *meaning, double *numbers, size_t room) {
    field = field_trim(field);
    *meaning = (Meaning){.content = CONTENT_NUMBER};
    if (read_number(field, meaning) && isfinite(meaning->value)) return; // as nearly all are
    *meaning = read_value(field);
    if (meaning->content == CONTENT_TEXT) *meaning = read_list(field, numbers, room);
    if (meaning->content == CONTENT_TEXT) *meaning = read_dressed(field);
}
