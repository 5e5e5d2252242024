// Decodes HEIC and AVIF through libheif. That is loaded when a file first needs it, as it and its
// codecs would slow the start of every run, and a machine may lack them.
#include "formats/picture/heif.h"
#include "system/runtime.h"

#if HAS_HEIF
#include <libheif/heif.h>
#include <pthread.h>
#include <stdlib.h>

// All are in version 1.15.
#define FUNCTIONS(X)                                                                               \
    X(init)                                                                                        \
    X(have_decoder_for_format)                                                                     \
    X(get_decoder_descriptors)                                                                     \
    X(decoder_descriptor_get_id_name)                                                              \
    X(context_alloc)                                                                               \
    X(context_free)                                                                                \
    X(context_read_from_memory_without_copy)                                                       \
    X(context_set_maximum_image_size_limit)                                                        \
    X(context_set_max_decoding_threads)                                                            \
    X(context_get_primary_image_handle)                                                            \
    X(context_get_primary_image_ID)                                                                \
    X(image_handle_release)                                                                        \
    X(image_handle_get_width)                                                                      \
    X(image_handle_get_height)                                                                     \
    X(image_handle_has_alpha_channel)                                                              \
    X(image_handle_is_premultiplied_alpha)                                                         \
    X(image_handle_get_list_of_thumbnail_IDs)                                                      \
    X(image_handle_get_thumbnail)                                                                  \
    X(image_handle_get_raw_color_profile_size)                                                     \
    X(image_handle_get_raw_color_profile)                                                          \
    X(image_handle_get_list_of_metadata_block_IDs)                                                 \
    X(image_handle_get_metadata_size)                                                              \
    X(image_handle_get_metadata)                                                                   \
    X(nclx_color_profile_free)                                                                     \
    X(decoding_options_alloc)                                                                      \
    X(decoding_options_free)                                                                       \
    X(decode_image)                                                                                \
    X(image_release)                                                                               \
    X(image_has_channel)                                                                           \
    X(image_get_width)                                                                             \
    X(image_get_height)                                                                            \
    X(image_get_bits_per_pixel_range)                                                              \
    X(image_get_plane_readonly)                                                                    \
    X(image_get_nclx_color_profile)

static struct {
#define POINTER(name) __typeof__(heif_##name) *(name);
    FUNCTIONS(POINTER)
    bool is_loaded;
} heif;

// It stays loaded, with its plugins, until the process ends.
static void load(void) {
    void *library = runtime_open_library("heif", 1);
    bool is_whole = library;
#define FIND(name)                                                                                 \
    is_whole =                                                                                     \
        is_whole && (heif.name = (__typeof__(heif.name))runtime_find(library, "heif_" #name));
    FUNCTIONS(FIND)
    if (is_whole) heif.init(NULL); // a plugin that fails to load may be one that is not needed
    heif.is_loaded = is_whole;
}

typedef struct heif_image_handle Handle;

// One of a file's pictures.
typedef struct {
    Handle *handle;
    uint32_t width, height; // as it is stored
    HeifItem item;
    HeifArea area;
} View;

typedef struct {
    Reading *reading;
    bool is_avif;
    Bytes simple;
    struct heif_context *context;
    View primary, thumbnail; // the second has no handle, unless it is read in the first's place
    struct heif_image *decoded;
    Error *error;
} Codec;

static const char *name_of(const Codec *codec) { return codec->is_avif ? "AVIF" : "HEIC"; }

static bool has_decoder(const Codec *codec) {
    return heif.have_decoder_for_format(codec->is_avif ? heif_compression_AV1
                                                       : heif_compression_HEVC);
}

static bool refuse_without(const Codec *codec, const char *remedy) {
    return refuse_unequipped(name_of(codec), remedy, codec->reading->source->path, codec->error);
}

// libheif's own message may quote the file, so it is not passed on.
static bool check(const Codec *codec, struct heif_error result) {
    Error *error = codec->error;
    if (result.code == heif_error_Ok) return true;
    if (result.subcode == heif_suberror_Security_limit_exceeded)
        return FAIL(error,
                    "this %s states a size or a count past the limits; use a smaller one, "
                    "or a fresh copy if it is damaged",
                    name_of(codec));
    if (result.code == heif_error_Memory_allocation_error) return refuse_memory(error);
    if (result.code != heif_error_Invalid_input && !has_decoder(codec))
        return refuse_without(codec, codec->is_avif
                                         ? "install its AV1 decoder (libheif-plugin-dav1d)"
                                         : "install its HEVC decoder (libheif-plugin-libde265)");
    if (result.code == heif_error_Unsupported_feature)
        return refuse_format(codec->is_avif ? "AVIF of this kind" : "HEIC of this kind",
                             CONVERT_BY_EXPORT, codec->reading->source->path, error);
    return refuse_damaged(name_of(codec), "its header or picture data is invalid", error);
}

// The header

static bool open_view(const Codec *codec, heif_item_id id, View *view) {
    view->width = heif.image_handle_get_width(view->handle);
    view->height = heif.image_handle_get_height(view->handle);
    if (!image_check_size(view->width, view->height, codec->error) ||
        !heif_describe(&codec->reading->source->bytes, id, &view->item, codec->error))
        return false;
    view->area = heif_find_crop(&view->item, view->width, view->height);
    return image_check_size(view->area.width, view->area.height, codec->error);
}

static void close_view(const View *view) {
    if (view->handle) heif.image_handle_release(view->handle);
}

static const View *chosen(const Codec *codec) {
    return codec->thumbnail.handle ? &codec->thumbnail : &codec->primary;
}

// One of another shape has bars, or is not cropped as the picture is.
static bool is_better(const Codec *codec, const View *thumbnail) {
    const View *primary = &codec->primary;
    HeifArea whole = primary->area, small = thumbnail->area;
    uint64_t across = (uint64_t)small.width * whole.height;
    uint64_t down = (uint64_t)small.height * whole.width;
    return MIN(small.width, small.height) >= codec->reading->least_preview &&
           small.width < chosen(codec)->area.width &&
           MAX(across, down) - MIN(across, down) < 2 * (uint64_t)MAX(whole.width, whole.height) &&
           thumbnail->item.orientation == primary->item.orientation &&
           heif.image_handle_has_alpha_channel(thumbnail->handle) ==
               heif.image_handle_has_alpha_channel(primary->handle);
}

static void choose_thumbnail(Codec *codec) {
    const Handle *primary = codec->primary.handle;
    heif_item_id ids[8];
    int count = heif.image_handle_get_list_of_thumbnail_IDs(primary, ids, COUNT_OF(ids));
    for (int i = 0; i < count; i++) {
        View view = {0};
        bool wins = !heif.image_handle_get_thumbnail(primary, ids[i], &view.handle).code &&
                    open_view(codec, ids[i], &view) && is_better(codec, &view);
        close_view(wins ? &codec->thumbnail : &view);
        if (wins) codec->thumbnail = view;
    }
}

static bool read_header(Codec *codec) {
    enum { PADDING = 1024 }; // a codec's frame or a grid's tile may be larger than the picture
    Reading *reading = codec->reading;
    Bytes *file = &codec->simple;
    View *primary = &codec->primary;
    struct heif_context *context = codec->context = heif.context_alloc();
    if (!context) return refuse_memory(codec->error);
    heif.context_set_maximum_image_size_limit(context, INT32_MAX); // open_view has pixsort's own
    heif_item_id id;
    if (!heif_simplify(&reading->source->bytes, file, codec->error) ||
        !check(codec,
               heif.context_read_from_memory_without_copy(context, file->data, file->size, NULL)) ||
        !check(codec, heif.context_get_primary_image_ID(context, &id)) ||
        !check(codec, heif.context_get_primary_image_handle(context, &primary->handle)) ||
        !open_view(codec, id, primary))
        return false;
    // What is coded may be far larger than the header says.
    heif.context_set_maximum_image_size_limit(context,
                                              (int)MAX(primary->width, primary->height) + PADDING);
    if (reading->least_preview) choose_thumbnail(codec);
    const View *view = chosen(codec);
    reading->picture.image = (Image){.width = view->area.width, .height = view->area.height};
    reading->orientation = view->item.orientation;
    reading->held_pixels = 2 * (size_t)view->width * view->height; // with libheif's copies
    return true;
}

// The pixels

// dav1d starts a thread for each core, and before 1.21 libheif cannot tell it otherwise. libaom
// starts none, and gives the same pixels.
static void limit_codec(struct heif_decoding_options *options, uint32_t threads) {
#if LIBHEIF_HAVE_VERSION(1, 21, 0)
    if (options->version >= 8) {
        options->num_codec_threads = (int)threads;
        return;
    }
#endif
    (void)threads;
    if (parallel_threads() >= usable_cores()) return;
    enum { MOST = 8 };
    const struct heif_decoder_descriptor *decoders[MOST];
    int count = heif.get_decoder_descriptors(heif_compression_AV1, decoders, MOST);
    for (int i = 0; i < count; i++) {
        const char *id = heif.decoder_descriptor_get_id_name(decoders[i]);
        if (id && !strcmp(id, "aom")) options->decoder_id = id;
    }
}

static bool decode(Codec *codec) {
    struct heif_decoding_options *options = heif.decoding_options_alloc();
    if (!options) return refuse_memory(codec->error);
    // A sheet's files are read side by side already.
    uint32_t threads = codec->reading->least_side ? 1 : parallel_threads();
    heif.context_set_max_decoding_threads(codec->context, threads > 1 ? (int)threads : 0);
    if (codec->is_avif) limit_codec(options, threads);
    const View *view = chosen(codec);
    bool is_grey = view->item.is_grey;
    struct heif_error result = heif.decode_image(
        view->handle, &codec->decoded, is_grey ? heif_colorspace_monochrome : heif_colorspace_RGB,
        is_grey ? heif_chroma_monochrome : heif_chroma_444, options);
    heif.decoding_options_free(options);
    return check(codec, result);
}

enum { SRGB_PRIMARIES = 1, SRGB_CURVE = 13 };

// The container's numbers count before the codec's, and sRGB's stand for what neither states.
// libheif is not asked for the first, as version 1.15 leaks memory on one that it does not know.
static HeifSpace find_space(const Codec *codec) {
    enum { UNSPECIFIED = 2 };
    HeifSpace space = chosen(codec)->item.space;
    struct heif_color_profile_nclx *nclx = NULL;
    if (!space.is_stated && !heif.image_get_nclx_color_profile(codec->decoded, &nclx).code) {
        space = (HeifSpace){true, !nclx->full_range_flag, nclx->color_primaries,
                            nclx->transfer_characteristics};
        heif.nclx_color_profile_free(nclx);
    }
    if (!space.primaries || space.primaries == UNSPECIFIED) space.primaries = SRGB_PRIMARIES;
    if (!space.curve || space.curve == UNSPECIFIED) space.curve = SRGB_CURVE;
    return space;
}

typedef struct {
    const uint8_t *samples; // from the corner that is kept; of over 8 bits, in the host's order
    int stride, depth;
    uint32_t black, white;
} Plane;

typedef struct {
    Plane planes[4];
    Image *image;
} Weaving;

static void weave_row(void *context, size_t y) {
    const Weaving *job = context;
    Image *image = job->image;
    size_t channels = image_channels(image), width = image->width;
    uint32_t top = (1U << image->depth) - 1;
    for (size_t c = 0; c < channels; c++) {
        Plane plane = job->planes[c];
        const uint8_t *row = plane.samples + y * plane.stride;
        const uint16_t *wide = (const void *)row;
        uint32_t range = plane.white - plane.black;
        size_t first = y * width * channels + c;
        if (range == UINT8_MAX && top == UINT8_MAX) { // the usual case, with no tests
            uint8_t *to = image->samples + first;
            for (size_t x = 0; x < width; x++) to[x * channels] = row[x];
            continue;
        }
        for (size_t x = 0; x < width; x++) {
            uint32_t value = plane.depth > 8 ? wide[x] : row[x];
            value = MIN(MAX(value, plane.black), plane.white) - plane.black;
            sample_store(image, first + x * channels, (value * top + range / 2) / range);
        }
    }
}

// False unless it has the size that the header states.
static bool find_plane(const Codec *codec, enum heif_channel channel, Plane *plane) {
    enum { NARROW_BLACK = 16, NARROW_WHITE = 235 };
    const View *view = chosen(codec);
    const uint8_t *start = heif.image_get_plane_readonly(codec->decoded, channel, &plane->stride);
    int depth = plane->depth = heif.image_get_bits_per_pixel_range(codec->decoded, channel);
    if (!start || depth < 8 || depth > 16 ||
        heif.image_get_width(codec->decoded, channel) != (int)view->width ||
        heif.image_get_height(codec->decoded, channel) != (int)view->height)
        return false;
    plane->samples =
        start + (size_t)view->area.top * plane->stride + (view->area.left << (depth > 8));
    // libheif widens the range only of a picture that has colour.
    bool is_narrow = channel == heif_channel_Y && find_space(codec).is_narrow;
    plane->black = is_narrow ? NARROW_BLACK << (depth - 8) : 0;
    plane->white = is_narrow ? NARROW_WHITE << (depth - 8) : (1 << depth) - 1;
    return true;
}

// Samples of 10 or 12 bits are scaled to 16, and a chunk says how many they had.
static bool take_pixels(const Codec *codec, bool has_rgb_profile) {
    static const enum heif_channel colours[] = {heif_channel_R, heif_channel_G, heif_channel_B};
    Picture *picture = &codec->reading->picture;
    Image *image = &picture->image;
    const View *view = chosen(codec);
    bool has_alpha = heif.image_has_channel(codec->decoded, heif_channel_Alpha);
    image->colour = view->item.is_grey && !has_rgb_profile
                        ? (has_alpha ? COLOUR_GREY_ALPHA : COLOUR_GREY)
                        : (has_alpha ? COLOUR_RGBA : COLOUR_RGB);
    image->depth = 8;
    Weaving job = {.image = image};
    uint8_t depths[COUNT_OF(job.planes)];
    size_t channels = image_channels(image);
    for (size_t c = 0; c < channels; c++) {
        enum heif_channel source = has_alpha && c + 1 == channels ? heif_channel_Alpha
                                   : view->item.is_grey           ? heif_channel_Y
                                                                  : colours[c % COUNT_OF(colours)];
        if (!find_plane(codec, source, &job.planes[c]))
            return refuse_damaged(name_of(codec), "its pixels do not fit its header", codec->error);
        if ((depths[c] = job.planes[c].depth) > 8) image->depth = 16;
    }
    if (!image_allocate(image, codec->error)) return false;
    parallel_for(image->height, weave_row, &job);
    if (has_alpha && heif.image_handle_is_premultiplied_alpha(view->handle))
        samples_unmultiply(image, image);
    else if (image->depth == 16)
        png_chunk_append(&picture->metadata.chunks, "sBIT", depths, channels);
    return true;
}

// What goes with them

// Leaves `profile` empty if there is none.
static void find_profile(const Handle *handle, Bytes *profile) {
    size_t size = heif.image_handle_get_raw_color_profile_size(handle);
    if (size && bytes_reserve(profile, size) &&
        !heif.image_handle_get_raw_color_profile(handle, profile->data).code)
        profile->size = size;
}

static void carry_space(const Codec *codec) {
    HeifSpace space = find_space(codec);
    const uint8_t full_rgb[4] = {space.primaries, space.curve, 0, 1};
    if (space.primaries != SRGB_PRIMARIES || space.curve != SRGB_CURVE)
        png_chunk_append(&codec->reading->picture.metadata.chunks, "cICP", full_rgb,
                         sizeof full_rgb);
}

// EXIF's orientation only repeats the container's, and is not applied again.
static void take_density(const Codec *codec) {
    enum { OFFSET_BYTES = 4 };
    heif_item_id id;
    const Handle *handle = codec->primary.handle;
    if (!heif.image_handle_get_list_of_metadata_block_IDs(handle, "Exif", &id, 1)) return;
    size_t size = heif.image_handle_get_metadata_size(handle, id);
    uint8_t *exif = size > OFFSET_BYTES ? malloc(size) : NULL;
    Reading stated = {0};
    if (exif && !heif.image_handle_get_metadata(handle, id, exif).code) {
        size_t start = OFFSET_BYTES + MIN(load32(exif), size - OFFSET_BYTES);
        exif_take(&stated, exif + start, size - start);
    }
    free(exif);
    memcpy(codec->reading->density, stated.density, sizeof stated.density);
}

static bool take_picture(const Codec *codec) {
    Bytes profile = {0};
    find_profile(chosen(codec)->handle, &profile);
    if (!profile.size) find_profile(codec->primary.handle, &profile);
    if (!profile.size) carry_space(codec);
    take_density(codec);
    bool is_rgb =
        profile.size >= PROFILE_HEADER_BYTES && !memcmp(profile.data + PROFILE_SPACE, "RGB ", 4);
    bool ok = bytes_check(&profile, codec->error) && take_pixels(codec, is_rgb) &&
              reading_carry(codec->reading, profile.data, profile.size, codec->error);
    bytes_free(&profile);
    return ok;
}

bool libheif_read(Reading *reading, bool is_avif, Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    Codec codec = {reading, is_avif, .error = error};
    if (!heif.is_loaded)
        return refuse_without(&codec, "install version 1.15 or later (on Debian, libheif1)");
    bool ok =
        read_header(&codec) && (reading->header_only || (decode(&codec) && take_picture(&codec)));
    if (codec.decoded) heif.image_release(codec.decoded);
    close_view(&codec.thumbnail);
    close_view(&codec.primary);
    if (codec.context) heif.context_free(codec.context);
    bytes_free(&codec.simple);
    return ok;
}
#endif
