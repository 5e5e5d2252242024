// What an animation's path means, and where each of its frames goes.
#include "formats/picture/internal.h"

#include <stdlib.h>
#include <string.h>

#define STEM_FIELD "{stem}"

enum { MAX_DIGITS = 20 };

// The length of the %d or %0Nd at `text`, or 0 if there is none.
static size_t parse_counter(const char *text, int *digits) {
    size_t at = 1;
    *digits = 0;
    if (text[at] == '0')
        for (; text[at] >= '0' && text[at] <= '9' && *digits <= MAX_DIGITS; at++)
            *digits = *digits * 10 + (text[at] - '0');
    return text[at] == 'd' && *digits <= MAX_DIGITS ? at + 1 : 0;
}

static bool check_pattern(const char *path, Error *error) {
    size_t counters = 0;
    for (const char *at = strchr(path, '%'); at; at = strchr(at + 2, '%')) {
        int digits;
        if (at[1] == '%') continue;
        if (!parse_counter(at, &digits))
            return FAIL(error, "a %% in the name of numbered frames must begin %%d, %%04d or the "
                               "like; write %%%% for a percent sign");
        counters++;
    }
    return counters == 1 ||
           FAIL(error, "the name of numbered frames needs exactly one counter, as in "
                       "frames/%%04d.png; for one animated file, end it in .apng");
}

bool animation_kind(const char *path, AnimationKind *kind, Error *error) {
    if (format_has_extension(path, ".png")) {
        *kind = ANIMATION_NUMBERED;
        return check_pattern(path, error);
    }
    *kind = format_has_extension(path, ".apng") ? ANIMATION_APNG : ANIMATION_Y4M;
    return *kind == ANIMATION_APNG || format_has_extension(path, ".y4m") ||
           output_is_stream(path) ||
           FAIL(error, "an animation is saved as .apng, .y4m or numbered PNGs such as "
                       "frames/%%04d.png; for other formats, give - and pipe it into ffmpeg");
}

char *animation_path(const AnimationOptions *options, uint32_t index, Error *error) {
    AnimationKind kind;
    if (!animation_kind(options->path, &kind, error)) return NULL;
    Bytes path = {0};
    for (const char *at = options->path; *at;) {
        bool field = kind == ANIMATION_NUMBERED && *at == '%';
        if (options->stem && strncmp(at, STEM_FIELD, strlen(STEM_FIELD)) == 0) {
            bytes_print(&path, "%s", options->stem);
            at += strlen(STEM_FIELD);
        } else if (field && at[1] != '%') {
            int digits;
            at += parse_counter(at, &digits);
            bytes_print(&path, "%0*u", digits, index);
        } else {
            bytes_print(&path, "%c", *at);
            at += field ? 2 : 1;
        }
    }
    if (!bytes_check(&path, error)) bytes_free(&path);
    return (char *)path.data;
}

struct Animation {
    AnimationOptions options;
    AnimationKind kind;
    Output *output; // NULL for numbered frames, and before the first frame
    Apng apng;
    uint8_t *planes; // for y4m_add
    Image format;    // of the first frame, without samples
    uint32_t frames;
    bool failed; // so a frame may be half written
};

// The next frame's file, with its folder made; the caller frees it.
static char *prepare_path(const Animation *animation, Error *error) {
    char *path = animation_path(&animation->options, animation->frames, error);
    size_t length = path ? (size_t)(path_name(path) - path) : 0;
    if (!length) return path;
    char first = path[length];
    path[length] = '\0';
    bool ok = output_make_folder(path, error);
    path[length] = first;
    if (ok) return path;
    free(path);
    return NULL;
}

static bool start(Animation *animation, const AnimationOptions *options, Error *error) {
    if (!options->frames || !options->fps || options->fps > ANIMATION_MAX_FPS)
        return FAIL(error, "an animation needs a frame, and from 1 to %d frames a second",
                    ANIMATION_MAX_FPS);
    animation->options = *options;
    if (!animation_kind(options->path, &animation->kind, error)) return false;
    char *path = prepare_path(animation, error);
    bool ok = path && output_check(path, error) && output_check_not_terminal(path, error);
    free(path);
    return ok;
}

Animation *animation_open(const AnimationOptions *options, Error *error) {
    Animation *animation = allocate(1, sizeof *animation, error);
    if (!animation || start(animation, options, error)) return animation;
    animation_discard(animation);
    return NULL;
}

static bool write_frame(Animation *animation, const Image *frame, Error *error) {
    const AnimationOptions *options = &animation->options;
    if (!animation->output) {
        char *path = prepare_path(animation, error);
        SaveOptions still = {path, FORMAT_PNG, options->metadata, options->comment, NULL};
        bool is_still = animation->kind == ANIMATION_NUMBERED;
        if (!path) return false;
        Output *output =
            is_still ? save_uncommitted(frame, &still, error) : output_open(path, error);
        free(path);
        if (!output) return false;
        if (is_still) return output_commit(output, options->trial, error);
        animation->output = output;
    }
    return animation->kind == ANIMATION_APNG
               ? apng_add(&animation->apng, animation->output, frame, options, error)
               : y4m_add(&animation->planes, animation->output, frame, options->fps, error);
}

bool animation_add(Animation *animation, const Image *frame, Error *error) {
    Image *first = &animation->format;
    if (!animation->frames)
        *first = (Image){.width = frame->width,
                         .height = frame->height,
                         .colour = frame->colour,
                         .depth = frame->depth};
    if (animation->frames == animation->options.frames || frame->width != first->width ||
        frame->height != first->height || frame->colour != first->colour ||
        frame->depth != first->depth)
        return FAIL(error, "frame %u does not fit the animation; please report this as a bug",
                    animation->frames);
    bool ok = write_frame(animation, frame, error);
    animation->frames += ok;
    animation->failed |= !ok;
    return ok;
}

bool animation_finish(Animation *animation, Output **file, Error *error) {
    *file = NULL;
    bool ok = !animation->failed || FAIL(error, "a frame could not be written; record it again");
    Output *output = animation->output;
    if (ok && output && animation->kind == ANIMATION_APNG)
        ok = apng_finish(&animation->apng, output, &animation->options, error);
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
    output_discard(animation->output);
    free(animation->planes);
    free(animation);
}
