// YUV4MPEG2 video: BT.601 in limited range, composited on black. Chroma is not subsampled, so any
// size works and single pixels keep their colour.
#include "formats/video/internal.h"

enum { TASK_PIXELS = 1 << 15, BATCH_PIXELS = 1024 };

typedef struct {
    const Image *frame;
    uint8_t *planes;
} Conversion;

static uint16_t on_black(uint32_t value, uint32_t alpha) { return (value * alpha + 32767) / 65535; }

// What a sample adds, in 1/256 of a level, if its greatest adds `weight`. All is in 16 bits, so
// that the plainest vectors do eight pixels at once.
static uint16_t share(uint16_t value, uint16_t weight) { return (uint32_t)value * weight >> 16; }

static uint8_t level(uint16_t sum) { return (uint16_t)(sum + 128) >> 8; }

static void to_bt601(const Rgba *colours, size_t count, uint8_t *restrict y, uint8_t *restrict cb,
                     uint8_t *restrict cr) {
    for (size_t i = 0; i < count; i++) {
        uint16_t r = colours[i].r, g = colours[i].g, b = colours[i].b;
        y[i] = level(16 * 256 + share(r, 16763) + share(g, 32910) + share(b, 6391));
        cb[i] = level(128 * 256 - share(r, 9676) - share(g, 18996) + share(b, 28672));
        cr[i] = level(128 * 256 + share(r, 28672) - share(g, 24009) - share(b, 4663));
    }
}

static void convert(void *context, size_t task) {
    const Conversion *job = context;
    size_t pixels = image_pixels(job->frame), end = MIN((task + 1) * TASK_PIXELS, pixels);
    for (size_t first = task * TASK_PIXELS; first < end; first += BATCH_PIXELS) {
        Rgba colours[BATCH_PIXELS];
        size_t count = MIN(end - first, BATCH_PIXELS);
        image_read(job->frame, first, count, colours);
        for (Rgba *c = colours; c < colours + count; c++)
            if (c->a != UINT16_MAX)
                *c = (Rgba){on_black(c->r, c->a), on_black(c->g, c->a), on_black(c->b, c->a), 0};
        uint8_t *y = job->planes + first;
        to_bt601(colours, count, y, y + pixels, y + 2 * pixels);
    }
}

bool y4m_add(Animation *animation, const Image *frame, Timing timing, Error *error) {
    (void)timing;
    uint8_t **planes = &animation->planes;
    Output *output = animation->output;
    Ratio lasts = footage_frame_time(&animation->source);
    size_t pixels = image_pixels(frame);
    Bytes head = {0};
    bool is_first = !*planes;
    if (is_first && !(*planes = allocate(pixels, 3, error))) return false;
    if (is_first)
        bytes_print(&head, "YUV4MPEG2 W%u H%u F%u:%u" Y4M_HEADER_END, frame->width, frame->height,
                    lasts.under, lasts.over);
    bytes_print(&head, "FRAME\n");
    parallel_for(divide_up(pixels, TASK_PIXELS), convert, &(Conversion){frame, *planes});
    return output_send(output, &head, error) && output_write(output, *planes, 3 * pixels, error);
}
