#include "formats/palette/internal.h"

#include <ctype.h>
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

Span span_take_word(Span *span) {
    Span word = {span->start, 0};
    while (word.length < span->length && !is_space(word.start[word.length])) word.length++;
    *span = trim(after(*span, word.length));
    return word;
}

bool span_is_comment(Span line) {
    return span_take(&line, "#") || span_take(&line, ";") || span_take(&line, "//");
}

bool span_take_number(Span *span, uint32_t most, uint32_t *value) {
    Span word = span_take_word(span);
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
