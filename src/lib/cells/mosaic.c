// Chooses a photomosaic's copies. In a random order, each cell takes the nearest picture that has
// uses left. That settles well enough how often each is used; where they go is left to the sort.
#include "lib/cells/mosaic.h"

#include "base/maths.h"
#include "lib/cells/layout.h"

#include <inttypes.h>
#include <stdlib.h>

enum { GRID = 4, AXES = 3 };

bool mosaic_check(const Recipe *recipe, size_t count, Tiling tiling, Error *error) {
    const Value *reuse = &recipe->of[OPTION_REUSE];
    uint64_t cells = tiling_count(tiling), room = count * reuse->whole;
    if (cells > PIXSORT_MAX_MOSAIC_CELLS)
        return FAIL(error, "%ux%u cells are past a photomosaic's limit of %u; lower --columns",
                    tiling.columns, tiling.rows, PIXSORT_MAX_MOSAIC_CELLS);
    if (count < MIN(cells, 2))
        return FAIL(
            error,
            "a photomosaic needs two pictures or more, as none may stand beside itself; add some");
    return reuse->word == REUSE_EVEN || room >= cells ||
           FAIL(error,
                "%zu pictures at --reuse %s fill only %" PRIu64
                " of the %ux%u cells; raise --reuse to %" PRIu64 " or more, or lower --columns",
                count, reuse->text, room, tiling.columns, tiling.rows, divide_up(cells, count));
}

// Turns a tile's patches into Walsh's waves, from the slowest. From afar the eye sees mostly the
// mean, so the others count for less, but still enough to follow the target's edges.
static Look look_of(const int16_t *patches, uint32_t grid) {
    static const int8_t signs[GRID][GRID] = {
        {1, 1, 1, 1}, {1, 1, -1, -1}, {1, -1, -1, 1}, {1, -1, 1, -1}};
    static const int sixteenths[2 * GRID - 1] = {16, 14, 11, 8, 8, 8, 8};
    Look look;
    int16_t *number = look.of;
    for (int speed = 0; speed < 2 * GRID - 1; speed++)
        for (int down = MAX(speed - GRID + 1, 0); down <= MIN(speed, GRID - 1); down++)
            for (size_t axis = 0; axis < AXES; axis++) {
                int sum = 0;
                for (size_t y = 0; y < GRID; y++)
                    for (size_t x = 0; x < GRID; x++)
                        sum += signs[down][y] * signs[speed - down][x] *
                               patches[(y * grid / GRID * grid + x * grid / GRID) * AXES + axis];
                *number++ = (int16_t)(sum * sixteenths[speed] / (16 * GRID));
            }
    return look;
}

static bool measure_looks(Tiling tiling, const Image *image, const ColourTables *tables,
                          Look *looks, Error *error) {
    int16_t *numbers = looks_measure(tiling, image, tables, error);
    for (size_t i = 0; numbers && i < tiling_count(tiling); i++)
        looks[i] = look_of(numbers + i * looks_channels(tiling), looks_grid(tiling));
    free(numbers);
    return numbers;
}

typedef struct {
    Look *looks;
    ColourTables tables;
} Measuring;

static bool measure_picture(void *context, size_t index, const Image *cell, Error *error) {
    const Measuring *job = context;
    return measure_looks((Tiling){cell->width, cell->height, 0, 1, 1}, cell, &job->tables,
                         &job->looks[index], error);
}

static bool measure_all(Mosaic *mosaic, const Recipe *recipe, const Sheet *sheet, Error *error) {
    Measuring job = {.looks = mosaic->looks};
    colour_tables_fill(&job.tables, recipe->of[OPTION_SPACE].word);
    Image target = {0};
    Tiling patches;
    bool ok = sheet_frame_target(recipe, sheet->tiling, &target, &patches, error) &&
              measure_looks(patches, &target, &job.tables, mosaic->goals, error) &&
              sheet_visit(sheet, measure_picture, &job, error);
    image_free(&target);
    return ok;
}

// Equal looks make equal searches, so all find the same one of them.
static void find_kin(const Mosaic *mosaic, const LookTree *tree) {
    for (uint32_t i = 0; i < mosaic->count; i++) {
        uint32_t found = look_tree_order(tree)[look_tree_find(tree, &mosaic->looks[i], NULL, NULL)];
        mosaic->kin[i] = look_distance(&mosaic->looks[i], &mosaic->looks[found]) ? i : found;
    }
}

typedef struct {
    const Mosaic *mosaic;
    const uint32_t *holds;
    uint32_t around[NEARBY];
} Chooser;

static int64_t fine_for(const void *context, uint32_t picture) {
    const Chooser *cell = context;
    return mosaic_fine(cell->mosaic, &STRICT_FINES, cell->holds, cell->around, picture);
}

// Each picture has `most` uses, and the first `extra` to be wanted once more have one more.
static bool choose(const Mosaic *mosaic, uint32_t most, uint32_t extra, uint32_t *holds,
                   Error *error) {
    const uint32_t cells = mosaic->columns * mosaic->rows;
    LookTree *tree = look_tree_create(mosaic->looks, mosaic->count, error);
    uint32_t *uses = allocate(mosaic->count, sizeof *uses, error);
    uint32_t *turns = shuffle_origins(NULL, cells, random_for(mosaic->seed, 0).state, error);
    bool ok = tree && uses && turns;
    if (ok) find_kin(mosaic, tree);
    for (uint32_t i = 0; i < cells; i++) holds[i] = PIXSORT_EMPTY;
    for (uint32_t i = 0; ok && i < cells; i++) {
        Chooser cell = {mosaic, .holds = holds};
        mosaic_find_around(mosaic, turns[i], NEARBY, cell.around);
        uint32_t place = look_tree_find(tree, &mosaic->goals[turns[i]], fine_for, &cell);
        holds[turns[i]] = look_tree_order(tree)[place];
        if (++uses[place] >= most + (extra > 0)) look_tree_remove(tree, place);
        if (uses[place] <= most || --extra) continue;
        for (place = 0; place < mosaic->count; place++)
            if (uses[place] >= most) look_tree_remove(tree, place);
    }
    look_tree_free(tree);
    free(uses);
    free(turns);
    return ok;
}

// Two or three pictures may leave no way but to take turns, whatever the target.
static void take_turns(const Mosaic *mosaic, uint32_t *holds) {
    const size_t step = mosaic->columns % mosaic->count ? mosaic->columns : 1;
    for (size_t y = 0; y < mosaic->rows; y++)
        for (size_t x = 0; x < mosaic->columns; x++) *holds++ = (y * step + x) % mosaic->count;
}

bool mosaic_make(Mosaic *mosaic, const Recipe *recipe, const Sheet *sheet, uint32_t *holds,
                 Error *error) {
    const Value *reuse = &recipe->of[OPTION_REUSE];
    const uint32_t cells = tiling_count(sheet->tiling);
    *mosaic = (Mosaic){sheet->tiling.columns, sheet->tiling.rows, sheet->count,
                       .seed = recipe->of[OPTION_SEED].whole};
    const bool is_even = reuse->word == REUSE_EVEN;
    bool ok = (mosaic->looks = allocate(sheet->count, sizeof(Look), error)) &&
              (mosaic->goals = allocate(cells, sizeof(Look), error)) &&
              (mosaic->kin = allocate(sheet->count, sizeof *mosaic->kin, error)) &&
              measure_all(mosaic, recipe, sheet, error) &&
              choose(mosaic, is_even ? cells / mosaic->count : reuse->whole,
                     is_even ? cells % mosaic->count : 0, holds, error) &&
              (!mosaic_has_twins(mosaic, holds) || mosaic_part(mosaic, holds, NULL, error));
    if (ok && mosaic_has_twins(mosaic, holds)) take_turns(mosaic, holds);
    return ok;
}

void mosaic_free(Mosaic *mosaic) {
    free(mosaic->looks);
    free(mosaic->goals);
    free(mosaic->kin);
    *mosaic = (Mosaic){0};
}

void mosaic_view(const Mosaic *mosaic, pixsort_array *looks, pixsort_array *goals) {
    *goals = (pixsort_array){sizeof *goals,
                             mosaic->goals,
                             .width = mosaic->columns,
                             .height = mosaic->rows,
                             .sample_type = PIXSORT_I16,
                             .channels = MOSAIC_CHANNELS,
                             .content = PIXSORT_NUMBERS};
    *looks = *goals;
    looks->samples = mosaic->looks;
    looks->item_count = mosaic->count;
}
