// The list of formats, and how a file's name or its first bytes tell which it is in. A new format
// is a file in picture/ or palette/, and an entry here.
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"
#include "formats/table/internal.h"

#include <ctype.h>
#include <string.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const PictureFormat *const pictures[] = {&png_format,  &jpeg_format, &webp_format,
                                                &tiff_format, &gif_format,  &bmp_format,
                                                &heif_format, NULL};

// Of two with one extension, the first is the one that a name asks for.
static const Format palettes[] = {&act_format,       &ase_format,  &gpl_format,
                                  &jasc_format,      &riff_format, &aco_format,
                                  &paint_net_format, &hex_format,  NULL};

const char *format_extension(Format format) { return format ? format->extension : ".png"; }

bool format_has_mark(Format format) { return !format || format->has_mark; }

bool format_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    for (size_t i = 0; i < tail; i++)
        if (length < tail || tolower((unsigned char)path[length - tail + i]) != extension[i])
            return false;
    return true;
}

const char *table_extension(TableFormat format) {
    return format == TABLE_NPY ? ".npy" : format == TABLE_TSV ? ".tsv" : ".csv";
}

TableFormat table_format_of_name(const char *path) {
    for (TableFormat format = TABLE_NPY; format < TABLE_FORMAT_COUNT; format++)
        if (format_has_extension(path, table_extension(format))) return format;
    return TABLE_NONE;
}

// Whether the letters after a dot may be those that mktemp draws, and not a word such as Sketch or
// sqlite3. Now and then it draws such a word, but it also leaves an empty file.
static bool is_random(const char *path, const char *letters) {
    enum { LEAST = 6 };
    if (strlen(letters) < LEAST) return false;
    const char *rest = letters + 1 + MAX(strspn(letters + 1, LOWER), strspn(letters + 1, UPPER));
    FileFacts facts;
    return rest[strspn(rest, "0123456789")] || (file_inspect(path, &facts) == 0 && !facts.size);
}

bool format_is_implied(const char *path) {
    static const char *const drafts[] = {".tmp", ".temp", ".part", ".partial", ".new", ".out"};
    const char *extension = path_extension(path), *letters = extension + (*extension == '.');
    for (size_t i = 0; i < COUNT_OF(drafts); i++)
        if (format_has_extension(extension, drafts[i])) return false;
    return strpbrk(letters, LOWER UPPER) && !letters[strspn(letters, LOWER UPPER "0123456789")] &&
           !is_random(path, letters) && !output_is_stream(path);
}

bool format_of_output(const char *path, Format otherwise, Format *format, Error *error) {
    static const char *const lossy[] = {".jpg", ".jpeg", ".jpe", ".jfif"};
    *format = format_has_extension(path, ".png") ? FORMAT_PNG : otherwise;
    for (size_t i = 0; palettes[i]; i++)
        if (format_has_extension(path, palettes[i]->extension) &&
            !format_has_extension(path, format_extension(*format)))
            *format = palettes[i];
    if (format_has_extension(path, format_extension(*format)) || !format_is_implied(path))
        return true;
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        if (format_has_extension(path, lossy[i]))
            return FAIL(error, "saving as %s would change the pixels; end the name in .png",
                        lossy[i]);
    return FAIL(
        error,
        "the result cannot be saved as %.30s; end the name in .png, or in .gpl for a palette",
        path_extension(path));
}

// For a file that nothing recognises: gives the likeliest format, or the refusal. The name decides
// among damaged files, so that the right reader says what is wrong.
static bool guess_palette(const Probe *probe, Format *format, Error *error) {
    if (PROBE_HAS(probe, 4, "\xe0\xa5"))
        return FAIL(error,
                    "this is an Aseprite sprite; export it as a PNG, or its palette as .gpl");
    if (PROBE_HAS(probe, 0, "\xff\xfe") || PROBE_HAS(probe, 0, "\xfe\xff"))
        return FAIL(error, "this is UTF-16 text; save it as UTF-8");
    if (bytes_are_text(probe->start, probe->size))
        *format = &hex_format;
    else if (format_has_extension(probe->path, aco_format.extension))
        *format = &aco_format;
    else if (act_may_be(probe) || format_has_extension(probe->path, act_format.extension))
        *format = &act_format;
    return *format || refuse_unknown(probe->path, error);
}

// ffmpeg's demuxer for a video's container, or NULL.
static const char *recognise_video(const Probe *probe) {
    enum { PACKET = 188, STAMPED = 192 }; // a broadcast's packets, and a camcorder's
    static const char *const boxes[] = {"ftyp", "moov", "mdat", "wide", "free"};
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        if (probe_has(probe, 4, boxes[i], 4)) return "mov";
    if (PROBE_HAS(probe, 0, "\x1a\x45\xdf\xa3")) return "matroska";
    if (PROBE_HAS(probe, 0, "RIFF") && PROBE_HAS(probe, 8, "AVI ")) return "avi";
    for (size_t step = PACKET; step <= STAMPED; step += STAMPED - PACKET) {
        size_t at = step - PACKET;
        while (PROBE_HAS(probe, at, "G")) at += step;
        if (at >= PROBE_BYTES) return "mpegts";
    }
    return NULL;
}

// Palettes are asked first, as the colours that open an .act can spell a picture's signature.
static bool recognise_image(const Probe *probe, Recognised *found, Error *error) {
    if (!probe->size) return FAIL(error, "the file is empty; give a picture or a palette");
    for (size_t i = 0; palettes[i]; i++)
        if (palettes[i]->recognises && palettes[i]->recognises(probe))
            return (found->palette = palettes[i]);
    for (size_t i = 0; pictures[i]; i++)
        if (pictures[i]->recognises(probe)) return (found->picture = pictures[i]);
    return check_not_foreign(probe, error) && ((found->video = recognise_video(probe)) ||
                                               guess_palette(probe, &found->palette, error));
}

static bool has_digit(const Probe *probe) {
    for (size_t i = 0; i < probe->size; i++)
        if (isdigit(probe->start[i])) return true;
    return false;
}

// A picture or a palette is one under any name. But no picture that is read is text, whereas a
// heading such as BMI may look like a signature.
static TableFormat recognise_table(const Probe *probe, TableHint hint, Recognised image) {
    if (PROBE_HAS(probe, 0, NPY_MAGIC)) return TABLE_NPY;
    TableFormat named = table_format_of_name(probe->path);
    if (!probe->size || !bytes_are_text(probe->start, probe->size))
        return image.picture || image.palette || image.video ? TABLE_NONE
               : npy_kin(probe)                              ? TABLE_NPY
                                                             : named;
    if (image.palette && image.palette != &hex_format) return TABLE_NONE;
    HexCensus lines = hex_take_census(probe);
    bool is_likely = (named || hint == TABLE_LIKELY) && (lines.others || !lines.colours);
    bool is_possible = image.palette && lines.others && !lines.colours && has_digit(probe);
    if (hint == TABLE_CERTAIN || is_likely || (hint == TABLE_POSSIBLE && is_possible))
        return named ? named : TABLE_CSV;
    return TABLE_NONE;
}

bool format_recognise(const Probe *probe, TableHint hint, Recognised *found, Error *error) {
    *found = (Recognised){0};
    bool is_image = recognise_image(probe, found, error);
    TableFormat table = recognise_table(probe, hint, *found);
    if (table) *found = (Recognised){.table = table};
    return table || is_image;
}
