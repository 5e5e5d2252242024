// Lists of hexadecimal colours: RRGGBB, CSS's #RGB and #RRGGBBAA, and Paint.NET's AARRGGBB. A line
// has one colour and perhaps its name, or several colours and nothing else.
#include "formats/palette/internal.h"

#include <ctype.h>
#include <string.h>

#define PAINT_NET_HEADER "; paint.net Palette File"
#define CSS_HEADER "; CSS"
#define IF_ALPHA_FIRST "start the file with the line \"" PAINT_NET_HEADER "\""

enum { FEWEST_FOR_HABIT = 3 }; // fewer colours may all start with FF by chance

// A word of a line, which may be a colour.
typedef struct {
    Span body;   // without the mark
    char mark;   // '#', 'x' for 0x, or 0
    bool parses; // without a #, "123" would be a colour too
    size_t hex_digits, letters;
} Token;

// What stands between the colours of a list in JSON, Python, a spreadsheet or a web address.
static bool is_separator(char letter) { return letter && strchr(" \t\f\x1a,;|-\"'[](){}", letter); }

static Span skip_separators(Span line) {
    while (line.length && is_separator(*line.start)) line = (Span){line.start + 1, line.length - 1};
    return line;
}

// Removes the next word, and the separators before it.
static Token take_token(Span *line) {
    Span rest = skip_separators(*line);
    size_t end = 0;
    while (end < rest.length && !is_separator(rest.start[end]) && (!end || rest.start[end] != '#'))
        end++;
    *line = (Span){rest.start + end, rest.length - end};
    Token token = {.body = {rest.start, end}};
    token.mark = span_take(&token.body, "#") ? '#' : span_take(&token.body, "0x") ? 'x' : 0;
    size_t length = token.body.length;
    for (size_t i = 0; i < length; i++) {
        token.hex_digits += isxdigit((unsigned char)token.body.start[i]) != 0;
        token.letters += isalpha((unsigned char)token.body.start[i]) != 0;
    }
    token.parses = token.hex_digits == length &&
                   (length == 6 || length == 8 || (length == 3 && token.mark == '#'));
    return token;
}

static Token peek_token(Span line) { return take_token(&line); }
static bool has_token(Span line) { return skip_separators(line).length; }

static uint8_t hex_value(char digit) {
    return (uint8_t)(digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10);
}

static Swatch swatch_of(Token token, bool alpha_first) {
    size_t length = token.body.length, digits = length == 3 ? 1 : 2;
    Swatch swatch = {.rgba[3] = 255};
    for (size_t i = 0; i < length / digits; i++) {
        const char *pair = token.body.start + i * digits;
        swatch.rgba[length == 8 && alpha_first ? (i + 3) % 4 : i] =
            (uint8_t)(hex_value(pair[0]) << 4 | hex_value(pair[digits - 1]));
    }
    return swatch;
}

// The English that hex digits can spell. No rule tells #bad from #ccc, or #decade from #ffdead.
static bool is_english(Token token) {
    static const char *const words[] = {
        "ace",    "add",    "bad",    "bed",    "bee",    "cab",    "dab",    "dad",
        "dec",    "def",    "ebb",    "fab",    "fad",    "feb",    "fed",    "fee",
        "babe",   "bead",   "beef",   "cafe",   "dead",   "deaf",   "deed",   "face",
        "fade",   "feed",   "added",  "decaf",  "faced",  "faded",  "accede", "beaded",
        "bedded", "beefed", "dabbed", "decade", "deface", "efface", "facade"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (span_is(token.body, words[i])) return true;
    return false;
}

// A colour, or one with a slip in it. Red500 is a name.
static bool resembles_colour(Token token) {
    size_t length = token.body.length;
    if (token.parses) return true;
    if (length < 5 || length > 9 || token.hex_digits + 1 < length) return false;
    return token.mark ||
           (token.letters && token.letters < length && isxdigit((unsigned char)*token.body.start));
}

static bool holds_colour(Span text) {
    while (has_token(text))
        if (resembles_colour(take_token(&text))) return true;
    return false;
}

// A # starts both colours and comments. What might be a mistyped colour is not passed over.
static bool is_comment(Span line) {
    if (!span_is_comment(line)) return false;
    if (*line.start != '#') return true;
    Token first = take_token(&line), second = peek_token(line);
    size_t length = first.body.length;
    if (!length) return true;
    if (first.parses || (resembles_colour(first) && !is_english(first))) return false;
    if (!has_token(line) || second.parses) return length != 6 && 2 * first.hex_digits < length;
    return is_english(first) || 2 * first.hex_digits < length ||
           (first.letters == length && first.hex_digits < length);
}

// Whether `rest`, which follows a colour, is that colour's name.
static bool is_name(Span rest) {
    span_take(&rest, ""); // the spaces
    return has_token(rest) && !span_is_comment(rest) && !peek_token(rest).parses;
}

// How the file writes its colours. A long one has eight digits, and a bare one no #.
typedef struct {
    bool has_header, says_css; // a comment that starts with paint.net, or that is just CSS
    bool has_short, has_bare, has_bare_long;
    bool has_named;                         // a colour with a # and a name, and no English word
    size_t threes;                          // those of three digits
    size_t longs, start_opaque, end_opaque; // the long ones, and those with FF at either end
} Habits;

static void count_colour(Habits *habits, const uint8_t rgba[4], bool is_long) {
    habits->has_short |= !is_long;
    habits->longs += is_long;
    habits->start_opaque += is_long && rgba[0] == 255;
    habits->end_opaque += is_long && rgba[3] == 255;
}

// Android and XAML write #AARRGGBB, which shows if several colours all start as opaque ones.
static bool seems_alpha_first(const Habits *habits) {
    return !habits->says_css && habits->longs >= FEWEST_FOR_HABIT && !habits->has_short &&
           habits->start_opaque == habits->longs && habits->end_opaque < habits->longs;
}

static Habits habits_of(Parser lines) {
    Habits habits = {0};
    for (Span line; lines_next(&lines, &line);) {
        Span rest = line;
        if (span_take(&rest, ";")) {
            habits.says_css |= span_is(rest, "css");
            habits.has_header |= span_take(&rest, "paint.net");
        }
        if (is_comment(line)) continue;
        for (Token token; (token = take_token(&line)).parses;) {
            bool is_long = token.body.length == 8;
            Swatch swatch = swatch_of(token, false);
            habits.has_named |= token.mark == '#' && !is_english(token) && is_name(line);
            habits.threes += token.body.length == 3;
            habits.has_bare |= token.mark != '#';
            habits.has_bare_long |= token.mark != '#' && is_long;
            count_colour(&habits, swatch.rgba, is_long);
        }
    }
    return habits;
}

// The probe may end in the middle of a word.
static Parser whole_words(const Probe *probe) {
    size_t size = probe->size;
    while (probe->size == PROBE_BYTES && size && !is_separator((char)probe->start[size - 1]) &&
           !isspace(probe->start[size - 1]))
        size--;
    return parser_of(probe->start, size);
}

// Eight bare digits could have their alpha at either end. Paint.NET's comment settles it, and so
// does its extension, unless the colours are all opaque only when read the other way.
static bool is_paint_net(const Probe *probe) {
    if (!bytes_are_text(probe->start, probe->size)) return false;
    Habits habits = habits_of(whole_words(probe));
    if (habits.has_header) return habits.longs || !habits.has_short;
    return habits.has_bare_long && format_has_extension(probe->path, ".txt") &&
           (habits.start_opaque == habits.longs || habits.end_opaque < habits.longs);
}

// A row of a table may start with a colour, and one of whole numbers may look like several.
static bool is_list_line(Span line, const char *path) {
    Token first = take_token(&line);
    if (!first.parses || (first.body.length == 8 && first.mark != '#')) return false;
    if (!peek_token(line).parses) return !has_token(line) || isspace((unsigned char)*line.start);
    bool is_hex = first.mark || first.letters || format_has_extension(path, ".hex");
    for (Token token; has_token(line); is_hex |= token.letters != 0)
        if (!(token = take_token(&line)).parses) return false;
    return is_hex;
}

HexCensus hex_take_census(const Probe *probe) {
    HexCensus census = {0};
    Parser lines = whole_words(probe);
    for (Span line; lines_next(&lines, &line);) {
        if (is_comment(line) || !has_token(line)) continue;
        *(is_list_line(line, probe->path) ? &census.colours : &census.others) += 1;
    }
    return census;
}

static bool add_colour(const Parser *parser, const Habits *habits, Token token, Span name) {
    bool is_paint_nets = parser->metadata->format == &paint_net_format;
    bool is_css = token.mark == '#' && !seems_alpha_first(habits);
    bool is_known = is_paint_nets ? habits->has_header || token.mark != '#' : is_css;
    if (token.body.length == 8 && !is_known)
        return lines_refuse(parser,
                            token.mark == '#'
                                ? "has 8 digits, and seems to have its alpha first, unlike CSS; "
                                  "if so, " IF_ALPHA_FIRST ", and if not with \"" CSS_HEADER "\""
                                : "has 8 digits, which could be RRGGBBAA or AARRGGBB; for the "
                                  "first write #RRGGBBAA, and for the second " IF_ALPHA_FIRST);
    return lines_add_swatch(parser, swatch_of(token, is_paint_nets), name);
}

// Whether the rest of a list's line is empty, or a comment that no slip in a colour could make.
static bool is_done(Span rest) {
    rest = skip_separators(rest);
    return !peek_token(rest).body.length || span_take(&rest, "//");
}

static bool is_led_by(Span rest, char separator) {
    return memchr(rest.start, separator, rest.length - skip_separators(rest).length);
}

// Whether a space and then a comment follow a colour. A semicolon also parts a list's fields, and
// is taken for that if any field after it starts with a colour.
static bool is_remark(Span rest) {
    if (!rest.length || !isspace((unsigned char)*rest.start)) return false;
    span_take(&rest, ""); // the spaces
    if (!is_comment(rest)) return false;
    for (bool has_fields = *rest.start == ';'; has_fields && has_token(rest);) {
        bool starts_field = is_led_by(rest, ';') || is_led_by(rest, ',');
        if (resembles_colour(take_token(&rest)) && starts_field) return false;
    }
    return true;
}

// `rest` follows the first colour, and starts with another.
static bool read_several(const Parser *parser, const Habits *habits, Token first, Span rest) {
    if (!add_colour(parser, habits, first, (Span){0})) return false;
    bool by_semicolons = is_led_by(rest, ';');
    while (!is_done(rest) && (by_semicolons || !is_remark(rest))) {
        Token token = take_token(&rest);
        if (!token.parses || token.mark != first.mark || (!token.mark && is_english(token)))
            return FAIL(parser->error,
                        "line %u has several colours, and \"%s%.*s\" is not like the first; "
                        "correct it, or put each colour on its own line",
                        parser->line, token.mark == '#' ? "#" : "", (int)MIN(token.body.length, 40),
                        token.body.start);
        if (!add_colour(parser, habits, token, (Span){0})) return false;
    }
    return true;
}

// `rest` follows the colour. Another colour in a name would be lost.
static bool read_one(const Parser *parser, const Habits *habits, Token colour, Span rest) {
    if (is_done(rest) || is_remark(rest)) return add_colour(parser, habits, colour, (Span){0});
    if (holds_colour(rest))
        return lines_refuse(parser,
                            "has both a name and several colours; put each on its own line");
    bool is_apart = isspace((unsigned char)*rest.start);
    span_take(&rest, ""); // the spaces
    if (!is_apart && !is_comment(rest))
        return lines_refuse(parser,
                            "has something after its colour; put a space before a name, or ; "
                            "before a comment");
    return add_colour(parser, habits, colour, span_is_comment(rest) ? (Span){0} : rest);
}

// Whether a line that starts with a # and a colour could be a comment, such as #256 colours.
static bool may_be_comment(const Habits *habits, Token first, Span rest) {
    if (is_english(first)) return habits->has_bare || is_name(rest);
    if (first.body.length != 3 || !is_name(rest)) return false;
    const char *digits = first.body.start;
    bool is_grey = digits[0] == digits[1] && digits[1] == digits[2];
    return habits->has_bare || (habits->threes == 1 && !first.letters && !is_grey);
}

static bool read_line(const Parser *parser, const Habits *habits, Span line) {
    Span rest = line;
    Token first = take_token(&rest);
    if (!first.parses && holds_colour(rest))
        return lines_refuse(parser,
                            "has colours after something that is none; correct or remove that");
    if (!first.parses)
        return lines_refuse(parser,
                            parser->metadata->swatches.size
                                ? "is not a colour such as ff8800; correct it, or start it with "
                                  "; to skip it"
                                : "is not a colour such as ff8800, and the file is no picture of "
                                  "a known kind; if the line is a title, start it with ;");
    if (resembles_colour(peek_token(rest))) return read_several(parser, habits, first, rest);
    if (*line.start != '#' || !may_be_comment(habits, first, rest))
        return read_one(parser, habits, first, rest);
    // Where no other such colour has a name, #bad colours is no colour with one.
    return (is_english(first) && is_name(rest) && !habits->has_named) ||
           lines_refuse(parser,
                        "could be a colour or a comment; start a comment with ;, and write a "
                        "colour as six digits with no #");
}

static bool read_hex(Parser *parser) {
    Habits habits = habits_of(*parser);
    for (Span line; lines_next(parser, &line);) {
        Span title = line; // as Lospec gives it
        if (span_take(&title, ";") && span_take(&title, "Palette Name:") &&
            !lines_keep_name(parser, title, &parser->metadata->title))
            return false;
        if (!is_comment(line) && has_token(line) && !read_line(parser, &habits, line)) return false;
    }
    return true;
}

// Only a list that came with alpha has any.
static bool write_hex(const Listing *listing, Bytes *file) {
    Habits habits = {0};
    for (size_t i = 0; i < listing->count; i++)
        count_colour(&habits, listing->colours[i].rgba, listing->colours[i].rgba[3] != 255);
    if (seems_alpha_first(&habits)) bytes_print(file, CSS_HEADER "\n");
    for (size_t i = 0; i < listing->count; i++) {
        const uint8_t *rgba = listing->colours[i].rgba;
        bytes_print(file, "%s%06x", listing->has_alpha ? "#" : "", load32(rgba) >> 8);
        if (rgba[3] != 255) bytes_print(file, "%02x", rgba[3]);
        bytes_print(file, "\n");
    }
    return true;
}

static bool write_paint_net(const Listing *listing, Bytes *file) {
    bytes_print(file, PAINT_NET_HEADER MARK_COMMENT "\r\n");
    size_t mark_end = file->size - strlen("\r\n");
    if (listing->title) bytes_print(file, "; Palette Name: %s\r\n", listing->title);
    for (size_t i = 0; i < listing->count; i++) {
        const uint8_t *rgba = listing->colours[i].rgba;
        bytes_print(file, "%02X%06X\r\n", rgba[3], load32(rgba) >> 8);
    }
    mark_seal(file, mark_end);
    return true;
}

#define HEX_LIST .is_text = true, .most_colours = PALETTE_MAX_COLOURS, .read = read_hex

const struct PaletteFormat hex_format = {".hex", HEX_LIST, .write = write_hex};
const struct PaletteFormat paint_net_format = {".txt",
                                               HEX_LIST,
                                               .has_alpha = true,
                                               .has_mark = true,
                                               .recognises = is_paint_net,
                                               .write = write_paint_net};
