#include "cli/verify.h"

#include "base/parallel.h"
#include "cli/files.h"
#include "formats/footage.h"
#include "formats/read.h"

#include <stdio.h>
#include <stdlib.h>

enum { CHUNK = 1 << 10 };

static const uint64_t LOW_BYTES = 0x00ff00ff00ff00ffU;

// XORs each channel's high byte into its low one, and is its own inverse. That zeroes the low
// bytes of an 8-bit colour, so the radix sort skips them.
static uint64_t fold(uint64_t channels) { return channels ^ (channels >> 8 & LOW_BYTES); }

static uint64_t to_key(Rgba c) {
    return fold((uint64_t)c.r << 48 | (uint64_t)c.g << 32 | (uint64_t)c.b << 16 | c.a);
}

// The visible colours of one image, in order.
typedef struct {
    const Image *image;
    bool is_distinct; // each is listed once
    uint64_t *keys;   // NULL after a failure
    size_t count;
    size_t unmatched; // those with no twin left in the other image
    uint64_t example; // the key of one of those
    Error error;
} Census;

// Sorts by the bytes in which `varying` has a bit. Returns the array that holds the result, and
// frees the other.
static uint64_t *radix_sort(uint64_t *keys, uint64_t *spare, size_t count, uint64_t varying) {
    for (uint32_t shift = 0; shift < 64; shift += 8) {
        if (!(varying >> shift & 255)) continue;
        uint32_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) starts[(keys[i] >> shift & 255) + 1]++;
        for (size_t digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++) spare[starts[keys[i] >> shift & 255]++] = keys[i];
        uint64_t *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    free(spare);
    return keys;
}

static void take_census(void *context, size_t side) {
    Census *census = (Census *)context + side;
    size_t pixels = image_pixels(census->image), count = 0;
    uint64_t *keys = allocate(pixels, sizeof *keys, &census->error);
    uint64_t *spare = allocate(pixels, sizeof *spare, &census->error);
    if (!keys || !spare) {
        free(keys);
        free(spare);
        return;
    }
    uint64_t varying = 0;
    for (size_t first = 0; first < pixels; first += CHUNK) {
        Rgba colours[CHUNK];
        size_t length = MIN(pixels - first, CHUNK);
        image_read(census->image, first, length, colours);
        for (size_t i = 0; i < length; i++) {
            if (!colours[i].a) continue;
            keys[count] = to_key(colours[i]);
            varying |= keys[count++] ^ keys[0];
        }
    }
    keys = census->keys = radix_sort(keys, spare, count, varying);
    census->count = census->is_distinct ? 0 : count;
    for (size_t i = 0; census->is_distinct && i < count; i++)
        if (!i || keys[i] != keys[i - 1]) keys[census->count++] = keys[i];
}

static void match(Census census[2]) {
    size_t at[2] = {0, 0};
    while (at[0] < census[0].count || at[1] < census[1].count) {
        size_t side = at[0] == census[0].count;
        if (at[0] < census[0].count && at[1] < census[1].count) {
            uint64_t first = census[0].keys[at[0]], second = census[1].keys[at[1]];
            if (first == second) {
                at[0]++;
                at[1]++;
                continue;
            }
            side = second < first;
        }
        if (!census[side].unmatched++) census[side].example = census[side].keys[at[side]];
        at[side]++;
    }
}

// As in CSS, but with four digits a channel where two would lose something.
static void name_colour(uint64_t key, char name[18]) {
    uint64_t channels = fold(key);
    *name++ = '#';
    for (int shift = 60; shift >= ((uint16_t)channels == UINT16_MAX ? 16 : 0); shift -= 4)
        if (key & LOW_BYTES || shift % 16 >= 8)
            *name++ = "0123456789abcdef"[channels >> shift & 15];
    *name = '\0';
}

#define SAY(verdict, ...) (void)snprintf((verdict)->line, sizeof(verdict)->line, __VA_ARGS__)

static void describe(const Census census[2], Verdict *verdict) {
    verdict->same = !census[0].unmatched && !census[1].unmatched;
    if (verdict->same) {
        SAY(verdict, "both hold the same %zu visible pixel%s", census->count,
            census->count == 1 ? "" : "s");
        return;
    }
    char sides[2][96], name[18];
    for (size_t side = 0; side < 2; side++) {
        const Census *own = &census[side];
        name_colour(own->example, name);
        (void)snprintf(sides[side], sizeof *sides,
                       own->unmatched ? "%zu of the %s's %zu (such as %s)" : "%zu of the %s's %zu",
                       own->unmatched, side ? "second" : "first", own->count, name);
    }
    SAY(verdict, "visible pixels missing from the other image: %s and %s", sides[0], sides[1]);
}

static bool look_alike(const Image *first, const Image *second, Verdict *verdict) {
    if (first->width != second->width || first->height != second->height) {
        SAY(verdict, "the first is %ux%u and the second %ux%u", first->width, first->height,
            second->width, second->height);
        return false;
    }
    for (size_t i = 0; i < image_pixels(first); i++) {
        Rgba a, b;
        image_read(first, i, 1, &a);
        image_read(second, i, 1, &b);
        if ((!a.a && !b.a) || to_key(a) == to_key(b)) continue;
        SAY(verdict, "the pixels have moved, such as the one at %zu,%zu", i % first->width,
            i / first->width);
        return false;
    }
    return true;
}

bool verify_images(const Image *first, const Image *second, Likeness likeness, Verdict *verdict,
                   Error *error) {
    *verdict = (Verdict){0};
    Census census[2] = {{.image = first, .is_distinct = likeness == VERIFY_COLOURS},
                        {.image = second, .is_distinct = likeness == VERIFY_COLOURS}};
    parallel_for(2, take_census, census);
    bool ok = census[0].keys && census[1].keys;
    if (ok) {
        match(census);
        describe(census, verdict);
        verdict->same =
            verdict->same && (likeness != VERIFY_PLACES || look_alike(first, second, verdict));
    } else {
        *error = census[census[0].keys != NULL].error;
    }
    free(census[0].keys);
    free(census[1].keys);
    return ok;
}

typedef struct {
    const char *path;
    Picture picture;
    Footage *footage; // if it is a clip
    bool is_palette, ok;
    Error error;
} Side;

static void read_side(void *context, size_t index) {
    Side *side = (Side *)context + index;
    if (side->ok && !side->footage) return; // a still stands beside every frame
    if (side->footage || footage_is_at(side->path, NULL)) {
        picture_free(&side->picture);
        side->ok = (side->footage || (side->footage = footage_open(side->path, &side->error))) &&
                   footage_read(side->footage, &side->picture, &(Timing){0}, &side->error);
        return;
    }
    InputHeader header;
    Input *input = input_open(side->path, (Wanted){0}, &header, &side->error);
    side->is_palette = input && format_is_palette(header.format);
    side->ok = input && input_decode(input, &side->picture, &side->error);
    input_close(input);
}

// A picture is held to a palette in sRGB, as it would be written to one.
static void prepare_side(void *context, size_t index) {
    Side *sides = context, *side = sides + index;
    side->ok =
        side->ok && (!sides[!index].is_palette || recolour_to_srgb(&side->picture, &side->error));
}

static bool verify_next(Side sides[2], Likeness likeness, Verdict *verdict, Error *error) {
    parallel_for(2, read_side, sides);
    parallel_for(2, prepare_side, sides);
    const Side *worse = &sides[sides[0].ok];
    *error = worse->error;
    return worse->ok ? verify_images(&sides[0].picture.image, &sides[1].picture.image, likeness,
                                     verdict, error)
                     : blame(error, worse->path);
}

static bool goes_on(const Side *side) { return side->footage && footage_has_frame(side->footage); }

bool verify_files(const char *const paths[2], Likeness likeness, Verdict *verdict, Error *error) {
    Side sides[2] = {{.path = paths[0]}, {.path = paths[1]}};
    bool ok, more;
    size_t frames = 0;
    do {
        ok = verify_next(sides, likeness, verdict, error);
        frames++;
        more = ok && verdict->same && (goes_on(sides) || goes_on(sides + 1));
    } while (more &&
             (goes_on(sides) == goes_on(sides + 1) || !sides[0].footage || !sides[1].footage));
    if (ok && (sides[0].footage || sides[1].footage)) {
        Verdict last = *verdict;
        if (more)
            SAY(verdict, "the %s ends after frame %zu, and the other goes on",
                goes_on(sides) ? "second" : "first", frames);
        else if (last.same)
            SAY(verdict, "both hold the same visible pixels in every frame, of %zu", frames);
        else
            SAY(verdict, "frame %zu: %.220s", frames, last.line);
        verdict->same &= !more;
    }
    for (size_t i = 0; i < 2; i++) {
        footage_close(sides[i].footage);
        verdict->warnings[i] = sides[i].picture.warning;
        picture_free(&sides[i].picture);
    }
    return ok;
}
