#include "base/base.h"
#include "base/parallel.h"
#include "lib/cells/framing.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

// Scaling, one axis at a time. It uses integers only, as a sort follows its every bit.

enum { WEIGHT_BITS = 14, HALF = 1 << (WEIGHT_BITS - 1) };
enum { BAND_ROWS = 16, RUN = 1024 };

// Output i is the sum of `taps` inputs from firsts[i], by the weights from i * taps.
typedef struct {
    const Plane *from, *to;
    PlaneFormat format;
    Filter filter;
    size_t taps;
    uint32_t *firsts;
    int16_t *weights;
} Pass;

// The filter's height, in units of 2^-17, between input `j` of `from` and output `i` of `to`.
static int64_t weigh(Filter filter, int64_t j, int64_t from, int64_t i, int64_t to) {
    const int64_t one = 1 << 16;
    int64_t t = llabs((2 * j + 1) * to - (2 * i + 1) * from) * one / (2 * MAX(from, to));
    if (t >= 2 * one) return 0;
    int64_t square = t * t / one, cube = square * t / one;
    if (filter == FILTER_SOFT)
        return 2 * t < one       ? 3 * one / 2 - 2 * square
               : 2 * t < 3 * one ? (3 * one - 2 * t) * (3 * one - 2 * t) / (4 * one)
                                 : 0;
    return t < one ? 3 * cube - 5 * square + 2 * one : 5 * square - cube - 8 * t + 4 * one;
}

static bool plan(Pass *pass, int64_t from, int64_t to, Error *error) {
    if (!to) return true;
    int64_t span = 4 * MAX(from, to), taps = MIN((span + to - 1) / to, from);
    pass->taps = taps;
    if (!(pass->firsts = allocate(to, sizeof *pass->firsts, error)) ||
        !(pass->weights = allocate(to * taps, sizeof *pass->weights, error)))
        return false;
    for (int64_t i = 0; i < to; i++) {
        int64_t first = MAX((2 * i + 1) * from - span + to, 0) / (2 * to), total = 0;
        pass->firsts[i] = first = MIN(first, from - taps);
        for (int64_t j = 0; j < taps; j++) total += weigh(pass->filter, first + j, from, i, to);
        // Rounding the running sum, not each weight, makes them add up to exactly one.
        for (int64_t j = 0, sum = 0, given = 0; j < taps && total; j++) {
            sum += weigh(pass->filter, first + j, from, i, to);
            given += pass->weights[i * taps + j] = sum * (1 << WEIGHT_BITS) / total - given;
        }
    }
    return true;
}

// The weights above zero add up to under 1.5, so a sum of 16-bit samples fits.
static inline int32_t to_sample(int32_t sum, bool wide) {
    return MIN(MAX(sum, 0) >> WEIGHT_BITS, wide ? UINT16_MAX : UINT8_MAX);
}

static inline void row_across(const Pass *pass, size_t y, size_t channels, bool wide) {
    const uint8_t *row = pass->from->bytes + y * pass->from->stride;
    uint8_t *restrict out = pass->to->bytes + y * pass->to->stride;
    for (size_t x = 0, taps = pass->taps; x < pass->to->width; x++) {
        const uint8_t *in = row + (pass->firsts[x] * channels << wide);
        int32_t sums[PLANE_MAX_CHANNELS] = {HALF, HALF, HALF, HALF};
        for (size_t j = 0; j < taps; j++)
            for (size_t c = 0; c < channels; c++)
                sums[c] += pass->weights[x * taps + j] * sample_get(in, j * channels + c, wide);
        for (size_t c = 0; c < channels; c++)
            sample_put(out, x * channels + c, wide, to_sample(sums[c], wide));
    }
}

static void band_across(void *context, size_t band) {
    const Pass *pass = context;
    PlaneFormat format = pass->format;
    for (size_t y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, pass->to->height); y++)
        if (format.wide)
            row_across(pass, y, format.channels, true);
        else if (format.channels == 3) // a constant count keeps the sums in registers
            row_across(pass, y, 3, false);
        else
            row_across(pass, y, format.channels, false);
}

static inline void row_down(const Pass *pass, size_t y, bool wide) {
    size_t size = pass->to->width * pass->format.channels, stride = pass->from->stride;
    for (size_t x = 0; x < size; x += RUN) {
        size_t count = MIN(size - x, RUN);
        int32_t sums[RUN];
        for (size_t i = 0; i < count; i++) sums[i] = HALF;
        for (size_t j = 0; j < pass->taps; j++) {
            const uint8_t *in = pass->from->bytes + (pass->firsts[y] + j) * stride + (x << wide);
            int16_t weight = pass->weights[y * pass->taps + j];
            for (size_t i = 0; weight && i < count; i++)
                sums[i] += weight * sample_get(in, i, wide);
        }
        uint8_t *out = pass->to->bytes + y * pass->to->stride + (x << wide);
        for (size_t i = 0; i < count; i++) sample_put(out, i, wide, to_sample(sums[i], wide));
    }
}

static void band_down(void *context, size_t band) {
    const Pass *pass = context;
    for (size_t y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, pass->to->height); y++)
        if (pass->format.wide)
            row_down(pass, y, true);
        else
            row_down(pass, y, false);
}

// The planes differ in one side at most.
static bool resize_axis(const Plane *from, const Plane *to, PlaneFormat format, Filter filter,
                        Error *error) {
    Pass pass = {.from = from, .to = to, .format = format, .filter = filter};
    bool across = from->width != to->width;
    bool ok = across ? plan(&pass, from->width, to->width, error)
                     : plan(&pass, from->height, to->height, error);
    if (ok) parallel_for(divide_up(to->height, BAND_ROWS), across ? band_across : band_down, &pass);
    free(pass.firsts);
    free(pass.weights);
    return ok;
}

bool plane_resize(const Plane *from, const Plane *to, PlaneFormat format, Filter filter,
                  Error *error) {
    if (from->width == to->width || from->height == to->height)
        return resize_axis(from, to, format, filter, error);
    // Going across is not vectorised, so it is done where there are fewer rows.
    Plane middle = {.width = from->height < to->height ? to->width : from->width,
                    .height = MIN(from->height, to->height)};
    middle.stride = middle.width * plane_pixel_bytes(format);
    middle.bytes = allocate(middle.stride, middle.height, error);
    bool ok = middle.bytes && resize_axis(from, &middle, format, filter, error) &&
              resize_axis(&middle, to, format, filter, error);
    free(middle.bytes);
    return ok;
}

enum { CHUNK = 1 << 11 }; // pixels; their colours take 16 KiB of stack

typedef struct {
    const Image *image;
    uint8_t (*measure)(Rgba);
    uint8_t *bytes;
} Measurement;

static void measure_chunk(void *context, size_t chunk) {
    const Measurement *job = context;
    size_t first = chunk * CHUNK, count = image_pixels(job->image) - first;
    if (count > CHUNK) count = CHUNK;
    Rgba colours[CHUNK];
    image_read(job->image, first, count, colours);
    for (size_t i = 0; i < count; i++) job->bytes[first + i] = job->measure(colours[i]);
}

uint8_t *plane_measure(const Image *image, uint8_t (*measure)(Rgba), Error *error) {
    Measurement job = {image, measure, allocate(image_pixels(image), 1, error)};
    if (job.bytes) parallel_for(divide_up(image_pixels(image), CHUNK), measure_chunk, &job);
    return job.bytes;
}

bool scale_check_size(uint32_t width, uint32_t height, uint32_t factor, Error *error) {
    if (image_check_size((uint64_t)width * factor, (uint64_t)height * factor, error)) return true;
    return FAIL(error,
                "%ux%u enlarged %u times is past the limit of %u pixels and %u a side; "
                "use a smaller --scale",
                width, height, factor, IMAGE_MAX_PIXELS, IMAGE_MAX_SIDE);
}

typedef struct {
    const Image *image;
    uint8_t *to;
    size_t factor;
} Enlargement;

static void enlarge_row(void *context, size_t y) {
    const Enlargement *job = context;
    size_t bytes = image_pixel_bytes(job->image), width = job->image->width, factor = job->factor;
    size_t row_bytes = width * factor * bytes;
    const uint8_t *from = job->image->samples + y * width * bytes;
    uint8_t *row = job->to + y * factor * row_bytes, *to = row;
    for (size_t x = 0; x < width; x++, from += bytes)
        for (size_t copy = 0; copy < factor; copy++, to += bytes) memcpy(to, from, bytes);
    for (size_t copy = 1; copy < factor; copy++) memcpy(row + copy * row_bytes, row, row_bytes);
}

bool scale_image(const Image *image, uint32_t factor, Image *scaled, Error *error) {
    *scaled = *image;
    scaled->samples = NULL;
    if (!scale_check_size(image->width, image->height, factor, error)) return false;
    scaled->width *= factor;
    scaled->height *= factor;
    if (!image_allocate(scaled, error)) return false;
    Enlargement job = {image, scaled->samples, factor};
    parallel_for(image->height, enlarge_row, &job);
    return true;
}
