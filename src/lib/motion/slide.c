// Draws the frames in which the pixels of streaks slide along their segments.
//
// A segment's pixels all go at one speed, and each stops at its place. They are then laid along the
// segment in the order that they have reached, so a frame has every pixel once. If each had a speed
// of its own, those of a falling ramp would all meet at half time, and it would flip at once.
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/cells/layout.h"
#include "lib/motion/motion.h"

#include <stdlib.h>

enum { PART = 1 << 15 }; // slots that a thread takes at once

struct Slide {
    Segments segments;
    uint32_t *destinations; // the slot in which each slot's pixel ends
    uint32_t *longest;      // each segment's longest trip
    Image start, frame;
    uint32_t *origins; // of the frame, before it is enlarged
    uint32_t scale;
    uint64_t gone; // the moment's share of a longest trip, in MOMENT_ENDs
};

static void slide_segment(const Slide *slide, uint32_t segment) {
    const uint32_t *places = slide->segments.places, *sources = slide->segments.sources;
    const uint32_t *destinations = slide->destinations;
    const uint32_t first = slide->segments.starts[segment];
    const uint32_t end = slide->segments.starts[segment + 1];
    // Chance keeps neighbouring segments from stepping in unison, or weaving their pixels in line.
    Random random = {places[first]};
    const uint32_t lead = random_below(&random, MOMENT_END);
    const uint32_t turns[] = {0, 0, random_below(&random, 2), random_below(&random, 3)};
    const uint32_t gone = (slide->longest[segment] * slide->gone + lead) >> MOMENT_BITS;
    for (uint32_t slot = first, laid = first; slot < end; slot++) {
        // At most three have reached it: one going forward, one that stays, and one going back.
        uint32_t met[3] = {0}, count = 0;
        if (slot - first >= gone && destinations[slot - gone] > slot) met[count++] = slot - gone;
        if (sources[slot] + gone - slot <= 2 * gone) met[count++] = sources[slot];
        if (slot + gone < end && destinations[slot + gone] < slot) met[count++] = slot + gone;
        for (uint32_t i = 0, turn = turns[count]; i < count; i++) {
            slide->origins[places[laid++]] = places[met[turn]];
            turn = turn + 1 < count ? turn + 1 : 0;
        }
    }
}

// Takes the segments that start in this part.
static void slide_part(void *context, size_t part) {
    const Slide *slide = context;
    const Segments *segments = &slide->segments;
    uint32_t low = 0;
    for (uint32_t high = segments->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (segments->starts[middle] < part * PART)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < segments->count && segments->starts[low] < (part + 1) * PART; low++)
        slide_segment(slide, low);
}

static void draw_row(void *context, size_t y) {
    const Slide *slide = context;
    const Image *frame = &slide->frame;
    const uint32_t *origins = slide->origins + y / slide->scale * slide->start.width;
    uint32_t enlarged[IMAGE_MAX_SIDE];
    for (uint32_t x = 0; slide->scale > 1 && x < frame->width; x++)
        enlarged[x] = origins[x / slide->scale];
    image_gather(&slide->start, slide->scale > 1 ? enlarged : origins, frame->width,
                 frame->samples + y * frame->width * image_pixel_bytes(frame));
}

const Image *slide_draw(Slide *slide, uint32_t moment) {
    // Ever fewer pixels are still on their way, so they speed up, to keep the change even.
    const uint64_t cube = ((uint64_t)moment * moment >> MOMENT_BITS) * moment >> MOMENT_BITS;
    slide->gone = (moment + cube) / 2;
    parallel_for(divide_up(slide->segments.starts[slide->segments.count], PART), slide_part, slide);
    parallel_for(slide->frame.height, draw_row, slide);
    return &slide->frame;
}

static void measure_trips(const Slide *slide) {
    const Segments *segments = &slide->segments;
    for (uint32_t i = 0; i < segments->count; i++)
        for (uint32_t slot = segments->starts[i]; slot < segments->starts[i + 1]; slot++) {
            const uint32_t source = segments->sources[slot];
            slide->destinations[source] = slot;
            slide->longest[i] = MAX(slide->longest[i], MAX(slot, source) - MIN(slot, source));
        }
}

Slide *slide_create(const Image *start, Segments *segments, uint32_t scale, Error *error) {
    Slide *slide = allocate(1, sizeof *slide, error);
    if (!slide) return NULL;
    const uint32_t count = segments->count, slots = segments->starts[count];
    *slide = (Slide){.segments = *segments, .scale = scale};
    *segments = (Segments){0};
    if (!image_copy(start, &slide->start, error) ||
        !scale_image(start, scale, &slide->frame, error) ||
        !(slide->destinations = allocate(slots, sizeof *slide->destinations, error)) ||
        !(slide->longest = allocate(count, sizeof *slide->longest, error)) ||
        !(slide->origins = allocate(image_pixels(start), sizeof *slide->origins, error))) {
        slide_free(slide);
        return NULL;
    }
    for (size_t i = 0; i < image_pixels(start); i++) slide->origins[i] = i;
    measure_trips(slide);
    return slide;
}

void slide_free(Slide *slide) {
    if (!slide) return;
    segments_free(&slide->segments);
    free(slide->destinations);
    free(slide->longest);
    free(slide->origins);
    image_free(&slide->start);
    image_free(&slide->frame);
    free(slide);
}
