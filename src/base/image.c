#include "base/image.h"

#include "base/array.h"
#include "base/maths.h"
#include "base/parallel.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

bool image_check_size(uint64_t width, uint64_t height, Error *error) {
    if (!width || !height) return FAIL(error, "the image has no pixels; use another file");
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE || width * height > IMAGE_MAX_PIXELS)
        return FAIL(error,
                    "%" PRIu64 "x%" PRIu64 " is past the limit of %u pixels and %u a side; "
                    "use a smaller image",
                    width, height, IMAGE_MAX_PIXELS, IMAGE_MAX_SIDE);
    return true;
}

size_t image_square_width(size_t count) { return (size_t)ceil(sqrt((double)count)); }

bool image_size_grid(Image *image, size_t count, uint32_t columns, Error *error) {
    size_t width = MAX(columns ? MIN(columns, count) : image_square_width(count), 1);
    image->width = (uint32_t)width;
    image->height = (uint32_t)divide_up(count, width);
    return image->height <= IMAGE_MAX_SIDE ||
           FAIL(error,
                "%zu colours would take %u rows, past the limit of %u; use --columns %u or more",
                count, image->height, IMAGE_MAX_SIDE, (uint32_t)divide_up(count, IMAGE_MAX_SIDE));
}

bool image_allocate(Image *image, Error *error) {
    image->samples = NULL;
    image->is_borrowed = false;
    if (!image_check_size(image->width, image->height, error)) return false;
    image->samples = allocate(image_pixels(image), image_pixel_bytes(image), error);
    return image->samples != NULL;
}

bool image_copy(const Image *image, Image *copy, Error *error) {
    *copy = *image;
    if (!image_allocate(copy, error)) return false;
    memcpy(copy->samples, image->samples, image_pixels(image) * image_pixel_bytes(image));
    return true;
}

void image_free(Image *image) {
    if (!image->is_borrowed) free(image->samples);
    image->samples = NULL;
}

uint32_t image_channels(const Image *image) {
    static const uint32_t channels[] = {[COLOUR_GREY] = 1,
                                        [COLOUR_RGB] = 3,
                                        [COLOUR_INDEXED] = 1,
                                        [COLOUR_GREY_ALPHA] = 2,
                                        [COLOUR_RGBA] = 4};
    return channels[image->colour];
}

size_t image_pixel_bytes(const Image *image) {
    return (size_t)image_channels(image) * (image->depth == 16 ? 2 : 1);
}

static inline uint32_t sample(const pixsort_array *form, const uint8_t *pixel, size_t channel) {
    if (form->sample_type == PIXSORT_U8) return pixel[channel];
    if (form->is_big_endian) return (uint32_t)pixel[2 * channel] << 8 | pixel[2 * channel + 1];
    uint16_t value;
    memcpy(&value, pixel + 2 * channel, sizeof value);
    return value;
}

static inline void read_bytes(const uint8_t *pixel, size_t channels, size_t count, Rgba *colours) {
    size_t next = channels >= 3;
    for (size_t i = 0; i < count; i++, pixel += channels)
        colours[i] = (Rgba){pixel[0] * 257, pixel[next] * 257, pixel[2 * next] * 257,
                            channels == 4 ? pixel[3] * 257 : UINT16_MAX};
}

static void read_any(const pixsort_array form, const uint8_t *pixel, size_t count, Rgba *colours) {
    size_t step = array_cell_bytes(&form), next = form.channels >= 3;
    uint32_t top = form.sample_type == PIXSORT_U16 ? UINT16_MAX
                   : form.bits                     ? (1U << form.bits) - 1
                                                   : UINT8_MAX;
    uint32_t scale = UINT16_MAX / top;
    const uint16_t *clear = form.clear_colour;
    for (size_t i = 0; i < count; i++, pixel += step) {
        uint32_t r = sample(&form, pixel, 0), g = sample(&form, pixel, next),
                 b = sample(&form, pixel, 2 * next);
        uint32_t a = form.channels % 2 ? top : sample(&form, pixel, form.channels - 1);
        if (clear && r == clear[0] && g == clear[next] && b == clear[2 * next]) a = 0;
        colours[i] = (Rgba){r * scale, g * scale, b * scale, a * scale};
    }
}

void array_read(const pixsort_array *array, size_t first, size_t count, Rgba *colours) {
    const uint8_t *pixel = (const uint8_t *)array->samples + first * array_cell_bytes(array);
    // Constants turn the usual forms into tight loops.
    if (array->palette)
        for (size_t i = 0; i < count; i++)
            read_bytes(array->palette + 4 * pixel[i], 4, 1, colours + i);
    else if (array_is_plain(array) && array->channels == 1)
        read_bytes(pixel, 1, count, colours);
    else if (array_is_plain(array) && array->channels == 3)
        read_bytes(pixel, 3, count, colours);
    else if (array_is_plain(array) && array->channels == 4)
        read_bytes(pixel, 4, count, colours);
    else
        read_any(*array, pixel, count, colours);
}

void image_read(const Image *image, size_t first, size_t count, Rgba *colours) {
    pixsort_array array = image_as_array(image);
    array_read(&array, first, count, colours);
}

enum { PERMUTE_CHUNK = 1 << 16, CONVERT_CHUNK = 1 << 11 };

typedef struct {
    const pixsort_array *array;
    atomic_int lead; // of the translucent pixels over the opaque ones
} Census;

static void census_chunk(void *context, size_t chunk) {
    Census *census = context;
    Rgba colours[CONVERT_CHUNK];
    size_t first = chunk * CONVERT_CHUNK;
    size_t count = MIN(array_cells(census->array) - first, CONVERT_CHUNK);
    array_read(census->array, first, count, colours);
    int lead = 0;
    for (size_t i = 0; i < count; i++)
        lead += (colours[i].a != 0) - 2 * (colours[i].a == UINT16_MAX);
    census->lead += lead;
}

bool translucent_pixels_move(const pixsort_array *array, pixsort_translucent translucent) {
    if (translucent != PIXSORT_TRANSLUCENT_AUTO) return translucent == PIXSORT_TRANSLUCENT_MOVE;
    if (array->channels % 2 && !array->palette) return false;
    Census census = {array, 0};
    parallel_for(divide_up(array_cells(array), CONVERT_CHUNK), census_chunk, &census);
    return census.lead > 0;
}

typedef struct {
    const Image *from;
    const uint32_t *origins;
    uint8_t *to;
    size_t first, end; // of the pixels to move
} Permutation;

static inline void gather(const uint8_t *from, const uint32_t *indices, size_t count, uint8_t *to,
                          size_t bytes) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * bytes, from + indices[i] * bytes, bytes);
}

void image_gather(const Image *image, const uint32_t *indices, size_t count, uint8_t *samples) {
    // A constant size turns memcpy into plain moves.
    // clang-format off
    switch (image_pixel_bytes(image)) {
    case 1:  gather(image->samples, indices, count, samples, 1); break;
    case 2:  gather(image->samples, indices, count, samples, 2); break;
    case 3:  gather(image->samples, indices, count, samples, 3); break;
    case 4:  gather(image->samples, indices, count, samples, 4); break;
    case 6:  gather(image->samples, indices, count, samples, 6); break;
    default: gather(image->samples, indices, count, samples, 8); break;
    }
    // clang-format on
}

static void permute_chunk(void *context, size_t chunk) {
    const Permutation *move = context;
    size_t first = move->first + chunk * PERMUTE_CHUNK;
    image_gather(move->from, move->origins + first, MIN(move->end - first, PERMUTE_CHUNK),
                 move->to + first * image_pixel_bytes(move->from));
}

static void permute(Permutation move) {
    parallel_for(divide_up(move.end - move.first, PERMUTE_CHUNK), permute_chunk, &move);
}

bool image_permute(const Image *image, const uint32_t *origins, Image *moved, Error *error) {
    *moved = *image;
    if (!image_allocate(moved, error)) return false;
    permute((Permutation){image, origins, moved->samples, 0, image_pixels(image)});
    return true;
}

// A pixel of four bytes replaces its own origin. Smaller ones lag behind theirs, so they go in
// rounds, each of which writes only over the origins of earlier rounds, or is one chunk.
Image image_permute_over(const Image *image, uint32_t *origins) {
    const size_t pixels = image_pixels(image), bytes = image_pixel_bytes(image);
    Permutation move = {image, origins, (uint8_t *)origins, 0, 0};
    for (; move.first < pixels; move.first = move.end) {
        size_t safe = bytes == sizeof *origins ? pixels : move.first * sizeof *origins / bytes;
        move.end = MIN(MAX(safe, move.first + PERMUTE_CHUNK), pixels);
        permute(move);
    }
    Image moved = image_borrow(*image);
    moved.samples = move.to;
    return moved;
}

typedef struct {
    const Image *from, *to;
} Conversion;

static void convert_chunk(void *context, size_t chunk) {
    const Conversion *job = context;
    Rgba colours[CONVERT_CHUNK];
    size_t first = chunk * CONVERT_CHUNK, count = MIN(image_pixels(job->to) - first, CONVERT_CHUNK);
    size_t step = job->to->colour == COLOUR_RGBA ? 1 : 3; // from one of its channels to the next
    bool wide = job->to->depth == 16;
    uint8_t *to = job->to->samples + first * image_pixel_bytes(job->to);
    image_read(job->from, first, count, colours);
    for (const Rgba *colour = colours; colour < colours + count; colour++) {
        const uint16_t samples[] = {colour->r, colour->g, colour->b, colour->a};
        for (size_t c = 0; c < COUNT_OF(samples); c += step) {
            if (wide) *to++ = samples[c] >> 8;
            *to++ = wide ? (uint8_t)samples[c] : channel_to_byte(samples[c]);
        }
    }
}

bool image_convert(const Image *image, ColourType colour, uint32_t depth, Image *converted,
                   Error *error) {
    *converted =
        (Image){.width = image->width, .height = image->height, .colour = colour, .depth = depth};
    if (!image_allocate(converted, error)) return false;
    parallel_for(divide_up(image_pixels(image), CONVERT_CHUNK), convert_chunk,
                 &(Conversion){image, converted});
    return true;
}

bool image_unscale(const Image *scaled, uint32_t factor, Image *image, Error *error) {
    if (scaled->width % factor || scaled->height % factor)
        return FAIL(error, "%ux%u is no image enlarged %u times; give the --scale that made it",
                    scaled->width, scaled->height, factor);
    *image = *scaled;
    image->samples = NULL;
    image->width /= factor;
    image->height /= factor;
    if (!image_allocate(image, error)) return false;
    size_t bytes = image_pixel_bytes(image);
    uint8_t *to = image->samples;
    for (size_t y = 0; y < scaled->height; y += factor)
        for (size_t x = 0; x < scaled->width; x += factor, to += bytes)
            memcpy(to, scaled->samples + (y * scaled->width + x) * bytes, bytes);
    return true;
}

pixsort_array image_as_array(const Image *image) {
    bool is_indexed = image->colour == COLOUR_INDEXED, is_wide = image->depth == 16;
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = image->samples,
                           .width = image->width,
                           .height = image->height,
                           .sample_type = is_wide ? PIXSORT_U16 : PIXSORT_U8,
                           .channels = image_channels(image),
                           .palette = is_indexed ? *image->palette : NULL,
                           .palette_size = is_indexed ? image->palette_size : 0,
                           .clear_colour = image->has_clear_colour ? image->clear_colour : NULL,
                           .bits = image->depth < 8 ? image->depth : 0,
                           .is_big_endian = is_wide};
}

Image image_of_array(const pixsort_array *array) {
    static const ColourType colours[] = {COLOUR_GREY, COLOUR_GREY_ALPHA, COLOUR_RGB, COLOUR_RGBA};
    Image image = {.width = array->width,
                   .height = array->height,
                   .colour = array->palette ? COLOUR_INDEXED : colours[array->channels - 1],
                   .depth = array->sample_type == PIXSORT_U16 ? 16
                            : array->bits                     ? array->bits
                                                              : 8,
                   .samples = (uint8_t *)array->samples,
                   .palette_size = array->palette_size,
                   .has_clear_colour = array->clear_colour,
                   .is_borrowed = true};
    if (array->palette)
        memcpy(image.palette, array->palette, array->palette_size * sizeof *image.palette);
    if (array->clear_colour)
        memcpy(image.clear_colour, array->clear_colour,
               array->channels * sizeof *image.clear_colour);
    return image;
}

enum { FIRST_BITS = 10 };

// Where the key is, or else where it belongs.
static uint64_t *find_slot(uint64_t *slots, uint32_t bits, uint64_t key) {
    size_t mask = ((size_t)1 << bits) - 1, at = random_next(&(Random){key}) & mask;
    while (slots[at] && slots[at] != key) at = (at + 1) & mask;
    return &slots[at];
}

static bool grow(ColourSet *set, Error *error) {
    uint32_t bits = set->slots ? set->bits + 1 : FIRST_BITS;
    uint64_t *slots = allocate((size_t)1 << bits, sizeof *slots, error);
    if (!slots) return false;
    for (size_t i = 0; set->slots && i < (size_t)1 << set->bits; i++)
        if (set->slots[i]) *find_slot(slots, bits, set->slots[i]) = set->slots[i];
    free(set->slots);
    set->slots = slots;
    set->bits = bits;
    return true;
}

bool colour_set_add(ColourSet *set, Rgba colour, Error *error) {
    // It stays at most half full.
    if ((!set->slots || set->count >> (set->bits - 1)) && !grow(set, error)) return false;
    uint64_t key =
        (uint64_t)colour.r << 48 | (uint64_t)colour.g << 32 | (uint64_t)colour.b << 16 | colour.a;
    uint64_t *slot = find_slot(set->slots, set->bits, key);
    set->count += key ? !*slot : !set->has_zero;
    set->has_zero |= !key;
    *slot = key;
    return true;
}

void colour_set_free(ColourSet *set) { free(set->slots); }
