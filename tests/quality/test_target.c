// Sorts toward a picture, as they look from near and from afar. Run it in data/.
#include "base/maths.h"
#include "check.h"
#include "lib/cells/layout.h"
#include "looks.h"

#include <math.h>

enum { SIDE = 128, CELLS = SIDE * SIDE, BITS = 14 }; // that of the small pictures
enum { SIGMA = 2 };

#define AT_MOST(value, most)                                                                       \
    do {                                                                                           \
        double measured = (value);                                                                 \
        CHECK(measured <= (most), "%s is %.3f", #value, measured);                                 \
    } while (0)

typedef struct {
    int left, top, right, bottom;
} Patch;

static const Patch WHOLE = {0, 0, SIDE, SIDE};

static pixsort_array all_colours(void) {
    Image image;
    Error error;
    SUCCEED(allrgb_create(BITS, &image, &error));
    return array_of(image.samples, SIDE, SIDE);
}

static pixsort_array toward(const pixsort_array *array, const pixsort_array *target, bool dither) {
    return sorted(array, (pixsort_options){.mode = PIXSORT_MODE_TARGET,
                                           .target = target,
                                           .effort = PIXSORT_EFFORT_FAST,
                                           .dither = dither});
}

static int sample_at(const pixsort_array *array, int x, int y, int channel) {
    return ((const uint8_t *)array->samples)[(y * SIDE + x) * CHANNELS + channel];
}

// Of every `pitch`th pixel each way.
static TrueColour mean_of(const pixsort_array *array, Patch area, int pitch) {
    double sums[3] = {0}, total = 0;
    for (int y = area.top; y < area.bottom; y += pitch)
        for (int x = area.left; x < area.right; x += pitch) {
            for (int c = 0; c < 3; c++) sums[c] += sample_at(array, x, y, c);
            total++;
        }
    uint16_t mean[3];
    for (int c = 0; c < 3; c++) mean[c] = (uint16_t)lround(257 * sums[c] / total);
    return true_colour((Rgba){mean[0], mean[1], mean[2], UINT16_MAX}, PIXSORT_SPACE_LAB);
}

// The mean ΔE between an area, as seen from afar, and its mean.
static double unevenness(const pixsort_array *array, Patch area) {
    TrueColour mean = mean_of(array, area, 1), *colours = colours_from_afar(array, SIGMA);
    double sum = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            sum += true_distance(colours[y * SIDE + x], mean);
    free(colours);
    return sum / (area.right - area.left) / (area.bottom - area.top);
}

static double dithered_over_plain(const pixsort_array *array, const pixsort_array *target) {
    pixsort_array plain = toward(array, target, false), dithered = toward(array, target, true);
    double ratio = difference_from_afar(&dithered, target, SIGMA) /
                   difference_from_afar(&plain, target, SIGMA);
    array_free(&plain);
    array_free(&dithered);
    return ratio;
}

TEST(dithering_brings_all_colours_far_nearer_a_photograph_and_harms_no_other) {
    pixsort_array colours = all_colours(), portrait = picture("small.png");
    pixsort_array planet = picture("planet.png");
    AT_MOST(dithered_over_plain(&colours, &portrait), 0.55);
    AT_MOST(dithered_over_plain(&planet, &portrait), 1);
    AT_MOST(dithered_over_plain(&portrait, &planet), 1);
    array_free(&colours);
    array_free(&portrait);
    array_free(&planet);
}

static void paint(uint8_t *samples, Patch area, const uint8_t colour[CHANNELS]) {
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            memcpy(samples + (size_t)(y * SIDE + x) * CHANNELS, colour, CHANNELS);
}

// The colours' mean is far from this target, and the error must not gather anywhere.
TEST(a_flat_colour_is_dithered_evenly_up_to_its_edges_and_a_mask) {
    static uint8_t flat[CELLS * CHANNELS], movable[CELLS];
    paint(flat, WHOLE, (uint8_t[]){40, 50, 70});
    enum { MASKED = SIDE - 16 }; // from this column on
    for (int i = 0; i < CELLS; i++) movable[i] = i % SIDE < MASKED;
    pixsort_array colours = all_colours(), target = array_of(flat, SIDE, SIDE);
    colours.movable = movable;
    pixsort_array result = toward(&colours, &target, true);
    AT_MOST(unevenness(&result, (Patch){0, 0, MASKED - 6, SIDE}), 1);
    TrueColour mean = mean_of(&result, (Patch){0, 0, MASKED, SIDE}, 1);
    static const Patch LINES[] = {{0, 0, MASKED, 1},
                                  {0, SIDE - 1, MASKED, SIDE},
                                  {0, 0, 1, SIDE},
                                  {MASKED - 1, 0, MASKED, SIDE}};
    for (size_t i = 0; i < COUNT_OF(LINES); i++)
        AT_MOST(true_distance(mean_of(&result, LINES[i], 1), mean), 6);
    for (int i = 0; i < 16; i++) // no lattice shows
        AT_MOST(true_distance(mean_of(&result, (Patch){i % 4, i / 4, MASKED, SIDE}, 4), mean), 12);
    array_free(&result);
    array_free(&colours);
}

TEST(a_warm_picture_keeps_its_whites_and_cools_its_shadows) {
    static uint8_t warm[CELLS * CHANNELS];
    static const Patch WHITE = {8, 8, 32, 32}, DARK = {8, 48, 32, 72};
    paint(warm, WHOLE, (uint8_t[]){160, 115, 85});
    paint(warm, WHITE, (uint8_t[]){215, 215, 215});
    paint(warm, DARK, (uint8_t[]){60, 60, 60});
    pixsort_array colours = all_colours(), target = array_of(warm, SIDE, SIDE);
    pixsort_array result = toward(&colours, &target, true);
    TrueColour white = mean_of(&result, WHITE, 1), dark = mean_of(&result, DARK, 1);
    AT_MOST(hypot(white.c[1], white.c[2]), hypot(dark.c[1], dark.c[2]) / 2);
    array_free(&result);
    array_free(&colours);
}

enum { BLOCK = 8, CLOUD = 96 }; // from this row down

// As a JPEG leaves it: blocks that are a level or two out. The cloud is a dozen levels lighter.
static pixsort_array blocky_sky(void) {
    enum { BLOCKS = SIDE / BLOCK };
    static uint8_t sky[CELLS * CHANNELS];
    Random random = {1};
    for (int i = 0; i < BLOCKS * BLOCKS; i++) {
        int x = i % BLOCKS * BLOCK, y = i / BLOCKS * BLOCK;
        uint32_t light = random_below(&random, 3) + (y < CLOUD ? 0 : 12);
        uint32_t red = 110 + light + random_below(&random, 3);
        uint32_t blue = 215 + light + random_below(&random, 3);
        paint(sky, (Patch){x, y, x + BLOCK, y + BLOCK}, (uint8_t[]){red, 155 + light, blue});
    }
    return array_of(sky, SIDE, SIDE);
}

TEST(faint_blocks_in_a_sky_do_not_show_but_a_faint_edge_does) {
    pixsort_array portrait = picture("small.png"), target = blocky_sky();
    for (uint32_t space = PIXSORT_SPACE_LAB; space <= PIXSORT_SPACE_RGB; space++) {
        pixsort_array result = sorted(&portrait, (pixsort_options){.mode = PIXSORT_MODE_TARGET,
                                                                   .target = &target,
                                                                   .effort = PIXSORT_EFFORT_FAST,
                                                                   .space = space});
        AT_MOST(unevenness(&result, (Patch){0, 0, SIDE, CLOUD - BLOCK}), 9); // the grain has 6
        TrueColour above = mean_of(&result, (Patch){0, CLOUD - 1, SIDE, CLOUD}, 1);
        TrueColour below = mean_of(&result, (Patch){0, CLOUD, SIDE, CLOUD + 1}, 1);
        double step = true_distance(mean_of(&result, (Patch){0, 0, SIDE, CLOUD}, 1),
                                    mean_of(&result, (Patch){0, CLOUD, SIDE, SIDE}, 1));
        AT_MOST(step / true_distance(above, below), 1.2);
        array_free(&result);
    }
    array_free(&portrait);
}

TEST(a_sky_is_rebuilt_from_its_own_pixels_with_its_blocks) {
    pixsort_array sky = blocky_sky(), colours = all_colours();
    pixsort_array scattered = toward(&sky, &colours, false);
    for (int dither = 0; dither < 2; dither++) {
        pixsort_array result = toward(&scattered, &sky, dither);
        AT_MOST(difference_from_afar(&result, &sky, SIGMA), 0.05);
        array_free(&result);
    }
    array_free(&scattered);
    array_free(&colours);
}

int main(void) { return run_listed(sorting_open, sorting_close); }
