#include "base/base.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/cells/layout.h"

#include <stdlib.h>

enum { CHUNK = 1024, CHUNKS_EACH = 64 };

typedef struct {
    const Image *image;
    View *view;
} Copying;

static void copy_part(void *context, size_t part) {
    const Copying *work = context;
    const pixsort_array *array = &work->view->array;
    size_t end = MIN((part + 1) * CHUNKS_EACH * CHUNK, image_pixels(work->image));
    for (size_t first = part * CHUNKS_EACH * CHUNK; first < end; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t count = MIN(end - first, CHUNK), to = first * array->channels;
        image_read(work->image, first, count, colours);
        for (const Rgba *colour = colours; colour < colours + count; colour++) {
            const uint16_t samples[] = {colour->r, array->channels < 3 ? colour->a : colour->g,
                                        colour->b, colour->a};
            for (size_t c = 0; c < array->channels && c < COUNT_OF(samples); c++, to++) {
                if (array->sample_type == PIXSORT_U16)
                    ((uint16_t *)work->view->copy)[to] = samples[c];
                else
                    ((uint8_t *)work->view->copy)[to] = (uint8_t)samples[c];
            }
        }
    }
}

bool view_open(const Image *image, View *view, Error *error) {
    bool indexed = image->colour == COLOUR_INDEXED, wide = image->depth == 16;
    *view = (View){
        .array = {.size = sizeof view->array,
                  .samples = image->samples,
                  .width = image->width,
                  .height = image->height,
                  .sample_type = wide ? PIXSORT_U16 : PIXSORT_U8,
                  .channels = indexed ? 4 : image_channels(image) + image->has_clear_colour}};
    if (image->depth == 8 && !indexed && !image->has_clear_colour) return true;
    view->array.samples = view->copy =
        allocate(image_pixels(image), (size_t)view->array.channels << wide, error);
    if (!view->copy) return false;
    parallel_for(divide_up(image_pixels(image), (uint64_t)CHUNKS_EACH * CHUNK), copy_part,
                 &(Copying){image, view});
    return true;
}

void view_close(View *view) { free(view->copy); }

uint32_t *shuffle_origins(const uint8_t *movable, size_t count, uint64_t seed, Error *error) {
    uint32_t *origins = allocate(count, sizeof *origins, error);
    if (!origins) return NULL;

    // Fisher-Yates, growing a shuffled list of the movable pixels at the front.
    Random random = {seed};
    uint32_t dealt = 0;
    for (size_t i = 0; i < count; i++) {
        if (!movable[i]) continue;
        uint32_t place = random_evenly_below(&random, dealt + 1);
        origins[dealt++] = origins[place];
        origins[place] = i;
    }
    // Spreading it from the back never overwrites an entry that is still to be read.
    for (size_t i = count; i--;) origins[i] = movable[i] ? origins[--dealt] : i;
    return origins;
}
