#include "lib/cells/forms.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

Form form_of(const pixsort_array *array) {
    return (Form){array->order == PIXSORT_ORDER_BGRA && array->channels >= 3,
                  array->sample_type == PIXSORT_U16 && !array->is_big_endian &&
                      __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__};
}

typedef struct {
    const pixsort_array *from; // it may show the image's own samples
    const Image *to;
    Form form;
} Reforming;

static void swap_bytes(uint8_t *one, uint8_t *other) {
    uint8_t kept = *one;
    *one = *other;
    *other = kept;
}

// Each change is its own inverse, so this serves both ways.
static void reform_row(void *context, size_t y) {
    const Reforming job = *(const Reforming *)context;
    size_t pixel = image_pixel_bytes(job.to), size = job.to->width * pixel,
           sample = job.to->depth == 16 ? 2 : 1;
    uint8_t *row = memmove(job.to->samples + y * size, array_row(job.from, y), size);
    for (size_t i = 0; job.form.is_little_endian && i < size; i += 2)
        swap_bytes(row + i, row + i + 1);
    for (size_t byte = 0; job.form.is_bgr && byte < sample; byte++)
        for (size_t i = byte; i < size; i += pixel) swap_bytes(row + i, row + i + 2 * sample);
}

// `image` shows `array`, and gets samples of its own if they must change.
static bool reform(const pixsort_array *array, Form form, Image *image, Error *error) {
    bool has_gaps = array->row_stride && array->row_stride != (ptrdiff_t)array_row_bytes(array);
    if (!has_gaps && !form.is_bgr && !form.is_little_endian) return true;
    if (image->is_borrowed && !image_allocate(image, error)) return false;
    parallel_for(image->height, reform_row, &(Reforming){array, image, form});
    uint16_t red = image->clear_colour[0];
    if (form.is_bgr) {
        image->clear_colour[0] = image->clear_colour[2];
        image->clear_colour[2] = red;
    }
    return true;
}

bool image_take(const pixsort_array *array, Image *image, Error *error) {
    if (array->content) return FAIL(error, "it holds numbers, where a picture is wanted; give one");
    *image = image_of_array(array);
    return reform(array, form_of(array), image, error);
}

bool drawn_show(Drawn *drawn, Form form, Error *error) {
    pixsort_array *array = &drawn->array;
    *array = image_as_array(&drawn->image);
    form.is_bgr &= array->channels >= 3;
    form.is_little_endian &= drawn->image.depth == 16;
    if (!reform(array, form, &drawn->image, error)) return false;
    array->samples = drawn->image.samples;
    array->order = form.is_bgr ? PIXSORT_ORDER_BGRA : PIXSORT_ORDER_RGBA;
    array->is_big_endian &= !form.is_little_endian;
    return true;
}

void pixsort_array_free(pixsort_array *array) {
    if (array) image_free(&((Drawn *)array)->image);
    free(array);
}
