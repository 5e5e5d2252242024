// Tells which of a folder's files are pictures. The content decides. A name counts only where the
// content says too little: to tell a damaged picture from a file of another kind, and a camera's
// raw from the TIFF that it is built on.
#include "formats/triage.h"
#include "formats/palette/internal.h"
#include "formats/picture/internal.h"

#include <strings.h>

static const char picture_extensions[] = ".png .apng .jpg .jpeg .jpe .jfif .webp .tif .tiff .gif "
                                         ".bmp .heic .heif .hif .avif";
static const char raw_extensions[] = ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .gpr .iiq .k25 "
                                     ".kdc .mef .mos .mrw .nef .nrw .orf .pef .raf .raw .rw2 .rwl "
                                     ".sr2 .srf .srw .x3f";

// Of editors, exports, cameras' clips and file managers. A .thm is a JPEG.
static const char sidecar_extensions[] = ".xmp .aae .json .pp3 .dop .on1 .acr .thm .lrv .lrf";
static const char sidecar_names[] = "Thumbs.db ehthumbs.db desktop.ini Picasa.ini .DS_Store "
                                    ".picasa.ini Icon\r";

// Folders of thumbnails and of deleted files, which their own systems hide.
static const char sidecar_folders[] = "@eaDir __MACOSX .AppleDouble .@__thumb";
static const char hidden_folders[] = "$RECYCLE.BIN #recycle @Recycle #snapshot "
                                     "@Recently-Snapshot lost+found";

// `list` is parted by spaces.
static bool is_among(const char *word, const char *list) {
    for (size_t length; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        if (strncasecmp(word, list, length) == 0 && !word[length]) return true;
    }
    return false;
}

FileClass triage_name(const char *name, bool is_folder) {
    if (is_folder ? is_among(name, sidecar_folders) || format_has_extension(name, ".lrdata")
                  : is_among(name, sidecar_names) || strncmp(name, "._", 2) == 0 ||
                        is_among(path_extension(name), sidecar_extensions))
        return CLASS_SIDECAR;
    bool is_hidden = is_folder && (is_among(name, hidden_folders) ||
                                   strcmp(name, "System Volume Information") == 0);
    return is_hidden || *name == '.' ? CLASS_HIDDEN : CLASS_PICTURE;
}

// The readers know a file by a byte or two, so that they can name its damage. Any data may open so.
static bool has_whole_signature(const Probe *probe, const PictureFormat *format) {
    if (format == &png_format) return PROBE_HAS(probe, 0, PNG_SIGNATURE);
    if (format == &jpeg_format) return PROBE_HAS(probe, 0, "\xff\xd8\xff");
    if (format == &gif_format)
        return PROBE_HAS(probe, 0, "GIF87a") || PROBE_HAS(probe, 0, "GIF89a");
    return format != &bmp_format || PROBE_HAS(probe, 15, "\0\0\0"); // its header's size is a byte
}

// Canon's mark, or DNG's version in the first directory, which raws keep at the start.
static bool tiff_says_raw(const Probe *probe) {
    enum { HEADER = 8, ENTRY = 12, DNG_VERSION = 50706 };
    if (PROBE_HAS(probe, HEADER, "CR\2")) return true;
    if (probe->size < HEADER) return false;
    bool is_little = *probe->start == 'I';
    uint32_t (*load)(const uint8_t *) = is_little ? load16le : load16;
    uint64_t at = (is_little ? load32le : load32)(probe->start + 4);
    if (at + 2 > probe->size) return false;
    uint64_t end = at + 2 + (uint64_t)ENTRY * load(probe->start + at);
    for (at += 2; at + ENTRY <= MIN(end, probe->size); at += ENTRY)
        if (load(probe->start + at) == DNG_VERSION) return true;
    return false;
}

static FileClass classify(const Probe *probe) {
    enum { LEAST_BYTES = 32 }; // of any other kind of file; the start of a HEIC may seem a video's
    const char *extension = path_extension(probe->path);
    bool named_picture = is_among(extension, picture_extensions);
    bool named_raw = is_among(extension, raw_extensions);
    Recognised found;
    Error ignored;
    bool is_known = format_recognise(probe, TABLE_IF_NAMED, &found, &ignored);
    if (found.picture == &tiff_format && (named_raw || tiff_says_raw(probe))) return CLASS_RAW;
    if (found.picture && (named_picture || has_whole_signature(probe, found.picture)))
        return CLASS_PICTURE;
    if (named_raw) return CLASS_RAW;
    if (named_picture && probe->size < LEAST_BYTES) return CLASS_PICTURE;
    if (found.video) return CLASS_VIDEO;
    if (!is_known && probe->size && !check_not_foreign(probe, &ignored)) return CLASS_FOREIGN;
    if (found.palette && found.palette != &hex_format) return CLASS_PALETTE;
    if (named_picture) return CLASS_PICTURE;
    if (found.table) return CLASS_TABLE;
    if (!found.palette) return CLASS_OTHER;
    HexCensus lines = hex_take_census(probe);
    return lines.colours && !lines.others ? CLASS_PALETTE : CLASS_TEXT;
}

// A Source would read far more at a time.
static size_t read_some(File file, uint8_t *bytes, size_t size) {
    size_t held = 0;
    for (size_t count; held < size && !file_read(file, bytes + held, size - held, &count) && count;)
        held += count;
    return held;
}

static bool names_pixsort(const uint8_t *bytes, size_t size) {
    static const char name[] = "pixsort ";
    for (size_t at = 0; at + strlen(name) <= size; at++)
        if (!memcmp(bytes + at, name, strlen(name))) return true;
    return false;
}

// A file that cannot be read goes by its name, as an empty one does, and its reader tells why.
FileClass triage_content(const char *path, uint64_t size, bool *may_be_marked) {
    uint8_t start[PROBE_BYTES] = {0};
    Probe probe = {path, start, 0};
    File file;
    if (size && file_open_to_read(path, &file) == 0) {
        probe.size = read_some(file, start, MIN(size, sizeof start));
        file_close(file);
    }
    // A WebP has its mark at its end.
    *may_be_marked = names_pixsort(start, probe.size) || webp_format.recognises(&probe);
    return classify(&probe);
}
