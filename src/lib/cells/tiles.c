// Cells that are tiles: the squares of one picture, or the pictures of a sheet. They are judged by
// their looks or their features, as numbers, unless an option needs colours: then by their means.
#include "base/array.h"
#include "lib/cells/cells.h"
#include "lib/cells/layout.h"
#include "lib/sort/sort.h"

#include <stdlib.h>
#include <string.h>

// Those of the numbers that judge the tiles, or 0 if their means do.
static uint32_t count_channels(const Recipe *recipe, Tiling tiling, bool fades) {
    const Value *of = recipe->of;
    if (of[OPTION_REUSE].given) return MOSAIC_CHANNELS;
    if (of[OPTION_FEATURES].given) return MAX(of[OPTION_FEATURES].array.channels, 1);
    bool needs_colours =
        fades || (of[OPTION_RADIUS].given && !of[OPTION_RADIUS].last) || of[OPTION_STREAK].given ||
        of[OPTION_EDGES].word == PIXSORT_EDGES_DARK || of[OPTION_LAYOUT].word ||
        of[OPTION_FINISH].word || of[OPTION_DITHER].given || of[OPTION_PROXIMITY].whole ||
        (of[OPTION_GUIDE].given && !of[OPTION_GUIDE].array.content) || of[OPTION_SEQUENCE].given;
    return needs_colours ? 0 : looks_channels(tiling);
}

// Lengths go by the picture's pixels, and --block is one of them.
static Tiling cut(Recipe *recipe, uint32_t width, uint32_t height) {
    recipe_fit_lengths(recipe, width, height);
    return tiling_cut(width, height, recipe_count(recipe, OPTION_BLOCK));
}

static bool foresee(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *forecast,
                    Error *error) {
    Tiling tiling;
    Image sheet;
    if (sheet_awaits_target(recipe)) return true;
    if (recipe_has(recipe, OPTION_SHEET)) {
        if (!sheet_plan(recipe, count, &tiling, &sheet, error) ||
            !scale_check_size(sheet.width, sheet.height, recipe_count(recipe, OPTION_SCALE), error))
            return false;
    } else {
        if (!pixel_kind.foresee(recipe, like, count, forecast, error)) return false;
        tiling = cut(recipe, forecast->columns, forecast->rows);
        // A longer shape has tiles no smaller, but may waste less in its margin.
        if (pixels_await_target(recipe)) {
            tiling.columns = divide_up(forecast->columns, tiling.width);
            tiling.rows = divide_up(forecast->rows, tiling.height);
            forecast->is_bound = true;
        }
    }
    *forecast = (Forecast){tiling.columns, tiling.rows,
                           count_channels(recipe, tiling, recipe_has(recipe, OPTION_FADE)),
                           forecast->is_bound};
    return true;
}

static bool make_sheet(Cells *cells, Recipe *recipe, const pixsort_array *inputs, size_t count,
                       Error *error) {
    Tiling *tiling = &cells->tiling;
    if (!sheet_plan(recipe, count, tiling, &cells->source, error) ||
        !(cells->pictures = allocate(tiling_count(*tiling), sizeof *cells->pictures, error)))
        return false;
    bool is_mosaic = recipe_has(recipe, OPTION_REUSE);
    Sheet sheet = {*tiling, recipe->of[OPTION_FRAMING].word, inputs, count, is_mosaic};
    cells->filled = is_mosaic ? tiling_count(*tiling) : count;
    for (size_t i = 0; i < tiling_count(*tiling); i++)
        cells->pictures[i] = i < count ? i : PIXSORT_EMPTY;
    bool ok = (!is_mosaic || mosaic_make(&cells->mosaic, recipe, &sheet, cells->pictures, error)) &&
              tint_make(recipe, *tiling, &cells->tint, error) &&
              sheet_assemble(&sheet, cells->pictures, &cells->source, error);
    cells->laid = image_borrow(cells->source);
    return ok;
}

static bool lay_out(Cells *cells, Recipe *recipe, const pixsort_array *inputs, size_t count,
                    Error *error) {
    if (!recipe_has(recipe, OPTION_SHEET)) {
        if (!pixel_kind.lay_out(cells, recipe, inputs, count, error)) return false;
        cells->tiling = cut(recipe, cells->laid.width, cells->laid.height);
        cells->filled = tiling_count(cells->tiling);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        if (inputs[i].movable)
            return FAIL(
                error, "picture %zu has `movable`, but a sheet moves it whole; leave that NULL", i);
    pixsort_array *features = &cells->table;
    *features = recipe->of[OPTION_FEATURES].array;
    if (features->samples &&
        (features->item_count != count || features->items || features->left_out))
        return FAIL(error,
                    "--features needs a table with a row for each of the %zu pictures; give one",
                    count);
    // The recipe's arrays last only while the job is made, and `match` comes later.
    size_t bytes = array_row_bytes(features);
    if (features->samples) {
        if (!(cells->table_copy = allocate(count, bytes, error))) return false;
        for (size_t i = 0; i < count; i++)
            memcpy((uint8_t *)cells->table_copy + i * bytes, array_row(features, i), bytes);
        features->samples = cells->table_copy;
        features->row_stride = 0;
        if (!marks_erase(recipe, features, &cells->table_copy, &cells->marks, error)) return false;
    }
    return make_sheet(cells, recipe, inputs, count, error);
}

// A tile is held by any of its pixels. A picture on a sheet may go anywhere.
static uint8_t *find_movable(const Cells *cells, pixsort_translucent translucent,
                             const uint8_t *mask, Error *error) {
    if (cells->kinds & PIXSORT_FOR_SHEETS) {
        uint8_t *filled = allocate(cells_count(cells), 1, error);
        return filled ? memset(filled, 1, cells->filled) : NULL;
    }
    uint8_t *pixels = pixel_kind.find_movable(cells, translucent, mask, error);
    uint8_t *tiles = pixels ? tiling_least(cells->tiling, pixels, cells->laid.width, error) : NULL;
    free(pixels);
    return tiles;
}

static bool match(const Cells *cells, size_t one, size_t other) {
    if (cells->table.samples)
        return MAX(one, other) < cells->filled && array_rows_match(&cells->table, one, other);
    const Image *image = &cells->laid;
    Corner a = tiling_corner(cells->tiling, one), b = tiling_corner(cells->tiling, other);
    size_t bytes = image_pixel_bytes(image), row = cells->tiling.width * bytes;
    for (size_t y = 0; y < cells->tiling.height; y++)
        if (memcmp(image->samples + ((a.y + y) * image->width + a.x) * bytes,
                   image->samples + ((b.y + y) * image->width + b.x) * bytes, row) != 0)
            return false;
    return true;
}

static bool take_least(const Cells *cells, const uint8_t **bytes, Sortable *sortable,
                       Error *error) {
    return !*bytes || (*bytes = sortable_keep(sortable, tiling_least(cells->tiling, *bytes,
                                                                     cells->laid.width, error)));
}

// Replaces the picture with its tiles' means.
static bool view_means(const Cells *cells, Image *picture, pixsort_array *array, Error *error) {
    Image pixels = *picture;
    bool ok = looks_means(cells->tiling, &pixels, picture, error);
    image_free(&pixels);
    *array = image_as_array(picture);
    return ok;
}

static bool view_looks(const Cells *cells, const Image *image, pixsort_space space,
                       Sortable *sortable, pixsort_array *array, Error *error) {
    ColourTables tables;
    colour_tables_fill(&tables, space);
    *array = (pixsort_array){
        .size = sizeof *array,
        .samples = sortable_keep(sortable, looks_measure(cells->tiling, image, &tables, error)),
        .width = cells->columns,
        .height = cells->rows,
        .sample_type = PIXSORT_I16,
        .channels = looks_channels(cells->tiling),
        .content = PIXSORT_NUMBERS};
    return array->samples;
}

// Gives each tile its row of the numbers, unless it is wholly transparent or past a sheet's end.
static bool list_items(const Cells *cells, const Image *start, Sortable *sortable, Error *error) {
    Image means = {0};
    uint32_t *items = sortable_keep(sortable, allocate(cells_count(cells), sizeof *items, error));
    if (!items ||
        (cells->kinds & PIXSORT_FOR_TILES && !looks_means(cells->tiling, start, &means, error)))
        return false;
    bool follows_shuffle = (cells->table.samples || cells->mosaic.looks) && cells->shuffle;
    for (size_t tile = 0; tile < cells_count(cells); tile++) {
        Rgba mean = {.a = tile < cells->filled};
        if (means.samples) image_read(&means, tile, 1, &mean);
        size_t from = follows_shuffle ? cells->shuffle[tile] : tile;
        items[tile] = !mean.a ? PIXSORT_EMPTY : cells->mosaic.looks ? cells->pictures[from] : from;
    }
    image_free(&means);
    pixsort_array *array = &sortable->array;
    array->items = items;
    if (!array->item_count) array->item_count = cells->filled;
    array->width = cells->columns;
    array->height = cells->rows;
    return true;
}

static bool describe(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error) {
    Image *start = &sortable->start, *wanted = &sortable->wanted_picture;
    pixsort_array *array = &sortable->array;
    pixsort_space space = recipe->of[OPTION_SPACE].word;
    const uint8_t *movable = sortable_keep(sortable, cells_find_movable(cells, error));
    if (!movable || !take_least(cells, &sortable->fade, sortable, error) ||
        !take_least(cells, &sortable->breaks, sortable, error))
        return false;
    if (sortable->fade && fade_is_white(sortable->fade, cells_count(cells))) sortable->fade = NULL;
    *array = cells->table;
    if (cells->mosaic.looks) mosaic_view(&cells->mosaic, array, &sortable->wanted);
    uint32_t channels = count_channels(recipe, cells->tiling, sortable->fade);
    if (!channels && sortable->wanted.content)
        return FAIL(error, "--guide is a table, but --finish clean and --edges dark judge pictures "
                           "by one colour each; drop those, or give a picture");
    bool ok = channels
                  ? (array->samples || view_looks(cells, start, space, sortable, array, error)) &&
                        list_items(cells, start, sortable, error) &&
                        (!wanted->samples ||
                         view_looks(cells, wanted, space, sortable, &sortable->wanted, error))
                  : view_means(cells, start, array, error) &&
                        (!wanted->samples || view_means(cells, wanted, &sortable->wanted, error));
    array->movable = movable;
    return ok;
}

static bool measure(const Cells *cells, const Image *arranged, Likeness likeness, double *distance,
                    Error *error) {
    return pixel_kind.measure(cells, arranged, likeness, distance, error);
}

const CellKind tile_kind = {foresee, lay_out, find_movable, match, describe, measure};
