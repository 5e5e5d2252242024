// GIF. stb_image decompresses the frame, with a grey ramp for a palette so that it yields indices.
#include "formats/picture/internal.h"

#include <stdlib.h>
#include <string.h>

enum { SCREEN_BYTES = 13, FRAME_BYTES = 10, HAS_TABLE = 0x80, INTERLACED = 0x40 };

// Offsets in the file; zero for none.
typedef struct {
    size_t frame, table, data, end; // the frame's descriptor, its colours and its compressed data
    size_t control, profile;        // the first sub-block of each
    uint32_t colours;
} Parts;

static uint32_t table_size(uint8_t flags) { return flags & HAS_TABLE ? 2U << (flags & 7) : 0; }

// Moves `at` past a chain of sub-blocks, to a byte that exists. `joined` may be NULL.
static bool pass_chain(Source *source, size_t *at, Bytes *joined, Error *error) {
    for (size_t size = 1; size; *at += 1 + size) {
        if (!source_need(source, *at + 1, "GIF", error)) return false;
        size = source->bytes.data[*at];
        if (!source_need(source, *at + size + 2, "GIF", error)) return false;
        if (joined) bytes_append(joined, source->bytes.data + *at + 1, size);
    }
    return true;
}

// `at` is the start of a frame, and is moved past it.
static bool pass_frame(Source *source, size_t *at, Parts *parts, Error *error) {
    if (!source_need(source, *at + FRAME_BYTES, "GIF", error)) return false;
    uint32_t local = table_size(source->bytes.data[*at + 9]);
    parts->frame = *at;
    if (local) parts->table = *at + FRAME_BYTES, parts->colours = local;
    parts->data = *at + FRAME_BYTES + 3 * local;
    parts->end = parts->data + 1;
    bool ok = pass_chain(source, &parts->end, NULL, error);
    *at = parts->end;
    return ok;
}

// The same for an extension.
static bool pass_extension(Source *source, size_t *at, Parts *parts, ClipHeader *clip,
                           Error *error) {
    size_t start = *at;
    *at += 2;
    if (!pass_chain(source, at, NULL, error)) return false;
    const uint8_t *block = source->bytes.data + start;
    if (block[1] == 0xf9 && block[2] >= 4 && !parts->frame) parts->control = start + 2;
    if (*at - start > 14 && memcmp(block + 1, "\xff\x0bICCRGBG1012", 13) == 0)
        parts->profile = start + 14;
    if (*at - start > 18 && memcmp(block + 1, "\xff\x0bNETSCAPE2.0\3\1", 15) == 0)
        clip->plays = load16le(block + 16) ? load16le(block + 16) + 1 : 0; // it counts repeats
    return true;
}

// ffmpeg says nothing of an animation that is cut short. So that is gone through too, and dropped
// as it goes, which leaves its `parts` with no meaning.
static bool find_parts(Reading *reading, Parts *parts, Error *error) {
    Source *source = reading->source;
    ClipHeader *clip = &reading->clip;
    *parts = (Parts){.table = SCREEN_BYTES, .colours = table_size(source->bytes.data[10])};
    clip->plays = 1;
    for (size_t at = SCREEN_BYTES + 3 * parts->colours;;) {
        if (!source_need(source, at + 1, "GIF", error)) return false;
        uint8_t kind = source->bytes.data[at];
        if (kind == ';' || (kind == ',' && clip->frames && reading->takes_first)) break;
        if (kind == ',' && clip->frames++) {
            clip->demuxer = "gif";
            if (!source_end_at(source, at, error)) return false;
            source_go_on(source);
            at = 0;
        }
        if (kind == ',' ? !pass_frame(source, &at, parts, error)
                        : kind == '!' && !pass_extension(source, &at, parts, clip, error))
            return false;
        at += kind != ',' && kind != '!'; // viewers pass over stray bytes
    }
    return (clip->frames && parts->colours) ||
           refuse_damaged("GIF", "it has no picture or no colours", error);
}

static bool draw_frame(const uint8_t *file, const Parts *parts, Image *image, Error *error) {
    const uint8_t *frame = file + parts->frame;
    uint8_t head[SCREEN_BYTES + 3 * 256 + FRAME_BYTES] = "GIF89a....\x87";
    uint8_t *descriptor = head + sizeof head - FRAME_BYTES;
    for (size_t i = 0; i < 3 * 256; i++) head[SCREEN_BYTES + i] = i / 3;
    memcpy(head + 6, frame + 5, 4);
    memcpy(descriptor + 5, frame + 5, 4);
    descriptor[0] = ',';
    descriptor[9] = frame[9] & INTERLACED;
    Bytes plain = {0};
    size_t width = load16le(frame + 5), height = load16le(frame + 7);
    bytes_append(&plain, head, sizeof head);
    bytes_append(&plain, file + parts->data, parts->end - parts->data);
    uint8_t *drawn = stb_decode(&plain, 2); // each index, and whether the data reached that pixel
    bool whole = drawn && width && height;
    for (size_t y = 0; whole && y < height; y++) {
        uint8_t *row = image->samples + (load16le(frame + 3) + y) * image->width;
        for (size_t x = 0; x < width; x++) {
            row[load16le(frame + 1) + x] = drawn[2 * (y * width + x)];
            whole &= drawn[2 * (y * width + x) + 1] != 0;
        }
    }
    free(drawn);
    return whole || refuse_damaged("GIF", "its picture data is invalid or cut short", error);
}

static bool read_gif(Reading *reading, Error *error) {
    Source *source = reading->source;
    Parts parts;
    if (!source_need(source, SCREEN_BYTES, "GIF", error) || !find_parts(reading, &parts, error))
        return false;
    if (reading->clip.demuxer) return true;
    const uint8_t *file = source->bytes.data, *frame = file + parts.frame;
    Image *image = &reading->picture.image;
    uint32_t width = load16le(frame + 5), height = load16le(frame + 7);
    *image = (Image){.width = MAX(load16le(file + 6), load16le(frame + 1) + width),
                     .height = MAX(load16le(file + 8), load16le(frame + 3) + height),
                     .colour = COLOUR_INDEXED,
                     .depth = 8,
                     .palette_size = parts.colours};
    if (reading->header_only) return image_check_size(image->width, image->height, error);
    if (!image_allocate(image, error)) return false;
    for (size_t i = 0; i < parts.colours; i++)
        store32(image->palette[i], load32(file + parts.table + 3 * i) | 255);
    // Around a small frame the canvas is clear, or has the background's index if none is spare.
    uint32_t clear = (size_t)width * height < image_pixels(image) ? parts.colours : 256;
    if (parts.control && file[parts.control + 1] & 1) clear = file[parts.control + 4];
    memset(image->samples, clear < 256 ? (int)clear : file[11], image_pixels(image));
    if (!draw_frame(file, &parts, image, error)) return false;
    samples_pad_palette(image);
    if (clear < image->palette_size) image->palette[clear][3] = 0;
    Bytes profile = {0};
    bool ok = (!parts.profile || pass_chain(source, &parts.profile, &profile, error)) &&
              bytes_check(&profile, error) &&
              reading_carry(reading, profile.data, profile.size, error);
    bytes_free(&profile);
    return ok;
}

static bool is_gif(const Probe *probe) { return PROBE_HAS(probe, 0, "GIF8"); }

const PictureFormat gif_format = {.recognises = is_gif, .read = read_gif, .may_move = true};
