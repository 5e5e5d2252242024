// What the palettes' readers share: lines, words and numbers of text, and binary data within
// bounds.
#include "formats/palette/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool parser_add(const Parser *parser, Swatch swatch) {
    bytes_append(&parser->metadata->swatches, &swatch, sizeof swatch);
    if (!bytes_check(&parser->metadata->swatches, parser->error)) return false;
    return swatch_count(&parser->metadata->swatches) <= PALETTE_MAX_COLOURS ||
           FAIL(parser->error, "the palette has more than %d colours; use a PNG",
                PALETTE_MAX_COLOURS);
}

void parser_keep(const Parser *parser, const void *bytes, size_t size, size_t *offset) {
    if (!size) return;
    *offset = parser->metadata->text.size;
    bytes_append(&parser->metadata->text, bytes, size);
    bytes_append(&parser->metadata->text, "", 1);
}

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

bool lines_next(Parser *parser, Span *line) {
    while (parser->rest.length) {
        Span rest = parser->rest;
        size_t end = 0;
        while (end < rest.length && rest.start[end] != '\n' && rest.start[end] != '\r') end++;
        *line = trim((Span){rest.start, end});
        if (end + 1 < rest.length && rest.start[end] == '\r' && rest.start[end + 1] == '\n') end++;
        parser->rest = after(rest, end < rest.length ? end + 1 : end);
        parser->line++;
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

bool lines_next_entry(Parser *parser, Span *line) {
    while (lines_next(parser, line))
        if (!span_is_comment(*line)) return true;
    return false;
}

bool lines_refuse(const Parser *parser, const char *fault) {
    return FAIL(parser->error, "line %u %s", parser->line, fault);
}

bool lines_have_signature(const Probe *probe, const char *signature) {
    Parser parser = parser_of(probe->start, probe->size);
    for (Span line; lines_next(&parser, &line);)
        if (span_is(line, signature)) return bytes_are_text(probe->start, probe->size);
    return false;
}

bool lines_skip_signature(Parser *parser, const char *signature) {
    uint8_t channels[3];
    for (Span line; lines_next_entry(parser, &line) && !span_is(line, signature);)
        if (span_take_channels(&line, 3, channels))
            return lines_refuse(parser, "is a colour above the palette's header; move it below");
    return true;
}

bool lines_keep_name(const Parser *parser, Span name, size_t *offset) {
    parser_keep(parser, name.start, name.length, offset);
    return bytes_are_text(name.start, name.length) ||
           lines_refuse(parser, "holds a control character; remove it");
}

bool lines_add_swatch(const Parser *parser, Swatch swatch, Span name) {
    return lines_keep_name(parser, name, &swatch.name) && parser_add(parser, swatch);
}

const uint8_t *take_bytes(Parser *parser, uint64_t size) {
    if (size > parser->rest.length) {
        error_set(parser->error, "the palette is truncated; get a complete copy");
        return NULL;
    }
    parser->rest = after(parser->rest, size);
    return (const uint8_t *)parser->rest.start - size;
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

bool take_utf16(Parser *parser, size_t count_bytes, size_t *offset) {
    const uint8_t *count = take_bytes(parser, count_bytes);
    if (!count) return false;
    uint64_t units = count_bytes == 2 ? load16(count) : load32(count);
    const uint8_t *from = take_bytes(parser, 2 * units);
    uint16_t *wide = from ? allocate(units, sizeof *wide + 3, parser->error) : NULL;
    if (!wide) return false;
    char *name = (char *)(wide + units); // a unit gives at most 3 bytes
    size_t length = read_units(from, units, wide),
           size = length ? text_from_utf16(wide, length, name) : 0;
    parser_keep(parser, name, size, offset);
    free(wide);
    return size || !length ||
           FAIL(parser->error, "a name in the palette is not valid UTF-16; save the palette again");
}

bool append_utf16(Bytes *file, size_t count_bytes, const char *name, Error *error) {
    enum { LONGEST = UINT16_MAX - 1 }; // in units, as an .ase counts them in 16 bits
    uint16_t *wide = allocate(strlen(name) + 1, sizeof *wide, error);
    if (!wide) return false;
    size_t length = text_to_utf16(name, strlen(name), wide);
    bytes_append_number(file, (uint32_t)length + 1, count_bytes);
    for (size_t i = 0; i < length; i++) store16((uint8_t *)&wide[i], wide[i]);
    bytes_append(file, wide, 2 * (length + 1));
    free(wide);
    if (!length)
        return FAIL(
            error,
            "the name \"%.60s\" is not UTF-8; save the input as UTF-8, or the result as .gpl",
            name);
    return length <= LONGEST ||
           FAIL(error,
                "a name is longer than %d characters; shorten it, or save the result as .gpl",
                LONGEST);
}

bool refuse_model(const Parser *parser, const char *model) {
    return FAIL(parser->error,
                "colour %zu is %s, which has no exact value in RGB; convert the swatches to RGB in "
                "the program that made them",
                swatch_count(&parser->metadata->swatches) + 1,
                model ? model : "of an unknown model");
}
