// Splits CSV into records and fields, without copying them, and tells what a field holds.
#include "formats/table/internal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DOS_END_OF_FILE = 0x1a };

static bool ends_line(char c) { return c == '\n' || c == '\r'; }
static bool is_space(char c) { return c == ' ' || c == '\t' || c == DOS_END_OF_FILE; }

static const char *past_spaces(const char *at, const char *end) {
    while (at < end && *at == ' ') at++;
    return at;
}

static void end_line(Cursor *cursor, const char *at) {
    if (cursor->end - at > 1 && at[0] == '\r' && at[1] == '\n') at++;
    cursor->at = at < cursor->end ? at + 1 : at;
    cursor->line++;
}

bool cursor_find_record(Cursor *cursor) {
    for (;;) {
        const char *at = cursor->at;
        while (at < cursor->end && is_space(*at) && (*at == ' ' || *at != cursor->separator)) at++;
        if (at == cursor->end) return false;
        if (!ends_line(*at)) return true;
        end_line(cursor, at);
    }
}

bool cursor_take_prefix(Cursor *cursor, const char *prefix) {
    size_t length = strlen(prefix);
    if ((size_t)(cursor->end - cursor->at) < length || strncasecmp(cursor->at, prefix, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

bool cursor_take_blank_record(Cursor *cursor) {
    Cursor past = *cursor;
    for (Field field = {0}; !field.last;)
        if (field_trim(field = cursor_take_field(&past)).length || field.unclosed) return false;
    *cursor = past;
    return true;
}

// Past the bracket that closes one at `start`, if a list of numbers could lie between. Else
// `start`.
static const char *past_brackets(const char *start, const char *end) {
    size_t depth = 0;
    for (const char *at = start; at < end && !ends_line(*at) && *at != '"'; at++) {
        depth += (*at == '[') - (*at == ']');
        if (!depth) return at + 1;
        if (depth > 4) break; // so that a line of open brackets is not read over and over
    }
    return start;
}

// Where the field ends if `quote` closes it, or NULL if text follows.
static const char *end_after(const Cursor *cursor, const char *quote) {
    const char *next = cursor->separator == ' ' ? quote + 1 : past_spaces(quote + 1, cursor->end);
    return next == cursor->end || *next == cursor->separator || ends_line(*next) ? next : NULL;
}

// Goes past what ends a field at `at`, and tells whether that ends the record too.
static inline bool end_field(Cursor *cursor, const char *at) {
    const char *next = cursor->separator == ' ' ? past_spaces(at, cursor->end) : at;
    bool last = next == cursor->end || ends_line(*next);
    if (last)
        end_line(cursor, next);
    else
        cursor->at = at + 1;
    return last;
}

// False if text follows the closing quote: then the quotes are text too.
static bool take_quoted(Cursor *cursor, const char *start, Field *field) {
    const char *at = start, *end = cursor->end;
    size_t lines = 0;
    bool escapes = false;
    for (; at < end; at++) {
        lines += *at == '\r' || (*at == '\n' && at[-1] != '\r');
        if (*at != '"') continue;
        bool is_doubled = end - at > 1 && at[1] == '"';
        if (at[-1] == '\\' &&
            (escapes || cursor->separator == ' ' || (!is_doubled && !end_after(cursor, at))))
            escapes = true;
        else if (is_doubled)
            at++;
        else
            break;
    }
    const char *next = at == end ? end : end_after(cursor, at);
    if (!next) return false;
    cursor->line += lines;
    *field = (Field){start,
                     at - start,
                     .quoted = true,
                     .escapes = escapes,
                     .unclosed = at == end,
                     .last = end_field(cursor, next)};
    return true;
}

Field cursor_take_field(Cursor *cursor) {
    const char *end = cursor->end, *first = past_spaces(cursor->at, end);
    Field quoted;
    if (first < end && *first == '"' && take_quoted(cursor, first + 1, &quoted)) return quoted;
    char separator = cursor->separator;
    const char *start = separator == ' ' ? first : cursor->at;
    const char *at = first < end && *first == '[' ? past_brackets(first, end) : first;
    while (at < end && *at != separator && !ends_line(*at)) at++;
    return (Field){start, at - start, .last = end_field(cursor, at)};
}

Field field_trim(Field field) {
    for (; field.length && is_space(*field.start); field.length--) field.start++;
    while (field.length && is_space(field.start[field.length - 1])) field.length--;
    return field;
}

bool field_is(Field field, const char *text) {
    field = field_trim(field);
    return field.length == strlen(text) && strncasecmp(field.start, text, field.length) == 0;
}

void field_copy(Field field, Bytes *text) {
    if (!bytes_reserve(text, field.length + 1)) return;
    for (size_t i = 0; i < field.length; i++) {
        bool is_paired = field.quoted && i + 1 < field.length && field.start[i + 1] == '"';
        i += is_paired && field.start[i] == (field.escapes ? '\\' : '"');
        text->data[text->size++] = field.start[i];
    }
    text->data[text->size++] = 0;
}

Excerpt field_excerpt(Field field) {
    field = field_trim(field);
    Excerpt excerpt = {""};
    size_t length = MIN(field.length, sizeof excerpt.text - sizeof "...");
    while (length && length < field.length && (field.start[length] & 0xc0) == 0x80) length--;
    for (size_t i = 0; i < length; i++)
        excerpt.text[i] = iscntrl((unsigned char)field.start[i]) ? ' ' : field.start[i];
    if (length < field.length) memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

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
// It is slow, and most numbers need none of it: if a double holds both their digits and their power
// of ten exactly, then one division rounds as it would.
static bool read_number(Field field, Meaning *meaning) {
    static const double tens[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    char text[MAX_NUMBER_BYTES];
    if (!field.length || field.length >= sizeof text) return false;
    size_t mark = 0, digits = 0;
    uint64_t whole = 0;
    for (size_t i = 0; i < field.length; i++) {
        char c = text[i] = field.start[i];
        if (c >= '0' && c <= '9') {
            whole = 10 * whole + (c - '0');
            digits++;
        } else if (c == '.' || c == ',') {
            meaning->mark = c;
            text[mark = i] = '.';
        } else if (c != '-' && c != '+' && c != 'e' && c != 'E') {
            return false;
        }
    }
    char *end = text + field.length;
    *end = 0;
    bool is_negative = *text == '-', has_mark = meaning->mark;
    if (digits && digits < COUNT_OF(tens) && is_negative + digits + has_mark == field.length) {
        double size = (double)whole / tens[has_mark ? field.length - mark - 1 : 0];
        meaning->value = is_negative ? -size : size;
    } else {
        meaning->value = strtod(text, &end);
    }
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
