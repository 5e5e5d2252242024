#include "io/table/csv_fields.h"

#include "core/size.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Room for the largest double written out in full, with decimals.
enum { MAX_NUMBER_BYTES = 512, DOS_END_OF_FILE = 0x1a };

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
        while (at < cursor->end && (is_space(*at) || *at == cursor->separator)) at++;
        if (at == cursor->end) return false;
        if (!ends_line(*at)) return true;
        end_line(cursor, at);
    }
}

// Gives the field's end, or NULL if text follows the closing quote: then the quotes are text too.
static const char *take_quoted(Cursor *cursor, const char *start, Field *field) {
    const char *at = start, *end = cursor->end;
    size_t lines = 0;
    for (; at < end && (*at != '"' || (end - at > 1 && at[1] == '"')); at += 1 + (*at == '"'))
        lines += *at == '\r' || (*at == '\n' && at[-1] != '\r');
    const char *next = at == end                  ? end
                       : cursor->separator == ' ' ? at + 1
                                                  : past_spaces(at + 1, end);
    if (next < end && *next != cursor->separator && !ends_line(*next)) return NULL;
    *field = (Field){start, at - start, .quoted = true, .unclosed = at == end};
    cursor->line += lines;
    return next;
}

Field cursor_take_field(Cursor *cursor) {
    const char *end = cursor->end, *first = past_spaces(cursor->at, end);
    char separator = cursor->separator;
    Field field = {.start = separator == ' ' ? first : cursor->at};
    const char *at = first < end && *first == '"' ? take_quoted(cursor, first + 1, &field) : NULL;
    if (!at) {
        for (at = first; at < end && *at != separator && !ends_line(*at);) at++;
        field.length = at - field.start;
    }
    const char *next = separator == ' ' ? past_spaces(at, end) : at;
    field.last = next == end || ends_line(*next);
    if (field.last)
        end_line(cursor, next);
    else
        cursor->at = at + 1;
    return field;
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

bool field_copy(Field field, Bytes *text, Error *error) {
    if (!bytes_reserve(text, field.length + 1, error)) return false;
    for (size_t i = 0; i < field.length; i += 1 + (field.quoted && field.start[i] == '"'))
        text->data[text->size++] = field.start[i];
    text->data[text->size++] = 0;
    return true;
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

// Only digits, signs, an exponent and a mark reach strtod, which would take hexadecimal and words.
static bool read_number(Field field, Meaning *meaning) {
    char text[MAX_NUMBER_BYTES], *end;
    if (field.length >= sizeof text) return false;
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

static bool is_missing(Field field) {
    static const char *const words[] = {"nan",  "inf",  "infinity", "na",      "n/a",     "#n/a",
                                        "null", "none", "<na>",     "#div/0!", "#value!", ""};
    size_t sign = *field.start == '-' || *field.start == '+';
    Field word = {.start = field.start + sign, .length = field.length - sign};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (field_is(word, words[i])) return true;
    return false;
}

// A date or a time has a hyphen, a slash or a colon within it, and so is text.
static bool is_dressed(Field field) {
    static const char dress[] = " .,'%$()\u20ac\u00a3\u2212\u00a0\u202f";
    bool has_digit = false;
    for (size_t i = 0; i < field.length; i++) {
        char c = field.start[i];
        if (isdigit((unsigned char)c))
            has_digit = true;
        else if (!memchr(dress, c, sizeof dress - 1) && (has_digit || c != '-'))
            return false;
    }
    return has_digit;
}

Meaning field_meaning(Field field) {
    field = field_trim(field);
    Meaning meaning = {.content = CONTENT_NUMBER};
    if (!field.length) return (Meaning){.content = CONTENT_EMPTY};
    if (read_number(field, &meaning))
        return isfinite(meaning.value) ? meaning : (Meaning){.content = CONTENT_MISSING};
    if (field_is(field, "true") || field_is(field, "false"))
        return (Meaning){.content = CONTENT_NUMBER, .value = field_is(field, "true")};
    return (Meaning){.content = is_missing(field)   ? CONTENT_MISSING
                                : is_dressed(field) ? CONTENT_DRESSED
                                                    : CONTENT_TEXT};
}
