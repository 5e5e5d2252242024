// Opens an input, tells its format, and hands it to that format's reader.
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"
#include "formats/table/internal.h"

#include <stdlib.h>

struct Input {
    Source source;
    Recognised format;
    Picture whole; // a palette, or a video's first frame: these have no size until they are read
    bool has_frames;
    Wanted wanted;
};

static Reading begin_reading(Input *input, bool header_only) {
    return (Reading){&input->source, header_only, input->wanted.least_side,
                     input->wanted.least_preview, .takes_first = input->wanted.takes_first};
}

bool refuse_clip(const char *path, Error *error) {
    FileFacts facts;
    return name_is_file(path, &facts)
               ? FAIL(error, "this is a video or an animation; give a still picture")
               : FAIL(error, "a video or an animation cannot come through a pipe; name its file");
}

static bool read_picture_header(Input *input, InputHeader *header, Error *error) {
    Reading reading = begin_reading(input, true);
    bool ok = input->format.picture->read(&reading, error);
    if (reading.clip.demuxer) ok = refuse_clip(input->source.path, error);
    const Image *image = &reading.picture.image;
    bool sideways = reading_is_sideways(&reading);
    *header = (InputHeader){.width = sideways ? image->height : image->width,
                            .height = sideways ? image->width : image->height,
                            .held_pixels = MAX(reading.held_pixels, image_pixels(image))};
    picture_free(&reading.picture);
    return ok;
}

static bool read_first_frame(Input *input, Error *error) {
    const char *path = input->source.path;
    FileFacts facts;
    if (!input->wanted.takes_first || !name_is_file(path, &facts)) return refuse_clip(path, error);
    Footage *footage = footage_open(path, error);
    bool ok = footage && footage_read(footage, &input->whole, &(Timing){0}, error);
    footage_close(footage);
    return ok;
}

static bool read_palette(Input *input, Error *error) {
    return source_fill(&input->source, PALETTE_MAX_FILE_BYTES + 1, error) &&
           palette_read(&input->source.bytes, input->format.palette, input->wanted.columns,
                        &input->whole, error);
}

static bool read_header(Input *input, InputHeader *header, Error *error) {
    if (input->format.picture) return read_picture_header(input, header, error);
    *header = (InputHeader){.format = input->format.palette, .table = input->format.table};
    if (header->table) return true;
    bool ok = input->format.video ? read_first_frame(input, error) : read_palette(input, error);
    header->width = input->whole.image.width;
    header->height = input->whole.image.height;
    return ok;
}

// The wrong kind of file is refused unread, as its faults are no help to one who wants none.
static bool recognise(Input *input, Wanted wanted, Error *error) {
    Source *source = &input->source;
    if (!source_fill(source, PROBE_BYTES, error)) return false;
    Probe probe = source_probe(source);
    Recognised *found = &input->format;
    bool known = format_recognise(&probe, wanted.hint, found, error);
    if (wanted.kind == WANT_TABLE && !found->table)
        return FAIL(error, "this is no table; give a .npy array, or a .csv in UTF-8");
    if (wanted.kind == WANT_IMAGE && found->table)
        return FAIL(error, "this is a table, which has no pixels; give a picture or a palette");
    if (wanted.kind == WANT_PICTURE && (!probe.size || found->table || found->palette))
        return FAIL(error, "this is %s; name only pictures",
                    !probe.size    ? "an empty file"
                    : found->table ? "a table"
                                   : "text or a palette");
    return known;
}

Input *input_open(const char *path, Wanted wanted, InputHeader *header, Error *error) {
    Input *input = allocate(1, sizeof *input, error);
    if (!input) return NULL;
    input->wanted = wanted;
    // A video is never held whole, so it may have any size.
    if ((wanted.takes_first ? source_open_endless : source_open)(&input->source, path, error) &&
        recognise(input, wanted, error) &&
        (input->format.video || source_check_file(&input->source, error)) &&
        read_header(input, header, error))
        return input;
    input_close(input);
    return NULL;
}

bool input_peek(const char *path, TableHint hint, InputHeader *header) {
    Input input = {0};
    Error ignored;
    bool ok = source_open_endless(&input.source, path, &ignored) &&
              source_fill(&input.source, PROBE_BYTES, &ignored);
    if (ok) recognise(&input, (Wanted){WANT_ANY, .hint = hint}, &ignored);
    *header = (InputHeader){.format = input.format.palette, .table = input.format.table};
    source_close(&input.source);
    return ok;
}

bool input_find_clip(const char *path, Reading *found, Error *error) {
    Input input = {0};
    FileFacts facts;
    if (!name_is_file(path, &facts)) return true;
    *found = (Reading){&input.source, .header_only = true};
    bool ok = source_open_endless(&input.source, path, error) &&
              recognise(&input, (Wanted){.kind = WANT_ANY}, error);
    const PictureFormat *picture = input.format.picture;
    found->clip.demuxer = input.format.video;
    ok = ok && (!picture || !picture->may_move || picture->read(found, error));
    source_close(&input.source);
    found->source = NULL;
    return ok;
}

Input *input_open_frames(const char *path, Error *error) {
    Input *input = allocate(1, sizeof *input, error);
    if (!input) return NULL;
    input->format.picture = &png_format;
    input->has_frames = true;
    if (source_open_endless(&input->source, path, error)) return input;
    input_close(input);
    return NULL;
}

bool input_has_frame(Input *input) {
    Error met_again;
    return !source_fill(&input->source, 1, &met_again) || input->source.bytes.size;
}

bool input_read_frame(Input *input, Picture *picture, Error *error) {
    Source *source = &input->source;
    if (!source_fill(source, PNG_SIGNATURE_BYTES, error)) return false;
    Probe probe = source_probe(source);
    if (!probe.size) return FAIL(error, "the stream is empty; check the program that writes it");
    if (!png_format.recognises(&probe))
        return FAIL(error, "this is not a PNG, as each frame of a stream must be; give ffmpeg "
                           "-f image2pipe -c:v png");
    return input_decode(input, picture, error);
}

// A PNG's reader stops at the picture's end, and there may be more after it.
static bool go_past_png(Input *input, Picture *picture, Error *error) {
    Source *source = &input->source;
    source_go_on(source);
    if (input->has_frames) return true;
    if (!source_fill(source, PNG_SIGNATURE_BYTES, error)) return false;
    Probe probe = source_probe(source);
    if (!PROBE_HAS(&probe, 0, PNG_SIGNATURE)) return source_drain(source, error);
    picture->warning = "more PNGs follow the first, and are left out; --sequence sorts them all, "
                       "from stdin, as the frames of a clip";
    return source_drain(source, error) ||
           FAIL(error, "%s, or --sequence to sort its PNGs as the frames of a clip",
                error->message);
}

bool input_decode(Input *input, Picture *picture, Error *error) {
    const PictureFormat *format = input->format.picture;
    if (!format) {
        *picture = input->whole;
        input->whole = (Picture){0};
        return true;
    }
    Reading reading = begin_reading(input, false);
    // Reading past the image's end spares a pipe's writer from SIGPIPE.
    bool ok = format == &png_format
                  ? format->read(&reading, error) && go_past_png(input, &reading.picture, error)
                  : source_fill(&input->source, SIZE_MAX, error) && format->read(&reading, error);
    ok = ok && bytes_check(&reading.picture.metadata.chunks, error) &&
         reading_turn_upright(&reading, error);
    if (!ok) picture_free(&reading.picture);
    *picture = reading.picture;
    return ok;
}

bool input_decode_table(Input *input, const TableOptions *options, Table *table, Error *error) {
    Source *source = &input->source;
    if (!source->bytes.size) return FAIL(error, "the file is empty; give it a row for each item");
    bool ok =
        (input->format.table == TABLE_NPY ? npy_read : csv_read)(source, options, table, error);
    bytes_free(&source->bytes);
    return ok && table_survey(table, error);
}

void input_close(Input *input) {
    if (!input) return;
    source_close(&input->source);
    picture_free(&input->whole);
    free(input);
}

bool input_read(const char *path, Picture *picture, Error *error) {
    *picture = (Picture){0};
    Input *input = input_open(path, (Wanted){0}, &(InputHeader){0}, error);
    bool ok = input && input_decode(input, picture, error);
    input_close(input);
    return ok;
}

bool table_read(const char *path, const TableOptions *options, Table *table, Error *error) {
    *table = (Table){0};
    Input *input =
        input_open(path, (Wanted){WANT_TABLE, .hint = TABLE_CERTAIN}, &(InputHeader){0}, error);
    bool ok =
        input && input_decode_table(input, options ? options : &(TableOptions){0}, table, error);
    input_close(input);
    return ok;
}
