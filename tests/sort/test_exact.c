// Every kernel, and the whole sort, against the reference: test_exact SHAPE.
//
// Each row of BUILDS is one program, and is run on every scene. Builds are what costs time, so the
// rows cover pairs of settings and not their whole product.
#include "check.h"
#include "device.h"
#include "scene.h"
#include "twin.h"

#include <stdio.h>

typedef enum { VECTOR = 1, SCALAR = 2, EMULATED = 4, KHR = 8, PTX = 16 } ShapeBit;
enum { NATIVE = KHR | PTX, ALL = VECTOR | SCALAR | EMULATED | NATIVE };

typedef struct {
    const char *name;
    ShapeBit bit;
    Subgroups backend;
    OclKind tuned_for;
} Shape;

static const Shape SHAPES[] = {
    {"vector", VECTOR, SUBGROUPS_OFF, OCL_CPU},
    {"scalar", SCALAR, SUBGROUPS_OFF, OCL_GPU},
    {"emulated", EMULATED, SUBGROUPS_EMULATED, OCL_GPU},
    {"khr", KHR, SUBGROUPS_KHR, OCL_GPU},
    {"ptx", PTX, SUBGROUPS_PTX, OCL_GPU},
};

typedef enum { DISC, BOXES, TARGET } Family;

typedef struct {
    unsigned shapes, small_shapes; // those that run it, in a whole run and in a small one
    Family family;
    uint32_t radius, tile, columns; // no columns: as tuned
    bool wrap, reach, solo, fused;
    bool sized; // built for one size, so it is run on one scene
} Build;

static const Build BUILDS[] = {
    {ALL, ALL, DISC, .radius = 3, .fused = true},
    {ALL, VECTOR, DISC, .radius = 3, .fused = true, .sized = true, .tile = 8},
    {ALL, ALL, DISC, .radius = 2, .wrap = true, .reach = true, .columns = 1, .tile = 16},
    {ALL, SCALAR, DISC, .radius = 1, .fused = true, .reach = true, .columns = 4, .tile = 32},
    {VECTOR | SCALAR | PTX, 0, DISC, .radius = 6, .columns = 2, .tile = 8},
    {NATIVE, 0, DISC, .radius = 5, .fused = true, .columns = 1},
    {SCALAR | PTX, 0, DISC, .radius = 4, .wrap = true, .columns = 4, .sized = true},
    {VECTOR | SCALAR | PTX, VECTOR, DISC, .radius = 3, .solo = true, .sized = true},
    {VECTOR | SCALAR | NATIVE, SCALAR, DISC, .radius = 2, .solo = true, .wrap = true,
     .reach = true},
    {ALL, ALL, BOXES, .tile = 8},
    {ALL, VECTOR | SCALAR, BOXES, .wrap = true, .reach = true},
    {VECTOR | SCALAR | PTX, SCALAR, BOXES, .solo = true, .tile = 16},
    {VECTOR | PTX, 0, BOXES, .solo = true, .wrap = true, .reach = true, .tile = 32},
    {ALL, VECTOR | SCALAR, TARGET, .reach = true},
    {VECTOR | SCALAR | PTX, 0, TARGET, .solo = true},
};

// The last is past the widest tile, and makes far passes use their longest runs.
static const Recipe SCENES[] = {
    {1, 1, PAINT_NOISE, COVER_ALL, 1},          {2, 1, PAINT_NOISE, COVER_ALL, 2},
    {2, 2, PAINT_NOISE, COVER_ALL, 3},          {3, 5, PAINT_NOISE, COVER_ALL, 4},
    {1, 77, PAINT_NOISE, COVER_ALL, 5},         {131, 1, PAINT_GREYS, COVER_ALL, 6},
    {2, 45, PAINT_NOISE, COVER_HOLES, 7},       {9, 7, PAINT_NOISE, COVER_NONE, 8},
    {32, 32, PAINT_EXTREMES, COVER_ALL, 9},     {37, 23, PAINT_NOISE, COVER_ALL, 10},
    {31, 33, PAINT_PHOTO, COVER_HOLES, 11},     {41, 39, PAINT_NOISE, COVER_SOFT_DISC, 12},
    {64, 9, PAINT_TWO_COLOURS, COVER_PINS, 13}, {17, 19, PAINT_NOISE, COVER_TRANSLUCENT, 14},
    {50, 41, PAINT_NOISE, COVER_FIFTH, 15},     {97, 70, PAINT_NOISE, COVER_HUNDREDTH, 16},
    {70, 50, PAINT_PHOTO, COVER_ISLANDS, 17},   {203, 139, PAINT_PHOTO, COVER_HOLES, 18},
    {4201, 67, PAINT_NOISE, COVER_ALL, 19},
};

static const Recipe SMALL_SCENES[] = {
    {1, 11, PAINT_NOISE, COVER_ALL, 1},
    {13, 9, PAINT_NOISE, COVER_FIFTH, 2},
    {35, 10, PAINT_PHOTO, COVER_HOLES, 3},
};

// The ways to ask for boxes. The first few have windows small enough for the reference to sum over
// a large scene.
enum { NARROW_MODES = 2, LARGE_SCENE = 10000 };
static const SortOptions BOX_MODES[] = {
    {.mode = MODE_RANGE, .radius = 3, .last_radius = 1, .iters = 24},
    {.mode = MODE_FIXED, .radius = 2, .window = WINDOW_BOX, .iters = 9},
    {.mode = MODE_FULL, .iters = 130},
    {.mode = MODE_FIXED, .radius = 7, .iters = 10},
    {.mode = MODE_RANGE, .radius = 5, .last_radius = 1, .iters = 450},
    {.mode = MODE_RANGE, .radius = 300, .last_radius = 4, .iters = 12},
    {.mode = MODE_FIXED, .radius = 300, .iters = 3},
    {.mode = MODE_FIXED, .radius = SORT_MAX_RADIUS, .iters = 2},
    {.mode = MODE_FIXED, .radius = SORT_MAX_RADIUS, .window = WINDOW_BOX, .iters = 2},
};

typedef struct {
    const Shape *shape;
    const Build *build;
    char name[120];
} Case;

static void retune(Tuning *tuning, const void *context) {
    const Build *build = context;
    tuning->solo_pixels = build->solo ? UINT32_MAX : 0;
    tuning->fused &= build->fused;
    if (!build->columns || tuning->span > 1) return;
    uint32_t width = MAX(tuning->patch_items_across * build->columns, 1U << MAX_FIXED_BLOCK_BITS);
    // A wider patch is only known to fit in the local memory that OpenCL promises.
    if (width > tuning->patch_width && small_run()) tuning->fused = false;
    tuning->columns = build->columns;
    tuning->patch_width = width;
}

// `turn` varies the options that need no new build.
static SortOptions options_for(const Build *build, Recipe recipe, size_t mode, uint32_t turn) {
    static const uint32_t REACHES[] = {3, 1, 70000, 9, 0, 20, 2};
    bool large = recipe.width * recipe.height > LARGE_SCENE;
    SortOptions options = {.mode = MODE_TARGET, .iters = large ? 16 : 130};
    if (build->family == DISC)
        options =
            (SortOptions){.mode = MODE_FIXED, .radius = build->radius, .iters = large ? 5 : 18};
    if (build->family == BOXES) options = BOX_MODES[mode];
    if (small_run()) options.iters = MIN(options.iters, options.mode == MODE_FIXED ? 3 : 20);
    options.has_iters = true;
    options.has_reach = build->reach;
    options.reach = REACHES[turn % COUNT_OF(REACHES)];
    options.space = (Space)(turn % 3);
    options.translucent = turn % 5 ? TRANSLUCENT_AUTO : TRANSLUCENT_MOVE;
    if (build->family != TARGET)
        options.edges = build->wrap ? EDGES_WRAP : turn % 2 ? EDGES_DARK : EDGES_NEUTRAL;
    options.seed = turn;
    return options;
}

static uint64_t compare_scene(Sorter *sorter, const Build *build, Recipe recipe, uint32_t turn) {
    bool large = recipe.width * recipe.height > LARGE_SCENE;
    size_t modes = large ? NARROW_MODES : COUNT_OF(BOX_MODES);
    size_t tries = build->family == BOXES ? modes : 2;
    if (large || small_run()) tries = 1;
    Scene scene = scene_make(recipe);
    uint64_t swaps = 0;
    for (size_t i = 0; i < tries; i++, turn++) {
        size_t mode = (tries == 1 ? recipe.seed - 1 : i) % modes;
        SortOptions options = options_for(build, recipe, mode, turn);
        char label[160];
        (void)snprintf(label, sizeof label,
                       "%ux%u cover %d, mode %d radius %u:%u window %d edges %d reach %d seed %u",
                       recipe.width, recipe.height, recipe.cover, options.mode, options.radius,
                       options.last_radius, options.window, options.edges,
                       options.has_reach ? (int)options.reach : -1, turn);
        SortJob *job = scene_job(&scene, &options);
        swaps += twin_compare_job(sorter, job, label);
        sort_job_free(job);
    }
    scene_free(&scene);
    return swaps;
}

static void matches_the_reference(void **state) {
    const Case *test = *state;
    const Build *build = test->build;
    Sorter *sorter = device_open((SorterOptions){.subgroups = test->shape->backend,
                                                 .tile = build->tile ? build->tile : TILE_OFF,
                                                 .many_sizes = !build->sized});
    sorter->device.kind = test->shape->tuned_for;
    sorter->retune = retune;
    sorter->retune_context = build;

    const Recipe *scenes = small_run() ? SMALL_SCENES : SCENES;
    size_t end = small_run() ? COUNT_OF(SMALL_SCENES) : COUNT_OF(SCENES);
    if (!small_run() && (build->solo || !build->tile)) end--;
    uint32_t turn = (uint32_t)(build - BUILDS) + test->shape->bit;
    uint64_t swaps = 0;
    for (size_t i = build->sized ? end - 1 : 0; i < end; i++)
        swaps += compare_scene(sorter, build, scenes[i], turn + (uint32_t)i);
    assert_true(swaps > 0);
    assert_int_equal(sorter->builds, 1);
    sorter_close(sorter);
}

int main(int argc, char **argv) {
    static const char *const FAMILIES[] = {[DISC] = "disc", [BOXES] = "boxes", [TARGET] = "target"};
    const Shape *shape = NULL;
    for (size_t i = 0; argc > 1 && i < COUNT_OF(SHAPES); i++)
        if (strcmp(SHAPES[i].name, argv[1]) == 0) shape = &SHAPES[i];
    if (!shape) {
        (void)fprintf(stderr, "usage: test_exact vector|scalar|emulated|khr|ptx [PATTERN]\n");
        return EXIT_FAILURE;
    }
    device_need_backend(shape->backend);
    if (argc > 2) cmocka_set_test_filter(argv[2]);

    static Case cases[COUNT_OF(BUILDS)];
    struct CMUnitTest tests[COUNT_OF(BUILDS)];
    size_t count = 0;
    for (const Build *build = BUILDS; build < BUILDS + COUNT_OF(BUILDS); build++) {
        if (!((small_run() ? build->small_shapes : build->shapes) & shape->bit)) continue;
        Case *test = &cases[count];
        *test = (Case){.shape = shape, .build = build};
        (void)snprintf(test->name, sizeof test->name, "%s radius=%u tile=%u columns=%u%s%s%s%s%s",
                       FAMILIES[build->family], build->radius, build->tile, build->columns,
                       build->wrap ? " wrap" : "", build->reach ? " reach" : "",
                       build->solo ? " solo" : "", build->fused ? " fused" : "",
                       build->sized ? " sized" : "");
        tests[count++] = (struct CMUnitTest){test->name, matches_the_reference, NULL, NULL, test};
    }
    return _cmocka_run_group_tests(shape->name, tests, count, NULL, NULL);
}
