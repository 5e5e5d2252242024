// Hands a result to its format's writer.
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"
#include "formats/table/internal.h"

static bool check_terminal(const SaveOptions *options, Error *error) {
    bool is_text = format_is_palette(options->format) && options->format->is_text;
    return is_text || output_check_not_terminal(options->path, error);
}

// With no `output`, it only finds whether the format can hold the image.
static bool write_palette(Output *output, const Image *image, const SaveOptions *options,
                          Error *error) {
    Format format = options->format;
    Bytes file = {0};
    bool ok = palette_print(image, options->metadata, format, &file, error) &&
              (!output || output_write(output, file.data, file.size, error));
    if (ok && options->warning && format->caveat) *options->warning = format->caveat(&file);
    bytes_free(&file);
    return ok;
}

bool save_check(const Image *image, const SaveOptions *options, Error *error) {
    return output_check(options->path, error) && check_terminal(options, error) &&
           (!image || !format_is_palette(options->format) ||
            write_palette(NULL, image, options, error));
}

Output *save_uncommitted(const Image *image, const SaveOptions *options, Error *error) {
    Output *output = check_terminal(options, error) ? output_open(options->path, error) : NULL;
    if (output && (format_is_palette(options->format)
                       ? write_palette(output, image, options, error)
                       : png_write(output, image, options->metadata, options->comment, error)))
        return output;
    output_discard(output);
    return NULL;
}

bool save_image(const Image *image, const SaveOptions *options, Error *error) {
    Output *output = save_uncommitted(image, options, error);
    return output && output_commit(output, NULL, error);
}

bool table_check_output(const char *path, TableFormat format, Error *error) {
    return output_check(path, error) &&
           (format != TABLE_NPY || output_check_not_terminal(path, error));
}

Output *table_save_uncommitted(const ItemGrid *grid, const char *path, TableFormat format,
                               Error *error) {
    Output *output = output_open(path, error);
    if (!output) return NULL;
    Bytes file = {0};
    if (format == TABLE_NPY)
        npy_print(grid, &file);
    else
        csv_print(grid, format == TABLE_TSV ? '\t' : ',', output_is_terminal(path), &file);
    if (output_send(output, &file, error)) return output;
    output_discard(output);
    return NULL;
}
