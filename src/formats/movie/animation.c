#include "base/base.h"
#include "formats/picture/internal.h"
#include "system/system.h"

#include <stdlib.h>
#include <string.h>

struct Animation {
    AnimationOptions options;
    char *pattern, *stem; // the copies that `options` points to
    AnimationKind kind;
    Output *output; // NULL for numbered frames, and before the first frame
    Apng apng;
    Y4m y4m;
    Image format; // of the first frame, without samples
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
    if (!animation->pattern || (options->stem && !animation->stem))
        return FAIL(error, "out of memory; close other programs");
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
    return y4m_add(&animation->y4m, animation->output, frame, animation->options.fps, error);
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
    y4m_free(&animation->y4m);
    free(animation->pattern);
    free(animation->stem);
    free(animation);
}
