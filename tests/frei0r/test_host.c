// The filter in a host that takes every liberty. ffmpeg.sh holds its pixels to the command's.
#include "../support/listed.h"

#include <frei0r.h>

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { AMOUNT, STYLE, SIZE, ANGLE, LOW, HIGH, REVERSE, BY, EDGES, X, Y, SEED, PARAMETERS };
enum { WIDTH = 27, HEIGHT = 14, PIXELS = WIDTH * HEIGHT };

static const char *const styles[] = {"lines",  "circles", "rays",  "flow",  "melt",
                                     "smooth", "linear",  "bands", "radial"};
enum { STREAKS = 4, STYLES = HAS_BUILTIN ? COUNT_OF(styles) : STREAKS };

typedef struct {
    uint32_t pixels[PIXELS];
} Picture;

// The linker sends requests for memory and threads here. The one that counts this down to zero is
// refused.
static atomic_long countdown;
static bool is_refused(void) { return countdown > 0 && --countdown == 0; }

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)
#define WRAP(type, name, refusal, parameters, arguments)                                           \
    type __real_##name parameters;                                                                 \
    __attribute__((visibility("default"))) type __wrap_##name parameters;                          \
    type __wrap_##name parameters { return is_refused() ? refusal : __real_##name arguments; }
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *old, size_t size), (old, size))
WRAP(int, pthread_create, EAGAIN,
     (pthread_t * id, const pthread_attr_t *how, void *(*body)(void *), void *data),
     (id, how, body, data))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,bugprone-macro-parentheses)

static uint32_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

// Opaque but for a few that are clear or half so.
static void fill(uint32_t *pixels, size_t count, uint64_t seed) {
    for (size_t i = 0; i < count; i++) {
        pixels[i] = next_random(&seed);
        ((uint8_t *)&pixels[i])[3] = i % 31 == 30 ? 0 : i % 37 == 36 ? 128 : 255;
    }
}

static Picture noise(uint64_t seed) {
    Picture picture;
    fill(picture.pixels, PIXELS, seed);
    return picture;
}

static bool same(Picture a, Picture b) { return !memcmp(&a, &b, sizeof a); }

static bool holds_same_pixels(const uint32_t *a, const uint32_t *b, size_t count) {
    uint64_t difference = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t from = a[i], to = b[i];
        difference += (uint64_t)next_random(&from) * a[i] - (uint64_t)next_random(&to) * b[i];
        if (!((const uint8_t *)&a[i])[3] && a[i] != b[i]) return false;
    }
    return !difference;
}

static void set(f0r_instance_t filter, int index, double value) {
    f0r_set_param_value(filter, &value, index);
}
static void set_word(f0r_instance_t filter, int index, const char *word) {
    f0r_set_param_value(filter, (void *)&word, index);
}

static f0r_instance_t make(const char *style) {
    f0r_instance_t filter = f0r_construct(WIDTH, HEIGHT);
    set_word(filter, STYLE, style);
    return filter;
}

static Picture through(f0r_instance_t filter, Picture input) {
    Picture output = {{0}};
    f0r_update(filter, 0, input.pixels, output.pixels);
    return output;
}

static Picture afresh(const char *style, Picture input) {
    f0r_instance_t filter = make(style);
    Picture output = through(filter, input);
    f0r_destruct(filter);
    return output;
}

TEST(the_parameters_keep_their_numbers_names_types_and_defaults) {
    f0r_plugin_info_t plugin;
    f0r_get_plugin_info(&plugin);
    f0r_instance_t filter = f0r_construct(WIDTH, HEIGHT);
    char list[512] = "";
    for (int i = 0; i < plugin.num_params; i++) {
        f0r_param_info_t info;
        union {
            double number;
            const char *word;
        } value;
        f0r_get_param_info(&info, i);
        f0r_get_param_value(filter, &value, i);
        size_t used = strlen(list);
        if (info.type == F0R_PARAM_STRING)
            (void)snprintf(list + used, sizeof list - used, "%s=%s ", info.name, value.word);
        else
            (void)snprintf(list + used, sizeof list - used, "%s%s=%g ", info.name,
                           info.type == F0R_PARAM_BOOL ? "?" : "", value.number);
    }
    assert_string_equal(list,
                        "amount=1 style=lines size=0.25 angle=0.25 low=0.15 high=0.9 reverse?=0 "
                        "by=luma break_edges=0 centre_x=0.5 centre_y=0.5 seed=0 ");
    f0r_destruct(filter);
}

TEST(a_frame_depends_on_no_other_and_may_be_sorted_in_place) {
    f0r_instance_t filter = make("lines");
    for (int i = 0; i < STYLES; i++) {
        Picture input = noise(i), wanted = afresh(styles[i], input);
        assert_false(same(wanted, input));
        assert_true(holds_same_pixels(input.pixels, wanted.pixels, PIXELS));
        set_word(filter, STYLE, styles[i]);
        through(filter, noise(99));
        f0r_update(filter, -1000.0 * i, input.pixels, input.pixels);
        assert_true(same(input, wanted));
    }
    f0r_destruct(filter);
}

TEST(any_size_is_sorted_or_passed_through) {
    enum { TOO_LONG = 65536 };
    static const unsigned sizes[][2] = {{0, 0}, {0, 5}, {1, 1},   {1, 9},
                                        {9, 1}, {2, 2}, {301, 3}, {TOO_LONG, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes) * STYLES; i++) {
        const unsigned *size = sizes[i / STYLES];
        size_t count = (size_t)size[0] * size[1];
        uint32_t *input = calloc(count ? count : 1, 4), *output = calloc(count ? count : 1, 4);
        f0r_instance_t filter = f0r_construct(size[0], size[1]);
        fill(input, count, i);
        set_word(filter, STYLE, styles[i % STYLES]);
        f0r_update(filter, 0, input, output);
        assert_true(holds_same_pixels(input, output, count));
        if (count > 100) assert_int_equal(!memcmp(input, output, 4 * count), count == TOO_LONG);
        f0r_destruct(filter);
        free(input);
        free(output);
    }
}

// What the action prints on stderr.
static const char *complaints_of(void (*action)(void)) {
    static char text[1024];
    FILE *file = tmpfile();
    int before = dup(STDERR_FILENO);
    dup2(fileno(file), STDERR_FILENO);
    action();
    dup2(before, STDERR_FILENO);
    ssize_t length = pread(fileno(file), text, sizeof text - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    close(before);
    (void)fclose(file);
    return text;
}

static int spoilt_frames;

static void try_wild_numbers(void) {
    static const double wild[] = {NAN,          INFINITY, -INFINITY, DBL_MAX, -DBL_MAX,
                                  DBL_TRUE_MIN, -0.0,     4e-7,      6e-7,    0.3,
                                  0.5,          1 - 1e-9, 1,         1.5,     -0.5};
    uint64_t random = 1;
    for (int round = 0; round < 300; round++) {
        f0r_instance_t filter = make(styles[round % (round < 90 ? STYLES : STREAKS)]);
        for (int i = 0; i < PARAMETERS; i++)
            if (i != STYLE && i != BY && next_random(&random) % 2)
                set(filter, i, wild[next_random(&random) % COUNT_OF(wild)]);
        Picture input = noise(round), output = through(filter, input);
        spoilt_frames += !holds_same_pixels(input.pixels, output.pixels, PIXELS);
        f0r_destruct(filter);
    }
}

TEST(any_numbers_make_options_that_the_library_takes) {
    assert_string_equal(complaints_of(try_wild_numbers), "");
    assert_int_equal(spoilt_frames, 0);
}

TEST(what_has_no_meaning_is_the_default_and_a_number_past_an_end_is_that_end) {
    Picture input = noise(1), usual = afresh("lines", input);
    f0r_instance_t filter = make("rays");
    set(filter, SIZE, 0.9);
    set(filter, SIZE, NAN);
    set(filter, AMOUNT, 7);
    set(filter, ANGLE, -2.75);
    set_word(filter, STYLE, NULL);
    set_word(filter, BY, "");
    assert_true(same(through(filter, input), usual));
    set(filter, AMOUNT, -INFINITY);
    assert_true(same(through(filter, input), input));
    f0r_destruct(filter);
}

TEST(missing_arguments_and_wrong_indices_are_passed_over) {
    static const int indices[] = {INT_MIN, -1, PARAMETERS, INT_MAX};
    f0r_instance_t filter = make("lines");
    Picture picture = noise(1);
    double value = 0;
    f0r_param_info_t info = {0};
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        f0r_set_param_value(filter, &value, indices[i]);
        f0r_get_param_value(filter, &value, indices[i]);
        f0r_get_param_info(&info, indices[i]);
    }
    for (int i = 0; i < PARAMETERS; i++) {
        f0r_set_param_value(filter, NULL, i);
        f0r_get_param_value(filter, NULL, i);
        f0r_set_param_value(NULL, &value, i);
        f0r_get_param_value(NULL, &value, i);
        f0r_get_param_info(NULL, i);
    }
    f0r_get_plugin_info(NULL);
    f0r_update(NULL, 0, picture.pixels, picture.pixels);
    f0r_update(filter, NAN, NULL, picture.pixels);
    f0r_update(filter, 0, picture.pixels, NULL);
    f0r_destruct(NULL);
    assert_true(value == 0 && !info.name && same(picture, noise(1)));
    assert_true(same(through(filter, picture), afresh("lines", picture)));
    f0r_destruct(filter);
}

static void try_unknown_word(void) {
    f0r_instance_t filter = make("lines");
    const char *word = NULL;
    set_word(filter, BY, "%s%n./picture.png");
    f0r_get_param_value(filter, (void *)&word, BY);
    set_word(filter, BY, word);
    for (int i = 0; i < 3; i++) spoilt_frames += !same(through(filter, noise(i)), noise(i));
    set_word(filter, BY, "luma");
    spoilt_frames += !same(through(filter, noise(1)), afresh("lines", noise(1)));
    f0r_destruct(filter);
}

TEST(an_unknown_word_passes_frames_through_and_says_so_once) {
    const char *text = complaints_of(try_unknown_word);
    assert_non_null(strstr(text, "'by' takes luma, "));
    assert_string_equal(strchr(text, '\n'), "\n");
    assert_int_equal(spoilt_frames, 0);
}

static void refuse_each_request(void) {
    Picture input = noise(1);
    for (int i = 0; i < STYLES; i++) {
        Picture wanted = afresh(styles[i], input);
        f0r_instance_t filter = make(styles[i]);
        long passed = 0;
        for (long request = 1, left = 0; !left; request++) {
            countdown = request;
            Picture output = through(filter, input);
            left = atomic_exchange(&countdown, 0);
            passed += same(output, input);
            spoilt_frames += !same(output, wanted) && (left || !same(output, input));
        }
        spoilt_frames += passed < 3;
        f0r_destruct(filter);
    }
}

TEST(a_lack_of_memory_or_threads_at_any_point_passes_the_frame_through) {
    countdown = 1;
    assert_null(f0r_construct(WIDTH, HEIGHT));
    assert_non_null(strstr(complaints_of(refuse_each_request), "leaving frames unsorted"));
    assert_int_equal(spoilt_frames, 0);
}

typedef struct {
    f0r_instance_t shared, contested;
    const char *style;
    Picture input, of_own, of_shared, of_contested;
} Caller;

static void *call(void *argument) {
    Caller *caller = argument;
    (void)fesetround(FE_UPWARD);
    f0r_init();
    caller->of_shared = through(caller->shared, caller->input);
    set_word(caller->contested, STYLE, caller->style);
    caller->of_contested = through(caller->contested, caller->input);
    caller->of_own = afresh(caller->style, caller->input);
    f0r_deinit();
    return fegetround() == FE_UPWARD ? caller : NULL;
}

TEST(threads_may_share_an_instance_and_have_a_small_stack_and_their_own_rounding) {
    const char *last = styles[STYLES - 1];
    f0r_instance_t shared = make(last), contested = make("lines");
    Caller callers[STYLES];
    pthread_t threads[STYLES];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 128 << 10), 0); // as on musl
    for (int i = 0; i < STYLES; i++) {
        callers[i] = (Caller){
            .shared = shared, .contested = contested, .style = styles[i], .input = noise(i)};
        assert_int_equal(pthread_create(&threads[i], &attributes, call, &callers[i]), 0);
    }
    for (int i = 0; i < STYLES; i++) {
        void *kept_rounding;
        pthread_join(threads[i], &kept_rounding);
        assert_non_null(kept_rounding);
    }
    for (const Caller *caller = callers; caller < callers + STYLES; caller++) {
        assert_true(same(caller->of_shared, afresh(last, caller->input)));
        assert_true(same(caller->of_own, afresh(caller->style, caller->input)));
        bool is_some_style = false;
        for (int i = 0; i < STYLES && !is_some_style; i++)
            is_some_style = same(caller->of_contested, afresh(styles[i], caller->input));
        assert_true(is_some_style);
    }
    pthread_attr_destroy(&attributes);
    f0r_destruct(shared);
    f0r_destruct(contested);
}

#define FOUND(module, name) (__extension__(__typeof__(&(name))) dlsym(module, #name))

// The frame is large enough to start the pool's threads, which idle on in the filter's code.
TEST(it_outlasts_dlclose_and_never_loads_opencl) {
    enum { SIDE = 200 };
    static uint32_t input[SIDE * SIDE], output[SIDE * SIDE];
    fill(input, COUNT_OF(input), 1);
    for (int round = 0; round < 2; round++) {
        void *module = dlopen(getenv("FILTER"), RTLD_NOW | (round ? RTLD_NOLOAD : 0));
        assert_non_null(module);
        f0r_instance_t filter = FOUND(module, f0r_construct)(SIDE, SIDE);
        FOUND(module, f0r_set_param_value)(filter, (void *)&styles[round ? 0 : STYLES - 1], STYLE);
        FOUND(module, f0r_update)(filter, 0, input, output);
        FOUND(module, f0r_destruct)(filter);
        assert_int_equal(dlclose(module), 0);
        assert_memory_not_equal(input, output, sizeof input);
    }
    assert_null(dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NOLOAD));
}

int main(void) { return run_listed(NULL, NULL); }
