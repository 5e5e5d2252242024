// Turns colours from one space into another, through Little CMS.
#include "formats/picture/internal.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// A sheet's thumbnails are made in parallel already, so the usual one fits in a single task.
enum { CHUNK = 1 << 10, TASK_PIXELS = 1 << 16 };

typedef struct {
    Bytes from, to; // profiles; an empty one is sRGB
    bool wide;      // the colours have more than 8 bits
} Route;

typedef struct {
    cmsHTRANSFORM transform; // NULL if the colours stay as they are
    bool takes_bytes, gives_grey;
    bool from_is_unusable, to_is_unusable, to_is_one_way;
    bool kept;
} Mapping;

// Every pixel is laid out as an Rgba, or as four bytes, whatever its count of colours.
static cmsUInt32Number layout_of(cmsHPROFILE profile, uint32_t bytes) {
    cmsColorSpaceSignature space = cmsGetColorSpace(profile);
    return BYTES_SH(bytes) |
           (space == cmsSigGrayData   ? COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3)
            : space == cmsSigCmykData ? COLORSPACE_SH(PT_CMYK) | CHANNELS_SH(4) | FLAVOR_SH(1)
                                      : COLORSPACE_SH(PT_RGB) | CHANNELS_SH(3) | EXTRA_SH(1));
}

// The perceptual intent is the default of browsers and of most tools.
static cmsHTRANSFORM join(cmsHPROFILE from, uint32_t bytes, cmsHPROFILE to, uint32_t flags) {
    return cmsCreateTransform(from, layout_of(from, bytes), to, layout_of(to, 2), INTENT_PERCEPTUAL,
                              flags);
}

// Little CMS would map a press's darkest ink to black itself, but its versions differ on whether
// that ink's tint counts. So sRGB is given a neutral black of that lightness, and is marked as ICC
// version 2, for which Little CMS compensates nothing.
static void match_black(cmsHPROFILE srgb, cmsHPROFILE press) {
    cmsCIEXYZ black;
    if (!cmsDetectBlackPoint(&black, press, INTENT_PERCEPTUAL, 0)) return;
    cmsToneCurve *curve = profile_srgb_curve(black.Y);
    if (!curve) return;
    cmsWriteTag(srgb, cmsSigRedTRCTag, curve);
    cmsWriteTag(srgb, cmsSigGreenTRCTag, curve);
    cmsWriteTag(srgb, cmsSigBlueTRCTag, curve);
    cmsSetProfileVersion(srgb, 2.1);
    cmsFreeToneCurve(curve);
}

typedef enum { SPACE_UNUSABLE, SPACE_SRGB, SPACE_OTHER } Verdict;

// Tries the profile on a few colours. Programs' sRGB profiles differ in their rounding, which shows
// most where a channel is dark.
static Verdict judge(cmsHPROFILE profile, cmsHPROFILE srgb) {
    static const uint8_t levels[] = {0, 16, 64, 160, 255};
    enum { LEVELS = COUNT_OF(levels), PROBES = LEVELS * LEVELS * LEVELS, SLACK = 2 * 257 };
    cmsHTRANSFORM transform = profile ? join(profile, 1, srgb, cmsFLAGS_NOOPTIMIZE) : NULL;
    if (!transform) return SPACE_UNUSABLE;
    bool grey = cmsGetColorSpace(profile) == cmsSigGrayData, differs = false;
    uint16_t seen[4] = {0};
    for (size_t i = 0; i < PROBES; i++) {
        const uint8_t probe[4] = {levels[i % LEVELS], levels[i / LEVELS % LEVELS],
                                  levels[i / LEVELS / LEVELS], UINT8_MAX};
        cmsDoTransform(transform, probe, seen, 1);
        for (size_t c = 0; c < 3; c++) differs |= abs(seen[c] - 257 * probe[grey ? 0 : c]) > SLACK;
    }
    cmsDeleteTransform(transform);
    // The last probe is white, or bare paper. A profile that makes it dark has lost its numbers.
    if (MIN(MIN(seen[0], seen[1]), seen[2]) < UINT16_MAX / 4) return SPACE_UNUSABLE;
    return differs ? SPACE_OTHER : SPACE_SRGB;
}

// NULL if the profile is as good as sRGB, or unusable.
static cmsHPROFILE open_other(const Bytes *bytes, cmsHPROFILE srgb, bool *unusable) {
    if (!bytes->size) return NULL;
    cmsHPROFILE profile = cmsOpenProfileFromMem(bytes->data, (cmsUInt32Number)bytes->size);
    Verdict verdict = srgb ? judge(profile, srgb) : SPACE_UNUSABLE;
    *unusable = verdict == SPACE_UNUSABLE;
    if (verdict == SPACE_OTHER) return profile;
    cmsCloseProfile(profile);
    return NULL;
}

// Little CMS has exact tables for 8-bit RGB. For 16 bits it would interpolate in a coarse grid,
// which is many levels out at the edge of the gamut, so those are worked out pixel by pixel. CMYK
// takes the default grid, as in other programs, and 8-bit grey a point for nearly every level.
static void choose_transform(cmsHPROFILE from, cmsHPROFILE to, bool wide, Mapping *mapping) {
    cmsColorSpaceSignature space = cmsGetColorSpace(from);
    uint32_t flags = space == cmsSigCmykData   ? 0
                     : wide                    ? cmsFLAGS_NOOPTIMIZE
                     : space == cmsSigGrayData ? cmsFLAGS_GRIDPOINTS(255)
                                               : 0;
    mapping->takes_bytes = space == cmsSigRgbData && !wide;
    mapping->gives_grey = cmsGetColorSpace(to) == cmsSigGrayData;
    mapping->transform = join(from, mapping->takes_bytes ? 1 : 2, to, flags);
}

// Some programs put the time in each copy of a profile, and so change its checksum too.
static bool same_profile(const Bytes *a, const Bytes *b) {
    enum { DATE = 24, DATE_END = 36, CHECKSUM = 84, CHECKSUM_END = 100 };
    if (a->size != b->size) return false;
    size_t header = MIN(a->size, CHECKSUM_END);
    for (size_t i = 0; i < MIN(header, CHECKSUM); i++)
        if (a->data[i] != b->data[i] && (i < DATE || i >= DATE_END)) return false;
    return a->size == header || memcmp(a->data + header, b->data + header, a->size - header) == 0;
}

static Mapping build(const Route *route) {
    Mapping mapping = {0};
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHPROFILE from = open_other(&route->from, srgb, &mapping.from_is_unusable);
    cmsHPROFILE to = open_other(&route->to, srgb, &mapping.to_is_unusable);
    if (to) choose_transform(from ? from : srgb, to, route->wide, &mapping);
    mapping.to_is_one_way = to && !mapping.transform; // as a scanner's profile may be
    if (from && !mapping.transform) {
        if (cmsGetColorSpace(from) == cmsSigCmykData) match_black(srgb, from);
        choose_transform(from, srgb, route->wide, &mapping);
        mapping.from_is_unusable = !mapping.transform;
    }
    cmsCloseProfile(to);
    cmsCloseProfile(from);
    cmsCloseProfile(srgb);
    return mapping;
}

// Building takes longer than decoding a small photograph, and a sheet's thousands of those share a
// few profiles. So the first ones are kept until the process ends.
static struct {
    pthread_mutex_t lock;
    size_t count;
    struct Kept {
        Route route;
        Mapping mapping;
    } entries[64];
} kept = {.lock = PTHREAD_MUTEX_INITIALIZER};

static bool same_route(const Route *a, const Route *b) {
    return a->wide == b->wide && same_profile(&a->from, &b->from) && same_profile(&a->to, &b->to);
}

// NULL if there is no room.
static const struct Kept *keep(const Route *route) {
    if (kept.count == COUNT_OF(kept.entries)) return NULL;
    Route copy = {.wide = route->wide};
    bytes_append(&copy.from, route->from.data, route->from.size);
    bytes_append(&copy.to, route->to.data, route->to.size);
    if (copy.from.failed || copy.to.failed) {
        bytes_free(&copy.from);
        bytes_free(&copy.to);
        return NULL;
    }
    struct Kept *entry = &kept.entries[kept.count++];
    *entry = (struct Kept){copy, build(route)};
    entry->mapping.kept = true;
    return entry;
}

static Mapping mapping_open(const Route *route) {
    if (same_profile(&route->from, &route->to)) return (Mapping){0};
    pthread_mutex_lock(&kept.lock);
    const struct Kept *entry = NULL;
    for (size_t i = 0; !entry && i < kept.count; i++)
        if (same_route(&kept.entries[i].route, route)) entry = &kept.entries[i];
    if (!entry) entry = keep(route);
    pthread_mutex_unlock(&kept.lock);
    return entry ? entry->mapping : build(route);
}

static void mapping_close(const Mapping *mapping) {
    if (mapping->transform && !mapping->kept) cmsDeleteTransform(mapping->transform);
}

typedef struct {
    const Mapping *mapping; // NULL if only the form changes
    const Image *from;
    Image *to;
} Job;

static void recolour(const Mapping *mapping, Rgba *colours, size_t count) {
    uint8_t bytes[CHUNK][4];
    for (size_t i = 0; mapping->takes_bytes && i < count; i++) {
        bytes[i][0] = channel_to_byte(colours[i].r);
        bytes[i][1] = channel_to_byte(colours[i].g);
        bytes[i][2] = channel_to_byte(colours[i].b);
    }
    cmsDoTransform(mapping->transform, mapping->takes_bytes ? (void *)bytes : colours, colours,
                   (cmsUInt32Number)count);
    for (size_t i = 0; mapping->gives_grey && i < count; i++)
        colours[i].g = colours[i].b = colours[i].r;
}

static void store(const Rgba *colours, size_t first, size_t count, Image *image) {
    size_t channels = image_channels(image);
    uint8_t *at = image->samples + first * image_pixel_bytes(image);
    if (image->depth == 8 && channels == 3) { // the usual format, with no tests
        for (const Rgba *colour = colours; colour < colours + count; colour++, at += 3)
            at[0] = channel_to_byte(colour->r), at[1] = channel_to_byte(colour->g),
            at[2] = channel_to_byte(colour->b);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const uint16_t samples[] = {colours[i].r, colours[i].g, colours[i].b, colours[i].a};
        for (size_t c = 0; c < MIN(channels, COUNT_OF(samples)); c++)
            sample_store(image, (first + i) * channels + c,
                         image->depth == 16 ? samples[c] : channel_to_byte(samples[c]));
    }
}

// Each channel is rounded only once, to the depth that it will have.
static void lay_on_black(Rgba *colours, size_t count, uint32_t depth) {
    const uint32_t white = (1U << depth) - 1, step = UINT16_MAX / white;
    for (Rgba *c = colours; c < colours + count; c++)
        *c =
            (Rgba){rgba_on_black(c->r, c->a, white) * step, rgba_on_black(c->g, c->a, white) * step,
                   rgba_on_black(c->b, c->a, white) * step, UINT16_MAX};
}

static void convert_part(void *context, size_t part) {
    const Job *job = context;
    size_t end = MIN((part + 1) * TASK_PIXELS, image_pixels(job->from));
    for (size_t first = part * TASK_PIXELS; first < end; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(end - first, CHUNK);
        image_read(job->from, first, count, colours);
        if (job->mapping)
            recolour(job->mapping, colours, count);
        else if (job->to->colour == COLOUR_RGB)
            lay_on_black(colours, count, job->to->depth);
        store(colours, first, count, job->to);
    }
}

// `converted` states its colour type and depth.
static bool apply(const Mapping *mapping, const Image *image, Image *converted, Error *error) {
    converted->width = image->width;
    converted->height = image->height;
    if (!image_allocate(converted, error)) return false;
    parallel_for(divide_up(image_pixels(image), TASK_PIXELS), convert_part,
                 &(Job){mapping, image, converted});
    return true;
}

bool recolour_form(const Image *image, Image *reformed, Error *error) {
    return (image->colour == reformed->colour && image->depth == reformed->depth &&
            !image->has_clear_colour) ||
           apply(NULL, image, reformed, error);
}

bool recolour_like(Picture *picture, Picture *model, Image *converted, Error *error) {
    const Image *image = &picture->image;
    bool opaque =
        (image->colour == COLOUR_RGB || image->colour == COLOUR_GREY) && !image->has_clear_colour;
    *converted = (Image){.colour = opaque ? COLOUR_RGB : COLOUR_RGBA,
                         .depth = model->image.depth == 16 ? 16 : 8};
    Route route = {.wide = image->depth == 16};
    bool ok = profile_of(&picture->metadata, &route.from, &picture->warning, error) &&
              profile_of(&model->metadata, &route.to, &model->warning, error);
    Mapping mapping = ok ? mapping_open(&route) : (Mapping){0};
    if (mapping.from_is_unusable) picture->warning = PROFILE_IS_UNUSABLE;
    if (mapping.to_is_unusable) model->warning = PROFILE_IS_UNUSABLE;
    if (mapping.to_is_one_way)
        model->warning = "no picture can be converted to its colour profile, so the target or "
                         "guide may be matched poorly; convert this one to sRGB first";
    ok = ok && (!mapping.transform || apply(&mapping, image, converted, error));
    mapping_close(&mapping);
    bytes_free(&route.from);
    bytes_free(&route.to);
    return ok;
}

static void replace(Picture *picture, const Image *image) {
    image_free(&picture->image);
    picture->image = *image;
}

bool recolour_to_srgb(Picture *picture, Error *error) {
    Image converted;
    if (!recolour_like(picture, &(Picture){0}, &converted, error)) return false;
    if (!converted.samples) return true;
    replace(picture, &converted);
    profile_forget(&picture->metadata);
    return true;
}

bool recolour_inks(Picture *picture, const Bytes *profile, Error *error) {
    bool fits = profile->size >= PROFILE_HEADER_BYTES &&
                memcmp(profile->data + PROFILE_SPACE, "CMYK", 4) == 0;
    Mapping mapping = fits ? mapping_open(&(Route){.from = *profile}) : (Mapping){0};
    if (!mapping.transform) {
        if (profile->size) picture->warning = PROFILE_IS_UNUSABLE;
        samples_flatten(&picture->image);
        return true;
    }
    Image converted = {.colour = COLOUR_RGB, .depth = picture->image.depth};
    bool ok = apply(&mapping, &picture->image, &converted, error);
    mapping_close(&mapping);
    if (ok) replace(picture, &converted);
    return ok;
}

bool recolour_is_needless(const Bytes *profile) {
    Mapping mapping = mapping_open(&(Route){.from = *profile});
    mapping_close(&mapping);
    return !mapping.transform && !mapping.from_is_unusable;
}
