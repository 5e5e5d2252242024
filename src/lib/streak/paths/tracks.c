#include "lib/streak/paths/tracks.h"

#include "base/base.h"

#include <stdlib.h>

enum { NO_STEP = TRACK_REACH << 4 | TRACK_REACH };

static const Direction neighbours[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// There is room for a track a pixel, but few of those pages are ever touched.
bool tracks_open(Tracks *tracks, int32_t width, int32_t height, Error *error) {
    const size_t pixels = (size_t)width * height;
    *tracks = (Tracks){.width = width};
    return (tracks->list = allocate(pixels, sizeof *tracks->list, error)) &&
           (tracks->steps = allocate(pixels, 1, error)) &&
           (tracks->leads = allocate(pixels / 8 + 1, 1, error)) &&
           (tracks->followers = allocate(pixels / 2 + 1, 1, error));
}

void tracks_free(Tracks *tracks) {
    free(tracks->list);
    free(tracks->steps);
    free(tracks->leads);
    free(tracks->followers);
}

void tracks_add(Tracks *tracks, const Direction *pixels, size_t count) {
    uint8_t *steps = tracks->steps + tracks->step_count;
    tracks->list[tracks->count++] =
        (Track){pixels->y * tracks->width + pixels->x, tracks->step_count};
    for (size_t i = 1; i < count; i++)
        steps[i - 1] =
            NO_STEP + (pixels[i].y - pixels[i - 1].y) * 16 + pixels[i].x - pixels[i - 1].x;
    steps[count - 1] = NO_STEP;
    tracks->step_count += count;
}

void tracks_add_speck(Tracks *tracks, Direction speck, Direction toward) {
    uint32_t leader = (speck.y + toward.y) * tracks->width + speck.x + toward.x;
    if (!bit_at(tracks->leads, leader)) bit_flip(tracks->leads, leader);
    for (size_t i = 0; i < COUNT_OF(neighbours); i++)
        if (neighbours[i].x == -toward.x && neighbours[i].y == -toward.y)
            bit_flip(tracks->followers, 4 * leader + i);
    tracks->speck_count++;
}

// Adds the followers of the last place, then theirs, and so on.
static uint32_t add_followers(const Tracks *tracks, uint32_t *places, uint32_t count) {
    for (uint32_t leader = count - 1; leader < count; leader++)
        for (size_t i = 0; i < COUNT_OF(neighbours); i++)
            if (bit_at(tracks->followers, 4 * places[leader] + i))
                places[count++] =
                    places[leader] + neighbours[i].y * tracks->width + neighbours[i].x;
    return count;
}

uint32_t tracks_walk(const Tracks *tracks, uint32_t index, uint32_t *places) {
    const int32_t width = tracks->width;
    uint32_t place = tracks->list[index].place, count = 0;
    for (const uint8_t *step = tracks->steps + tracks->list[index].step;; step++) {
        places[count++] = place;
        if (bit_at(tracks->leads, place)) count = add_followers(tracks, places, count);
        if (*step == NO_STEP) return count;
        place += (*step / 16 - TRACK_REACH) * width + *step % 16 - TRACK_REACH;
    }
}
