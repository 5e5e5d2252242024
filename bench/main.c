// pixsort-bench: times kernels and whole commands, and scores results.
#include "bench/cases.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char USAGE[] =
    "usage: pixsort-bench [OPTIONS] [IMAGE]               each back end, tile and kernel\n"
    "       pixsort-bench --cases LIST [PHOTOGRAPH...]    whole commands\n"
    "       pixsort-bench --against PIXSORT PHOTOGRAPH... the same, in turn with another release\n"
    "       pixsort-bench --clips FRAMES PHOTOGRAPH...    clips of them, beside frames sorted "
    "alone\n"
    "       pixsort-bench --rates FRAMES PHOTOGRAPH...    frames a second, of clips held in "
    "memory\n"
    "       pixsort-bench --vectors [TABLE...]            items of many channels\n"
    "       pixsort-bench --score IMAGE...                distances and DPQ16 of sorted images\n"
    "\n"
    "  --device D      as pixsort takes it; with cpu, an older release uses OpenCL. The default\n"
    "                  is a GPU if there is one, but square-* and hd-clip leave pixsort to choose\n"
    "  --baseline CMD  also time CMD IN.png OUT.png R N cpu|gpu, by the sort_seconds it prints\n"
    "Kernels:\n"
    "  --noise SIDE    sort noise of this size (with no IMAGE: 4096 on a GPU, else 512)\n"
    "  --radius R      of the fixed-radius table (3)\n"
    "  --iters N       its passes (1000); 0 leaves that table out\n"
    "  --efforts N     how many of fast, normal and best the full sort's table has (2)\n"
    "  --quick         only the default back end and tile\n"
    "  --tune N=V,...  override numbers of Tuning, in src/lib/device/device.h\n"
    "Whole commands:\n"
    "  --cases LIST    names, wildcards, or this device's groups: figures, versus (the default)\n"
    "  --list          show the cases\n"
    "  --repeats N     timed runs of each, from 1 to 99, after one that fills the cache (3)\n"
    "  --shrink N      divide the sides of the inputs by N, for a quick try\n"
    "  --program PATH  the pixsort to time (this build's)\n";

// What is printed. Some options choose that, and the others each suit only some choices.
enum { KERNELS = 1, COMMANDS = 2, VECTORS = 4, CLIPS = 8, RATES = 16, SCORES = 32, LIST = 64 };
enum { HELP = 128, ANY = 2 * HELP - 1 };

typedef struct {
    const char *name;
    unsigned chooses, suits;
    uint32_t *number;
    const char **text;
    bool *given;
} Option;

static bool take(const Option *option, const char *value) {
    if (option->given) *option->given = true;
    if (option->text) *option->text = value;
    if (!option->number) return true;
    char *end = NULL;
    *option->number = (uint32_t)strtoul(value, &end, 10);
    return end != value && !*end;
}

// Returns what to print, or 0 for bad usage.
static unsigned parse(Request *request, int argc, char **argv) {
    const Option options[] = {
        {"cases", COMMANDS, COMMANDS, .text = &request->cases},
        {"against", COMMANDS, COMMANDS, .text = &request->against},
        {"clips", CLIPS, CLIPS, .number = &request->clips},
        {"rates", RATES, RATES, .number = &request->rates},
        {"vectors", VECTORS, .suits = VECTORS},
        {"score", SCORES, .suits = SCORES},
        {"list", LIST, .suits = LIST},
        {"help", HELP, .suits = HELP},
        {"device", 0, ANY, .text = &request->device},
        {"baseline", 0, KERNELS | COMMANDS, .text = &request->baseline},
        {"noise", 0, KERNELS, .number = &request->noise},
        {"radius", 0, KERNELS, .number = &request->radius},
        {"iters", 0, KERNELS, .number = &request->iters},
        {"efforts", 0, KERNELS, .number = &request->efforts},
        {"quick", 0, KERNELS, .given = &request->quick},
        {"tune", 0, KERNELS, .text = &request->tune},
        {"repeats", 0, COMMANDS | VECTORS, .number = &request->repeats},
        {"shrink", 0, COMMANDS | VECTORS | CLIPS | RATES, .number = &request->shrink},
        {"program", 0, COMMANDS | VECTORS, .text = &request->program},
    };
    struct option names[COUNT_OF(options) + 1] = {{0}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        names[i] =
            (struct option){options[i].name, options[i].number || options[i].text, NULL, (int)i};
    unsigned chosen = KERNELS, suited = ANY;
    for (int i; (i = getopt_long(argc, argv, "", names, NULL)) != -1;) {
        if (i == '?' || !take(&options[i], optarg)) return 0;
        if (options[i].chooses) chosen = options[i].chooses;
        suited &= options[i].suits;
    }
    request->files = argv + optind;
    request->file_count = (size_t)(argc - optind);
    return chosen & suited;
}

static bool is_valid(const Request *request, unsigned chosen) {
    if (request->device && request_settings(request).device == PIXSORT_DEVICE_ANY) return false;
    if (chosen == KERNELS)
        return request->file_count <= 1 && request->radius &&
               request->radius <= PIXSORT_MAX_RADIUS && kernels_can_tune(request->tune);
    return chosen && *request->cases && request->repeats && request->repeats <= MAX_REPEATS &&
           request->shrink && (chosen != CLIPS || request->clips > 1) &&
           (chosen != RATES || request->rates > 1) &&
           (request->file_count || !(chosen & (CLIPS | RATES | SCORES)));
}

static bool print_scores(char *const *paths, Error *error) {
    for (Score score; *paths; paths++) {
        if (!score_file(*paths, SIZE_MAX, &score, error)) return false;
        printf("%s: lab %.4f, rgb %.4f, DPQ16 %.4f\n", *paths, score.lab, score.rgb, score.dpq);
    }
    return true;
}

int main(int argc, char **argv) {
    Request request = {.cases = "versus",
                       .program = PIXSORT_PROGRAM,
                       .tune = "",
                       .radius = 3,
                       .iters = 1000,
                       .efforts = 2,
                       .repeats = 3,
                       .shrink = 1};
    unsigned chosen = parse(&request, argc, argv);
    if (!is_valid(&request, chosen)) {
        (void)fputs(USAGE, stderr);
        return 2;
    }
    Error error;
    bool ok = true;
    if (chosen == HELP) (void)fputs(USAGE, stdout);
    if (chosen == LIST) cases_print();
    if (chosen == SCORES) ok = print_scores(request.files, &error);
    if (chosen == CLIPS) ok = clips_print(&request, &error);
    if (chosen == RATES) ok = rates_print(&request, &error);
    if (chosen == VECTORS) ok = vectors_print(&request, &error);
    if (chosen == COMMANDS) ok = commands_print(&request, &error);
    if (chosen == KERNELS) ok = kernels_print(&request, &error);
    if (!ok) (void)fprintf(stderr, "pixsort-bench: %s\n", error.message);
    return !ok;
}
