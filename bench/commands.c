// Tables of what whole pixsort commands cost, and how well they sort. The programs take turns.
#include "bench/cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SIDE = 8, DPQ_PIXELS = 256 * 256, PROGRAMS = 2 };

// Each repeat's figures.
typedef struct {
    double sort_seconds[MAX_REPEATS], whole_seconds[MAX_REPEATS], peak_bytes[MAX_REPEATS];
} Samples;

// Their medians.
typedef struct {
    double sort_seconds, whole_seconds, peak_bytes;
} Cost;

typedef struct {
    Samples own, base;
    Score score;
    double over_optimum;
} Outcome;

// One input of one case, for --program and --against.
typedef struct {
    const Request *request;
    bool on_gpu;
    const Case *test;
    Path folder;
    Stage own, base; // the latter is what the case sets beside its own, or zeroed
    Outcome outcomes[PROGRAMS];
} Comparison;

static int compare_numbers(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_numbers);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static Cost cost_of(Samples samples, size_t count) {
    return (Cost){median(samples.sort_seconds, count), median(samples.whole_seconds, count),
                  median(samples.peak_bytes, count)};
}

// Left to itself, pixsort would keep a small case from the GPU.
static const char *device_word(const Request *request, bool on_gpu) {
    return request->device ? request->device : on_gpu ? "gpu" : NULL;
}

static bool run_once(const Comparison *work, size_t program, const Stage *stage, Samples *samples,
                     uint32_t repeat, Error *error) {
    Measure measure = work->test->measure;
    bool own_cache = measure == COLD || measure == NEW_SIZE;
    Path cache = path_in(&work->folder, "cache-%zu", program);
    if (measure == COLD) scratch_close(&cache);
    Words words = {0};
    words_add(&words, "%s", program ? work->request->against : work->request->program);
    stage_arguments(stage, &words);
    const char *device = device_word(work->request, work->on_gpu && !work->test->chooses);
    // In 1.1.0 a copy opens a device that is named, which would flatter what is set beside it.
    if (device && measure != COPYING) words_add(&words, "--device=%s", device);
    Process process;
    if (!process_run(&words, own_cache ? cache.text : NULL, &process, error)) return false;
    samples->sort_seconds[repeat] = process_field(&process, "sort_seconds");
    samples->whole_seconds[repeat] = process.whole_seconds;
    samples->peak_bytes[repeat] = process.peak_bytes;
    return true;
}

static bool score_output(const Stage *stage, Outcome *outcome, Error *error) {
    return score_file(stage->output.text, DPQ_PIXELS, &outcome->score, error) &&
           (stage->subject.test->measure != OPTIMUM ||
            score_against_best(stage->output.text, stage->target.text, &outcome->over_optimum,
                               error));
}

// Round 0 only fills the kernel cache. The last scores each result before it is written over.
static bool run_round(Comparison *work, uint32_t round, Error *error) {
    uint32_t repeat = MAX(round, 1) - 1;
    bool runs_own = round || work->test->measure != NEW_SIZE, ok = true;
    for (size_t i = 0; ok && i < (work->request->against ? PROGRAMS : 1); i++) {
        Outcome *outcome = &work->outcomes[i];
        ok = (!work->base.subject.test ||
              run_once(work, i, &work->base, &outcome->base, repeat, error)) &&
             (!runs_own || run_once(work, i, &work->own, &outcome->own, repeat, error)) &&
             (round < work->request->repeats || score_output(&work->own, outcome, error));
    }
    return ok;
}

static uint32_t shrunk(const Request *request, uint32_t side) {
    return side ? MAX(side / request->shrink, LEAST_SIDE) : 0;
}

static bool run_rounds(Comparison *work, Subject subject, Error *error) {
    const char *program = work->request->program;
    const Measure measure = work->test->measure;
    Subject base = subject;
    if (work->test->base) base.width = base.height = shrunk(work->request, work->test->base);
    base.is_default = measure == ADDED || measure == COPYING;
    base.is_alone = measure == CORES;
    if (measure == FRAME_RATE) base.frames = FEW_FRAMES, subject.frames = MANY_FRAMES;
    bool has_base =
        work->test->base || base.is_default || base.is_alone || base.frames || measure == NEW_SIZE;
    bool ok = (!has_base ||
               stage_create(program, &base, path_in(&work->folder, "base"), &work->base, error)) &&
              stage_create(program, &subject, path_in(&work->folder, "own"), &work->own, error);
    for (uint32_t round = measure == COLD; ok && round <= work->request->repeats; round++) {
        if (measure == NEW_SIZE && round) {
            subject.width++;
            ok = stage_create(program, &subject, path_in(&work->folder, "%u", round), &work->own,
                              error);
        }
        ok = ok && run_round(work, round, error);
    }
    return ok;
}

static void print_number(double value, int decimals) {
    if (value > 0 && isfinite(value))
        printf(" %9.*f", decimals, value);
    else
        printf(" %9s", "-");
}

static void print_columns(const char *label, Cost cost, Score score, double peak_unit) {
    printf("  %-9s", label);
    print_number(cost.sort_seconds, 4);
    print_number(cost.whole_seconds, 3);
    print_number(cost.peak_bytes / peak_unit, peak_unit > 1 ? 0 : 2);
    print_number(score.lab, 4);
    print_number(score.rgb, 4);
    print_number(score.dpq, 4);
}

static void print_outcome(const Comparison *work, const char *label, const Outcome *outcome) {
    const Cost own = cost_of(outcome->own, work->request->repeats),
               base = cost_of(outcome->base, work->request->repeats);
    const double pixels = (double)work->own.subject.width * work->own.subject.height;
    const uint32_t side = work->base.subject.width;
    print_columns(label, own, outcome->score, 1 << 20);
    switch (work->test->measure) {
    case NEW_SIZE:
        printf("  %.2f times a known size's %.3f s", own.whole_seconds / base.whole_seconds,
               base.whole_seconds);
        break;
    case GROWTH:
        printf("  %.2f times the %.4f s of sorting at %ux%u; whole, %.2f times",
               own.sort_seconds / base.sort_seconds, base.sort_seconds, side, side,
               own.whole_seconds / base.whole_seconds);
        break;
    case ADDED:
        printf("  %.2f times the default's %.4f s of sorting; whole, %.2f times",
               own.sort_seconds / base.sort_seconds, base.sort_seconds,
               own.whole_seconds / base.whole_seconds);
        break;
    case CORES:
        printf("  %.2f times as fast as one thread's %.4f s of sorting; whole, %.2f times",
               base.sort_seconds / own.sort_seconds, base.sort_seconds,
               base.whole_seconds / own.whole_seconds);
        break;
    case COPYING:
        printf("  %.2f times a copy's %.3f s; %.1f bytes a pixel in all",
               own.whole_seconds / base.whole_seconds, base.whole_seconds, own.peak_bytes / pixels);
        break;
    case FRAME_RATE:
        printf("  %.1f frames a second; %d frames take %.3f s and %.0f MiB",
               (MANY_FRAMES - FEW_FRAMES) / (own.whole_seconds - base.whole_seconds), FEW_FRAMES,
               base.whole_seconds, base.peak_bytes / (1 << 20));
        break;
    case MEMORY:
        printf("  %.1f bytes a pixel",
               (own.peak_bytes - base.peak_bytes) / (pixels - (double)side * side));
        break;
    case OPTIMUM:
        printf("  %.2f%% above the optimum", 100 * (outcome->over_optimum - 1));
        break;
    default:
        break;
    }
    printf("\n");
}

static void print_rival(const Comparison *work, const char *label, const Outcome *rival) {
    const Cost own = cost_of(work->outcomes->own, work->request->repeats),
               other = cost_of(rival->own, work->request->repeats);
    const Score *mine = &work->outcomes->score, *theirs = &rival->score;
    print_outcome(work, label, rival);
    print_columns(
        "ratio",
        (Cost){other.sort_seconds / own.sort_seconds, other.whole_seconds / own.whole_seconds,
               own.peak_bytes / other.peak_bytes},
        (Score){mine->lab / theirs->lab, mine->rgb / theirs->rgb, mine->dpq / theirs->dpq}, 1);
    printf("\n");
}

// It is run once, and has no whole time or peak.
static bool print_baseline(const Comparison *work, Error *error) {
    Outcome outcome = {0};
    double seconds = 0;
    if (!baseline_run(work->request->baseline, work->own.input, work->own.output,
                      work->test->radius, work->test->iters, work->on_gpu, &seconds, error) ||
        !score_output(&work->own, &outcome, error))
        return false;
    for (size_t i = 0; i < MAX_REPEATS; i++) outcome.own.sort_seconds[i] = seconds;
    print_rival(work, "baseline", &outcome);
    return true;
}

static const char *source_name(const Subject *subject) {
    if (subject->photograph) return subject->photograph;
    if (subject->source == DISC) return "disc";
    return subject->source & (ALL_COLOURS | ALLRGB) ? "all colours" : "noise";
}

static bool print_comparison(const Request *request, bool on_gpu, Subject subject, Error *error) {
    const Case *test = subject.test;
    subject.width = shrunk(request, test->width);
    subject.height = shrunk(request, test->height);
    if (test->target && subject.source != NOISE)
        subject.target = request->files[test->target == TARGET_ALIKE ? request->file_count - 1 : 0];
    Comparison work = {request, on_gpu, .test = test};
    if (!scratch_open(&work.folder, error)) return false;
    bool ok = run_rounds(&work, subject, error);
    if (ok) {
        printf("%s: %s, %ux%u\n", test->name, source_name(&subject), work.own.subject.width,
               work.own.subject.height);
        print_outcome(&work, "this", &work.outcomes[0]);
        if (request->against) print_rival(&work, "other", &work.outcomes[1]);
        if (request->baseline && test->radius && test->measure == PLAIN)
            ok = print_baseline(&work, error);
        (void)fflush(stdout);
    }
    scratch_close(&work.folder);
    return ok;
}

static bool print_case(const Request *request, bool on_gpu, const Case *test, Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < request->file_count; i++)
        if (test->sources & (i ? OTHER_PHOTOS : FIRST_PHOTO))
            ok = print_comparison(request, on_gpu,
                                  (Subject){test, PHOTOS, .photograph = request->files[i]}, error);
    Source made = test->sources & ~(unsigned)PHOTOS;
    return ok &&
           (!made || print_comparison(request, on_gpu, (Subject){test, .source = made}, error));
}

pixsort_settings request_settings(const Request *request) {
    pixsort_settings settings = {.size = sizeof settings};
    pixsort_recipe *recipe = NULL;
    if (!pixsort_recipe_create(NULL, &recipe, NULL) &&
        !pixsort_recipe_set(recipe, "device", request->device, NULL))
        pixsort_recipe_settings(recipe, &settings);
    pixsort_recipe_free(recipe);
    return settings;
}

// The program lists them, since a runtime loaded here would keep a GPU awake, and would count in
// the peak memory of each child.
static bool find_kind(const Request *request, bool *on_gpu, Error *error) {
    Words words = {0};
    words_add(&words, "%s", request->program);
    words_add(&words, "--list-devices");
    Process process;
    if (!process_run(&words, NULL, &process, error)) return false;
    printf("devices:\n%s", process.output);
    pixsort_settings wanted = request_settings(request);
    *on_gpu = wanted.device != PIXSORT_DEVICE_CPU && wanted.device != PIXSORT_DEVICE_BUILTIN &&
              strstr(process.output, ": gpu, ");
    if (wanted.device != PIXSORT_DEVICE_INDEX) return true;
    char *rest = NULL, *line = strtok_r(process.output, "\n", &rest);
    for (uint32_t i = 0; line && i < wanted.device_index; i++) line = strtok_r(NULL, "\n", &rest);
    if (!line) return FAIL(error, "there is no such device; see pixsort --list-devices");
    *on_gpu = strstr(line, ": gpu, ");
    return true;
}

static size_t photographs_needed(const Case *test) {
    if (test->sources & PHOTOS) return test->target ? 2 : 1;
    return test->target == TARGET_AS_GIVEN;
}

// Finds every fault in the list before anything is run.
static bool choose_cases(const Request *request, bool on_gpu, bool *chosen, Error *error) {
    for (const char *rest = request->cases; *rest; rest += strspn(rest, ", ")) {
        char pattern[64];
        size_t length = strcspn(rest, ", "), matches = 0;
        (void)snprintf(pattern, sizeof pattern, "%.*s", (int)length, rest);
        rest += length;
        for (size_t i = 0; i < CASE_COUNT; i++) {
            if (!case_matches(&CASES[i], pattern, on_gpu)) continue;
            size_t needed = photographs_needed(&CASES[i]);
            if (request->file_count < needed)
                return FAIL(error, "the case %s needs %s; name some after the options",
                            CASES[i].name, needed > 1 ? "two photographs" : "a photograph");
            chosen[i] = true;
            matches++;
        }
        if (!matches) return FAIL(error, "there is no case called '%s'; see --list", pattern);
    }
    return true;
}

static bool check_photographs(const Request *request, Error *error) {
    Score score;
    for (size_t i = 0; i < request->file_count; i++)
        if (!score_file(request->files[i], 0, &score, error)) return false;
    return true;
}

static bool print_cases(const Request *request, bool on_gpu, const bool *chosen, Error *error) {
    printf("this: %s\n", request->program);
    if (request->against) printf("other: %s\n", request->against);
    printf("medians of %u; a ratio is the other's time over this one's, else this over the other\n"
           "\n%11s %9s %9s %9s %9s %9s %9s\n",
           request->repeats, "", "sort s", "whole s", "peak MiB", "lab", "rgb", "DPQ16");
    (void)fflush(stdout);
    bool ok = true;
    for (size_t i = 0; ok && i < CASE_COUNT; i++)
        ok = !chosen[i] || print_case(request, on_gpu, &CASES[i], error);
    return ok;
}

bool commands_print(const Request *request, Error *error) {
    bool on_gpu = false;
    bool *chosen = allocate(CASE_COUNT, sizeof *chosen, error);
    bool ok = chosen && find_kind(request, &on_gpu, error) &&
              choose_cases(request, on_gpu, chosen, error) && check_photographs(request, error) &&
              print_cases(request, on_gpu, chosen, error);
    free(chosen);
    return ok;
}

// The time is the least of the repeats.
static bool print_table(const Request *request, const char *device, const char *path,
                        const char *name, const Path *folder, Error *error) {
    Words words = {0};
    words_add(&words, "%s", request->program);
    words_add(&words, "%s", path);
    words_add(&words, "%s/grid.npy", folder->text);
    if (device) words_add(&words, "--device=%s", device);
    words_split(&words, "--json --quiet");
    Process process;
    double seconds = INFINITY;
    for (uint32_t i = 0; i < request->repeats; i++) {
        if (!process_run(&words, NULL, &process, error)) return false;
        seconds = fmin(seconds, process_field(&process, "sort_seconds"));
    }
    printf("%9.0f %8.0f %8.0f %8.3f %10.5g  %s\n", process_field(&process, "items"),
           process_field(&process, "channels"), process_field(&process, "passes"), seconds,
           process_field(&process, "distance_after"), name);
    (void)fflush(stdout);
    return true;
}

// A row for each file or, with none, for tables of noise, which --shrink shortens by its square.
bool vectors_print(const Request *request, Error *error) {
    static const struct {
        uint32_t items, channels;
    } made[] = {{1024, 784}, {10000, 50}, {65536, 12}, {1000000, 14}};
    Path folder;
    bool on_gpu = false;
    if (!find_kind(request, &on_gpu, error) || !scratch_open(&folder, error)) return false;
    const char *device = device_word(request, on_gpu);
    printf("    items channels   passes   sort s   distance\n");
    bool ok = true;
    for (char *const *file = request->files; ok && *file; file++)
        ok = print_table(request, device, *file, *file, &folder, error);
    Path noise = path_in(&folder, "noise.npy");
    for (size_t i = 0; ok && !request->file_count && i < COUNT_OF(made); i++) {
        size_t items = divide_up(made[i].items, (uint64_t)request->shrink * request->shrink);
        ok = inputs_save_table(items, made[i].channels, noise, error) &&
             print_table(request, device, noise.text, "noise", &folder, error);
    }
    scratch_close(&folder);
    return ok;
}
