// The pictures that options name: read once, then scaled to each image of a batch.
#pragma once

#include "cli/options/command.h"
#include "cli/report/console.h"
#include "formats/picture.h"

// All but `console` starts zeroed.
typedef struct {
    Console *console; // for warnings
    bool loaded;
    Picture pictures[AID_COUNT];
} Aids;

bool aids_load(Aids *aids, const Command *command, Error *error);
void aids_free(Aids *aids);

// The aids at the size of one image. What was not named, or has no use, is NULL.
typedef struct {
    uint8_t *movable, *fade, *breaks;
    Image wanted; // the target or the guide
} Framed;

// The caller frees `framed`, even after a failure. `input` may get a warning about its profile.
bool aids_frame(const Aids *aids, const Command *command, Picture *input, Framed *framed,
                Error *error);
void framed_free(Framed *framed);
