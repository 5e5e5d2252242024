// The formats that frames are recorded in, and each frame's way to its format's writer.
#include "formats/video/internal.h"

#include <stdlib.h>

static bool add_apng(Animation *animation, const Image *frame, Timing timing, Error *error) {
    // A delay is a fraction of 16-bit numbers.
    Ratio tick = animation->source.tick;
    int64_t ticks = timing.end - timing.start;
    Ratio lasts = ratio_reduce((uint64_t)ticks * tick.over, tick.under);
    for (uint32_t unit = 10000; MAX(lasts.over, lasts.under) > UINT16_MAX; unit /= 10) {
        int64_t units =
            ticks_to_units(timing.end, tick, unit) - ticks_to_units(timing.start, tick, unit);
        lasts = (Ratio){(uint32_t)MIN(units, unit > 1 ? UINT32_MAX : UINT16_MAX), unit};
    }
    if (!animation->frames)
        animation->apng =
            (Apng){.planned = animation->source.count, .plays = animation->source.plays};
    return apng_add(&animation->apng, animation->output, frame, lasts, &animation->space.metadata,
                    animation->comment, error);
}

static bool finish_apng(Animation *animation, Error *error) {
    return apng_finish(&animation->apng, animation->output, error);
}

static const AnimationFormat formats[] = {
    {".png", ANIMATION_NUMBERED, NULL, NULL, ANY_FORM, COLOURS_KEPT},
    {".apng", ANIMATION_APNG, add_apng, finish_apng, ANY_FORM, COLOURS_KEPT},
    {".y4m", ANIMATION_Y4M, y4m_add, NULL, ANY_FORM, COLOURS_SRGB},
    {".webp", ANIMATION_WEBP, webp_add, webp_finish, WITH_ALPHA, COLOURS_SRGB},
    {".gif", ANIMATION_GIF, video_add, video_finish, WITH_ALPHA, COLOURS_SRGB},
    {".mp4", ANIMATION_MP4, video_add, video_finish, OPAQUE, COLOURS_VIDEO},
    {".m4v", ANIMATION_MP4, video_add, video_finish, OPAQUE, COLOURS_VIDEO},
    {".mov", ANIMATION_MOV, video_add, video_finish, WITH_ALPHA, COLOURS_VIDEO},
    {".webm", ANIMATION_WEBM, video_add, video_finish, WITH_ALPHA, COLOURS_VIDEO},
    {".mkv", ANIMATION_MKV, video_add, video_finish, WITH_ALPHA, COLOURS_EXACT},
};

// The writers after Y4M's go back in their files, which a pipe does not allow.
static const AnimationFormat *format_named(const char *path) {
    size_t count = output_is_stream(path) ? ANIMATION_Y4M : COUNT_OF(formats);
    for (size_t i = 0; i < count; i++)
        if (format_has_extension(path, formats[i].extension)) return &formats[i];
    return count == ANIMATION_Y4M ? &formats[ANIMATION_Y4M] : NULL;
}

bool animation_kind(const char *path, AnimationKind *kind, Error *error) {
    const AnimationFormat *format = format_named(path);
    if (!format)
        return FAIL(error, "frames are saved as .mp4, .mov, .mkv, .webm, .gif, .webp, .apng, .y4m "
                           "or numbered PNGs such as frames/%%04d.png; end the name so");
    *kind = format->kind;
    return *kind != ANIMATION_NUMBERED || pattern_check(path, error);
}

char *animation_path(const AnimationOptions *options, uint32_t index, Error *error) {
    AnimationKind kind;
    if (!animation_kind(options->path, &kind, error)) return NULL;
    return pattern_fill(options->path, options->stem, kind == ANIMATION_NUMBERED ? &index : NULL,
                        error);
}

// The next frame's file, with its folder made; the caller frees it.
static char *prepare_path(const Animation *animation, Error *error) {
    char *path = animation_path(&animation->options, animation->frames, error);
    if (!path || output_make_parent(path, error)) return path;
    free(path);
    return NULL;
}

static bool start(Animation *animation, const AnimationOptions *options, Error *error) {
    animation->options = *options;
    animation->source = *options->source;
    char *path = prepare_path(animation, error);
    animation->format = format_named(options->path);
    bool ok = path && output_check(path, error) && output_check_not_terminal(path, error) &&
              copy_text(options->comment, &animation->comment, error);
    free(path);
    return ok;
}

Animation *animation_open(const AnimationOptions *options, Error *error) {
    Animation *animation = allocate(1, sizeof *animation, error);
    if (!animation || start(animation, options, error)) return animation;
    animation_discard(animation);
    return NULL;
}

static bool may_be_clear(const Image *image) {
    bool found = image->has_clear_colour || image_channels(image) % 2 == 0;
    for (size_t i = 0; image->colour == COLOUR_INDEXED && i < image->palette_size; i++)
        found |= image->palette[i][3] != 255;
    return found;
}

// ffmpeg cannot read an APNG of 1-bit greys.
static bool takes_as_it_is(const AnimationFormat *format, const Image *image) {
    return format->takes == ANY_FORM &&
           (format->kind != ANIMATION_APNG || image->colour != COLOUR_GREY || image->depth > 1);
}

// A lossy format gets more than 8 bits only for a video's frames, as fewer players take them.
static Image form_for(const AnimationFormat *format, const Picture *frame) {
    const Image *image = &frame->image;
    Image form = {.width = image->width,
                  .height = image->height,
                  .colour = image->colour,
                  .depth = image->depth};
    if (takes_as_it_is(format, image)) return form;
    bool may_be_deep = format->colours == COLOURS_EXACT ||
                       (format->colours == COLOURS_VIDEO && video_space_of(&frame->metadata));
    form.colour = format->takes != OPAQUE && may_be_clear(image) ? COLOUR_RGBA : COLOUR_RGB;
    form.depth = may_be_deep && image->depth == 16 ? 16 : 8;
    return form;
}

static bool write_still(Animation *animation, const Picture *frame, Error *error) {
    char *path = prepare_path(animation, error);
    SaveOptions still = {path, FORMAT_PNG, &frame->metadata, animation->comment, NULL};
    Output *output = path ? save_uncommitted(&frame->image, &still, error) : NULL;
    free(path);
    return output && output_commit(output, animation->options.trial, error);
}

static bool open_file(Animation *animation, Picture *frame, Error *error) {
    animation->first = form_for(animation->format, frame);
    memcpy(animation->first.palette, frame->image.palette, sizeof frame->image.palette);
    if (!share_metadata(frame, &animation->space, error)) return false;
    if (animation->format->colours == COLOURS_EXACT && !video_space_of(&frame->metadata)) {
        Image converted;
        if (!recolour_like(frame, &(Picture){0}, &converted, error)) return false;
        if (converted.samples)
            frame->warning = "a .mkv keeps the pixels but has no room for their colour profile; "
                             ".apng keeps both, and .mp4 converts the colours";
        image_free(&converted);
    }
    char *path = prepare_path(animation, error);
    animation->output = path ? output_open(path, error) : NULL;
    free(path);
    return animation->output;
}

// A clip of files may have frames of any form, and one file has one.
static bool check_form(const Animation *animation, const Picture *frame, Error *error) {
    const Image *first = &animation->first;
    Image form = form_for(animation->format, frame);
    int colours = animation->format->colours;
    bool fits = colours == COLOURS_KEPT
                    ? form.colour == first->colour && form.depth == first->depth &&
                          !memcmp(first->palette, frame->image.palette,
                                  frame->image.palette_size * sizeof *first->palette)
                    : animation->format->takes == ANY_FORM ||
                          (form.colour <= first->colour && form.depth <= first->depth);
    return (fits && form.width == first->width && form.height == first->height) ||
           FAIL(error, "this frame's size, depth, alpha or palette is not the first one's; convert "
                       "them alike, or write numbered PNGs");
}

static bool write_frame(Animation *animation, Picture *frame, Timing timing, Error *error) {
    const AnimationFormat *format = animation->format;
    if (!format->add) return write_still(animation, frame, error);
    if ((!animation->output && !open_file(animation, frame, error)) ||
        !check_form(animation, frame, error))
        return false;
    const Image *image = &frame->image;
    Image converted = {0}, reformed = animation->first;
    bool converts =
        format->colours == COLOURS_SRGB ||
        (format->colours == COLOURS_VIDEO && !video_space_of(&animation->space.metadata));
    bool ok = !converts || recolour_like(frame, &(Picture){0}, &converted, error);
    if (converted.samples) image = &converted;
    ok = ok && (takes_as_it_is(format, image) || recolour_form(image, &reformed, error)) &&
         format->add(animation, reformed.samples ? &reformed : image, timing, error);
    image_free(&converted);
    image_free(&reformed);
    return ok;
}

bool animation_add(Animation *animation, Picture *frame, Timing timing, Error *error) {
    bool ok = write_frame(animation, frame, timing, error);
    animation->frames += ok;
    animation->failed |= !ok;
    return ok;
}

bool animation_finish(Animation *animation, Output **file, Error *error) {
    *file = NULL;
    bool ok = !animation->failed || FAIL(error, "a frame could not be written; record it again");
    Output *output = animation->output;
    if (ok && output && animation->format->finish) ok = animation->format->finish(animation, error);
    if (ok && output) {
        animation->output = NULL;
        if (output_can_seek(output))
            *file = output;
        else
            ok = output_commit(output, NULL, error);
    }
    animation_discard(animation);
    return ok;
}

void animation_discard(Animation *animation) {
    if (!animation) return;
    ffmpeg_stop(&animation->encoder);
    output_discard(animation->output);
    picture_free(&animation->space);
    free(animation->comment);
    free(animation->planes);
    free(animation);
}
