#include "formats/table/internal.h"

#include <ctype.h>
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

// Gives the field's end, or NULL if text follows the closing quote: then the quotes are text too.
static const char *take_quoted(Cursor *cursor, const char *start, Field *field) {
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
    if (!next) return NULL;
    *field = (Field){start, at - start, .quoted = true, .escapes = escapes, .unclosed = at == end};
    cursor->line += lines;
    return next;
}

Field cursor_take_field(Cursor *cursor) {
    const char *end = cursor->end, *first = past_spaces(cursor->at, end);
    char separator = cursor->separator;
    Field field = {.start = separator == ' ' ? first : cursor->at};
    const char *at = first < end && *first == '"' ? take_quoted(cursor, first + 1, &field) : NULL;
    if (!at) {
        at = first < end && *first == '[' ? past_brackets(first, end) : first;
        while (at < end && *at != separator && !ends_line(*at)) at++;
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
    for (size_t i = 0; i < field.length; i++) {
        bool is_paired = field.quoted && i + 1 < field.length && field.start[i + 1] == '"';
        i += is_paired && field.start[i] == (field.escapes ? '\\' : '"');
        text->data[text->size++] = field.start[i];
    }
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
