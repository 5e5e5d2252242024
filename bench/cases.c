// The table of cases, and each one's input files and command line.
#include "bench/cases.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define RGB "--space rgb"
#define FAST "--effort fast "
#define BEST "--effort best "
#define RADIUS(size, passes) .options = "", .radius = (size), .iters = (passes)

// clang-format off
const Case CASES[] = {
    // name                versus   figures
    {"megapixel",          ON_CPU,  0,       PHOTOS | NOISE, 1231, 813, .options = ""},
    {"megapixels-3",       ON_CPU,  0,       PHOTOS, 2131, 1409, .options = ""},
    {"megapixels-12",      0,       0,       PHOTOS, 4243, 2829, .options = ""},
    {"cores",              0,       0,       FIRST_PHOTO, 4243, 2829, "", .measure = CORES},
    {"thumbnail",          ON_CPU,  0,       PHOTOS, 64, 64, .options = ""},
    {"steer-cut-out",      ON_CPU,  0,       PHOTOS, 1231, 813, "", .outline = CUT_OUT},
    {"steer-mask",         ON_CPU,  0,       PHOTOS, 1231, 813, "", .outline = MASKED},
    {"steer-guide",        ON_CPU,  0,       PHOTOS, 1231, 813, "", .target = TARGET_ALIKE, .guides = true},
    {"steer-clean",        ON_CPU,  0,       PHOTOS, 1231, 813, .options = "--finish clean"},
    {"steer-target",       ON_CPU,  0,       PHOTOS, 1231, 813, "", .target = TARGET_ALIKE},
    {"mode-best",          0,       0,       FIRST_PHOTO, 331, 213, .options = BEST},
    {"mode-range",         0,       0,       FIRST_PHOTO, 641, 427, .options = "--radius 30:2"},
    {"mode-wrap",          0,       0,       FIRST_PHOTO, 641, 427, .options = "--edges wrap"},
    {"mode-reach",         0,       0,       FIRST_PHOTO, 641, 427, .options = "--reach 30"},
    {"mode-fade",          0,       0,       FIRST_PHOTO, 641, 427, "", .fade = FADE_RAMP},
    {"mode-box",           0,       0,       FIRST_PHOTO, 641, 427, "--kernel box", .radius = 3, .iters = 200},
    {"mode-disc-wrap",     0,       0,       FIRST_PHOTO, 641, 427, "--edges wrap", .radius = 3, .iters = 200},
    {"mode-disc-reach",    0,       0,       FIRST_PHOTO, 641, 427, "--reach 30", .radius = 3, .iters = 200},
    {"mode-dither",        0,       0,       FIRST_PHOTO, 641, 427, "--dither", .target = TARGET_ALIKE},
    {"mode-proximity",     0,       0,       FIRST_PHOTO, 641, 427, "--proximity 50", .target = TARGET_ALIKE},
    {"mode-target-reach",  0,       0,       FIRST_PHOTO, 641, 427, "--reach 30", .target = TARGET_ALIKE},
    {"radius-3",           ON_CPU,  0,       PHOTOS | NOISE, 640, 427, RADIUS(3, 1000)},
    {"radius-7",           ON_CPU,  0,       PHOTOS | NOISE, 640, 427, RADIUS(7, 100)},
    {"radius-12",          ON_CPU,  0,       PHOTOS | NOISE, 640, 427, RADIUS(12, 100)},
    {"radius-30",          ON_CPU,  0,       PHOTOS | NOISE, 640, 427, RADIUS(30, 100)},
    {"radius-100",         ON_CPU,  0,       PHOTOS | NOISE, 640, 427, RADIUS(100, 100)},
    {"empty-cache",        ON_CPU,  0,       FIRST_PHOTO, 640, 427, RADIUS(3, 1000), .measure = COLD},
    {"new-size",           ON_BOTH, 0,       FIRST_PHOTO, 640, 427, RADIUS(3, 1000), .measure = NEW_SIZE},
    {"square-512",         ON_GPU,  0,       PHOTOS, 512, 512, "", .chooses = true},
    {"square-1024",        ON_GPU,  0,       PHOTOS, 1024, 1024, "", .chooses = true},
    {"hd",                 ON_GPU,  0,       PHOTOS | NOISE, 1920, 1080, .options = ""},
    {"hd-clip",            ON_GPU,  0,       FIRST_PHOTO, 1920, 1080, "--sequence", .chooses = true, .clip = true},
    {"camera",             ON_GPU,  0,       FIRST_PHOTO, 6000, 4000, "", .jpeg = true},
    {"camera-target",      ON_GPU,  0,       FIRST_PHOTO, 6000, 4000, "", .target = TARGET_ALIKE, .jpeg = true},
    {"hd-radius-7",        ON_GPU,  0,       PHOTOS | NOISE, 1920, 1080, RADIUS(7, 200)},
    {"hd-radius-30",       ON_GPU,  0,       PHOTOS | NOISE, 1920, 1080, RADIUS(30, 200)},
    {"allrgb",             ON_GPU,  0,       ALLRGB, 4096, 4096, .options = ""},
    {"allrgb-file",        ON_GPU,  ON_GPU,  ALL_COLOURS, 4096, 4096, .options = ""},
    {"allrgb-target",      ON_GPU,  0,       ALLRGB, 4096, 4096, "", .target = TARGET_AS_GIVEN},

    {"noise-32-best",      0,       ON_BOTH, NOISE, 32, 32, .options = BEST RGB},
    {"noise-64",           0,       ON_CPU,  NOISE, 64, 64, .options = RGB},
    {"noise-256-fast",     0,       ON_BOTH, NOISE, 256, 256, .options = FAST RGB},
    {"noise-256",          0,       ON_BOTH, NOISE, 256, 256, .options = RGB},
    {"noise-256-best",     0,       ON_BOTH, NOISE, 256, 256, .options = BEST RGB},
    {"noise-1024-fast",    0,       ON_GPU,  NOISE, 1024, 1024, .options = FAST RGB},
    {"noise-1024",         0,       ON_GPU,  NOISE, 1024, 1024, .options = RGB},
    {"noise-1024-best",    ON_BOTH, ON_GPU,  NOISE, 1024, 1024, .options = BEST RGB},
    {"noise-2048-fast",    0,       ON_GPU,  NOISE, 2048, 2048, .options = FAST RGB},
    {"noise-2048",         0,       ON_GPU,  NOISE, 2048, 2048, .options = RGB},
    {"noise-2048-best",    0,       ON_GPU,  NOISE, 2048, 2048, .options = BEST RGB},
    {"tenfold-512",        ON_CPU,  ON_CPU,  NOISE, 1620, 1620, RGB, .measure = GROWTH, .base = 512},
    {"tenfold-1024",       ON_GPU,  ON_GPU,  NOISE, 3238, 3238, RGB, .measure = GROWTH, .base = 1024},
    {"photo-fast",         0,       ON_BOTH, PHOTOS, .options = FAST},
    {"photo",              0,       ON_BOTH, PHOTOS, .options = ""},
    {"photo-best",         0,       ON_BOTH, PHOTOS, .options = BEST},
    {"photo-best-rgb",     0,       0,       PHOTOS, .options = BEST RGB},
    {"guide-1024",         0,       ON_BOTH, FIRST_PHOTO, 1024, 1024, "", .target = TARGET_ALIKE, .guides = true, .measure = ADDED},
    {"guide-4096",         0,       ON_GPU,  FIRST_PHOTO, 4096, 4096, "", .target = TARGET_ALIKE, .guides = true, .measure = ADDED},
    {"layout-1024",        0,       ON_BOTH, FIRST_PHOTO, 1024, 1024, "--layout random", .measure = ADDED},
    {"layout-4096",        0,       ON_GPU,  FIRST_PHOTO, 4096, 4096, "--layout random", .measure = ADDED},
    {"clean-1024",         0,       ON_BOTH, FIRST_PHOTO, 1024, 1024, "--finish clean", .measure = ADDED},
    {"clean-4096",         0,       ON_GPU,  FIRST_PHOTO, 4096, 4096, "--finish clean", .measure = ADDED},
    {"fade-512",           0,       ON_CPU,  FIRST_PHOTO, 512, 512, "", .fade = FADE_RAMP, .measure = ADDED},
    {"fade-512-white",     0,       ON_CPU,  FIRST_PHOTO, 512, 512, "", .fade = FADE_MOSTLY_WHITE, .measure = ADDED},
    {"fade-1024",          0,       ON_BOTH, FIRST_PHOTO, 1024, 1024, "", .fade = FADE_RAMP, .measure = ADDED},
    {"fade-1024-white",    0,       ON_BOTH, FIRST_PHOTO, 1024, 1024, "", .fade = FADE_MOSTLY_WHITE, .measure = ADDED},
    {"fade-4096-white",    0,       ON_GPU,  FIRST_PHOTO, 4096, 4096, "", .fade = FADE_MOSTLY_WHITE, .measure = ADDED},
    {"target-2048",        0,       ON_GPU,  FIRST_PHOTO, 2048, 2048, "", .target = TARGET_ALIKE},
    {"allrgb-dither",      0,       ON_GPU,  ALLRGB, 4096, 4096, "--dither", .target = TARGET_AS_GIVEN},
    {"dither-1024",        0,       ON_CPU,  ALLRGB, 1024, 1024, "--dither", .target = TARGET_AS_GIVEN},
    {"target-optimum",     0,       ON_BOTH, FIRST_PHOTO | NOISE, 64, 64, RGB, .target = TARGET_ALIKE, .measure = OPTIMUM},

    {"fixed-photo",        0,       ON_CPU,  PHOTOS, RADIUS(3, 1000)},
    {"fixed-512",          0,       ON_CPU,  NOISE, 512, 512, RADIUS(3, 1000)},
    {"fixed-1024",         0,       ON_BOTH, NOISE, 1024, 1024, RADIUS(3, 1000)},
    {"fixed-1024-photo",   0,       0,       PHOTOS, 1024, 1024, RADIUS(3, 1000)},
    {"fixed-1024-disc",    0,       ON_CPU,  DISC, 1024, 1024, RADIUS(3, 1000)},
    {"fixed-1024-2",       0,       ON_BOTH, FIRST_PHOTO | NOISE, 1024, 1024, RADIUS(2, 1000)},
    {"fixed-1024-5",       0,       ON_BOTH, FIRST_PHOTO | NOISE, 1024, 1024, RADIUS(5, 1000)},
    {"fixed-1024-wide",    0,       ON_GPU,  NOISE, 1024, 1024, RADIUS(100, 10)},
    {"fixed-4096",         ON_GPU,  ON_GPU,  NOISE, 4096, 4096, RADIUS(3, 1000)},
    {"fixed-4096-disc",    0,       ON_GPU,  DISC, 4096, 4096, RADIUS(3, 1000)},
    {"travel",             0,       ON_BOTH, PHOTOS, 1920, 1080, FAST, .measure = FRAME_RATE},
    {"travel-target",      0,       0,       FIRST_PHOTO, 1920, 1080, FAST, .target = TARGET_ALIKE, .measure = FRAME_RATE},

    {"streak-rows",        0,       ON_CPU,  PHOTOS | NOISE, 3840, 2160, "--streak rows", .measure = COPYING},
    {"streak-30",          0,       ON_CPU,  PHOTOS | NOISE, 3840, 2160, "--streak 30", .measure = COPYING},
    {"streak-flow",        0,       ON_CPU,  PHOTOS | NOISE, 3840, 2160, "--streak flow", .measure = COPYING},
    {"streak-columns",     0,       0,       PHOTOS | NOISE, 3840, 2160, "--streak columns", .measure = COPYING},
    {"streak-circles",     0,       0,       PHOTOS | NOISE, 3840, 2160, "--streak circles", .measure = COPYING},
    {"streak-rays",        0,       0,       PHOTOS | NOISE, 3840, 2160, "--streak rays", .measure = COPYING},

    {"mosaic",             0,       ON_BOTH, FIRST_PHOTO, 2048, 2048, .options = "--block 16"},
    {"sheet",              0,       ON_CPU,  FIRST_PHOTO, 3000, 2000, "--cell 96", .jpeg = true, .sheet = true},

    // Only on a CPU is the device's memory the process's.
    {"memory",             ON_CPU,  ON_CPU,  NOISE, 2048, 2048, FAST, .measure = MEMORY, .base = 256},
    {"memory-fixed",       0,       ON_CPU,  NOISE, 4096, 4096, RADIUS(3, 10), .measure = MEMORY, .base = 256},
    {"memory-target",      0,       ON_CPU,  NOISE, 2048, 2048, "--iters 10", .target = TARGET_ALIKE, .measure = MEMORY, .base = 256},
    {"batch",              0,       ON_CPU,  BATCH, 128, 128, .options = FAST},
    {"copy",               0,       ON_CPU,  NOISE, 4096, 4096, .options = "--iters 0"},
};
// clang-format on

const size_t CASE_COUNT = COUNT_OF(CASES);

bool case_matches(const Case *test, const char *pattern, bool on_gpu) {
    unsigned device = on_gpu ? ON_GPU : ON_CPU;
    if (strcmp(pattern, "versus") == 0) return test->versus & device;
    if (strcmp(pattern, "figures") == 0) return test->figures & device;
    return fnmatch(pattern, test->name, 0) == 0;
}

void cases_print(void) {
    static const char *const devices[] = {"-", "cpu", "gpu", "both"};
    printf("case             versus figures  size       options\n");
    for (const Case *test = CASES; test < CASES + CASE_COUNT; test++) {
        char size[32] = "as given";
        if (test->width) (void)snprintf(size, sizeof size, "%ux%u", test->width, test->height);
        printf("%-16s %-6s %-8s %-10s %s%s", test->name, devices[test->versus],
               devices[test->figures], size, test->sources == ALLRGB ? "--allrgb " : "",
               test->options);
        if (test->outline) printf(test->outline == MASKED ? "--mask" : "a cut-out");
        if (test->radius) printf("--radius %u --iters %u", test->radius, test->iters);
        printf("%s%s\n",
               test->guides   ? " --guide"
               : test->target ? " --target"
                              : "",
               test->fade ? " --fade" : "");
    }
}

enum { SIDE = 10, MANY_FILES = SIDE * SIDE }; // of a batch or a sheet
enum { CLIP_FRAMES = 24 };

static uint32_t colour_bits(const Subject *subject) { return 2 * ceil_log2(subject->width); }

static uint32_t file_count(const Subject *subject) {
    if (subject->test->clip) return CLIP_FRAMES;
    return subject->test->sheet || subject->source == BATCH ? MANY_FILES
                                                            : subject->source != ALLRGB;
}

static const char *extension(const Subject *subject) { return subject->test->jpeg ? "jpg" : "png"; }

static Path nth_input(const Stage *stage, uint32_t index) {
    return path_in(&stage->folder, "%u.%s", index, extension(&stage->subject));
}

static bool save(const Subject *subject, const Image *image, Path path, Error *error) {
    return subject->test->jpeg
               ? inputs_save_jpeg(image, (Crop){0, 0, image->width, image->height}, path, error)
               : inputs_save_png(image, path, error);
}

static bool make_input(const Subject *subject, uint32_t index, Image *image, Error *error) {
    uint32_t width = subject->width, height = subject->height;
    switch (subject->source) {
    case NOISE:
        return inputs_noise(width, height, 0, image, error);
    case DISC:
        return inputs_disc(width, height, image, error);
    case BATCH:
        return inputs_noise(width + index % SIDE - SIDE / 2, height + index / SIDE - SIDE / 2,
                            index, image, error);
    default:
        break;
    }
    if (subject->test->outline != CUT_OUT)
        return inputs_photograph(subject->photograph, width, height, image, error);
    Image whole = {0};
    bool ok = inputs_photograph(subject->photograph, width, height, &whole, error) &&
              inputs_cut_out(&whole, whole.width, whole.height, image, error);
    image_free(&whole);
    return ok;
}

// Each is another quarter of the photograph.
static bool write_album(const Stage *stage, Error *error) {
    uint32_t width = stage->subject.width, height = stage->subject.height;
    Image whole = {0};
    bool ok = inputs_photograph(stage->subject.photograph, 2 * width, 2 * height, &whole, error);
    for (uint32_t i = 0; ok && i < MANY_FILES; i++) {
        Crop crop = {i % SIDE * width / SIDE, i / SIDE * height / SIDE, width, height};
        ok = inputs_save_jpeg(&whole, crop, nth_input(stage, i), error);
    }
    image_free(&whole);
    return ok;
}

static bool write_clip(const Stage *stage, Error *error) {
    enum { STEP = 4 }; // pixels a frame
    uint32_t width = stage->subject.width, height = stage->subject.height;
    Image whole = {0};
    bool ok = inputs_photograph(stage->subject.photograph, width + STEP * CLIP_FRAMES, height,
                                &whole, error);
    for (uint32_t i = 0; ok && i < CLIP_FRAMES; i++) {
        Image frame = {0};
        Crop crop = {STEP * i, 0, width, height};
        ok = inputs_stretch(&whole, crop, width, height, &frame, error) &&
             inputs_save_png(&frame, nth_input(stage, i), error);
        image_free(&frame);
    }
    image_free(&whole);
    return ok;
}

static bool write_all_colours(const char *program, const Stage *stage, Error *error) {
    Words words = {0};
    words_add(&words, "%s", program);
    words_add(&words, "%s", stage->input.text);
    words_add(&words, "--allrgb=%u", colour_bits(&stage->subject));
    words_split(&words, "--shuffle --iters=0 --quiet");
    Process process;
    return process_run(&words, NULL, &process, error);
}

static bool write_inputs(const char *program, Stage *stage, Error *error) {
    Subject *subject = &stage->subject;
    if (subject->test->sheet) return write_album(stage, error);
    if (subject->test->clip) return write_clip(stage, error);
    if (subject->source == ALL_COLOURS) return write_all_colours(program, stage, error);
    bool ok = true;
    for (uint32_t i = 0; ok && i < file_count(subject); i++) {
        Image image = {0};
        ok = make_input(subject, i, &image, error) &&
             save(subject, &image, nth_input(stage, i), error);
        if (subject->source != BATCH) {
            subject->width = image.width;
            subject->height = image.height;
        }
        image_free(&image);
    }
    return ok;
}

static bool write_target(Stage *stage, Error *error) {
    const Subject *subject = &stage->subject;
    uint32_t width = subject->test->target == TARGET_ALIKE ? subject->width : 0;
    Image image = {0};
    bool ok = subject->source == NOISE
                  ? inputs_noise(width, subject->height, 1, &image, error)
                  : inputs_photograph(subject->target, width, subject->height, &image, error);
    ok = ok && save(subject, &image, stage->target, error);
    image_free(&image);
    return ok;
}

static bool write_fade(const Stage *stage, Error *error) {
    const Subject *subject = &stage->subject;
    uint32_t end = subject->test->fade == FADE_RAMP ? subject->width - 1 : subject->width / 16 + 1;
    Image image = {0};
    bool ok = inputs_ramp(subject->width, subject->height, end, &image, error) &&
              inputs_save_png(&image, stage->fade, error);
    image_free(&image);
    return ok;
}

static bool write_mask(const Stage *stage, Error *error) {
    Image image = {0};
    bool ok = inputs_cut_out(NULL, stage->subject.width, stage->subject.height, &image, error) &&
              inputs_save_png(&image, stage->mask, error);
    image_free(&image);
    return ok;
}

bool stage_create(const char *program, const Subject *subject, Path folder, Stage *stage,
                  Error *error) {
    *stage = (Stage){*subject,
                     folder,
                     .output = path_in(&folder, "out/0.png"),
                     .target = path_in(&folder, "target.%s", extension(subject)),
                     .fade = path_in(&folder, "fade.png"),
                     .mask = path_in(&folder, "mask.png")};
    stage->input = nth_input(stage, 0);
    Path outputs = path_in(&folder, "out");
    if (mkdir(folder.text, S_IRWXU) || mkdir(outputs.text, S_IRWXU))
        return FAIL(error, "cannot make %s: %s", outputs.text, strerror(errno));
    return write_inputs(program, stage, error) &&
           (!subject->test->target || write_target(stage, error)) &&
           (!subject->test->fade || write_fade(stage, error)) &&
           (subject->test->outline != MASKED || write_mask(stage, error));
}

void stage_arguments(const Stage *stage, Words *words) {
    const Subject *subject = &stage->subject;
    const Case *test = subject->test;
    for (uint32_t i = 0; i < file_count(subject); i++)
        words_add(words, "%s", nth_input(stage, i).text);
    if (subject->source == ALLRGB) words_add(words, "--allrgb=%u", colour_bits(subject));
    if (subject->source == BATCH || test->clip)
        words_add(words, "--out-dir=%s/out", stage->folder.text);
    else
        words_add(words, "%s%s", test->sheet ? "--sheet=" : "", stage->output.text);
    if (test->target && !subject->is_default)
        words_add(words, "--%s=%s", test->guides ? "guide" : "target", stage->target.text);
    if (test->fade && !subject->is_default) words_add(words, "--fade=%s", stage->fade.text);
    if (test->outline == MASKED) words_add(words, "--mask=%s", stage->mask.text);
    if (subject->is_alone) words_add(words, "--threads=1");
    if (test->radius) {
        words_add(words, "--radius=%u", test->radius);
        words_add(words, "--iters=%u", test->iters);
    }
    if (subject->is_default && test->measure == COPYING) words_add(words, "--iters=0");
    if (subject->frames) {
        words_split(words, "--animate=/dev/null --motion=travel");
        words_add(words, "--frames=%u", subject->frames);
    }
    if (!subject->is_default) words_split(words, test->options);
    words_split(words, "--json --quiet");
}
