#include "formats/palette/internal.h"
#include "formats/picture/internal.h"

#include <stdlib.h>

struct Input {
    Source source;
    const PictureFormat *format; // NULL for a palette
    Picture palette;             // which is small, and has no size until all of it is read
    TableFormat table;
    bool has_frames, wants_picture;
    uint32_t least_side; // as in Reading
    size_t pixels;       // of the whole picture
};

static bool read_picture_header(Input *input, InputHeader *header, Error *error) {
    Reading reading = {.source = &input->source, .header_only = true};
    bool ok = input->format->read(&reading, error), sideways = reading_is_sideways(&reading);
    const Image *image = &reading.picture.image;
    *header = (InputHeader){FORMAT_PNG, sideways ? image->height : image->width,
                            sideways ? image->width : image->height, TABLE_NONE};
    input->pixels = image_pixels(image);
    picture_free(&reading.picture);
    return ok;
}

bool input_reduce(Input *input, uint32_t least_side, size_t *held_pixels, Error *error) {
    Reading reading = {.source = &input->source, .header_only = true, .least_side = least_side};
    bool ok = input->format->read(&reading, error);
    input->least_side = least_side;
    *held_pixels = reading.holds_all ? input->pixels : image_pixels(&reading.picture.image);
    picture_free(&reading.picture);
    return ok;
}

// Before any is read as a palette, whose faults are no help to one who wants none.
static bool check_is_picture(const Probe *probe, TableFormat table, Error *error) {
    Format format = FORMAT_PNG;
    if (probe->size && !table && !format_of_content(probe, &format, error)) return false;
    const char *what = !probe->size                ? "an empty file"
                       : table                     ? "a table"
                       : format_is_palette(format) ? "text or a palette"
                                                   : NULL;
    return !what || FAIL(error, "this is %s; name only pictures", what);
}

static bool read_header(Input *input, uint32_t columns, TableHint hint, InputHeader *header,
                        Error *error) {
    Source *source = &input->source;
    if (!source_fill(source, PROBE_BYTES, error)) return false;
    Probe probe = {source->path, source->bytes.data, MIN(source->bytes.size, PROBE_BYTES)};
    *header = (InputHeader){.table = input->table = table_format_of_content(&probe, hint)};
    if (input->wants_picture && !check_is_picture(&probe, input->table, error)) return false;
    if (input->table) return true;
    if (!format_of_content(&probe, &header->format, error)) return false;
    if (!format_is_palette(header->format)) {
        input->format = picture_format_of(&probe);
        return read_picture_header(input, header, error);
    }
    bool ok = source_fill(source, PALETTE_MAX_FILE_BYTES + 1, error) &&
              palette_read(&source->bytes, header->format, columns, &input->palette, error);
    header->width = input->palette.image.width;
    header->height = input->palette.image.height;
    return ok;
}

// Takes `input`, which may be NULL.
static Input *open_file(Input *input, const char *path, uint32_t columns, TableHint hint,
                        InputHeader *header, Error *error) {
    if (input && source_open(&input->source, path, error) &&
        read_header(input, columns, hint, header, error))
        return input;
    input_close(input);
    return NULL;
}

Input *input_open_any(const char *path, uint32_t columns, TableHint hint, InputHeader *header,
                      Error *error) {
    return open_file(allocate(1, sizeof(Input), error), path, columns, hint, header, error);
}

Input *input_open_picture(const char *path, Error *error) {
    Input *input = allocate(1, sizeof *input, error);
    if (input) input->wants_picture = true;
    return open_file(input, path, 0, TABLE_IF_NAMED, &(InputHeader){0}, error);
}

Input *input_open(const char *path, uint32_t columns, InputHeader *header, Error *error) {
    Input *input = input_open_any(path, columns, TABLE_IF_NAMED, header, error);
    if (!input || !input->table) return input;
    input_close(input);
    error_set(error, "this is a table, which has no pixels; give a picture or a palette");
    return NULL;
}

bool input_peek(const char *path, TableHint hint, InputHeader *header) {
    File file;
    if (file_open_to_read(path, &file) != 0) return false;
    uint8_t start[PROBE_BYTES];
    Probe probe = {path, start, 0};
    Error ignored;
    *header = (InputHeader){0};
    bool ok = file_read(file, start, sizeof start, &probe.size) == 0;
    file_close(file);
    if (ok && !(header->table = table_format_of_content(&probe, hint)))
        format_of_content(&probe, &header->format, &ignored);
    return ok;
}

bool input_decode_table(Input *input, const TableOptions *options, Table *table, Error *error) {
    return table_decode(&input->source, input->table, options, table, error);
}

Input *input_open_frames(const char *path, Error *error) {
    Input *input = allocate(1, sizeof *input, error);
    if (!input) return NULL;
    input->format = &png_format;
    input->has_frames = true;
    if (source_open_endless(&input->source, path, error)) return input;
    input_close(input);
    return NULL;
}

bool input_has_frame(Input *input) {
    Error met_again;
    return !source_fill(&input->source, 1, &met_again) || input->source.bytes.size;
}

static bool begins_with_png(const Bytes *bytes) {
    return bytes->size >= PNG_SIGNATURE_BYTES &&
           memcmp(bytes->data, PNG_SIGNATURE, PNG_SIGNATURE_BYTES) == 0;
}

bool input_next_frame(Input *input, InputHeader *header, Error *error) {
    Source *source = &input->source;
    if (!source_fill(source, PNG_SIGNATURE_BYTES, error)) return false;
    if (!source->bytes.size)
        return FAIL(error, "the stream is empty; check the program that writes it");
    if (!png_format.recognises(&(Probe){source->path, source->bytes.data, source->bytes.size}))
        return FAIL(error, "this is not a PNG, as each frame of a stream must be; give ffmpeg "
                           "-f image2pipe -c:v png");
    return read_picture_header(input, header, error);
}

// A PNG's reader stops at the picture's end, and there may be more after it.
static bool go_past_png(Input *input, Picture *picture, Error *error) {
    Source *source = &input->source;
    source_go_on(source);
    if (input->has_frames) return true;
    if (!source_fill(source, PNG_SIGNATURE_BYTES, error)) return false;
    if (!begins_with_png(&source->bytes)) return source_drain(source, error);
    picture->warning = "more PNGs follow the first, and are left out; --sequence sorts them all, "
                       "from stdin, as the frames of a clip";
    return source_drain(source, error) ||
           FAIL(error, "%s, or --sequence to sort its PNGs as the frames of a clip",
                error->message);
}

static bool decode(Input *input, Picture *picture, Error *error) {
    Reading reading = {.source = &input->source, .least_side = input->least_side};
    PictureReader *reader = input->format->read;
    // Reading past the image's end spares a pipe's writer from SIGPIPE.
    bool ok = (input->format == &png_format
                   ? reader(&reading, error) && go_past_png(input, &reading.picture, error)
                   : source_fill(&input->source, SIZE_MAX, error) && reader(&reading, error)) &&
              reading_turn_upright(&reading, error);
    if (!ok) picture_free(&reading.picture);
    *picture = reading.picture;
    return ok;
}

bool input_decode(Input *input, Picture *picture, Error *error) {
    if (input->format) return decode(input, picture, error);
    *picture = input->palette;
    input->palette = (Picture){0};
    return true;
}

void input_close(Input *input) {
    if (!input) return;
    source_close(&input->source);
    picture_free(&input->palette);
    free(input);
}

bool input_read(const char *path, Picture *picture, Error *error) {
    *picture = (Picture){0};
    InputHeader header;
    Input *input = input_open(path, 0, &header, error);
    bool ok = input && input_decode(input, picture, error);
    input_close(input);
    return ok;
}
