// What the palettes' readers share: lines, words and numbers of text, and binary data within
// bounds.
#include "formats/palette/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { DOS_END_OF_FILE = 0x1a };

static bool is_space(char c) { return c == ' ' || c == '\t' || c == '\f' || c == DOS_END_OF_FILE; }

static Span after(Span span, size_t count) {
    return (Span){span.start + count, span.length - count};
}

static Span trim(Span span) {
    while (span.length && is_space(span.start[0])) span = after(span, 1);
    while (span.length && is_space(span.start[span.length - 1])) span.length--;
    return span;
}

Lines lines_start(const uint8_t *text, size_t size) {
    return (Lines){{(const char *)text, size}, 0};
}

bool lines_next(Lines *lines, Span *line) {
    while (lines->rest.length) {
        Span rest = lines->rest;
        size_t end = 0;
        while (end < rest.length && rest.start[end] != '\n' && rest.start[end] != '\r') end++;
        *line = trim((Span){rest.start, end});
        if (end + 1 < rest.length && rest.start[end] == '\r' && rest.start[end + 1] == '\n') end++;
        lines->rest = after(rest, end < rest.length ? end + 1 : end);
        lines->number++;
        span_take(line, "\xef\xbb\xbf"); // on any line, since files get joined with cat
        if (line->length) return true;
    }
    return false;
}

bool span_take(Span *span, const char *prefix) {
    size_t length = strlen(prefix);
    if (span->length < length || strncasecmp(span->start, prefix, length) != 0) return false;
    *span = trim(after(*span, length));
    return true;
}

bool span_is(Span span, const char *text) { return span_take(&span, text) && !span.length; }

// Removes and returns the first word, and drops the spaces after it.
static Span take_word(Span *span) {
    Span word = {span->start, 0};
    while (word.length < span->length && !is_space(word.start[word.length])) word.length++;
    *span = trim(after(*span, word.length));
    return word;
}

bool span_is_comment(Span line) {
    return span_take(&line, "#") || span_take(&line, ";") || span_take(&line, "//");
}

bool span_take_number(Span *span, uint32_t most, uint32_t *value) {
    Span word = take_word(span);
    *value = 0;
    for (size_t i = 0; i < word.length; i++) {
        if (!isdigit((unsigned char)word.start[i])) return false;
        *value = *value * 10 + (uint32_t)(word.start[i] - '0');
        if (*value > most) return false;
    }
    return word.length > 0;
}

bool span_take_channels(Span *span, size_t count, uint8_t *channels) {
    for (size_t i = 0; i < count; i++) {
        uint32_t value;
        if (!span_take_number(span, 255, &value)) return false;
        channels[i] = (uint8_t)value;
    }
    return true;
}

bool lines_next_entry(Lines *lines, Span *line) {
    while (lines_next(lines, line))
        if (!span_is_comment(*line)) return true;
    return false;
}

bool lines_refuse(const Lines *lines, const char *fault, Error *error) {
    return FAIL(error, "line %u %s", lines->number, fault);
}

bool lines_have_signature(const Probe *probe, const char *signature) {
    Lines lines = lines_start(probe->start, probe->size);
    for (Span line; lines_next(&lines, &line);)
        if (span_is(line, signature)) return bytes_are_text(probe->start, probe->size);
    return false;
}

bool lines_skip_signature(Lines *lines, const char *signature, Error *error) {
    for (Span line; lines_next_entry(lines, &line) && !span_is(line, signature);) {
        uint8_t channels[3];
        if (span_take_channels(&line, 3, channels))
            return lines_refuse(lines, "is a colour above the palette's header; move it below",
                                error);
    }
    return true;
}

bool lines_keep_name(const Lines *lines, Span name, Metadata *metadata, size_t *offset,
                     Error *error) {
    if (!bytes_are_text(name.start, name.length))
        return lines_refuse(lines, "holds a control character; remove it", error);
    return swatches_keep(metadata, name.start, name.length, offset, error);
}

bool lines_add_swatch(const Lines *lines, Swatch swatch, Span name, Metadata *metadata,
                      Error *error) {
    return lines_keep_name(lines, name, metadata, &swatch.name, error) &&
           swatches_add(metadata, swatch, error);
}

enum { LONGEST_NAME = UINT16_MAX - 1 }; // in units, as an .ase counts them in 16 bits

const uint8_t *take_bytes(Unread *unread, uint64_t size, Error *error) {
    if (size > unread->left) {
        error_set(error, "the palette is truncated; get a complete copy");
        return NULL;
    }
    unread->at += size;
    unread->left -= size;
    return unread->at - size;
}

// A line break in a name would start another colour in a text format. Spaces at the ends are
// dropped as there, where a blank name counts as none.
static size_t read_units(const uint8_t *from, size_t units, uint16_t *to) {
    size_t length = 0;
    for (size_t i = 0; i < units && load16(from + 2 * i); i++) {
        uint32_t unit = load16(from + 2 * i);
        if (unit < ' ' || unit == 0x7f) unit = ' ';
        if (length || unit != ' ') to[length++] = (uint16_t)unit;
    }
    while (length && to[length - 1] == ' ') length--;
    return length;
}

bool take_utf16(Unread *unread, uint32_t units, Metadata *metadata, size_t *offset, Error *error) {
    const uint8_t *from = take_bytes(unread, 2 * (uint64_t)units, error);
    uint16_t *wide = from ? allocate(units, sizeof *wide, error) : NULL;
    char *name = wide ? allocate(units, 3, error) : NULL;
    size_t length = name ? read_units(from, units, wide) : 0;
    size_t size = length ? text_from_utf16(wide, length, name) : 0;
    bool ok = name &&
              (size || !length ||
               FAIL(error, "a name in the palette is not valid UTF-16; save the palette again")) &&
              swatches_keep(metadata, name, size, offset, error);
    free(wide);
    free(name);
    return ok;
}

bool append_utf16(Bytes *file, const char *name, size_t count_bytes, Error *error) {
    size_t size = strlen(name);
    uint16_t *wide = allocate(size + 1, sizeof *wide, error);
    if (!wide) return false;
    size_t length = text_to_utf16(name, size, wide);
    uint8_t count[4];
    store32(count, (uint32_t)length + 1);
    for (size_t i = 0; i < length; i++) store16((uint8_t *)&wide[i], wide[i]);
    bool ok = (length || FAIL(error,
                              "the name \"%.60s\" is not UTF-8; save the input as UTF-8, or "
                              "the result as .gpl",
                              name)) &&
              (length <= LONGEST_NAME ||
               FAIL(error,
                    "a name is longer than %d characters; shorten it, or save the result as "
                    ".gpl",
                    LONGEST_NAME)) &&
              bytes_append(file, count + sizeof count - count_bytes, count_bytes, error) &&
              bytes_append(file, wide, 2 * (length + 1), error);
    free(wide);
    return ok;
}

bool refuse_model(const char *model, const Metadata *metadata, Error *error) {
    return FAIL(error,
                "colour %zu is %s, which has no exact value in RGB; convert the swatches to RGB in "
                "the program that made them",
                swatch_count(&metadata->swatches) + 1, model);
}
