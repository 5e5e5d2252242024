// The plan: which stages each mix of options gets, and how it is told.
#include "check.h"
#include "scene.h"

#define HAS(stage) (1U << STAGE_##stage)

static const Recipe SMALL = {40, 30, PAINT_PHOTO, COVER_ALL, 1};
static const Recipe LARGE = {256, 192, PAINT_PHOTO, COVER_ALL, 1};
static const Recipe LINE = {300, 1, PAINT_PHOTO, COVER_ALL, 1};

typedef enum { NO_FADE, WAVY_FADE, WHITE_FADE } Fade;

static SortJob *job_for(Recipe recipe, SortOptions options, Fade fade) {
    Scene scene = scene_make(recipe);
    if (fade == WHITE_FADE) memset(scene.fade, 255, image_pixels(&scene.image));
    if (fade) options.fade = scene.fade;
    SortJob *job = scene_job(&scene, &options);
    scene_free(&scene);
    return job;
}

// Those besides the keys and the survey, which every sort of colours has.
static uint32_t stages_in(const SortJob *job) {
    uint32_t stages = 0;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++)
        stages |= (uint32_t)job->plan.stages[stage] << stage;
    return stages ^ HAS(KEYS) ^ HAS(SURVEY);
}

TEST(each_sort_gets_the_stages_that_it_needs) {
    enum { RANGE = PIXSORT_MODE_RANGE, TARGET = PIXSORT_MODE_TARGET, WRAP = PIXSORT_EDGES_WRAP };
    static const struct {
        uint32_t stages;
        const Recipe *recipe;
        Fade fade;
        SortOptions options;
    } CASES[] = {
        {HAS(KEEP_INPUT), &SMALL, NO_FADE, {0}},
        {HAS(KEEP_INPUT) | HAS(TURN_LINE), &LINE, NO_FADE, {0}},
        {HAS(KEEP_INPUT), &LINE, NO_FADE, {.has_reach = true, .reach = 9}},
        {HAS(TOP_BY_COLOUR) | HAS(KEEP_INPUT), &LARGE, WHITE_FADE, {0}},
        {HAS(FADE) | HAS(TOP_IN_PLACE), &LARGE, WAVY_FADE, {0}},
        {HAS(GUIDE), &SMALL, NO_FADE, {.layout = PIXSORT_LAYOUT_RADIAL}},
        {HAS(RARE_COLOURS), &SMALL, NO_FADE, {.finish = PIXSORT_FINISH_CLEAN}},
        {0, &SMALL, NO_FADE, {.finish = PIXSORT_FINISH_CLEAN, .edges = WRAP}},
        {0, &SMALL, NO_FADE, {.finish = PIXSORT_FINISH_CLEAN, .has_reach = true, .reach = 9}},
        {0, &SMALL, NO_FADE, {.edges = WRAP}},
        {HAS(KEEP_INPUT), &SMALL, NO_FADE, {.edges = WRAP, .has_iters = true, .iters = 999}},
        {HAS(SEAMS),
         &SMALL,
         NO_FADE,
         {.mode = RANGE, .radius = 4, .last_radius = 1, .edges = WRAP}},
        {HAS(FADE),
         &SMALL,
         WAVY_FADE,
         {.mode = RANGE, .radius = 4, .last_radius = 1, .edges = WRAP}},
        {HAS(COVERAGE) | HAS(FLATS) | HAS(STRAYS), &SMALL, NO_FADE, {.mode = TARGET}},
        {HAS(COVERAGE) | HAS(FLATS) | HAS(FADE), &SMALL, WAVY_FADE, {.mode = TARGET}},
        {HAS(COVERAGE) | HAS(TINT) | HAS(STRAYS),
         &SMALL,
         NO_FADE,
         {.mode = TARGET, .dither = true}},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        SortJob *job = job_for(*CASES[i].recipe, CASES[i].options, CASES[i].fade);
        CHECK(stages_in(job) == CASES[i].stages, "case %zu has stages %#x, not %#x", i,
              stages_in(job), CASES[i].stages);
        sort_job_free(job);
    }
}

TEST(a_new_count_of_passes_decides_the_last_stages_anew) {
    SortJob *job = job_for(SMALL, (SortOptions){.mode = PIXSORT_MODE_TARGET}, NO_FADE);
    plan_for_iters(&job->plan, &job->found, 999);
    assert_int_equal(stages_in(job), HAS(COVERAGE) | HAS(FLATS));
    plan_for_iters(&job->plan, &job->found, 1000);
    assert_int_equal(stages_in(job), HAS(COVERAGE) | HAS(FLATS) | HAS(STRAYS));
    sort_job_free(job);
}

// Each line must begin as its counterpart does.
static void check_told(Recipe recipe, SortOptions options, const char *const *wanted) {
    SortJob *job = job_for(recipe, options, NO_FADE);
    char line[PLAN_LINE];
    uint32_t index = 0;
    for (; plan_describe(&job->plan, index, line); index++)
        CHECK(wanted[index] && !strncmp(line, wanted[index], strlen(wanted[index])), "%s", line);
    assert_null(wanted[index]);
    sort_job_free(job);
}

TEST(a_plan_tells_its_stages_and_each_level) {
    check_told(LARGE, (SortOptions){0},
               (const char *[]){"plan: before the passes: keys, survey, assignment to blocks",
                                "plan: 64x48: ", "plan: 128x96: ",
                                "plan: 256x192: 1120 passes from radius 7.0 to 1.2 in ",
                                "plan: after the passes: keep a smoother input", NULL});
    check_told(
        LARGE, (SortOptions){.mode = PIXSORT_MODE_FIXED, .radius = 3},
        (const char *[]){"plan: before the passes: keys, survey",
                         "plan: 256x192: 1000 passes in a disc of radius 3, in resident tiles",
                         "plan: after the passes: nothing", NULL});
}

int main(void) { return run_listed(NULL, NULL); }
