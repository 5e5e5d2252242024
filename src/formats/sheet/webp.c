// A still WebP, with its alpha, through libwebp.
#include "formats/sheet/internal.h"

#include <webp/encode.h>

enum { RIFF_HEAD = 12, CHUNK_HEAD = 8, VP8X_BYTES = 10, HAS_ALPHA = 16 };

static int take(const uint8_t *data, size_t size, const WebPPicture *picture) {
    Bytes *file = picture->custom_ptr;
    bytes_append(file, data, size);
    return !file->failed;
}

// A lossy WebP has one chroma sample to four pixels, which blurs a small cell's colour into the
// next. A large one is too slow to have its chroma refined.
enum { MOST_LOSSLESS_SIDE = 16, LARGE_PIXELS = 1 << 25 };

// Its blocks' headers must fit in 512 KiB. Method 2 is the quickest that budgets for that, and it
// leaves out the bits that name each block's segment.
static bool configure(WebPConfig *config, const Image *image, bool is_lossless) {
    enum { QUALITY = 90, LOSSLESS_EFFORT = 25 };
    bool is_large = image_pixels(image) > LARGE_PIXELS;
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, is_lossless ? LOSSLESS_EFFORT : QUALITY))
        return false;
    config->lossless = is_lossless;
    config->method = is_lossless ? !is_large : 2;
    config->use_sharp_yuv = !is_large;
    if (is_large) config->segments = 1;
    config->alpha_filtering = 0; // gaps and bars gain nothing by it
    config->thread_level = 1;
    return true;
}

static bool encode(const Image *image, bool is_lossless, Bytes *still, Error *error) {
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, image, is_lossless) || !WebPPictureInit(&picture))
        return FAIL(error, "libwebp is not the version that pixsort was built for; reinstall both");
    picture.width = (int)image->width;
    picture.height = (int)image->height;
    picture.use_argb = config.lossless || config.use_sharp_yuv;
    picture.writer = take;
    picture.custom_ptr = still;
    still->size = 0;
    bool ok = (image->colour == COLOUR_RGBA ? WebPPictureImportRGBA : WebPPictureImportRGB)(
                  &picture, image->samples, (int)(image->width * image_pixel_bytes(image))) &&
              WebPEncode(&config, &picture);
    bool overflows = picture.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW;
    WebPPictureFree(&picture);
    // The lossless form has no such limit.
    return ok || (overflows ? encode(image, true, still, error) : refuse_memory(error));
}

// Only the extended form may have a chunk of another kind, such as the mark.
static void extend(Bytes *file, const Image *image, const Bytes *still) {
    enum { LOSSLESS_ALPHA_AT = RIFF_HEAD + CHUNK_HEAD + 4, LOSSLESS_ALPHA = 16 };
    bytes_append(file, still->data, RIFF_HEAD);
    if (memcmp(still->data + RIFF_HEAD, "VP8X", 4) != 0) {
        uint8_t chunk[CHUNK_HEAD + VP8X_BYTES + 1] = {'V', 'P', '8', 'X', VP8X_BYTES};
        bool has_alpha = !memcmp(still->data + RIFF_HEAD, "VP8L", 4) &&
                         still->data[LOSSLESS_ALPHA_AT] & LOSSLESS_ALPHA;
        chunk[CHUNK_HEAD] = has_alpha ? HAS_ALPHA : 0;
        store32le(chunk + CHUNK_HEAD + 4, image->width - 1); // each has three bytes
        store32le(chunk + CHUNK_HEAD + 7, image->height - 1);
        bytes_append(file, chunk, CHUNK_HEAD + VP8X_BYTES);
    }
    bytes_append(file, still->data + RIFF_HEAD, still->size - RIFF_HEAD);
}

bool webp_print(const Image *image, const SheetGrid *grid, const char *recipe, Bytes *file,
                Error *error) {
    Bytes still = {0};
    bool ok = encode(image, MIN(grid->cell_width, grid->cell_height) <= MOST_LOSSLESS_SIDE, &still,
                     error);
    if (ok) extend(file, image, &still);
    bytes_free(&still);
    mark_append_to_clip(file, ANIMATION_WEBP, recipe);
    if (!ok || !bytes_check(file, error)) return false;
    store32le(file->data + 4, (uint32_t)file->size - CHUNK_HEAD);
    return true;
}
