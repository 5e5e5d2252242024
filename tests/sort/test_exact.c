// Every kernel, and the whole sort, against the reference: test_exact SHAPE.
//
// Each row of BUILDS is one program, and is run on every scene. Builds are what costs time, so the
// rows cover pairs of settings and not their whole product.
#include "check.h"
#include "device.h"
#include "scene.h"
#include "twin.h"

#include <stdio.h>

typedef enum { VECTOR = 1, SCALAR = 2, EMULATED = 4, KHR = 8, PTX = 16, BUILTIN = 32 } ShapeBit;
enum { NATIVE = KHR | PTX, ALL = VECTOR | SCALAR | EMULATED | NATIVE };

typedef struct {
    const char *name;
    ShapeBit bit;
    pixsort_subgroups backend;
    DeviceKind tuned_for;
} Shape;

static const Shape SHAPES[] = {
    {"vector", VECTOR, PIXSORT_SUBGROUPS_OFF, DEVICE_CPU},
    {"scalar", SCALAR, PIXSORT_SUBGROUPS_OFF, DEVICE_GPU},
    {"emulated", EMULATED, PIXSORT_SUBGROUPS_EMULATED, DEVICE_GPU},
    {"khr", KHR, PIXSORT_SUBGROUPS_KHR, DEVICE_GPU},
    {"ptx", PTX, PIXSORT_SUBGROUPS_PTX, DEVICE_GPU},
    {"builtin", BUILTIN, PIXSORT_SUBGROUPS_AUTO, DEVICE_CPU},
};

typedef enum { DISC, RINGS, BOXES, TARGET } Family;

typedef struct {
    unsigned shapes, small_shapes; // those that run it, in a whole run and in a small one
    Family family;
    uint32_t radius, tile;
    uint32_t items, lanes, groups; // zero: as tuned
    bool wrap, reach, fade, proximity, dither, solo;
    bool sized; // built for one size, so it is run on one scene
} Build;

// NVIDIA's compiler is quick, so it takes every row. test_run.c has more of the solo kernel.
static const Build BUILDS[] = {
    {ALL, ALL, DISC, .radius = 3, .tile = 8},
    {VECTOR | PTX, 0, DISC, .radius = 1, .sized = true, .items = 256, .tile = 16},
    {VECTOR | SCALAR | PTX, VECTOR, DISC, .radius = 2, .wrap = true, .reach = true},
    {SCALAR, 0, DISC, .radius = 1, .items = 4, .tile = 32},
    {VECTOR | SCALAR | PTX, 0, DISC, .radius = 6, .items = 32},
    {NATIVE, 0, DISC, .radius = 2, .sized = true, .lanes = 8, .tile = 16},
    {PTX, 0, DISC, .radius = 5, .lanes = 16},
    {PTX, 0, DISC, .radius = 4, .sized = true, .items = 64},
    {VECTOR | PTX, VECTOR, DISC, .radius = 3, .solo = true, .sized = true},
    {PTX, SCALAR, DISC, .radius = 2, .solo = true, .wrap = true, .reach = true},
    {ALL, VECTOR | SCALAR | EMULATED, RINGS, .tile = 8},
    {VECTOR | PTX, 0, RINGS, .solo = true, .wrap = true},
    {VECTOR | SCALAR | PTX, VECTOR | SCALAR | KHR, BOXES, .tile = 8},
    {VECTOR | PTX, VECTOR, BOXES, .wrap = true, .reach = true, .tile = 32},
    {PTX, SCALAR, BOXES, .solo = true},
    {PTX, 0, BOXES, .solo = true, .wrap = true, .reach = true},
    {VECTOR | SCALAR | NATIVE, VECTOR | SCALAR, TARGET, .reach = true},
    {PTX, 0, TARGET, .solo = true},
    {VECTOR | PTX, 0, BOXES, .fade = true},
    {PTX, 0, BOXES, .fade = true, .reach = true, .wrap = true, .solo = true},
    {PTX, 0, DISC, .radius = 3, .fade = true},
    {PTX, 0, TARGET, .fade = true, .reach = true, .proximity = true},
    {VECTOR | PTX, 0, TARGET, .proximity = true},
    {VECTOR | PTX, SCALAR, TARGET, .dither = true},
    {SCALAR | PTX, VECTOR, TARGET, .dither = true, .fade = true, .reach = true, .proximity = true},
    {VECTOR | PTX, SCALAR, BOXES, .dither = true},
    {PTX, 0, BOXES, .dither = true, .wrap = true, .fade = true, .solo = true},
    {PTX, 0, TARGET, .dither = true, .reach = true, .solo = true},
};

static const Recipe SCENES[] = {
    {1, 1, PAINT_NOISE, COVER_ALL, 1},          {2, 1, PAINT_NOISE, COVER_ALL, 2},
    {2, 2, PAINT_NOISE, COVER_ALL, 3},          {3, 5, PAINT_NOISE, COVER_ALL, 4},
    {1, 77, PAINT_NOISE, COVER_ALL, 5},         {131, 1, PAINT_GREYS, COVER_ALL, 6},
    {2, 45, PAINT_NOISE, COVER_HOLES, 7},       {9, 7, PAINT_NOISE, COVER_NONE, 8},
    {32, 32, PAINT_EXTREMES, COVER_ALL, 9},     {37, 23, PAINT_NOISE, COVER_ALL, 10},
    {31, 33, PAINT_PHOTO, COVER_HOLES, 11},     {41, 39, PAINT_NOISE, COVER_SOFT_DISC, 12},
    {64, 9, PAINT_TWO_COLOURS, COVER_PINS, 13}, {17, 19, PAINT_NOISE, COVER_TRANSLUCENT, 14},
    {50, 41, PAINT_NOISE, COVER_FIFTH, 15},     {97, 70, PAINT_NOISE, COVER_HUNDREDTH, 16},
    {70, 50, PAINT_PHOTO, COVER_ISLANDS, 17},   {65, 66, PAINT_EXTREMES, COVER_PINS, 18},
    {96, 95, PAINT_NOISE, COVER_SOFT_DISC, 19}, {203, 139, PAINT_PHOTO, COVER_HOLES, 20},
};

static const Recipe SMALL_SCENES[] = {
    {1, 11, PAINT_NOISE, COVER_ALL, 1},
    {13, 9, PAINT_NOISE, COVER_FIFTH, 2},
    {35, 10, PAINT_PHOTO, COVER_HOLES, 3},
};

// It has a whole resident tile, however they shift.
static const Recipe TILED = {2 * RESIDENT_WIDTH + 9, 2 * RESIDENT_HEIGHT + 7, PAINT_PHOTO,
                             COVER_HOLES, 1};

// More than one column of that many work-groups, in any kernel, and a ragged last one.
static Recipe wide_scene(uint32_t tile) {
    return (Recipe){tile * 260 + 41, 2 * RESIDENT_HEIGHT + 3, PAINT_NOISE, COVER_ALL, 1};
}

// The ways to ask for boxes. The first few have windows small enough for the reference to sum over
// a large scene.
enum { NARROW_MODES = 2, LARGE_SCENE = 1100, HUGE_SCENE = 50000 };
static const SortOptions BOX_MODES[] = {
    {.mode = PIXSORT_MODE_RANGE, .radius = 3, .last_radius = 1, .iters = 24},
    {.mode = PIXSORT_MODE_FIXED, .radius = 2, .window = PIXSORT_WINDOW_BOX, .iters = 9},
    {.mode = PIXSORT_MODE_FULL, .iters = 130},
    {.mode = PIXSORT_MODE_FIXED, .radius = 7, .window = PIXSORT_WINDOW_BOX, .iters = 3},
    {.mode = PIXSORT_MODE_RANGE, .radius = 5, .last_radius = 1, .iters = 450},
    {.mode = PIXSORT_MODE_RANGE, .radius = 300, .last_radius = 4, .iters = 12},
    {.mode = PIXSORT_MODE_FIXED,
     .radius = PIXSORT_MAX_RADIUS,
     .window = PIXSORT_WINDOW_BOX,
     .iters = 2},
};

static const uint32_t RING_RADII[] = {7, 12, 300, PIXSORT_MAX_RADIUS};

// Whole blocks are assigned before the top level is sorted, and others after. Holes make the
// pyramid short.
static const Recipe PYRAMIDS[] = {{184, 176, PAINT_PHOTO, COVER_ALL, 1},
                                  {183, 177, PAINT_NOISE, COVER_ALL, 2},
                                  {193, 185, PAINT_PHOTO, COVER_HOLES, 3},
                                  {221, 215, PAINT_NOISE, COVER_SOFT_DISC, 4}};

typedef struct {
    const Shape *shape;
    Build build;
    uint32_t turn;
    bool has_room; // in local memory, for a resident tile
    char name[120];
} Case;

static void retune(Tuning *tuning, const void *context) {
    const Case *test = context;
    const Build *build = &test->build;
    if (small_run() && test->has_room)
        assert_int_equal(tuning->span > 1, test->shape->tuned_for == DEVICE_CPU);
    tuning->solo_pixels = build->solo ? UINT32_MAX : 0;
    if (build->groups) tuning->most_groups = build->groups;
    if (build->items && tuning->span == 1) tuning->resident_group = build->items;
    if (build->lanes) tuning->lanes = MIN(tuning->lanes, build->lanes);
}

static bool builds_clean(const Build *build) { return build->family == BOXES && build->dither; }

// `turn` varies the options that need no new build.
static SortOptions options_for(const Build *build, Recipe recipe, size_t mode, uint32_t turn) {
    static const uint32_t REACHES[] = {3, 1, 70000, 9, 0, 20, 2};
    SortOptions options = {.mode = PIXSORT_MODE_TARGET, .iters = 130};
    if (build->family == DISC)
        options = (SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = build->radius, .iters = 18};
    if (build->family == RINGS)
        options = (SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = RING_RADII[mode], .iters = 6};
    if (build->family == BOXES) options = BOX_MODES[mode];
    if (builds_clean(build)) options = (SortOptions){.finish = PIXSORT_FINISH_CLEAN, .iters = 40};
    if (recipe.width * recipe.height > HUGE_SCENE) options.iters = 3;
    if (small_run())
        options.iters = MIN(options.iters, options.mode == PIXSORT_MODE_FIXED ? 3 : 20);
    if (small_run() && build->dither) options.iters = builds_clean(build) ? 16 : 6;
    options.has_iters = true;
    options.has_reach = build->reach;
    options.reach = REACHES[turn % COUNT_OF(REACHES)];
    if (small_run()) options.reach++; // it has too few jobs to spend one on staying still
    options.space = (pixsort_space)(turn % 3);
    options.translucent = turn % 5 ? PIXSORT_TRANSLUCENT_AUTO : PIXSORT_TRANSLUCENT_MOVE;
    if (build->family != TARGET)
        options.edges = build->wrap ? PIXSORT_EDGES_WRAP
                        : turn % 2  ? PIXSORT_EDGES_DARK
                                    : PIXSORT_EDGES_NEUTRAL;
    if (build->proximity) options.proximity = 100 - turn % 4 * 33;
    if (options.mode == PIXSORT_MODE_FULL) options.layout = turn / 2 % 4;
    options.dither = build->dither && build->family == TARGET;
    options.seed = turn;
    return options;
}

static unsigned compare_scene(Sorter *sorter, const Build *build, Recipe recipe, uint32_t turn) {
    bool large = recipe.width * recipe.height > LARGE_SCENE;
    size_t modes = large                    ? NARROW_MODES
                   : build->family == RINGS ? COUNT_OF(RING_RADII)
                                            : COUNT_OF(BOX_MODES);
    size_t tries = build->family == BOXES || build->family == RINGS ? modes : 2;
    if (builds_clean(build)) tries = !large; // it is always a full sort, whose windows are wide
    if (recipe.width * recipe.height > HUGE_SCENE || small_run()) tries = MIN(tries, 1);
    Scene scene = scene_make(recipe);
    unsigned kinds = 0;
    for (size_t i = 0; i < tries; i++, turn++) {
        size_t mode = (tries == 1 ? recipe.seed - 1 : i) % modes;
        SortOptions options = options_for(build, recipe, mode, turn);
        if (build->fade) options.fade = scene.fade;
        char label[160];
        (void)snprintf(label, sizeof label,
                       "%ux%u cover %d, mode %d radius %u:%u window %d edges %d reach %d seed %u",
                       recipe.width, recipe.height, recipe.cover, options.mode, options.radius,
                       options.last_radius, options.window, options.edges,
                       options.has_reach ? (int)options.reach : -1, turn);
        SortJob *job = scene_job(&scene, &options);
        kinds |= twin_compare_job(sorter, job, label);
        sort_job_free(job);
    }
    scene_free(&scene);
    return kinds;
}

// The top level is cut to a few passes, as the reference sums its wide windows pixel by pixel.
// The next has one long epoch, for bursts, and some of its blocks are too wide for those.
static void compare_pyramid(Sorter *sorter, const Build *build, Recipe recipe, uint32_t turn) {
    Scene scene = scene_make(recipe);
    SortOptions options = options_for(build, recipe, NARROW_MODES, turn);
    options.iters = small_run() ? 2 : 16;
    options.reach = PIXSORT_MAX_SIDE;
    options.layout = (recipe.seed + 1) % 2 * PIXSORT_LAYOUT_RANDOM;
    if (build->fade) options.fade = scene.fade;
    options.translucent = PIXSORT_TRANSLUCENT_MOVE;
    SortJob *job = scene_job(&scene, &options);
    assert_true(job->plan.depth > 0);
    if (small_run()) { // it would take many minutes over this split, and test_ordering.c has others
        job->plan.assignment = ASSIGN_NONE;
        keys_free(&job->top);
        assert_true(top_from_afar(&job->top, &job->keys, &job->blocks, false, &(Error){0}));
    }
    Schedule *top = &job->plan.levels[job->plan.depth].schedule;
    top->passes = top->seeking_passes = 2;
    top->shrinking.epochs = 1;
    Schedule *next = &job->plan.levels[job->plan.depth - 1].schedule;
    next->clique_rounds = small_run() ? 1 : 2;
    next->passes = next->seeking_passes = small_run() ? 3 : 5 * BURST_CLIQUES;
    next->shrinking.epochs = 1;
    next->shrinking.block_widths = 5;
    job->plan.levels[0].end = job->plan.levels[0].first + job->plan.levels[0].schedule.passes;
    twin_compare_job(sorter, job, "a pyramid");
    sort_job_free(job);
    scene_free(&scene);
}

// A simulator sees a race only where pixels swap, and a short sort leaves its polish little to do.
// So here noise is polished from the start, on many lattices.
static void compare_polish(Sorter *sorter, const Build *build, uint32_t turn) {
    const Recipe recipe = {19, 26, PAINT_NOISE, COVER_ALL, 1};
    Scene scene = scene_make(recipe);
    SortOptions options = options_for(build, recipe, 0, turn);
    options.iters = 50;
    options.reach = 3;
    if (build->fade) options.fade = scene.fade;
    SortJob *job = scene_job(&scene, &options);
    job->plan.levels[0].schedule.seeking_passes = 0;
    assert_int_equal(twin_compare_job(sorter, job, "a polish"), 1U << STEP_POLISH);
    sort_job_free(job);
    scene_free(&scene);
}

// A short sort's launches have a pass or two, and would patch few totals. These are long. On noise
// they begin with more swaps than a device lists at once.
static unsigned compare_resident(Sorter *sorter, const Build *build, Paint paint, Cover cover,
                                 uint32_t turn) {
    Recipe recipe = {TILED.width, TILED.height, paint, cover, turn};
    if (small_run()) recipe.width = RESIDENT_WIDTH + 9, recipe.height = RESIDENT_HEIGHT + 7;
    Scene scene = scene_make(recipe);
    SortOptions options = options_for(build, recipe, 0, turn);
    options.iters = small_run() ? 5 : paint == PAINT_NOISE ? RESIDENT_PASSES + 9 : 30;
    if (paint == PAINT_CHEQUERS) options.space = PIXSORT_SPACE_RGB;
    SortJob *job = scene_job(&scene, &options);
    Schedule *schedule = &job->plan.levels[0].schedule;
    schedule->clique_rounds = RESIDENT_PASSES;
    schedule->fixed.far_period = 2 * RESIDENT_PASSES;
    schedule->grid.has_flats = paint == PAINT_PHOTO;
    unsigned kinds = twin_compare_job(sorter, job, "resident tiles");
    assert_true(kinds & 1U << STEP_RESIDENT);
    sort_job_free(job);
    scene_free(&scene);
    return kinds;
}

static void matches_the_reference(void **state) {
    Case *test = *state;
    const Build *build = &test->build;
    bool builtin = test->shape->bit == BUILTIN;
    Sorter *sorter =
        builtin ? device_open_builtin()
                : device_open((pixsort_settings){
                      .subgroups = test->shape->backend,
                      .tile = build->tile ? build->tile : PIXSORT_TILE_OFF,
                      .build = build->sized ? PIXSORT_BUILD_SIZED : PIXSORT_BUILD_GENERAL});
    sorter->device.kind = test->shape->tuned_for;
    if (small_run()) sorter->device.is_scalar = false; // or the simulator would see only one form
    test->has_room = sorter->device.local_bytes >= RESIDENT_LOCAL_BYTES;
    sorter->retune = retune;
    sorter->retune_context = test;

    uint32_t turn = test->turn;
    bool resident =
        build->family == DISC && !build->wrap && !build->reach && !build->fade && !build->solo;
    unsigned kinds = 0, wanted = 0;
    if (resident) {
        kinds |= compare_resident(sorter, build, PAINT_NOISE, COVER_PINS, turn);
        kinds |= compare_resident(sorter, build, PAINT_PHOTO, COVER_HOLES, turn + 1);
        if (!small_run()) compare_resident(sorter, build, PAINT_CHEQUERS, COVER_ALL, turn + 2);
    }
    if (build->sized) {
        kinds |= compare_scene(sorter, build, resident ? TILED : SMALL_SCENES[2], turn);
    } else {
        const Recipe *scenes = small_run() ? SMALL_SCENES : SCENES;
        for (size_t i = 0; i < (small_run() ? COUNT_OF(SMALL_SCENES) : COUNT_OF(SCENES)); i++)
            kinds |= compare_scene(sorter, build, scenes[i], turn++);
        if (build->family == BOXES && !builds_clean(build)) compare_polish(sorter, build, turn);
        // A simulator can afford one pyramid.
        size_t pyramids = small_run() ? !build->wrap : COUNT_OF(PYRAMIDS);
        if (builds_clean(build)) pyramids = !small_run();
        if (build->family != BOXES || build->solo) pyramids = 0;
        for (size_t i = 0; i < pyramids; i++)
            compare_pyramid(sorter, build, PYRAMIDS[i + small_run()], turn++);
        if (build->tile && !small_run())
            kinds |= compare_scene(sorter, build, wide_scene(build->tile), turn);
    }
    // A comparison in which nothing swapped would show little.
    if (!resident || !build->sized) wanted |= 1U << STEP_NEAR;
    if (build->family != TARGET && !build->reach && !builds_clean(build)) wanted |= 1U << STEP_FAR;
    if (build->family == BOXES && !builds_clean(build)) wanted |= 1U << STEP_POLISH;
    assert_int_equal(kinds & wanted, wanted);
    // A disc has a build with resident tiles, and one without.
    if (!builtin) assert_in_range(sorter->builds, 1, 1 + (build->family == DISC));
    sorter_close(sorter);
}

int main(int argc, char **argv) {
    static const char *const FAMILIES[] = {
        [DISC] = "disc", [RINGS] = "boxes and rings", [BOXES] = "boxes", [TARGET] = "target"};
    const Shape *shape = NULL;
    for (size_t i = 0; argc > 1 && i < COUNT_OF(SHAPES); i++)
        if (strcmp(SHAPES[i].name, argv[1]) == 0) shape = &SHAPES[i];
    if (!shape) {
        (void)fprintf(stderr,
                      "usage: test_exact vector|scalar|emulated|khr|ptx|builtin [PATTERN]\n");
        return EXIT_FAILURE;
    }
    if (shape->bit != BUILTIN) device_need_backend(shape->backend);
    if (argc > 2) cmocka_set_test_filter(argv[2]);

    static Case cases[COUNT_OF(BUILDS)];
    struct CMUnitTest tests[COUNT_OF(BUILDS)];
    size_t count = 0;
    for (uint32_t row = 0; row < COUNT_OF(BUILDS); row++) {
        Case *test = &cases[count];
        *test = (Case){shape, BUILDS[row], .turn = row + shape->bit};
        Build *build = &test->build;
        // The built-in device compiles nothing, so it takes every row, less what only shapes a
        // build. Its work is cut into several parts even where one thread makes them all.
        if (shape->bit == BUILTIN) {
            build->sized = build->solo = false;
            build->tile = 0;
            build->groups = 1 + row % 3;
        } else if (!((small_run() ? build->small_shapes : build->shapes) & shape->bit))
            continue;
        (void)snprintf(
            test->name, sizeof test->name, "%s radius=%u tile=%u items=%u lanes=%u%s%s%s%s%s%s%s",
            FAMILIES[build->family], build->radius, build->tile, build->items, build->lanes,
            build->wrap ? " wrap" : "", build->reach ? " reach" : "", build->fade ? " fade" : "",
            build->proximity ? " proximity" : "", build->dither ? " dither" : "",
            build->solo ? " solo" : "", build->sized ? " sized" : "");
        tests[count++] = (struct CMUnitTest){test->name, matches_the_reference, NULL, NULL, test};
    }
    return _cmocka_run_group_tests(shape->name, tests, count, NULL, NULL);
}
