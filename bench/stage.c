#include "bench/stage.h"

#include "base/base.h"
#include "bench/album.h"
#include "bench/inputs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { BATCH_SIDES = 10, BATCH_FILES = BATCH_SIDES * BATCH_SIDES };

static uint32_t colour_bits(const Subject *subject) { return 2 * ceil_log2(subject->width); }

static uint32_t file_count(const Subject *subject) {
    if (subject->test->sheet) return ALBUM_FILES;
    return subject->source == BATCH ? BATCH_FILES : subject->source != ALLRGB;
}

static Path nth_input(const Stage *stage, uint32_t index) {
    if (stage->subject.test->sheet) return album_path(&stage->folder, index);
    return scratch_path(&stage->folder, "%u.png", index);
}

Path stage_input(const Stage *stage) { return nth_input(stage, 0); }

Path stage_output(const Stage *stage) { return scratch_path(&stage->folder, "out/0.png"); }

static bool make_input(const Subject *subject, uint32_t index, Image *image, Error *error) {
    uint32_t width = subject->width, height = subject->height;
    switch (subject->source) {
    case NOISE:
        return inputs_noise(width, height, image, error);
    case DISC:
        return inputs_disc(width, height, image, error);
    case ALL_COLOURS:
        return inputs_all_colours(colour_bits(subject), image, error);
    case BATCH:
        return inputs_seeded_noise(width + index % BATCH_SIDES - BATCH_SIDES / 2,
                                   height + index / BATCH_SIDES - BATCH_SIDES / 2, index, image,
                                   error);
    default:
        return inputs_photograph(subject->photograph, width, height, image, error);
    }
}

static bool write_inputs(Stage *stage, Error *error) {
    Subject *subject = &stage->subject;
    if (subject->test->sheet)
        return album_write(&stage->folder, subject->photograph, subject->width, subject->height,
                           error);
    bool ok = true;
    for (uint32_t i = 0; ok && i < file_count(subject); i++) {
        Image image = {0};
        ok = make_input(subject, i, &image, error) &&
             scratch_save(&image, nth_input(stage, i), error);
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
                  ? inputs_seeded_noise(width, subject->height, 1, &image, error)
                  : inputs_photograph(subject->target, width, subject->height, &image, error);
    ok = ok && scratch_save(&image, stage->target, error);
    image_free(&image);
    return ok;
}

static Path fade_path(const Stage *stage) { return scratch_path(&stage->folder, "fade.png"); }

static bool write_fade(const Stage *stage, Error *error) {
    const Subject *subject = &stage->subject;
    uint32_t end = subject->test->fade == FADE_RAMP ? subject->width - 1 : subject->width / 16 + 1;
    Image image = {0};
    bool ok = inputs_ramp(subject->width, subject->height, end, &image, error) &&
              scratch_save(&image, fade_path(stage), error);
    image_free(&image);
    return ok;
}

bool stage_create(const Subject *subject, Path folder, Stage *stage, Error *error) {
    *stage = (Stage){*subject, folder, scratch_path(&folder, "target.png")};
    Path outputs = scratch_path(&folder, "out");
    if (mkdir(folder.text, S_IRWXU) || mkdir(outputs.text, S_IRWXU))
        return FAIL(error, "cannot make %s: %s", outputs.text, strerror(errno));
    return write_inputs(stage, error) && (!subject->test->target || write_target(stage, error)) &&
           (!subject->test->fade || write_fade(stage, error));
}

void stage_arguments(const Stage *stage, Words *words) {
    const Subject *subject = &stage->subject;
    const Case *test = subject->test;
    for (uint32_t i = 0; i < file_count(subject); i++)
        words_add(words, "%s", nth_input(stage, i).text);
    if (subject->source == ALLRGB) words_add(words, "--allrgb=%u", colour_bits(subject));
    if (subject->source == BATCH)
        words_add(words, "--out-dir=%s/out", stage->folder.text);
    else
        words_add(words, "%s%s", test->sheet ? "--sheet=" : "", stage_output(stage).text);
    if (test->target && !subject->is_default)
        words_add(words, "--%s=%s", test->guides ? "guide" : "target", stage->target.text);
    if (test->fade && !subject->is_default) words_add(words, "--fade=%s", fade_path(stage).text);
    if (test->radius) {
        words_add(words, "--radius=%u", test->radius);
        words_add(words, "--iters=%u", test->iters);
    }
    if (subject->is_default && test->measure == COPYING) words_add(words, "--iters=0");
    if (subject->frames) {
        words_add(words, "--animate=/dev/null");
        words_add(words, "--motion=travel");
        words_add(words, "--frames=%u", subject->frames);
    }
    char word[32];
    int length = 0;
    for (const char *rest = subject->is_default ? "" : test->options;
         sscanf(rest, "%31s%n", word, &length) == 1; rest += length)
        words_add(words, "%s", word);
    words_add(words, "--json");
    words_add(words, "--quiet");
}
