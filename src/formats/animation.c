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
    bool ok = true;
    for (const char *at = options->path; ok && *at;) {
        bool field = kind == ANIMATION_NUMBERED && *at == '%';
        if (options->stem && strncmp(at, STEM_FIELD, strlen(STEM_FIELD)) == 0) {
            ok = bytes_print(&path, error, "%s", options->stem);
            at += strlen(STEM_FIELD);
        } else if (field && at[1] != '%') {
            int digits;
            at += parse_counter(at, &digits);
            ok = bytes_print(&path, error, "%0*u", digits, index);
        } else {
            ok = bytes_print(&path, error, "%c", *at);
            at += field ? 2 : 1;
        }
    }
    if (!ok) bytes_free(&path);
    return (char *)path.data;
}

struct Animation {
    AnimationOptions options;
    char *pattern, *stem; // the copies that `options` points to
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
    animation->options.path = animation->pattern = strdup(options->path);
    animation->options.stem = animation->stem = options->stem ? strdup(options->stem) : NULL;
    if (!animation->pattern || (options->stem && !animation->stem)) return refuse_memory(error);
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

static bool add_numbered(const Animation *animation, const Image *frame, Error *error) {
    char *path = prepare_path(animation, error);
    SaveOptions save = {.path = path,
                        .format = FORMAT_PNG,
                        .metadata = animation->options.metadata,
                        .comment = animation->options.comment};
    Output *output = path ? save_uncommitted(frame, &save, error) : NULL;
    free(path);
    return output && output_commit_on_trial(output, animation->options.trial, error);
}

static bool add_streamed(Animation *animation, const Image *frame, Error *error) {
    if (!animation->output) {
        char *path = prepare_path(animation, error);
        animation->output = path ? output_open(path, error) : NULL;
        free(path);
        if (!animation->output) return false;
    }
    if (animation->kind == ANIMATION_APNG)
        return apng_add(&animation->apng, animation->output, frame, &animation->options, error);
    return y4m_add(&animation->planes, animation->output, frame, animation->options.fps, error);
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
    bool ok = animation->kind == ANIMATION_NUMBERED ? add_numbered(animation, frame, error)
                                                    : add_streamed(animation, frame, error);
    animation->frames += ok;
    animation->failed |= !ok;
    return ok;
}

bool animation_finish(Animation *animation, Output **file, Error *error) {
    *file = NULL;
    bool ok = !animation->failed || FAIL(error, "a frame could not be written; record it again");
    if (ok && animation->output) {
        if (animation->kind == ANIMATION_APNG)
            ok = apng_finish(&animation->apng, animation->output, &animation->options, error);
        if (ok) {
            if (output_can_rewrite(animation->output))
                *file = animation->output;
            else
                ok = output_commit(animation->output, error);
            animation->output = NULL;
        }
    }
    animation_discard(animation);
    return ok;
}

void animation_discard(Animation *animation) {
    if (!animation) return;
    output_discard(animation->output);
    free(animation->planes);
    free(animation->pattern);
    free(animation->stem);
    free(animation);
}
