// The frames of --motion sort, on photographs and through the library's header. Run it in data/.
#include "check.h"
#include "formats/read.h"
#include "test_device.h"
#include "typed.h"

// Enough pixels for a pyramid.
enum { WIDTH = 224, HEIGHT = 148, PIXELS = WIDTH * HEIGHT, FRAMES = 40, BLUR = 4 };

// The low bytes of red and green are the pixel's own place, so that a frame tells its origins.
typedef struct {
    uint16_t of[HEIGHT][WIDTH][3];
} Photograph;

static pixsort_context *context;
static pixsort_error error;

static pixsort_array photograph(const char *file, Photograph *photo) {
    Picture read;
    CHECK(input_read(file, &read, &error), "cannot read %s; run this test from data/", file);
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++) {
            Rgba colour;
            image_read(&read.image, 2 * (y * read.image.width + x), 1, &colour);
            photo->of[y][x][0] = (colour.r & 0xFF00) | x;
            photo->of[y][x][1] = (colour.g & 0xFF00) | y;
            photo->of[y][x][2] = colour.b;
        }
    picture_free(&read);
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = photo,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .channels = 3,
                           .sample_type = PIXSORT_U16};
}

// The mean change of a channel between two frames, each blurred over squares of `side`.
static double change(const Photograph *a, const Photograph *b, size_t side) {
    double total = 0;
    for (size_t y = 0; y < HEIGHT; y += side)
        for (size_t x = 0; x < WIDTH; x += side)
            for (size_t c = 0; c < 3; c++) {
                int sum = 0;
                for (size_t i = 0; i < side * side; i++)
                    sum +=
                        a->of[y + i / side][x + i % side][c] - b->of[y + i / side][x + i % side][c];
                total += abs(sum);
            }
    return total / (3 * PIXELS);
}

static Photograph input, frames[FRAMES];
static uint32_t frame_count;

static int keep_frame(__attribute__((unused)) void *user, const pixsort_array *frame,
                      uint32_t count) {
    for (; count && frame_count < FRAMES; count--)
        memcpy(&frames[frame_count++], frame->samples, sizeof *frames);
    return !count;
}

// Checks that the frame is a permutation, and gives its longest trip from or to the first columns.
static int longest_trip(const Photograph *frame, int columns) {
    bool is_taken[HEIGHT][WIDTH] = {0};
    int longest = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const uint16_t *pixel = frame->of[y][x];
            int from_x = pixel[0] & 0xFF, from_y = pixel[1] & 0xFF;
            REQUIRE(!is_taken[from_y][from_x] && pixel[2] == input.of[from_y][from_x][2]);
            is_taken[from_y][from_x] = true;
            if (MIN(x, from_x) < columns)
                longest = MAX(longest, MAX(abs(x - from_x), abs(y - from_y)));
        }
    return longest;
}

// Fills `frames`, and checks the last against a plain run. `option` is NULL, or gets `picture`.
static void film(const char *file, const char *options, const char *option,
                 const pixsort_array *picture) {
    static uint32_t origins[PIXELS];
    const pixsort_array array = photograph(file, &input), *inputs = &array;
    pixsort_recipe *recipe;
    pixsort_job *job;
    pixsort_array *plain;
    char text[200];
    REQUIRE(snprintf(text, sizeof text, "--frames %d %s", FRAMES, options) > 0);
    frame_count = 0;
    SUCCEED(!pixsort_recipe_create(NULL, &recipe, &error) && set_typed(recipe, text, &error) &&
            (!option || !pixsort_recipe_set_array(recipe, option, picture, &error)) &&
            !pixsort_job_make(recipe, &inputs, 1, &job, &error) &&
            !pixsort_job_film(job, context, NULL, keep_frame, NULL, origins, NULL, &error) &&
            !pixsort_apply(context, recipe, inputs, &plain, &error));
    assert_int_equal(frame_count, FRAMES);
    assert_memory_equal(&frames[FRAMES - 1], plain->samples, sizeof *frames);
    if (!strstr(options, "--shuffle")) assert_memory_equal(frames, &input, sizeof input);
    pixsort_array_free(plain);
    pixsort_job_free(job);
    pixsort_recipe_free(recipe);
}

// No step is over `most` times the mean, sharp or blurred.
static void assert_steady(const char *name, double most) {
    for (size_t side = 1; side <= BLUR; side *= BLUR) {
        double sum = 0, largest = 0;
        for (size_t i = 1; i < FRAMES; i++) {
            double step = change(&frames[i - 1], &frames[i], side);
            sum += step;
            largest = MAX(largest, step);
        }
        double times = largest * (FRAMES - 1) / sum;
        CHECK(times < most, "%s has a step of %.2f times the mean", name, times);
    }
    for (size_t i = 0; i < FRAMES; i++) longest_trip(&frames[i], 0);
}

TEST(no_frame_leaps) {
    static const struct {
        const char *file, *options, *option;
        double most;
    } cases[] = {
        {"coffee.png", "--effort fast", NULL, 1.6},
        {"sample.png", "--effort fast --shuffle", NULL, 1.6},
        {"chelsea.png", "--effort fast --finish clean", NULL, 1.6},
        {"coffee.png", "--effort fast", "guide", 1.6},
        {"coffee.png", "--effort fast", "target", 1.6},
        {"sample.png", "--effort fast --dither", "target", 1.6},
        {"coffee.png", "--effort fast --block 3", NULL, 1.6},
        {"coffee.png", "--effort fast --block 6", "target", 2},
        {"coffee.png", "--radius 3 --iters 200 --edges wrap", NULL, 3},
        {"sample.png", "--radius 3 --iters 200 --shuffle", NULL, 2},
        {"sample.png", "--radius 3 --iters 1 --shuffle", NULL, 2},
        {"coffee.png", "--streak columns", NULL, 2.5},
    };
    static Photograph other;
    pixsort_array picture = photograph("chelsea.png", &other);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        film(cases[i].file, cases[i].options, cases[i].option, &picture);
        assert_steady(cases[i].options, cases[i].most);
    }
}

static double roughness(const Photograph *frame) {
    double sum = 0;
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 1; x < WIDTH; x++) sum += abs(frame->of[y][x][1] - frame->of[y][x - 1][1]);
    return sum;
}

TEST(a_photograph_fades_slowly_and_never_into_static) {
    film("coffee.png", "--effort fast", NULL, NULL);
    double whole = change(frames, &frames[FRAMES - 1], 1);
    for (size_t i = 1; i < FRAMES; i++) {
        REQUIRE(change(frames, &frames[i], 1) < whole * 2.5 * (double)i / FRAMES);
        REQUIRE(roughness(&frames[i]) < 1.2 * roughness(frames));
    }
}

// Black over the first third, and white from there on.
static pixsort_array holding_picture(void) {
    static uint8_t greys[PIXELS];
    for (size_t i = 0; i < PIXELS; i++) greys[i] = i % WIDTH < WIDTH / 3 ? 0 : 255;
    return (pixsort_array){.size = sizeof(pixsort_array),
                           .samples = greys,
                           .width = WIDTH,
                           .height = HEIGHT,
                           .channels = 1};
}

TEST(every_frame_keeps_a_mask_a_fade_and_a_reach) {
    static const struct {
        const char *options, *option;
        int columns, reach;
        double most;
    } cases[] = {
        {"--effort fast", "mask", WIDTH / 3, 0, 1.6},
        {"--effort fast", "fade", WIDTH / 3, 0, 3},
        // Each of these passes is many of a coarse level, and makes long cycles.
        {"--iters 6 --reach 40", "fade", WIDTH, 40, 5},
        {"--iters 30 --reach 5", NULL, WIDTH, 5, 3},
    };
    pixsort_array picture = holding_picture();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        film("coffee.png", cases[i].options, cases[i].option, &picture);
        assert_steady(cases[i].options, cases[i].most);
        for (size_t frame = 0; frame < FRAMES; frame++)
            assert_in_range(longest_trip(&frames[frame], cases[i].columns), 0, cases[i].reach);
    }
}

TEST(an_ease_slows_the_start_of_a_melt) {
    film("coffee.png", "--effort fast --ease in", NULL, NULL);
    REQUIRE(2 * change(frames, &frames[4], 1) <
            change(&frames[FRAMES - 5], &frames[FRAMES - 1], 1));
}

static int open_context(__attribute__((unused)) void **state) {
    pixsort_settings settings = on_test_device((pixsort_settings){.build = PIXSORT_BUILD_GENERAL});
    return pixsort_open(&settings, &context, &error);
}

static int close_context(__attribute__((unused)) void **state) {
    pixsort_close(context);
    return 0;
}

int main(void) { return run_listed(open_context, close_context); }
