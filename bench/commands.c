#include "bench/commands.h"

#include "base/base.h"
#include "bench/trial.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SIDE = 8 };

static void print_number(double value, int decimals) {
    if (value > 0 && isfinite(value))
        printf(" %9.*f", decimals, value);
    else
        printf(" %9s", "-");
}

static void print_columns(const char *label, const Outcome *outcome, double peak_unit) {
    printf("  %-9s", label);
    print_number(outcome->cost.sort_seconds, 4);
    print_number(outcome->cost.whole_seconds, 3);
    print_number(outcome->cost.peak_bytes / peak_unit, peak_unit > 1 ? 0 : 2);
    print_number(outcome->score.lab, 4);
    print_number(outcome->score.rgb, 4);
    print_number(outcome->score.dpq, 4);
}

static void print_outcome(const char *label, const Outcome *outcome, const Trial *trial,
                          Measure measure, uint32_t base_side) {
    const Cost *own = &outcome->cost, *base = &outcome->base;
    double more_pixels = (double)trial->width * trial->height - (double)base_side * base_side;
    print_columns(label, outcome, 1 << 20);
    if (measure == NEW_SIZE)
        printf("  %.2f times a known size's %.3f s", own->whole_seconds / base->whole_seconds,
               base->whole_seconds);
    if (measure == GROWTH)
        printf("  %.2f times the %.4f s of sorting at %ux%u; whole, %.2f times",
               own->sort_seconds / base->sort_seconds, base->sort_seconds, base_side, base_side,
               own->whole_seconds / base->whole_seconds);
    if (measure == ADDED)
        printf("  %.2f times the default's %.4f s of sorting; whole, %.2f times",
               own->sort_seconds / base->sort_seconds, base->sort_seconds,
               own->whole_seconds / base->whole_seconds);
    if (measure == COPYING)
        printf("  %.2f times a copy's %.3f s; %.1f bytes a pixel in all",
               own->whole_seconds / base->whole_seconds, base->whole_seconds,
               own->peak_bytes / trial->width / trial->height);
    if (measure == FRAME_RATE)
        printf("  %.1f frames a second; %d frames take %.3f s and %.0f MiB",
               (MANY_FRAMES - FEW_FRAMES) / (own->whole_seconds - base->whole_seconds), FEW_FRAMES,
               base->whole_seconds, base->peak_bytes / (1 << 20));
    if (measure == MEMORY)
        printf("  %.1f bytes a pixel", (own->peak_bytes - base->peak_bytes) / more_pixels);
    if (measure == OPTIMUM) printf("  %.2f%% above the optimum", 100 * (outcome->over_optimum - 1));
    printf("\n");
}

static void print_ratios(const Outcome *own, const Outcome *other) {
    Outcome ratios = {.cost = {other->cost.sort_seconds / own->cost.sort_seconds,
                               other->cost.whole_seconds / own->cost.whole_seconds,
                               own->cost.peak_bytes / other->cost.peak_bytes},
                      .score = {own->score.lab / other->score.lab,
                                own->score.rgb / other->score.rgb,
                                own->score.dpq / other->score.dpq}};
    print_columns("ratio", &ratios, 1);
    printf("\n");
}

static const char *source_name(const Subject *subject) {
    if (subject->photograph) return subject->photograph;
    if (subject->source == DISC) return "disc";
    return subject->source & (ALL_COLOURS | ALLRGB) ? "all colours" : "noise";
}

static uint32_t shrunk(const CommandTables *tables, uint32_t side) {
    return side ? MAX(side / tables->shrink, LEAST_SIDE) : 0;
}

static bool print_trial(const CommandTables *tables, const Rig *rig, Subject subject,
                        Error *error) {
    const Case *test = subject.test;
    subject.width = shrunk(tables, test->width);
    subject.height = shrunk(tables, test->height);
    if (test->target && subject.source != NOISE)
        subject.target =
            tables->photographs[test->target == TARGET_ALIKE ? tables->photograph_count - 1 : 0];
    uint32_t base_side = shrunk(tables, test->base);
    Trial trial;
    if (!trial_run(rig, &subject, base_side, &trial, error)) return false;
    printf("%s: %s, %ux%u\n", test->name, source_name(&subject), trial.width, trial.height);
    print_outcome("this", &trial.programs[0], &trial, test->measure, base_side);
    if (tables->against) {
        print_outcome("other", &trial.programs[1], &trial, test->measure, base_side);
        print_ratios(&trial.programs[0], &trial.programs[1]);
    }
    if (trial.baseline.cost.sort_seconds > 0) {
        print_outcome("baseline", &trial.baseline, &trial, PLAIN, 0);
        print_ratios(&trial.programs[0], &trial.baseline);
    }
    (void)fflush(stdout);
    return true;
}

static bool print_case(const CommandTables *tables, const Rig *rig, const Case *test,
                       Error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < tables->photograph_count; i++)
        if (test->sources & (i ? OTHER_PHOTOS : FIRST_PHOTO))
            ok = print_trial(tables, rig,
                             (Subject){test, PHOTOS, .photograph = tables->photographs[i]}, error);
    Source made = test->sources & ~(unsigned)PHOTOS;
    return ok && (!made || print_trial(tables, rig, (Subject){test, .source = made}, error));
}

// The program lists them, since a runtime loaded here would keep a GPU awake, and would count in
// the peak memory of each child.
static bool choose_device(const CommandTables *tables, Rig *rig, Error *error) {
    Words words = {0};
    words_add(&words, "%s", tables->program);
    words_add(&words, "--list-devices");
    Process process;
    if (!process_run(&words, NULL, &process, error)) return false;
    const char *chosen = NULL;
    char *rest = NULL;
    uint32_t index = 0;
    for (char *line = strtok_r(process.output, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest), index++) {
        bool gpu = strstr(line, ": gpu, ");
        if (tables->has_device ? index != tables->device : chosen && (rig->on_gpu || !gpu))
            continue;
        chosen = line;
        rig->device = index;
        rig->on_gpu = gpu;
    }
    if (!chosen) return FAIL(error, "there is no such device; see pixsort --list-devices");
    printf("device %s\n", chosen);
    return true;
}

static size_t photographs_needed(const Case *test) {
    if (test->sources & PHOTOS) return test->target ? 2 : 1;
    return test->target == TARGET_AS_GIVEN;
}

// Finds every fault in the list before anything is run.
static bool choose_cases(const CommandTables *tables, bool on_gpu, bool *chosen, Error *error) {
    for (const char *rest = tables->cases; *rest; rest += strspn(rest, ", ")) {
        char pattern[64];
        size_t length = strcspn(rest, ", "), matches = 0;
        (void)snprintf(pattern, sizeof pattern, "%.*s", (int)length, rest);
        rest += length;
        for (size_t i = 0; i < CASE_COUNT; i++) {
            if (!case_matches(&CASES[i], pattern, on_gpu)) continue;
            size_t needed = photographs_needed(&CASES[i]);
            if (tables->photograph_count < needed)
                return FAIL(error, "the case %s needs %s; name some after the options",
                            CASES[i].name, needed > 1 ? "two photographs" : "a photograph");
            chosen[i] = true;
            matches++;
        }
        if (!matches) return FAIL(error, "there is no case called '%s'; see --list", pattern);
    }
    return true;
}

static bool check_photographs(const CommandTables *tables, Error *error) {
    Score score;
    for (size_t i = 0; i < tables->photograph_count; i++)
        if (!score_file(tables->photographs[i], 0, &score, error)) return false;
    return true;
}

static bool print_cases(const CommandTables *tables, const Rig *rig, const bool *chosen,
                        Error *error) {
    printf("this: %s\n", tables->program);
    if (tables->against) printf("other: %s\n", tables->against);
    printf("medians of %u; a ratio is the other's time over this one's, else this over the other\n"
           "\n%11s %9s %9s %9s %9s %9s %9s\n",
           tables->repeats, "", "sort s", "whole s", "peak MiB", "lab", "rgb", "DPQ16");
    (void)fflush(stdout);
    bool ok = true;
    for (size_t i = 0; ok && i < CASE_COUNT; i++)
        ok = !chosen[i] || print_case(tables, rig, &CASES[i], error);
    return ok;
}

bool commands_print(const CommandTables *tables, Error *error) {
    Rig rig = {{tables->program, tables->against}, tables->baseline, .repeats = tables->repeats};
    bool *chosen = allocate(CASE_COUNT, sizeof *chosen, error);
    bool ok = chosen && choose_device(tables, &rig, error) &&
              choose_cases(tables, rig.on_gpu, chosen, error) && check_photographs(tables, error) &&
              print_cases(tables, &rig, chosen, error);
    free(chosen);
    return ok;
}
