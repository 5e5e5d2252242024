// What all the formats share.
#pragma once

#include "formats/footage.h"
#include "formats/read.h"
#include "formats/write.h"
#include "system/system.h"

// The start of a file, by which its format is told.

enum { PROBE_BYTES = 1024 };

typedef struct {
    const char *path;
    const uint8_t *start;
    size_t size; // PROBE_BYTES, or all of a shorter file
} Probe;

bool probe_has(const Probe *probe, size_t offset, const char *magic, size_t length);

#define MAGIC(literal) literal, sizeof(literal) - 1
#define PROBE_HAS(probe, offset, literal) probe_has(probe, offset, MAGIC(literal))

// False if there is a control character of a kind that only binary files have.
bool bytes_are_text(const void *data, size_t size);

// A file or stdin, read into memory only as far as is asked for.

typedef struct {
    const char *path;
    File file; // NO_FILE once the end is reached
    Bytes bytes;
    Bytes rest; // what was read past the picture's end, once source_end_at has said where that is
} Source;

// Refuses a file that is past the limit, by its size. A pipe is refused when it passes the limit.
bool source_open(Source *source, const char *path, Error *error);

// The second half of source_open, for a source that was opened as endless.
bool source_check_file(Source *source, Error *error);

// For a file of any size that is never held whole, such as a stream of frames.
bool source_open_endless(Source *source, const char *path, Error *error);

// Refuses a size of file that is past the limit.
bool source_check_size(uint64_t size, Error *error);

// Reads until `bytes` holds at least `size`, or the file ends; SIZE_MAX reads it all.
// It may move the data, so callers keep offsets.
bool source_fill(Source *source, size_t size, Error *error);

// As source_fill, but a shorter file is refused as a truncated `format`.
bool source_need(Source *source, uint64_t size, const char *format, Error *error);

// Moves what lies past `end` from `bytes` to `rest`, which leaves the reader free to use them up.
bool source_end_at(Source *source, size_t end, Error *error);

// Drops `bytes`, and goes on as if the file began with `rest`.
void source_go_on(Source *source);

// Reads and drops all that is left, which spares a pipe's writer from SIGPIPE.
bool source_drain(Source *source, Error *error);

static inline Probe source_probe(const Source *source) {
    return (Probe){source->path, source->bytes.data, MIN(source->bytes.size, PROBE_BYTES)};
}

// Call it even after a failure to open.
void source_close(Source *source);

// The wording that the readers share. Each sets the message and yields false.

static inline bool refuse_damaged(const char *format, const char *fault, Error *error) {
    return FAIL(error, "damaged %s: %s; get a fresh copy or export it again", format, fault);
}

static inline bool refuse_truncated(const char *format, Error *error) {
    return FAIL(error, "truncated %s: the file ends early; get a complete copy", format);
}

static inline bool refuse_memory(Error *error) {
    return FAIL_AS(error, PIXSORT_NO_MEMORY,
                   "out of memory; close other programs or use a smaller file");
}

// How a file that pixsort does not read becomes PNGs, with all of its frames or pages.
typedef enum {
    CONVERT_PICTURE, // by ImageMagick, as are the next two
    CONVERT_ANIMATION,
    CONVERT_PAGES,
    CONVERT_RARE_PICTURE, // by ffmpeg, as is the next
    CONVERT_VIDEO,
    CONVERT_JPEG_XL,
    CONVERT_BY_EXPORT, // no command works on a usual system
} Converter;

// These end in a command to paste, which replaces no file. All but refuse_unknown set the status
// PIXSORT_UNSUPPORTED, which tells a sound file from a damaged one.
bool refuse_format(const char *format, Converter converter, const char *path, Error *error);
bool refuse_unknown(const char *path, Error *error);
bool refuse_unequipped(const char *format, const char *remedy, const char *path, Error *error);

static inline bool refuse_foreign(const char *format, const char *path, Error *error) {
    return refuse_format(format, CONVERT_PICTURE, path, error);
}

// Refuses a file that starts as one of the formats with no reader does.
bool check_not_foreign(const Probe *probe, Error *error);

// A file's format: one of these is set, or none after a refusal.
typedef struct {
    const char *video; // ffmpeg's demuxer
    const struct PictureFormat *picture;
    Format palette;
    TableFormat table;
} Recognised;

// Refuses by name what has no reader.
bool format_recognise(const Probe *probe, TableHint hint, Recognised *found, Error *error);

// Opens a stream of PNGs that lie back to back. The other two are as a Footage's.
Input *input_open_frames(const char *path, Error *error);
bool input_has_frame(Input *input);
bool input_read_frame(Input *input, Picture *picture, Error *error);

// What the writers share.

bool output_is_terminal(const char *path);

// Refuses a terminal, for data that is not text.
bool output_check_not_terminal(const char *path, Error *error);

// Writes the bytes, unless some were left out, and frees them.
bool output_send(Output *output, Bytes *bytes, Error *error);

// Only a file, not a stream, can go back to replace what was written.
bool output_can_seek(const Output *output);
bool output_seek(Output *output, uint64_t offset, Error *error);

// Lets a child write the file, as draft_lend has it. Taking it back tells its size.
bool output_lend(Output *output, const char **name, File *file, Error *error);
bool output_take_back(Output *output, uint64_t *size, Error *error);

// What ends a video or an animation: a part that players pass over, with the recipe, if any.
void mark_append_to_clip(Bytes *file, AnimationKind kind, const char *recipe);

// The keyword of the text chunk that holds a PNG's recipe.
#define MARK_RECIPE "Software"

// A palette's comment ends in a checksum of all that follows it, so a list that was edited since
// is the user's. The writer prints MARK_COMMENT, and at the file's end gives the size it had then.
#define MARK_COMMENT " written by pixsort, checksum 00000000"
void mark_seal(Bytes *file, size_t comment_end);
