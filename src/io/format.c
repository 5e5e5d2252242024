#include "io/format.h"

#include "core/size.h"
#include "io/output.h"
#include "io/palette/formats.h"
#include "io/picture/reader.h"
#include "io/refusal.h"
#include "system/file.h"
#include "system/path.h"

#include <ctype.h>
#include <string.h>

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

const char *format_extension(Format format) { return format ? format->extension : ".png"; }

bool format_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), tail = strlen(extension);
    for (size_t i = 0; i < tail; i++)
        if (length < tail || tolower((unsigned char)path[length - tail + i]) != extension[i])
            return false;
    return true;
}

// Whether the letters after a dot may be those that mktemp draws, and not a word.
static bool is_random(const char *path, const char *letters) {
    enum { LEAST = 6 };
    size_t length = strlen(letters);
    FileFacts facts;
    return length >= LEAST && (MAX(strspn(letters, LOWER), strspn(letters, UPPER)) < length ||
                               (file_inspect(path, &facts) == 0 && !facts.size));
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
    bool is_png = format_has_extension(path, ".png");
    *format = is_png ? FORMAT_PNG : otherwise;
    if (is_png || palette_format_of_name(path, format) || !format_is_implied(path)) return true;
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        if (format_has_extension(path, lossy[i]))
            return FAIL(error, "saving as %s would change the pixels; end the name in .png",
                        lossy[i]);
    return FAIL(
        error,
        "the result cannot be saved as %.30s; end the name in .png, or in .gpl for a palette",
        path_extension(path));
}

static const Signature foreign[] = {
    SIGNATURE(4, "ftypavi", "AVIF"),
    SIGNATURE(4, "ftyphe", "HEIC"),
    SIGNATURE(4, "ftypmif1", "HEIC"),
    SIGNATURE(4, "ftypmsf1", "HEIC"),
    SIGNATURE(4, "ftypcrx", "camera raw"),
    SIGNATURE(0, "FUJIFILM", "camera raw"),
    SIGNATURE(0, "\xff\x0a", "JPEG XL"),
    SIGNATURE(4, "JXL \r\n", "JPEG XL"),
    SIGNATURE(4, "jP  \r\n", "JPEG 2000"),
    SIGNATURE(0, "\xff\x4f\xff\x51", "JPEG 2000"),
    SIGNATURE(0, "8BPS", "Photoshop PSD"),
    SIGNATURE(0, "gimp xcf", "GIMP XCF"),
    SIGNATURE(0, "qoif", "QOI"),
    SIGNATURE(0, "DDS |", "DDS"),
    SIGNATURE(0, "v/1\x01", "OpenEXR"),
    SIGNATURE(0, "#?RADIANCE", "Radiance HDR"),
    SIGNATURE(0, "#?RGBE", "Radiance HDR"),
    SIGNATURE(0, "%PDF-", "PDF"),
    SIGNATURE(0, "%!PS", "PostScript"),
    SIGNATURE(0, "\x8aMNG", "MNG"),
    SIGNATURE(0, "\0\0\1\0", "ICO"),
};

static const Signature videos[] = {
    SIGNATURE(4, "ftyp", "MP4 or QuickTime video"),
    SIGNATURE(0, "\x1a\x45\xdf\xa3", "WebM or Matroska video"),
    SIGNATURE(8, "AVI ", "AVI video"),
    SIGNATURE(0, "YUV4MPEG2", "Y4M video"),
};

// These formats have too short a signature, or none at a fixed place.
static const char *guess_foreign(const Probe *probe) {
    char text[PROBE_BYTES + 1] = "";
    memcpy(text, probe->start, probe->size);
    if (text[0] == 'P' && text[1] >= '1' && text[1] <= '7' && isspace((unsigned char)text[2]))
        return "Netpbm (PPM, PGM, PBM or PAM)";
    if (text[strspn(text, "\xef\xbb\xbf \t\r\n")] == '<' && strstr(text, "<svg")) return "SVG";
    bool tga_kind = text[2] == 2 || text[2] == 3 || text[2] == 10 || text[2] == 11;
    bool unmapped = !text[1] && memcmp(text + 3, "\0\0\0\0", 4) == 0;
    return probe->size >= 18 && tga_kind && unmapped ? "TGA" : NULL;
}

bool format_of_content(const Probe *probe, Format *format, Error *error) {
    if (!probe->size) return FAIL(error, "the file is empty; give a picture or a palette");
    *format = FORMAT_PNG;
    if (palette_format_of_content(probe, format) || picture_format_of(probe)) return true;
    const char *name = probe_find(probe, foreign, COUNT_OF(foreign));
    if (name || (name = guess_foreign(probe))) return refuse_foreign(name, probe->path, error);
    name = probe_find(probe, videos, COUNT_OF(videos));
    return name ? refuse_movie(name, probe->path, error)
                : palette_format_guess(probe, format, error);
}
