#include "cli/job/aids.h"

#include "cli/files/files.h"
#include "formats/picture.h"
#include "formats/read.h"
#include "lib/cells/framing.h"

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

// The input keeps its samples, so the colours that it is to match are put in its space.
static bool frame_colours(const Aids *aids, const char *path, AidId aid, Picture *input,
                          Canvas canvas, Image *wanted, Error *error) {
    Picture picture = aids->pictures[aid]; // borrowed
    picture.warning = NULL;
    Image converted;
    if (!recolour_like(&picture, input, &converted, error)) return false;
    console_warn(aids->console, path, picture.warning);
    bool ok = (aid == AID_GUIDE ? target_frame_guide : target_frame)(
        converted.samples ? &converted : &picture.image, canvas, wanted, error);
    image_free(&converted);
    if (ok && aid == AID_GUIDE) check_guide(aids, path, wanted);
    return ok;
}

static bool frame_one(const Aids *aids, const Command *command, AidId aid, Picture *input,
                      Framed *framed, Error *error) {
    Canvas canvas = {input->image.width, input->image.height, command->framing};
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
    case AID_TARGET:
        return frame_colours(aids, command->aids[aid], aid, input, canvas, &framed->wanted, error);
    default:
        return true; // a shape sets the size, and does not follow it
    }
}

bool aids_frame(const Aids *aids, const Command *command, Picture *input, Framed *framed,
                Error *error) {
    *framed = (Framed){0};
    for (AidId aid = 0; aid < AID_COUNT; aid++) {
        // A shuffle heeds the mask even where no sort follows.
        bool has_use = command->aids[aid] && (command_sorts(command) || aid == AID_MASK);
        if (has_use && !frame_one(aids, command, aid, input, framed, error)) return false;
    }
    return true;
}

void framed_free(Framed *framed) {
    free(framed->movable);
    free(framed->fade);
    free(framed->breaks);
    image_free(&framed->wanted);
}
