#include "lib/cells/plane.h"

#include "base/base.h"
#include "base/parallel.h"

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
