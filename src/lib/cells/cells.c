// What the kinds of cell share: the options' pictures, the shuffle, and arranging and drawing.
#include "lib/cells/cells.h"

#include "base/array.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "lib/cells/layout.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static const CellKind *kind_of(uint32_t kinds) {
    if (kinds & PIXSORT_FOR_ROWS) return &row_kind;
    return kinds & (PIXSORT_FOR_TILES | PIXSORT_FOR_SHEETS) ? &tile_kind : &pixel_kind;
}

bool cells_foresee(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *forecast,
                   Error *error) {
    uint32_t kinds = recipe_kinds(recipe, like);
    *forecast = (Forecast){0};
    if (!kind_of(kinds)->foresee(recipe, like, count, forecast, error)) return false;
    if (!(kinds & PIXSORT_FOR_TILES)) recipe_fit_lengths(recipe, forecast->columns, forecast->rows);
    return true;
}

static Canvas canvas_of(const Cells *cells, const Recipe *recipe) {
    return (Canvas){cells->laid.width, cells->laid.height, recipe->of[OPTION_FRAMING].word};
}

// Leaves `bytes` NULL if the option has no picture.
static bool frame_greys(const Cells *cells, const Recipe *recipe, OptionId id, uint8_t **bytes,
                        Error *error) {
    Canvas canvas = canvas_of(cells, recipe);
    Image picture = {0};
    if (!recipe->of[id].array.samples) return true;
    if (image_take(&recipe->of[id].array, &picture, error))
        *bytes = id == OPTION_MASK
                     ? mask_movable(&picture, canvas, recipe_has(recipe, OPTION_INVERT_MASK), error)
                 : id == OPTION_FADE
                     ? mask_fade(&picture, canvas, recipe_has(recipe, OPTION_INVERT_FADE), error)
                     : mask_levels(&picture, canvas, error);
    image_free(&picture);
    return *bytes;
}

// Holds the pixels where `bytes` is zero too.
static bool narrow_mask(uint8_t **mask, const uint8_t *bytes, size_t count, Error *error) {
    if (!*mask && (*mask = allocate(count, 1, error))) memset(*mask, 1, count);
    for (size_t i = 0; *mask && i < count; i++) (*mask)[i] &= bytes[i] != 0;
    return *mask;
}

static bool take_movable(Cells *cells, const pixsort_array *input, Error *error) {
    if (!input->movable) return true;
    if (input->width != cells->laid.width || input->height != cells->laid.height)
        return FAIL(error,
                    "`movable` is for the input's own grid, and this job has another; use --mask");
    return narrow_mask(&cells->mask, input->movable, array_cells(input), error);
}

uint8_t *cells_find_movable(const Cells *cells, Error *error) {
    if (!cells->fade)
        return cells->kind->find_movable(cells, cells->translucent, cells->mask, error);
    size_t pixels = image_pixels(&cells->laid);
    uint8_t *mask = NULL, *movable = NULL;
    if (narrow_mask(&mask, cells->fade, pixels, error) &&
        (!cells->mask || narrow_mask(&mask, cells->mask, pixels, error)))
        movable = cells->kind->find_movable(cells, cells->translucent, mask, error);
    free(mask);
    return movable;
}

uint32_t *shuffle_origins(const uint8_t *movable, size_t count, uint64_t seed, Error *error) {
    uint32_t *origins = allocate(count, sizeof *origins, error);
    if (!origins) return NULL;

    // Fisher-Yates, growing a shuffled list of the movable pixels at the front.
    Random random = {seed};
    uint32_t dealt = 0;
    for (size_t i = 0; i < count; i++) {
        if (movable && !movable[i]) continue;
        uint32_t place = random_evenly_below(&random, dealt + 1);
        origins[dealt++] = origins[place];
        origins[place] = i;
    }
    // Spreading it from the back never overwrites an entry that is still to be read.
    for (size_t i = count; movable && i--;) origins[i] = movable[i] ? origins[--dealt] : i;
    return origins;
}

// Options such as --iters 0 or a threshold hold back a sort, but not a shuffle.
static bool shuffle(Cells *cells, uint64_t seed, Error *error) {
    uint8_t *movable = cells_find_movable(cells, error);
    cells->shuffle = movable ? shuffle_origins(movable, cells_count(cells), seed, error) : NULL;
    free(movable);
    return cells->shuffle;
}

bool cells_make(Cells *cells, Recipe *recipe, const pixsort_array *inputs, size_t count,
                Error *error) {
    uint32_t kinds = recipe_kinds(recipe, inputs);
    *cells = (Cells){.kind = kind_of(kinds),
                     .kinds = kinds,
                     .scale = recipe_count(recipe, OPTION_SCALE),
                     .translucent = recipe_word(recipe, OPTION_TRANSLUCENT)};
    if (!cells->kind->lay_out(cells, recipe, inputs, count, error)) return false;
    const Image *result = cells_result(cells);
    cells->columns = cells->tiling.columns;
    cells->rows = cells->tiling.rows;
    if (!(kinds & PIXSORT_FOR_TILES)) recipe_fit_lengths(recipe, cells->columns, cells->rows);
    return scale_check_size(result->width, result->height, cells->scale, error) &&
           frame_greys(cells, recipe, OPTION_MASK, &cells->mask, error) &&
           take_movable(cells, inputs, error) &&
           frame_greys(cells, recipe, OPTION_FADE, &cells->fade, error) &&
           (!recipe_has(recipe, OPTION_SHUFFLE) ||
            shuffle(cells, recipe->of[OPTION_SEED].whole, error));
}

void cells_free(Cells *cells) {
    image_free(&cells->input);
    image_free(&cells->source);
    image_free(&cells->laid);
    image_free(&cells->indexed);
    free(cells->table_copy);
    free(cells->mask);
    free(cells->fade);
    free(cells->shuffle);
    free(cells->pictures);
    mosaic_free(&cells->mosaic);
    tint_free(&cells->tint);
    cells->table_copy = cells->mask = cells->fade = NULL;
    cells->shuffle = cells->pictures = NULL;
}

void *sortable_keep(Sortable *sortable, void *memory) {
    return sortable->memory[sortable->blocks++] = memory;
}

void sortable_free(Sortable *sortable) {
    image_free(&sortable->start);
    image_free(&sortable->wanted_picture);
    while (sortable->blocks) free(sortable->memory[--sortable->blocks]);
}

// Cropping may have cut off all that was drawn.
static const char *check_guide(const Image *guide) {
    size_t pixel = image_pixel_bytes(guide);
    if (memcmp(guide->samples, guide->samples + pixel, (image_pixels(guide) - 1) * pixel) != 0)
        return NULL;
    return "what covers the image is all one colour, so it guides nothing; draw on it, or try "
           "--framing stretch";
}

static bool check_map(const Cells *cells, const Recipe *recipe, size_t count, Error *error) {
    const pixsort_array *map = &recipe->of[OPTION_GUIDE].array;
    const char *noun = cells->kind == &row_kind ? "row" : "picture";
    size_t rows = map->item_count ? map->item_count : array_cells(map);
    if (!(cells->kinds & (PIXSORT_FOR_ROWS | PIXSORT_FOR_SHEETS)))
        return FAIL(error, "--guide is a table, which can guide only a table or a sheet; give a "
                           "picture");
    if (map->channels != 2)
        return FAIL(error, "--guide has %u column%s; give a map of two, across and down",
                    map->channels, map->channels == 1 ? "" : "s");
    if (rows != count)
        return FAIL(error, "--guide has %zu row%s, and the input has %zu %s%s; give one for each",
                    rows, rows == 1 ? "" : "s", count, noun, count == 1 ? "" : "s");
    if (map->items || map->left_out ||
        (!map->item_count && map->row_stride && map->row_stride != (ptrdiff_t)array_row_bytes(map)))
        return FAIL(error,
                    "--guide has `items`, `left_out` or gaps in its grid; give a plain table");
    return true;
}

// Each cell gets the map's row for the item or the picture that starts there.
static bool take_map(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error) {
    bool is_table = cells->kind == &row_kind;
    size_t count = is_table ? cells->table.item_count : cells->filled;
    if (!check_map(cells, recipe, count, error)) return false;
    uint32_t *items = sortable_keep(sortable, allocate(cells_count(cells), sizeof *items, error));
    for (size_t i = 0; items && i < cells_count(cells); i++) {
        size_t from = cells->shuffle ? cells->shuffle[i] : i;
        items[i] = is_table       ? ((const uint32_t *)cells->laid.samples)[from]
                   : from < count ? from
                                  : PIXSORT_EMPTY;
    }
    pixsort_array *map = &sortable->wanted;
    *map = recipe->of[OPTION_GUIDE].array;
    if (!map->item_count) map->row_stride = 0;
    map->width = cells->columns;
    map->height = cells->rows;
    map->item_count = count;
    map->items = items;
    return items;
}

static bool frame_wanted(const Cells *cells, const Recipe *recipe, Sortable *sortable,
                         Error *error) {
    OptionId id = recipe_has(recipe, OPTION_GUIDE) ? OPTION_GUIDE
                  : recipe_has(recipe, OPTION_BY)  ? OPTION_BY
                                                   : OPTION_TARGET;
    const pixsort_array *array = &recipe->of[id].array;
    Canvas canvas = canvas_of(cells, recipe);
    Image *wanted = &sortable->wanted_picture;
    if (!array->samples || cells->mosaic.goals) return true;
    if (id == OPTION_GUIDE && array->content) return take_map(cells, recipe, sortable, error);
    if ((recipe->is_exact || array->content) &&
        (array->width != canvas.width || array->height != canvas.height))
        return FAIL(error, "the %s is %ux%u but the array is %ux%u; scale the %s", option_name(id),
                    array->width, array->height, canvas.width, canvas.height, option_name(id));
    if (cells->kind == &row_kind) return true; // numbers are read as they are
    if (recipe->is_exact) return image_take(array, wanted, error);
    Image picture = {0};
    bool ok =
        image_take(array, &picture, error) &&
        (id == OPTION_GUIDE ? target_frame_guide : target_frame)(&picture, canvas, wanted, error);
    image_free(&picture);
    if (ok && id == OPTION_GUIDE) sortable->warning = check_guide(wanted);
    return ok;
}

bool cells_describe(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error) {
    *sortable = (Sortable){.fade = cells->fade};
    uint8_t *breaks = NULL;
    bool ok = cells_arrange(cells, NULL, &sortable->start, error) &&
              frame_wanted(cells, recipe, sortable, error) &&
              frame_greys(cells, recipe, OPTION_BREAK_AT, &breaks, error);
    sortable->breaks = sortable_keep(sortable, breaks);
    return ok && cells->kind->describe(cells, recipe, sortable, error);
}

enum { CHECK_PART = 1 << 18 };

typedef struct {
    const uint32_t *origins;
    uint32_t count;
    atomic_bool is_outside;
} Check;

static void check_part(void *context, size_t part) {
    Check *check = context;
    uint32_t most = 0;
    for (size_t i = part * CHECK_PART, end = MIN(i + CHECK_PART, check->count); i < end; i++)
        most = MAX(most, check->origins[i]);
    if (most >= check->count) check->is_outside = true;
}

bool cells_check_origins(const Cells *cells, const uint32_t *origins, Error *error) {
    Check check = {origins, cells_count(cells), false};
    parallel_for(divide_up(check.count, CHECK_PART), check_part, &check);
    return !check.is_outside ||
           FAIL(error, "origins has an index past the %u cells; pass those of this job's run",
                check.count);
}

bool cells_arrange(const Cells *cells, const uint32_t *origins, Image *arranged, Error *error) {
    *arranged = image_borrow(cells->laid);
    if (!origins && !(origins = cells->shuffle)) return true;
    return cells->kind == &tile_kind
               ? tiling_permute(cells->tiling, &cells->laid, origins, arranged, error)
               : image_permute(&cells->laid, origins, arranged, error);
}

bool cells_arrange_over(const Cells *cells, uint32_t *origins, Image *arranged, Error *error) {
    if (!origins || cells->kind == &tile_kind || image_pixel_bytes(&cells->laid) > sizeof *origins)
        return cells_arrange(cells, origins, arranged, error);
    *arranged = image_permute_over(&cells->laid, origins);
    return true;
}

static bool check_has_order(uint32_t kinds, Error *error) {
    if (kinds & PIXSORT_FOR_ROWS)
        return FAIL(error, "a table has no pixels, and its grid is its order already; draw that");
    if (kinds & PIXSORT_FOR_SHEETS)
        return FAIL(error, "a sheet's pixels come from many pictures, so they have no order in "
                           "one; its origins say where each picture went");
    return !(kinds & PIXSORT_FOR_ENTRIES) ||
           FAIL(error, "--reindex moves no pixel, so there is no order to give; drop it");
}

bool cells_arrange_order(const Cells *cells, const Recipe *recipe, uint32_t *origins,
                         bool overwrites, Image *order, Error *error) {
    if (!check_has_order(cells->kinds, error)) return false;
    Cells traced = *cells;
    traced.laid = (Image){cells->laid.width, cells->laid.height, COLOUR_RGBA, .depth = 8,
                          .samples = (uint8_t *)pixels_trace(cells, recipe, error)};
    bool ok =
        traced.laid.samples && (overwrites ? cells_arrange_over(&traced, origins, order, error)
                                           : cells_arrange(&traced, origins, order, error));
    if (ok && order->samples == traced.laid.samples)
        *order = traced.laid;
    else
        image_free(&traced.laid);
    return ok;
}

// Frees the picture, and puts the next in its place.
static bool advance(Image *picture, const Image *next, bool is_made) {
    image_free(picture);
    if (is_made) *picture = *next;
    return is_made;
}

bool cells_dress(const Cells *cells, uint32_t scale, Image *picture, Error *error) {
    Image next;
    if (cells->tint.colours && picture->is_borrowed &&
        !advance(picture, &next, image_copy(picture, &next, error)))
        return false;
    tint_apply(&cells->tint, picture);
    return (!cells->indexed.samples ||
            advance(picture, &next, reindex_apply(&cells->indexed, picture, &next, error))) &&
           (scale == 1 || advance(picture, &next, scale_image(picture, scale, &next, error)));
}

// Gives the arranged picture that a result was made from.
static bool undress(const Cells *cells, const pixsort_array *result, Image *picture, Error *error) {
    const Image *own = cells_result(cells);
    uint32_t scale = result->width == own->width ? 1 : cells->scale;
    bool is_grid = result->sample_type == PIXSORT_U32 && result->channels == 1 &&
                   !result->item_count && !result->row_stride;
    if (result->width != own->width * scale || result->height != own->height * scale ||
        (cells->kind == &row_kind && !is_grid) || (cells->indexed.samples && !result->palette))
        return FAIL(error, "that is no result of this job; pass what it drew");
    if (cells->kind == &row_kind) {
        *picture = image_borrow(*own);
        picture->samples = (uint8_t *)result->samples;
        return true;
    }
    Image next;
    return image_take(result, picture, error) &&
           (cells->indexed.samples
                ? advance(picture, &next, reindex_lay_out(picture, cells->columns, &next, error))
                : scale == 1 ||
                      advance(picture, &next, image_unscale(picture, scale, &next, error)));
}

bool cells_measure(const Cells *cells, const pixsort_array *result, Likeness likeness,
                   double *before, double *after, Error *error) {
    Image arranged = {0};
    bool ok = undress(cells, result, &arranged, error) &&
              cells->kind->measure(cells, &cells->source, likeness, before, error);
    if (ok) *after = *before;
    ok = ok && (arranged.samples == cells->source.samples ||
                cells->kind->measure(cells, &arranged, likeness, after, error));
    image_free(&arranged);
    return ok;
}

bool cells_colours(const Cells *cells, const Image *arranged, Image *colours, Error *error) {
    *colours = image_borrow(*arranged);
    return cells->kind != &tile_kind || looks_means(cells->tiling, arranged, colours, error);
}
