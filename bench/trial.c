#include "bench/trial.h"

#include "bench/baseline.h"

#include <stdlib.h>

enum { DPQ_PIXELS = 256 * 256 };

typedef struct {
    double sort[MAX_REPEATS], whole[MAX_REPEATS], peak[MAX_REPEATS];
} Samples;

typedef struct {
    const Rig *rig;
    Path folder;
    Stage stage, base;
    bool has_base;
    size_t programs;
    Samples samples[MAX_PROGRAMS], base_samples[MAX_PROGRAMS];
} Runs;

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static Cost cost_of(Samples *samples, size_t count) {
    return (Cost){median(samples->sort, count), median(samples->whole, count),
                  median(samples->peak, count)};
}

static bool run_once(const Runs *runs, size_t program, const Stage *stage, Samples *samples,
                     uint32_t repeat, Error *error) {
    const Rig *rig = runs->rig;
    Measure measure = stage->subject.test->measure;
    bool own_cache = measure == COLD || measure == NEW_SIZE;
    Path cache = scratch_path(&runs->folder, "cache-%zu", program);
    if (measure == COLD) scratch_close(&cache);
    Words words = {0};
    words_add(&words, "%s", rig->programs[program]);
    stage_arguments(stage, &words);
    // A copy would open a device that was named, and so flatter what is set beside it.
    if (measure != COPYING) words_add(&words, "--device=%u", rig->device);
    Process process;
    if (!process_run(&words, own_cache ? cache.text : NULL, &process, error)) return false;
    samples->sort[repeat] = process.sort_seconds;
    samples->whole[repeat] = process.whole_seconds;
    samples->peak[repeat] = process.peak_bytes;
    return true;
}

// With `outcomes`, it scores each result before the next program writes over it.
static bool run_round(Runs *runs, uint32_t repeat, bool base_only, Outcome *outcomes,
                      Error *error) {
    const Stage *stage = &runs->stage;
    Path output = stage_output(stage);
    bool ok = true;
    for (size_t i = 0; ok && i < runs->programs; i++) {
        ok = (!runs->has_base ||
              run_once(runs, i, &runs->base, &runs->base_samples[i], repeat, error)) &&
             (base_only || run_once(runs, i, stage, &runs->samples[i], repeat, error));
        if (!ok || !outcomes) continue;
        ok =
            score_file(output.text, DPQ_PIXELS, &outcomes[i].score, error) &&
            (stage->subject.test->measure != OPTIMUM ||
             score_against_best(output.text, stage->target.text, &outcomes[i].over_optimum, error));
    }
    return ok;
}

static bool run_baseline(const Runs *runs, Outcome *outcome, Error *error) {
    const Case *test = runs->stage.subject.test;
    Path input = stage_input(&runs->stage), output = stage_output(&runs->stage);
    Process process;
    if (!baseline_run_files(runs->rig->baseline, input.text, output.text, test->radius, test->iters,
                            runs->rig->on_gpu, &process, error))
        return false;
    outcome->cost.sort_seconds = process.sort_seconds;
    return score_file(output.text, DPQ_PIXELS, &outcome->score, error);
}

static bool run_all(Runs *runs, Subject subject, uint32_t base_side, Trial *trial, Error *error) {
    const Case *test = subject.test;
    uint32_t repeats = runs->rig->repeats;
    bool new_size = test->measure == NEW_SIZE;
    Subject base = subject;
    if (base_side) base.width = base.height = base_side;
    base.is_default = test->measure == ADDED || test->measure == COPYING;
    if (test->measure == FRAME_RATE) base.frames = FEW_FRAMES, subject.frames = MANY_FRAMES;
    runs->has_base = base.frames || base_side || new_size || base.is_default;
    bool ok = (!runs->has_base ||
               stage_create(&base, scratch_path(&runs->folder, "base"), &runs->base, error)) &&
              stage_create(&subject, scratch_path(&runs->folder, "own"), &runs->stage, error);
    // A first round fills the kernel cache, and its times are written over.
    ok = ok && (test->measure == COLD || run_round(runs, 0, new_size, NULL, error));
    for (uint32_t repeat = 0; ok && repeat < repeats; repeat++) {
        if (new_size) {
            subject.width++;
            ok = stage_create(&subject, scratch_path(&runs->folder, "%u", repeat), &runs->stage,
                              error);
        }
        ok = ok &&
             run_round(runs, repeat, false, repeat + 1 == repeats ? trial->programs : NULL, error);
    }
    if (!ok) return false;
    trial->width = runs->stage.subject.width;
    trial->height = runs->stage.subject.height;
    for (size_t i = 0; i < runs->programs; i++) {
        trial->programs[i].cost = cost_of(&runs->samples[i], repeats);
        trial->programs[i].base = cost_of(&runs->base_samples[i], repeats);
    }
    return !runs->rig->baseline || !test->radius || test->measure != PLAIN ||
           run_baseline(runs, &trial->baseline, error);
}

bool trial_run(const Rig *rig, const Subject *subject, uint32_t base_side, Trial *trial,
               Error *error) {
    Runs runs = {.rig = rig, .programs = rig->programs[1] ? 2 : 1};
    *trial = (Trial){0};
    if (!scratch_open(&runs.folder, error)) return false;
    bool ok = run_all(&runs, *subject, base_side, trial, error);
    scratch_close(&runs.folder);
    return ok;
}
