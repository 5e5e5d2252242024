#include "cli/verify.h"

#include "base/parallel.h"
#include "cli/plan/names.h"
#include "formats/input.h"
#include "formats/picture/recolour.h"
#include "lib/cells/layout.h"
#include "lib/cells/verify.h"

typedef struct {
    const char *path;
    bool distinct;
    Input *input;
    Picture picture;
    bool is_palette, read;
    Error error;
} Side;

static void read_side(void *context, size_t index) {
    Side *side = (Side *)context + index;
    InputHeader header;
    side->input = input_open(side->path, 0, &header, &side->error);
    side->is_palette = side->input && format_is_palette(header.format);
    side->read = (side->input && input_decode(side->input, &side->picture, &side->error)) ||
                 blame(&side->error, side->path);
}

// A picture is held to a palette in sRGB, as it would be written to one.
static void prepare_side(void *context, size_t index) {
    Side *sides = context, *side = sides + index;
    side->read =
        side->read &&
        (((!sides[!index].is_palette || recolour_to_srgb(&side->picture, &side->error)) &&
          (!side->distinct || grid_keep_distinct(&side->picture.image, 0, &side->error))) ||
         blame(&side->error, side->path));
}

// pixsort 1.0.0 decoded JPEG a level or two differently. Its results are held to those pixels,
// exactly: a tolerance would let a changed picture pass.
static bool match_first_release(const Side sides[2], Comparison *comparison) {
    bool same = false;
    for (size_t i = 0; i < 2 && !same; i++) {
        Picture old;
        Comparison again;
        Error ignored;
        if (!input_decode_as_first_release(sides[i].input, &old)) continue;
        same = verify_compare(&old.image, &sides[!i].picture.image, &again, &ignored) &&
               verify_same(&again);
        if (same) *comparison = again;
        picture_free(&old);
    }
    return same;
}

Status verify_files(const Command *command, Console *console) {
    const char *first = command->files[0], *second = command->files[1];
    bool distinct = command->given[OPTION_UNIQUE];
    Side sides[2] = {{.path = first, .distinct = distinct}, {.path = second, .distinct = distinct}};
    parallel_for(2, read_side, sides);
    parallel_for(2, prepare_side, sides);
    Error *error = &sides[sides[0].read].error;
    Comparison comparison;
    bool same = false;
    if (sides[0].read && sides[1].read &&
        verify_compare(&sides[0].picture.image, &sides[1].picture.image, &comparison, error)) {
        char line[256];
        same = verify_same(&comparison) || match_first_release(sides, &comparison);
        verify_describe(&comparison, line, sizeof line);
        if (same && command->given[OPTION_REINDEX])
            same = verify_in_place(&sides[0].picture.image, &sides[1].picture.image, line,
                                   sizeof line);
        if (!same || console->live) console_say(console, "%s and %s: %s", first, second, line);
    } else {
        console_say(console, "%s", error->message);
    }
    for (size_t i = 0; i < 2; i++) {
        console_warn(console, sides[i].path, sides[i].picture.warning);
        input_close(sides[i].input);
        picture_free(&sides[i].picture);
    }
    return same ? STATUS_SUCCESS : STATUS_FAILURE;
}
