// Splits CSV into records and fields, without copying them.
#pragma once

#include "formats/bytes.h"

#include <string.h>

typedef struct {
    const char *at, *end;
    size_t line;    // from 1
    char separator; // a space stands for any run of them
} Cursor;

typedef struct {
    const char *start; // inside any quotes, where a quote is still doubled
    size_t length;
    bool quoted;
    bool escapes;  // a quote in it follows a backslash instead, as R writes it
    bool unclosed; // its quote runs to the end of the file
    bool last;     // of its record
} Field;

static inline Field field_of(const char *text) {
    return (Field){.start = text, .length = strlen(text)};
}

static inline Field field_part(Field field, size_t start, size_t end) {
    return (Field){.start = field.start + start, .length = end - start};
}

// Goes past lines that hold only spaces. False at the end of the file.
bool cursor_find_record(Cursor *cursor);

// These go past what they name if it is next, and tell whether it was. Letter case is ignored.
bool cursor_take_prefix(Cursor *cursor, const char *prefix);
bool cursor_take_blank_record(Cursor *cursor); // whose every field is empty

// Also goes past the separator, or the LF, CRLF or CR, that ends the field. Square brackets
// hold a field together as quotes do, but are part of it.
Field cursor_take_field(Cursor *cursor);

// Without the spaces at its ends.
Field field_trim(Field field);

// Ignores letter case, and the spaces at the field's ends.
bool field_is(Field field, const char *text);

// Appends the text that the field stands for, and a zero byte.
bool field_copy(Field field, Bytes *text, Error *error);

// The start of a field, fit for a message of one line.
typedef struct {
    char text[48];
} Excerpt;

Excerpt field_excerpt(Field field);
