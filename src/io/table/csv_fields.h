// Splits CSV into records and fields, without copying them, and tells what a field holds.
#pragma once

#include "io/bytes.h"

typedef struct {
    const char *at, *end;
    size_t line;    // from 1
    char separator; // a space stands for any run of them
} Cursor;

typedef struct {
    const char *start; // inside any quotes, where a quote is still doubled
    size_t length;
    bool quoted;
    bool unclosed; // its quote runs to the end of the file
    bool last;     // of its record
} Field;

// Goes past lines that hold only spaces and separators. False at the end of the file.
bool cursor_find_record(Cursor *cursor);

// Also goes past the separator, or the LF, CRLF or CR, that ends the field.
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

typedef enum {
    CONTENT_NUMBER,
    CONTENT_EMPTY,
    CONTENT_MISSING, // NaN, infinity, NA and their like
    CONTENT_DRESSED, // a number with a currency, a per cent sign or separators of thousands
    CONTENT_TEXT,
} Content;

typedef struct {
    Content content;
    double value;
    char mark;          // the decimal point or comma, or 0
    bool may_be_groups; // as in 1,234, where the mark could be for thousands
} Meaning;

Meaning field_meaning(Field field);
