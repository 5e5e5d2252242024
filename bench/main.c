// pixsort-bench: times kernels and whole commands, and scores results.
#include "bench/cases.h"
#include "bench/clips.h"
#include "bench/commands.h"
#include "bench/kernels.h"
#include "bench/retune.h"
#include "bench/trial.h"
#include "bench/vectors.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: pixsort-bench [OPTIONS] [IMAGE]               each back end, tile and kernel\n"
    "       pixsort-bench --cases LIST [PHOTOGRAPH...]    whole commands\n"
    "       pixsort-bench --against PIXSORT PHOTOGRAPH... the same, in turn with another release\n"
    "       pixsort-bench --clips FRAMES PHOTOGRAPH...    clips of them, beside frames sorted "
    "alone\n"
    "       pixsort-bench --vectors [TABLE...]            items of many channels\n"
    "       pixsort-bench --score IMAGE...                distances and DPQ16 of sorted images\n"
    "\n"
    "  --device INDEX  as pixsort --list-devices numbers them\n"
    "  --baseline CMD  also time CMD IN.png OUT.png R N cpu|gpu, by the sort_seconds it prints\n"
    "Kernels:\n"
    "  --noise SIDE    sort noise of this size (with no IMAGE: 4096 on a GPU, else 512)\n"
    "  --radius R      of the fixed-radius table (3)\n"
    "  --iters N       its passes (1000); 0 leaves that table out\n"
    "  --efforts N     how many of fast, normal and best the full sort's table has (2)\n"
    "  --quick         only the default back end and tile\n"
    "  --tune N=V,...  override numbers of src/lib/device/device.h\n"
    "Whole commands:\n"
    "  --cases LIST    names, wildcards, or this device's groups: figures, versus (the default)\n"
    "  --list          show the cases\n"
    "  --repeats N     timed runs of each, from 1 to 99, after one that fills the cache (3)\n"
    "  --shrink N      divide the sides of the inputs by N, for a quick try\n"
    "  --program PATH  the pixsort to time (this build's)\n";

enum {
    OPTION_NOISE,
    OPTION_DEVICE,
    OPTION_RADIUS,
    OPTION_ITERS,
    OPTION_EFFORTS,
    OPTION_REPEATS,
    OPTION_SHRINK,
    OPTION_CLIPS,
    OPTION_BASELINE,
    OPTION_TUNE,
    OPTION_CASES,
    OPTION_AGAINST,
    OPTION_PROGRAM,
    OPTION_QUICK,
    OPTION_LIST,
    OPTION_SCORE,
    OPTION_VECTORS,
    OPTION_HELP,
    OPTION_COUNT
};

typedef struct {
    bool given[OPTION_COUNT];
    KernelTables kernels;
    CommandTables commands;
    uint32_t frames;
} Request;

static bool parse_options(Request *request, int argc, char **argv) {
    static const struct option options[] = {{"noise", 1, 0, OPTION_NOISE},
                                            {"device", 1, 0, OPTION_DEVICE},
                                            {"radius", 1, 0, OPTION_RADIUS},
                                            {"iters", 1, 0, OPTION_ITERS},
                                            {"efforts", 1, 0, OPTION_EFFORTS},
                                            {"repeats", 1, 0, OPTION_REPEATS},
                                            {"shrink", 1, 0, OPTION_SHRINK},
                                            {"clips", 1, 0, OPTION_CLIPS},
                                            {"baseline", 1, 0, OPTION_BASELINE},
                                            {"tune", 1, 0, OPTION_TUNE},
                                            {"cases", 1, 0, OPTION_CASES},
                                            {"against", 1, 0, OPTION_AGAINST},
                                            {"program", 1, 0, OPTION_PROGRAM},
                                            {"quick", 0, 0, OPTION_QUICK},
                                            {"list", 0, 0, OPTION_LIST},
                                            {"score", 0, 0, OPTION_SCORE},
                                            {"vectors", 0, 0, OPTION_VECTORS},
                                            {"help", 0, 0, OPTION_HELP},
                                            {0}};
    KernelTables *kernels = &request->kernels;
    CommandTables *commands = &request->commands;
    uint32_t *numbers[OPTION_COUNT] = {
        [OPTION_NOISE] = &kernels->side,      [OPTION_DEVICE] = &commands->device,
        [OPTION_RADIUS] = &kernels->radius,   [OPTION_ITERS] = &kernels->iters,
        [OPTION_EFFORTS] = &kernels->efforts, [OPTION_REPEATS] = &commands->repeats,
        [OPTION_SHRINK] = &commands->shrink,  [OPTION_CLIPS] = &request->frames};
    const char **texts[OPTION_COUNT] = {[OPTION_BASELINE] = &commands->baseline,
                                        [OPTION_TUNE] = &kernels->tune,
                                        [OPTION_CASES] = &commands->cases,
                                        [OPTION_AGAINST] = &commands->against,
                                        [OPTION_PROGRAM] = &commands->program};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option >= OPTION_COUNT) return false;
        request->given[option] = true;
        if (texts[option]) *texts[option] = optarg;
        if (!numbers[option]) continue;
        char *end = NULL;
        *numbers[option] = (uint32_t)strtoul(optarg, &end, 10);
        if (end == optarg || *end) return false;
    }
    return true;
}

static bool times_commands(const Request *request) {
    return request->given[OPTION_CASES] || request->given[OPTION_AGAINST];
}

static bool parse(Request *request, int argc, char **argv) {
    if (!parse_options(request, argc, argv)) return false;
    const bool *given = request->given;
    KernelTables *kernels = &request->kernels;
    CommandTables *commands = &request->commands;
    commands->photographs = argv + optind;
    commands->photograph_count = (size_t)(argc - optind);
    commands->has_device = given[OPTION_DEVICE];
    kernels->quick = given[OPTION_QUICK];
    kernels->path = argv[optind];
    kernels->quick = given[OPTION_QUICK];
    kernels->baseline = commands->baseline;
    kernels->device.device = given[OPTION_DEVICE] ? PIXSORT_DEVICE_INDEX : PIXSORT_DEVICE_ANY;
    kernels->device.device_index = commands->device;

    bool for_kernels = given[OPTION_NOISE] || given[OPTION_RADIUS] || given[OPTION_ITERS] ||
                       given[OPTION_EFFORTS] || given[OPTION_QUICK] || given[OPTION_TUNE];
    bool for_commands = given[OPTION_REPEATS] || given[OPTION_SHRINK] || given[OPTION_PROGRAM];
    if (given[OPTION_SCORE]) return commands->photograph_count > 0;
    if (given[OPTION_VECTORS]) return !for_kernels && commands->repeats && commands->shrink;
    if (given[OPTION_CLIPS])
        return !for_kernels && commands->photograph_count && request->frames > 1 &&
               commands->shrink;
    if (times_commands(request))
        return !for_kernels && *commands->cases && commands->repeats &&
               commands->repeats <= MAX_REPEATS && commands->shrink;
    return !for_commands && commands->photograph_count <= 1 && kernels->radius &&
           kernels->radius <= PIXSORT_MAX_RADIUS && retune(&(Tuning){0}, kernels->tune);
}

static bool print_scores(char *const *paths, Error *error) {
    for (Score score; *paths; paths++) {
        if (!score_file(*paths, SIZE_MAX, &score, error)) return false;
        printf("%s: lab %.4f, rgb %.4f, DPQ16 %.4f\n", *paths, score.lab, score.rgb, score.dpq);
    }
    return true;
}

int main(int argc, char **argv) {
    Request request = {
        .kernels = {.radius = 3, .iters = 1000, .efforts = 2, .tune = ""},
        .commands = {.cases = "versus", .program = PIXSORT_PROGRAM, .repeats = 3, .shrink = 1}};
    if (!parse(&request, argc, argv)) {
        (void)fputs(USAGE, stderr);
        return 2;
    }
    Error error;
    bool ok = true;
    if (request.given[OPTION_HELP])
        (void)fputs(USAGE, stdout);
    else if (request.given[OPTION_LIST])
        cases_print();
    else if (request.given[OPTION_SCORE])
        ok = print_scores(request.commands.photographs, &error);
    else if (request.given[OPTION_CLIPS])
        ok = clips_print(&request.commands, &request.kernels.device, request.frames, &error);
    else if (request.given[OPTION_VECTORS])
        ok = vectors_print(&request.commands, &request.kernels.device, &error);
    else if (times_commands(&request))
        ok = commands_print(&request.commands, &error);
    else
        ok = kernels_print(&request.kernels, &error);
    if (!ok) (void)fprintf(stderr, "pixsort-bench: %s\n", error.message);
    return !ok;
}
