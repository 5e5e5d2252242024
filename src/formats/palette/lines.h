// What the text formats share: lines, words and numbers, read without copying them.
#pragma once

#include "formats/palette/swatches.h"

typedef struct {
    const char *start;
    size_t length;
} Span;

typedef struct {
    Span rest;
    uint32_t number; // of the line last returned, from 1
} Lines;

Lines lines_start(const uint8_t *text, size_t size);

// The next line that is not blank, trimmed of spaces and of a UTF-8 byte-order mark.
// A line ends in LF, CRLF or CR.
bool lines_next(Lines *lines, Span *line);

// Both ignore letter case. span_take also removes the prefix, and any spaces after it.
bool span_is(Span span, const char *text);
bool span_take(Span *span, const char *prefix);

// Removes and returns the first word, and drops the spaces after it.
Span span_take_word(Span *span);

// It starts with #, ; or //.
bool span_is_comment(Span line);

// Removes a word, and fails unless it is a whole number up to `most`.
bool span_take_number(Span *span, uint32_t most, uint32_t *value);

// Removes `count` numbers from 0 to 255.
bool span_take_channels(Span *span, size_t count, uint8_t *channels);

// The next line that is no comment.
bool lines_next_entry(Lines *lines, Span *line);

// Fails, naming the line last returned. `fault` completes "line 3 ...".
bool lines_refuse(const Lines *lines, const char *fault, Error *error);

// Whether the file is text with such a line. A title or comments may stand above it.
bool lines_have_signature(const Probe *probe, const char *signature);

// Goes past that line, and refuses a colour above it, which would be lost.
bool lines_skip_signature(Lines *lines, const char *signature, Error *error);

// Stores part of the last line as a name, and sets its offset.
bool lines_keep_name(const Lines *lines, Span name, Metadata *metadata, size_t *offset,
                     Error *error);

// Adds a colour from the last line. `name` may be empty.
bool lines_add_swatch(const Lines *lines, Swatch swatch, Span name, Metadata *metadata,
                      Error *error);
