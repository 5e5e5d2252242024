#include "lib/cells/verify.h"

#include "base/base.h"
#include "base/parallel.h"

#include <inttypes.h>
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

static Rgba to_colour(uint64_t key) {
    uint64_t channels = fold(key);
    return (Rgba){channels >> 48, channels >> 32, channels >> 16, channels};
}

// The visible colours of one image, in order.
typedef struct {
    const Image *image;
    uint64_t *keys; // NULL after a failure
    size_t count;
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
        size_t length = pixels - first < CHUNK ? pixels - first : CHUNK;
        image_read(census->image, first, length, colours);
        for (size_t i = 0; i < length; i++) {
            if (!colours[i].a) continue;
            keys[count] = to_key(colours[i]);
            varying |= keys[count++] ^ keys[0];
        }
    }
    census->keys = radix_sort(keys, spare, count, varying);
    census->count = count;
}

static void match(const Census census[2], Comparison *comparison) {
    *comparison = (Comparison){.visible = {census[0].count, census[1].count}};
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
        if (!comparison->unmatched[side]++)
            comparison->example[side] = to_colour(census[side].keys[at[side]]);
        at[side]++;
    }
}

bool verify_compare(const Image *first, const Image *second, Comparison *comparison, Error *error) {
    Census census[2] = {{.image = first}, {.image = second}};
    parallel_for(2, take_census, census);
    bool ok = census[0].keys && census[1].keys;
    if (ok)
        match(census, comparison);
    else
        *error = census[census[0].keys != NULL].error;
    free(census[0].keys);
    free(census[1].keys);
    return ok;
}

// As in CSS, but with four digits a channel where two would lose something.
static void name_colour(Rgba c, char name[18]) {
    bool wide = (to_key(c) & LOW_BYTES) != 0;
    const uint16_t channels[] = {c.r, c.g, c.b, c.a};
    *name++ = '#';
    for (size_t i = 0; i < (c.a == 65535 ? 3U : 4U); i++)
        for (int shift = 12; shift >= (wide ? 0 : 8); shift -= 4)
            *name++ = "0123456789abcdef"[channels[i] >> shift & 15];
    *name = '\0';
}

static void describe_side(const Comparison *comparison, size_t side, char *text, size_t size) {
    char name[18];
    name_colour(comparison->example[side], name);
    bool differs = comparison->unmatched[side] != 0;
    (void)snprintf(text, size, "%" PRIu64 " of the %s's %" PRIu64 "%s%s%s",
                   comparison->unmatched[side], side ? "second" : "first",
                   comparison->visible[side], differs ? " (such as " : "", differs ? name : "",
                   differs ? ")" : "");
}

void verify_describe(const Comparison *comparison, char *line, size_t size) {
    if (verify_same(comparison)) {
        (void)snprintf(line, size, "both hold the same %" PRIu64 " visible pixel%s",
                       comparison->visible[0], comparison->visible[0] == 1 ? "" : "s");
        return;
    }
    char sides[2][96];
    for (size_t side = 0; side < 2; side++)
        describe_side(comparison, side, sides[side], sizeof sides[side]);
    (void)snprintf(line, size, "visible pixels missing from the other image: %s and %s", sides[0],
                   sides[1]);
}

bool verify_in_place(const Image *first, const Image *second, char *line, size_t size) {
    if (first->width != second->width || first->height != second->height) {
        (void)snprintf(line, size, "the first is %ux%u and the second %ux%u", first->width,
                       first->height, second->width, second->height);
        return false;
    }
    for (size_t i = 0; i < image_pixels(first); i++) {
        Rgba a, b;
        image_read(first, i, 1, &a);
        image_read(second, i, 1, &b);
        if ((!a.a && !b.a) || to_key(a) == to_key(b)) continue;
        (void)snprintf(line, size, "the pixels have moved, such as the one at %zu,%zu",
                       i % first->width, i / first->width);
        return false;
    }
    return true;
}
