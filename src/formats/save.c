#include "formats/palette/internal.h"
#include "formats/picture/internal.h"

static bool check_terminal(const SaveOptions *options, Error *error) {
    bool is_text = format_is_palette(options->format) && options->format->is_text;
    return is_text || output_check_not_terminal(options->path, error);
}

bool save_check(const Image *image, const SaveOptions *options, Error *error) {
    if (!output_check(options->path, error) || !check_terminal(options, error)) return false;
    if (!image || !format_is_palette(options->format)) return true;
    Bytes text = {0};
    bool ok = palette_print(image, options->metadata, options->format, &text, error);
    bytes_free(&text);
    return ok;
}

static bool write_palette(Output *output, const Image *image, const SaveOptions *options,
                          Error *error) {
    Bytes text = {0};
    bool ok = palette_print(image, options->metadata, options->format, &text, error) &&
              output_write(output, text.data, text.size, error);
    if (ok && options->warning && options->format->caveat)
        *options->warning = options->format->caveat(&text);
    bytes_free(&text);
    return ok;
}

Output *save_uncommitted(const Image *image, const SaveOptions *options, Error *error) {
    if (!check_terminal(options, error)) return NULL;
    Output *output = output_open(options->path, error);
    if (!output) return NULL;
    bool ok = format_is_palette(options->format)
                  ? write_palette(output, image, options, error)
                  : png_write(output, image, options->metadata, options->comment, error);
    if (ok) return output;
    output_discard(output);
    return NULL;
}

bool save_image(const Image *image, const SaveOptions *options, Error *error) {
    Output *output = save_uncommitted(image, options, error);
    return output && output_commit(output, error);
}
