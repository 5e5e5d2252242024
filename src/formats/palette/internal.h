// What the palette formats share.
#pragma once

#include "formats/internal.h"

typedef struct {
    uint8_t rgba[4];
    size_t name;   // an offset into Metadata.text, or 0 for none
    size_t record; // likewise: the colour as its file had it, which may say more than `rgba`
} Swatch;

// A palette's file as it is read, and where its colours or the refusal go.

typedef struct {
    const char *start;
    size_t length;
} Span;

typedef struct {
    Span rest;
    uint32_t line; // the number of the last that was taken, from 1
    Metadata *metadata;
    Error *error;
} Parser;

// An image's colours as a palette's writer takes them.

typedef struct {
    uint8_t rgba[4];
    const char *name;      // its own, or else `code`: Aseprite skips a colour that has no name
    const uint8_t *record; // NULL unless it has one that suits the format
    char code[sizeof "#rrggbb"];
} Listed;

typedef struct {
    Listed *colours; // in row order
    size_t count;
    const char *title; // or NULL
    uint32_t columns;  // 0 only if the input said so
    bool has_alpha;
    Error *error; // for what the format cannot hold
} Listing;

struct PaletteFormat {
    const char *extension; // lower case, with the dot
    bool is_text;          // so it may be written to a terminal
    bool has_alpha;        // of some kind; `write` refuses the rest
    bool has_mark;         // `write` leaves one, as read.h describes
    uint32_t most_colours;
    // Whether the file is surely in this format. NULL if nothing can show that.
    bool (*recognises)(const Probe *probe);
    bool (*read)(Parser *parser);
    bool (*write)(const Listing *listing, Bytes *file);
    const char *(*caveat)(const Bytes *file); // optional: what to tell of a file that was written
};

extern const struct PaletteFormat hex_format, paint_net_format, jasc_format, riff_format,
    act_format, aco_format, ase_format;

// Of the lines at a file's start that are no comments: those of a list of colours, and the rest.
typedef struct {
    size_t colours, others;
} HexCensus;

HexCensus hex_take_census(const Probe *probe);

// An .act has no signature: whether the file has the size and the ending of one.
bool act_may_be(const Probe *probe);

// A reader need take no more of a file than one byte past this.
enum { PALETTE_MAX_FILE_BYTES = 1 << 25, PALETTE_MAX_COLOURS = 1 << 18 };

// Fills a zeroed picture, in rows of `columns` colours (0: as the file says, or near square).
bool palette_read(const Bytes *file, Format format, uint32_t columns, Picture *picture,
                  Error *error);

// Appends the file's content, or says why this format cannot hold the image. `metadata` may be
// NULL.
bool palette_print(const Image *image, const Metadata *metadata, Format format, Bytes *file,
                   Error *error);

static inline size_t swatch_count(const Bytes *swatches) { return swatches->size / sizeof(Swatch); }

static inline Swatch *swatch_at(const Bytes *swatches, size_t index) {
    return (Swatch *)(void *)swatches->data + index;
}

// Fails, with the formats that hold any alpha.
bool listing_refuse_alpha(const Listing *listing, const char *extension);

// One that only looks, and can neither store nor refuse.
static inline Parser parser_of(const uint8_t *data, size_t size) {
    return (Parser){.rest = {(const char *)data, size}};
}

bool parser_add(const Parser *parser, Swatch swatch);

// Stores a name or a record in the metadata's text, and sets its offset. An empty one is no name.
void parser_keep(const Parser *parser, const void *bytes, size_t size, size_t *offset);

// What the text formats share: lines, words and numbers, read without copying them.

// The next line that is not blank, trimmed of spaces and of a UTF-8 byte-order mark.
// A line ends in LF, CRLF or CR.
bool lines_next(Parser *parser, Span *line);

// Both ignore letter case. span_take also removes the prefix, and any spaces after it.
bool span_is(Span span, const char *text);
bool span_take(Span *span, const char *prefix);

// It starts with #, ; or //.
bool span_is_comment(Span line);

// Removes a word, and fails unless it is a whole number up to `most`.
bool span_take_number(Span *span, uint32_t most, uint32_t *value);

// Removes `count` numbers from 0 to 255.
bool span_take_channels(Span *span, size_t count, uint8_t *channels);

// The next line that is no comment.
bool lines_next_entry(Parser *parser, Span *line);

// Fails, naming the line last returned. `fault` completes "line 3 ...".
bool lines_refuse(const Parser *parser, const char *fault);

// Whether the file is text with such a line. A title or comments may stand above it.
bool lines_have_signature(const Probe *probe, const char *signature);

// Goes past that line, and refuses a colour above it, which would be lost.
bool lines_skip_signature(Parser *parser, const char *signature);

// Stores part of the last line as a name, which may be empty, and sets its offset.
bool lines_keep_name(const Parser *parser, Span name, size_t *offset);

// Adds a colour from the last line, with such a name.
bool lines_add_swatch(const Parser *parser, Swatch swatch, Span name);

// What the binary formats share: reading within bounds, refusals, and Adobe's names.

// The next `size` bytes, or NULL and a message that the palette is truncated.
const uint8_t *take_bytes(Parser *parser, uint64_t size);

// Takes a count of `count_bytes`, 2 or 4, then that many units of big-endian UTF-16. It stores them
// as a name on one line.
bool take_utf16(Parser *parser, size_t count_bytes, size_t *offset);

// The reverse, with a closing zero.
bool append_utf16(Bytes *file, size_t count_bytes, const char *name, Error *error);

// Fails, naming the model of the colour that would have been added next. NULL is an unknown one.
bool refuse_model(const Parser *parser, const char *model);
