// Refuses the formats that have no reader, each by its name and with a command that converts it.
#include "formats/internal.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { WORD_BYTES = 400 }; // with the path in front, a message still fits its Error

// A pipe's data is gone, and a terminal does not show control characters or stray bytes as they
// are.
static bool can_be_named(const char *path) {
    FileFacts facts;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdin") == 0 ||
        (file_inspect(path, &facts) == 0 && facts.kind == KIND_STREAM))
        return false;
    return text_is_plain(path);
}

// To ImageMagick, brackets at the end choose frames, and with them %d stands for a frame's number.
static bool quote(const char *path, Converter converter, char quoted[WORD_BYTES]) {
    bool takes_first = converter == CONVERT_PICTURE;
    char spelt[2 * (size_t)WORD_BYTES + sizeof "[0--1]"];
    size_t length = 0;
    if (!*path || strlen(path) >= WORD_BYTES || !can_be_named(path)) return false;
    for (; *path; path++) {
        if (*path == '%' && takes_first) spelt[length++] = '%';
        spelt[length++] = *path;
    }
    bool seems_to_choose = converter <= CONVERT_PAGES && path[-1] == ']';
    (void)snprintf(spelt + length, sizeof spelt - length, "%s",
                   takes_first       ? "[0]"
                   : seems_to_choose ? "[0--1]"
                                     : "");
    return shell_quote_path(spelt, quoted, WORD_BYTES);
}

// A name in the current folder that needs no quotes. It follows the input's, so that each file of
// a batch gets its own. PowerShell gives Unicode's spaces, dashes and quotes a meaning.
static void name_result(const char *path, const char *tag, const char *ending,
                        char name[PATH_BYTES]) {
    enum { MOST_BYTES = 48 };
    char stem[2 * MOST_BYTES];
    const char *at = path_name(path), *end = path_extension(path);
    size_t size = 0;
    for (size_t length; at < end && size < MOST_BYTES; at += length) {
        uint32_t code = 0;
        length = text_decode(at, &code);
        bool plain = code < 0x80 ? isalnum((int)code) || (code == '-' && size)
                                 : code >= 0xc0 && (code < 0x2000 || code > 0x3000);
        memcpy(stem + size, plain ? at : "_", plain ? length : 1);
        size += plain ? length : 1;
    }
    (void)snprintf(stem + size, sizeof stem - size, "%s", tag);
    (void)path_unused(stem, ending, name); // it is short
}

// Adds to the message. Pipes would be shorter, but Windows PowerShell turns their bytes into text.
static bool advise(Converter converter, const char *path, Error *error) {
    static const struct {
        const char *program; // NULL for ImageMagick
        const char *before, *after;
        const char *sort; // the options for several pictures, or NULL for one
    } commands[] = {
        // Unasked, ImageMagick leaves a turned TIFF on its side, and most TGAs upside down.
        [CONVERT_PICTURE] = {NULL, "", " -auto-orient", NULL},
        // An optimised frame holds only what has changed.
        [CONVERT_ANIMATION] = {NULL, "", " -coalesce", " --sequence"},
        [CONVERT_PAGES] = {NULL, "", " -auto-orient", ""},
        // Left to itself, ffmpeg takes %d in a picture's name for a number, and drops or repeats
        // frames to keep an even rate.
        [CONVERT_RARE_PICTURE] = {"ffmpeg", " -f image2 -pattern_type none -i", " -update 1", NULL},
        [CONVERT_VIDEO] = {"ffmpeg", " -i", " -fps_mode passthrough", " --sequence"},
        [CONVERT_JPEG_XL] = {"djxl", "", "", NULL}, // an animation becomes an APNG
    };
    if (converter == CONVERT_BY_EXPORT)
        return FAIL(error, "%s export it as PNG from a program that opens it", error->message);
    char input[WORD_BYTES];
    if (!quote(path, converter, input))
        return FAIL(error,
                    "%s save it as a file with a short, plain name, and pixsort will give a "
                    "command that converts that",
                    error->message);
    const char *program = commands[converter].program, *sort = commands[converter].sort;
    const char *before = commands[converter].before, *after = commands[converter].after;
    const char *tool = program ? program : "ImageMagick";
    if (!program) program = shell_imagemagick;
    char result[PATH_BYTES];
    name_result(path, sort ? "-frames" : "", sort ? "" : ".png", result);
    if (!sort)
        return FAIL(error, "%s convert it with %s: %s%s %s%s %s", error->message, tool, program,
                    before, input, after, result);
    return FAIL(error,
                "%s split it with %s, and sort the PNGs: mkdir %s%s%s%s %s%s %s/%%06d.png%s"
                "pixsort %s/*.png --out-dir %s/sorted%s",
                error->message, tool, result, shell_then, program, before, input, after, result,
                shell_then, result, result, sort);
}

static bool advise_unsupported(Converter converter, const char *path, Error *error) {
    advise(converter, path, error);
    error->status = PIXSORT_UNSUPPORTED;
    return false;
}

bool refuse_format(const char *format, Converter converter, const char *path, Error *error) {
    error_set(error, "%s is not supported;", format);
    return advise_unsupported(converter, path, error);
}

bool refuse_unequipped(const char *format, const char *remedy, const char *path, Error *error) {
    error_set(error, "%s needs libheif; %s, or", format, remedy);
    return advise_unsupported(CONVERT_PICTURE, path, error);
}

bool refuse_unknown(const char *path, Error *error) {
    error_set(error, "not a picture or palette of a known kind; if it is a picture,");
    return advise(CONVERT_PICTURE, path, error);
}

// The first that matches counts. ImageMagick gets only what version 6 reads with no extra package.
static const struct {
    size_t offset;
    const char *magic;
    size_t length;
    const char *name;
    Converter converter;
} foreign[] = {
    {4, MAGIC("ftypcrx"), "camera raw", CONVERT_BY_EXPORT},
    {0, MAGIC("FUJIFILM"), "camera raw", CONVERT_BY_EXPORT},
    {0, MAGIC("\xff\x0a"), "JPEG XL", CONVERT_JPEG_XL},
    {4, MAGIC("JXL \r\n"), "JPEG XL", CONVERT_JPEG_XL},
    {4, MAGIC("jP  \r\n"), "JPEG 2000", CONVERT_PICTURE},
    {0, MAGIC("\xff\x4f\xff\x51"), "JPEG 2000", CONVERT_PICTURE},
    {0, MAGIC("8BPS"), "Photoshop PSD", CONVERT_PICTURE},
    {0, MAGIC("gimp xcf"), "GIMP XCF", CONVERT_BY_EXPORT},
    {0, MAGIC("qoif"), "QOI", CONVERT_RARE_PICTURE},
    {0, MAGIC("DDS |"), "DDS", CONVERT_PICTURE},
    {0, MAGIC("v/1\x01"), "OpenEXR", CONVERT_BY_EXPORT},
    {0, MAGIC("#?RADIANCE"), "Radiance HDR", CONVERT_PICTURE},
    {0, MAGIC("#?RGBE"), "Radiance HDR", CONVERT_PICTURE},
    {0, MAGIC("%PDF-"), "PDF", CONVERT_BY_EXPORT},
    {0, MAGIC("%!PS"), "PostScript", CONVERT_BY_EXPORT},
    {0, MAGIC("\x8aMNG"), "MNG", CONVERT_ANIMATION},
    {0, MAGIC("\0\0\1\0"), "ICO", CONVERT_PICTURE},
    {0, MAGIC("YUV4MPEG2"), "Y4M video", CONVERT_VIDEO},
};

// These formats have too short a signature, or none at a fixed place.
static bool check_by_guess(const Probe *probe, Error *error) {
    char text[PROBE_BYTES + 1] = "";
    memcpy(text, probe->start, probe->size);
    if (text[0] == 'P' && text[1] >= '1' && text[1] <= '7' && isspace((unsigned char)text[2]))
        return refuse_foreign("Netpbm (PPM, PGM, PBM or PAM)", probe->path, error);
    if (text[strspn(text, "\xef\xbb\xbf \t\r\n")] == '<' && strstr(text, "<svg"))
        return refuse_format("SVG", CONVERT_BY_EXPORT, probe->path, error);
    bool tga_kind = text[2] == 2 || text[2] == 3 || text[2] == 10 || text[2] == 11;
    bool unmapped = !text[1] && memcmp(text + 3, "\0\0\0\0", 4) == 0;
    return probe->size < 18 || !tga_kind || !unmapped || refuse_foreign("TGA", probe->path, error);
}

bool check_not_foreign(const Probe *probe, Error *error) {
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        if (probe_has(probe, foreign[i].offset, foreign[i].magic, foreign[i].length))
            return refuse_format(foreign[i].name, foreign[i].converter, probe->path, error);
    return check_by_guess(probe, error);
}
