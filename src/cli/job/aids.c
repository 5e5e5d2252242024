#include "cli/job/aids.h"

#include "cli/plan/names.h"
#include "compose/mask.h"
#include "compose/target.h"
#include "io/input.h"

#include <stdlib.h>
#include <string.h>

bool aids_load(Aids *aids, const Command *command, Error *error) {
    for (AidId aid = 0; !aids->loaded && aid < AID_COUNT; aid++) {
        const char *path = command->aids[aid];
        if (!path) continue;
        if (!input_read(path, &aids->pictures[aid], error)) return blame(error, path);
        console_warn(aids->console, path, aids->pictures[aid].warning);
    }
    return aids->loaded = true;
}

void aids_free(Aids *aids) {
    for (AidId aid = 0; aid < AID_COUNT; aid++) picture_free(&aids->pictures[aid]);
    *aids = (Aids){0};
}

// Cropping may have cut off all that was drawn.
static void check_guide(const Aids *aids, const char *path, const Image *guide) {
    size_t pixel = image_pixel_bytes(guide);
    if (!memcmp(guide->samples, guide->samples + pixel, (image_pixels(guide) - 1) * pixel))
        console_warn(aids->console, path,
                     "what covers the image is all one colour, so it guides nothing; draw on it, "
                     "or try --framing stretch");
}

static bool frame_one(const Aids *aids, const Command *command, AidId aid, Canvas canvas,
                      Framed *framed, Error *error) {
    const Image *picture = &aids->pictures[aid].image;
    switch (aid) {
    case AID_MASK:
        framed->movable = mask_movable(picture, canvas, command->given[OPTION_INVERT_MASK], error);
        return framed->movable;
    case AID_FADE:
        framed->fade = mask_fade(picture, canvas, command->given[OPTION_INVERT_FADE], error);
        return framed->fade;
    case AID_BREAKS:
        return (framed->breaks = mask_levels(picture, canvas, error));
    case AID_GUIDE:
        if (!target_frame_guide(picture, canvas, &framed->wanted, error)) return false;
        check_guide(aids, command->aids[aid], &framed->wanted);
        return true;
    case AID_TARGET:
        return target_frame(picture, canvas, &framed->wanted, error);
    default:
        return true; // a shape sets the size, and does not follow it
    }
}

bool aids_frame(const Aids *aids, const Command *command, const Image *image, Framed *framed,
                Error *error) {
    *framed = (Framed){0};
    Canvas canvas = {image->width, image->height, command->framing};
    for (AidId aid = 0; aid < AID_COUNT; aid++) {
        // A shuffle heeds the mask even where no sort follows.
        bool has_use = command->aids[aid] && (command_sorts(command) || aid == AID_MASK);
        if (has_use && !frame_one(aids, command, aid, canvas, framed, error)) return false;
    }
    return true;
}

void framed_free(Framed *framed) {
    free(framed->movable);
    free(framed->fade);
    free(framed->breaks);
    image_free(&framed->wanted);
}
