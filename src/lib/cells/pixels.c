// Cells that are pixels: a picture's own, all colours, or a list of a picture's colours.
#include "lib/cells/cells.h"
#include "lib/cells/layout.h"
#include "lib/sort/sort.h"

#include <stdlib.h>
#include <string.h>

// All colours take the target's proportions, unless another option lays them out.
static Image format_of_all(const Recipe *recipe) {
    const pixsort_array *target = &recipe->of[OPTION_TARGET].array;
    Image all = allrgb_format(recipe_count(recipe, OPTION_ALLRGB));
    if (target->samples && !recipe_has(recipe, OPTION_SHAPE) &&
        !recipe_has(recipe, OPTION_COLUMNS) && !recipe_has(recipe, OPTION_UNIQUE))
        allrgb_reshape(&all, target->width, target->height,
                       IMAGE_MAX_SIDE / recipe_count(recipe, OPTION_SCALE));
    return all;
}

// A shape has about as many cells as its input has pixels. A target that is still to come changes
// neither the count of all colours nor whether they can be enlarged.
static bool foresee(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *forecast,
                    Error *error) {
    Image all = format_of_all(recipe);
    forecast->columns = count ? like->width : all.width;
    forecast->rows = count ? like->height : all.height;
    if (recipe_has(recipe, OPTION_REINDEX))
        *forecast = (Forecast){COUNT_OF(all.palette), .rows = 1};
    forecast->is_bound = recipe_has(recipe, OPTION_UNIQUE) || recipe_has(recipe, OPTION_REINDEX) ||
                         recipe_has(recipe, OPTION_COLUMNS);
    return forecast->is_bound || recipe_has(recipe, OPTION_SHAPE) ||
           scale_check_size(forecast->columns, forecast->rows, recipe_count(recipe, OPTION_SCALE),
                            error);
}

static bool make_all(const Recipe *recipe, Image *image, Error *error) {
    Image format = format_of_all(recipe);
    if (!allrgb_create(recipe_count(recipe, OPTION_ALLRGB), image, error)) return false;
    image->width = format.width;
    image->height = format.height;
    return true;
}

static bool list_palette(Cells *cells, uint32_t columns, Error *error) {
    if (cells->source.colour != COLOUR_INDEXED)
        return FAIL(error, "--reindex needs an indexed picture, and this is not one; drop it, "
                           "or use --unique to sort the colours alone");
    cells->indexed = cells->source;
    return reindex_lay_out(&cells->indexed, MAX(columns, 1), &cells->source, error);
}

static bool pour(Cells *cells, const Recipe *recipe, Error *error) {
    Image shape = {0};
    bool ok =
        image_take(&recipe->of[OPTION_SHAPE].array, &shape, error) &&
        shape_pour(&cells->source, &shape, recipe_has(recipe, OPTION_FIT), &cells->laid, error);
    image_free(&shape);
    return ok;
}

static bool lay_out(Cells *cells, Recipe *recipe, const pixsort_array *inputs, size_t count,
                    Error *error) {
    uint32_t columns = recipe_count(recipe, OPTION_COLUMNS);
    bool reindexes = recipe_has(recipe, OPTION_REINDEX),
         is_unique = recipe_has(recipe, OPTION_UNIQUE);
    Image *source = &cells->source, *laid = &cells->laid;
    cells->form = form_of(inputs);
    if (!(count ? image_take(inputs, &cells->input, error)
                : make_all(recipe, &cells->input, error)))
        return false;
    *source = image_borrow(cells->input);
    if ((reindexes && !list_palette(cells, columns, error)) ||
        (is_unique && !grid_keep_distinct(source, columns, error)))
        return false;
    *laid = image_borrow(*source);
    if ((recipe_has(recipe, OPTION_SHAPE) && !pour(cells, recipe, error)) ||
        (columns && !reindexes && !is_unique && !grid_gather(source, columns, laid, error)))
        return false;
    cells->tiling = tiling_cut(laid->width, laid->height, 1);
    cells->filled = image_pixels(laid);
    return true;
}

// For the picture before it takes any shape.
static uint32_t *trace_grid(const Cells *cells, const Recipe *recipe, Error *error) {
    bool is_unique = recipe_has(recipe, OPTION_UNIQUE);
    size_t count = image_pixels(is_unique ? &cells->source : &cells->laid);
    if (is_unique || recipe_has(recipe, OPTION_COLUMNS))
        return grid_trace(&cells->input, is_unique, count, error);
    uint32_t *pixels = allocate(count, sizeof *pixels, error);
    for (size_t i = 0; pixels && i < count; i++) pixels[i] = i;
    return pixels;
}

uint32_t *pixels_trace(const Cells *cells, const Recipe *recipe, Error *error) {
    if (!recipe_has(recipe, OPTION_SHAPE)) return trace_grid(cells, recipe, error);
    if (!recipe_has(recipe, OPTION_UNIQUE)) return shape_trace(&cells->input, &cells->laid, error);
    uint32_t *firsts = trace_grid(cells, recipe, error),
             *pixels = firsts ? shape_trace(&cells->source, &cells->laid, error) : NULL;
    for (size_t i = 0; pixels && i < image_pixels(&cells->laid); i++)
        if (pixels[i] != PIXSORT_EMPTY) pixels[i] = firsts[pixels[i]];
    free(firsts);
    return pixels;
}

static uint8_t *find_movable(const Cells *cells, pixsort_translucent translucent,
                             const uint8_t *mask, Error *error) {
    pixsort_array array = image_as_array(&cells->laid);
    uint8_t *movable = allocate(image_pixels(&cells->laid), 1, error);
    array.movable = mask;
    if (movable) sort_find_movable(&array, translucent, movable);
    return movable;
}

static bool match(const Cells *cells, size_t one, size_t other) {
    size_t bytes = image_pixel_bytes(&cells->laid);
    return !memcmp(cells->laid.samples + one * bytes, cells->laid.samples + other * bytes, bytes);
}

static bool describe(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error) {
    (void)recipe, (void)error;
    sortable->array = image_as_array(&sortable->start);
    sortable->wanted = image_as_array(&sortable->wanted_picture);
    sortable->array.movable = cells->mask;
    return true;
}

static bool measure(const Cells *cells, const Image *arranged, Likeness likeness, double *distance,
                    Error *error) {
    (void)cells;
    pixsort_array array = image_as_array(arranged);
    return score_mean_distance(&array, likeness, distance, error);
}

const CellKind pixel_kind = {foresee, lay_out, find_movable, match, describe, measure};
