#include "formats/palette/internal.h"

// Of two with one extension, the first is the one that a name asks for.
static const Format formats[] = {&act_format,       &ase_format,  &gpl_format,
                                 &jasc_format,      &riff_format, &aco_format,
                                 &paint_net_format, &hex_format,  NULL};

bool palette_format_of_name(const char *path, Format *format) {
    if (*format && format_has_extension(path, (*format)->extension)) return true;
    for (size_t i = 0; formats[i]; i++)
        if (format_has_extension(path, formats[i]->extension)) {
            *format = formats[i];
            return true;
        }
    return false;
}

bool palette_format_of_content(const Probe *probe, Format *format) {
    for (size_t i = 0; formats[i]; i++)
        if (formats[i]->recognises && formats[i]->recognises(probe)) {
            *format = formats[i];
            return true;
        }
    return false;
}

// The name decides among damaged files, so that the right reader says what is wrong.
static Format guess_binary(const Probe *probe) {
    if (format_has_extension(probe->path, aco_format.extension)) return &aco_format;
    bool is_act = act_may_be(probe) || format_has_extension(probe->path, act_format.extension);
    return is_act ? &act_format : NULL;
}

bool palette_format_guess(const Probe *probe, Format *format, Error *error) {
    static const Signature unread[] = {
        SIGNATURE(4, "\xe0\xa5", "an Aseprite sprite; export it as a PNG, or its palette as .gpl"),
        SIGNATURE(0, "\xff\xfe", "UTF-16 text; save it as UTF-8"),
        SIGNATURE(0, "\xfe\xff", "UTF-16 text; save it as UTF-8"),
    };
    const char *kind = probe_find(probe, unread, COUNT_OF(unread));
    if (kind) return FAIL(error, "this is %s", kind);
    *format = bytes_are_text(probe->start, probe->size) ? &hex_format : guess_binary(probe);
    return *format || refuse_unknown(probe->path, error);
}

bool palette_read(const Bytes *file, Format format, uint32_t columns, Picture *picture,
                  Error *error) {
    if (file->size > PALETTE_MAX_FILE_BYTES)
        return FAIL(error,
                    "the file is no picture, and past a palette's limit of %d MiB; give a "
                    "picture or a shorter palette",
                    PALETTE_MAX_FILE_BYTES >> 20);
    Metadata *metadata = &picture->metadata;
    metadata->format = format;
    return bytes_append(&metadata->text, "", 1, error) && // so that nothing has offset 0
           format->read(file, metadata, error) &&
           (metadata->swatches.size ||
            FAIL(error, "the file holds no colours; give a picture or a palette")) &&
           swatches_lay_out(picture, columns, error);
}

bool palette_print(const Image *image, const Metadata *metadata, Format format, Bytes *file,
                   Error *error) {
    Listing listing;
    bool ok = listing_make(image, metadata ? metadata : &(Metadata){0}, format, &listing, error) &&
              format->write(&listing, file, error);
    listing_free(&listing);
    return ok;
}
