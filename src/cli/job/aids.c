#include "cli/job/aids.h"

#include "cli/plan/names.h"
#include "compose/mask.h"
#include "compose/target.h"
#include "io/input.h"

#include <stdlib.h>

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

static bool frame_one(AidId aid, const Image *picture, const bool *given, Canvas canvas,
                      Framed *framed, Error *error) {
    switch (aid) {
    case AID_MASK:
        return (framed->movable = mask_movable(picture, canvas, given[OPTION_INVERT_MASK], error));
    case AID_FADE:
        return (framed->fade = mask_fade(picture, canvas, given[OPTION_INVERT_FADE], error));
    case AID_BREAKS:
        return (framed->breaks = mask_fade(picture, canvas, false, error));
    case AID_GUIDE:
        return target_frame_guide(picture, canvas, &framed->wanted, error);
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
        if (has_use &&
            !frame_one(aid, &aids->pictures[aid].image, command->given, canvas, framed, error))
            return false;
    }
    return true;
}

void framed_free(Framed *framed) {
    free(framed->movable);
    free(framed->fade);
    free(framed->breaks);
    image_free(&framed->wanted);
}
