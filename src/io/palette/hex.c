// Lists of hexadecimal colours: plain RRGGBB, and Paint.NET's AARRGGBB.
#include "core/size.h"
#include "io/mark.h"
#include "io/palette/lines.h"
#include "io/palette/listing.h"

#include <ctype.h>

#define PAINT_NET_HEADER "; paint.net Palette File"

static size_t count_hex_digits(Span word) {
    size_t count = 0;
    for (size_t i = 0; i < word.length; i++) count += isxdigit((unsigned char)word.start[i]) != 0;
    return count;
}

static uint8_t hex_value(char digit) {
    return (uint8_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
}

// Reads RRGGBB, AARRGGBB, or RGB after a #: without the #, "bad" and "123" would be colours. Gives
// the count of digits, or 0 for any other word.
static size_t parse_hex(Span word, Swatch *swatch) {
    bool marked = span_take(&word, "#");
    if (!marked) span_take(&word, "0x");
    size_t length = word.length, digits = length == 3 ? 1 : 2;
    if (count_hex_digits(word) != length ||
        (length != 6 && length != 8 && !(marked && length == 3)))
        return 0;
    *swatch = (Swatch){.rgba[3] = 255};
    for (size_t i = 0; i < length / digits; i++) {
        const char *pair = word.start + i * digits;
        swatch->rgba[length == 8 ? (i + 3) % 4 : i] =
            (uint8_t)(hex_value(pair[0]) << 4 | hex_value(pair[digits - 1]));
    }
    return length;
}

// Removes the line's first word, which a comment may follow with no space between.
static Span take_colour(Span *line) {
    Span rest = *line, word = span_take_word(&rest);
    for (size_t i = 1; i < word.length; i++)
        if (word.start[i] == ';') {
            *line = (Span){word.start + i, line->length - i};
            return (Span){word.start, i};
        }
    *line = rest;
    return word;
}

// A # starts both colours and comments. What might be a mistyped colour is not passed over.
static bool is_hex_comment(Span line) {
    if (!span_is_comment(line)) return false;
    Span word = span_take_word(&line);
    if (!span_take(&word, "#") || !word.length || word.start[0] == '#') return true;
    if (word.length >= 6 && count_hex_digits((Span){word.start, 6}) >= 5) return false;
    return 2 * count_hex_digits(word) < word.length && (line.length || word.length != 6);
}

// Eight digits could have their alpha at either end. Paint.NET's comment settles it, and so does
// its extension, unless the colours are all opaque only when read the other way.
static bool is_paint_net(const Probe *probe) {
    if (!bytes_are_text(probe->start, probe->size)) return false;
    bool has_header = false, has_short = false, has_long = false;
    bool all_start_opaque = true, all_end_opaque = true;
    Lines lines = lines_start(probe->start, probe->size);
    for (Span line; lines_next(&lines, &line);) {
        if (!lines.rest.length && probe->size == PROBE_BYTES) break; // it may be cut short
        Span rest = line;
        Swatch swatch;
        has_header |= span_take(&rest, ";") && span_take(&rest, "paint.net");
        size_t digits = parse_hex(take_colour(&line), &swatch);
        has_short |= digits && digits < 8;
        if (digits < 8) continue;
        has_long = true;
        all_start_opaque &= swatch.rgba[3] == 255;
        all_end_opaque &= swatch.rgba[2] == 255;
    }
    if (has_header) return has_long || !has_short;
    return has_long && format_has_extension(probe->path, ".txt") &&
           (all_start_opaque || !all_end_opaque);
}

// A semicolon that touches the digits is taken for a table's, and not for the start of a comment.
HexCensus hex_take_census(const Probe *probe) {
    HexCensus census = {0};
    Lines lines = lines_start(probe->start, probe->size);
    for (Span line; lines_next(&lines, &line);) {
        if (is_hex_comment(line)) continue;
        Swatch swatch;
        size_t digits = parse_hex(span_take_word(&line), &swatch);
        bool may_be_cut = !lines.rest.length && probe->size == PROBE_BYTES && !line.length;
        if (digits && digits < 8)
            census.colours++;
        else if (!may_be_cut || !census.colours)
            census.others++;
    }
    return census;
}

static const char *fault_of(size_t digits, const Metadata *metadata) {
    if (digits)
        return "has 8 digits, which could be RRGGBBAA or AARRGGBB; use 6, or for AARRGGBB start "
               "the file with the line \"" PAINT_NET_HEADER "\"";
    if (!metadata->swatches.size)
        return "is not a colour such as ff8800, and the file is no picture of a known kind; if the "
               "line is a title, start it with ;";
    return "is not a colour such as ff8800; correct it, or start it with ; to skip it";
}

static bool read_hex(const Bytes *file, Metadata *metadata, Error *error) {
    Lines lines = lines_start(file->data, file->size);
    for (Span line; lines_next(&lines, &line);) {
        Span title = line; // as Lospec gives it
        if (span_take(&title, ";") && span_take(&title, "Palette Name:") &&
            !lines_keep_name(&lines, title, metadata, &metadata->title, error))
            return false;
        if (is_hex_comment(line)) continue;
        Swatch swatch, second;
        size_t digits = parse_hex(take_colour(&line), &swatch);
        if (!digits || (digits == 8 && metadata->format != &paint_net_format))
            return lines_refuse(&lines, fault_of(digits, metadata), error);
        Span rest = line;
        size_t more = parse_hex(span_take_word(&rest), &second);
        if (more && more <= MAX(digits, 6))
            return lines_refuse(&lines, "seems to hold several colours; put each on its own line",
                                error);
        if (span_is_comment(line)) line.length = 0;
        if (!lines_add_swatch(&lines, swatch, line, metadata, error)) return false;
    }
    return true;
}

static bool write_hex(const Listing *listing, Bytes *file, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < listing_count(listing); i++)
        ok = bytes_print(file, error, "%06x\n", load32(listing_at(listing, i)->rgba) >> 8);
    return ok;
}

static bool write_paint_net(const Listing *listing, Bytes *file, Error *error) {
    bool ok = bytes_print(file, error, PAINT_NET_HEADER MARK_COMMENT);
    size_t mark_end = file->size;
    ok = ok && bytes_print(file, error, "\r\n") &&
         (!listing->title || bytes_print(file, error, "; Palette Name: %s\r\n", listing->title));
    for (size_t i = 0; ok && i < listing_count(listing); i++) {
        const uint8_t *rgba = listing_at(listing, i)->rgba;
        ok = bytes_print(file, error, "%02X%06X\r\n", rgba[3], load32(rgba) >> 8);
    }
    if (ok) mark_seal(file, mark_end);
    return ok;
}

#define HEX_LIST .is_text = true, .most_colours = PALETTE_MAX_COLOURS, .read = read_hex

const struct PaletteFormat hex_format = {".hex", HEX_LIST, .write = write_hex};
const struct PaletteFormat hex_in_txt_format = {".hex", HEX_LIST, .write = write_hex};
const struct PaletteFormat paint_net_format = {".txt",
                                               HEX_LIST,
                                               .has_alpha = true,
                                               .has_mark = true,
                                               .recognises = is_paint_net,
                                               .write = write_paint_net};
