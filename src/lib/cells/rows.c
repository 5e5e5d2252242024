// Cells that hold the rows of a table, which are items of any numbers.
#include "base/array.h"
#include "lib/cells/cells.h"
#include "lib/cells/layout.h"
#include "lib/sort/sort.h"

#include <stdlib.h>
#include <string.h>

static size_t count_rows(const pixsort_array *array) {
    return array->item_count ? array->item_count : array_cells(array);
}

static uint32_t width_for(const Recipe *recipe, const pixsort_array *array, size_t count) {
    if (recipe_has(recipe, OPTION_COLUMNS)) return recipe_count(recipe, OPTION_COLUMNS);
    return array->width ? array->width : (uint32_t)image_square_width(count);
}

static bool keeps_grid(const Recipe *recipe, const pixsort_array *array) {
    return array->width && !recipe_has(recipe, OPTION_COLUMNS) && !recipe_has(recipe, OPTION_SHAPE);
}

static bool check_grid(uint64_t width, uint64_t height, Error *error) {
    return (height <= PIXSORT_MAX_SIDE && width * height <= PIXSORT_MAX_ITEMS) ||
           FAIL(error,
                "a grid of %ux%u is past the limit of %u cells and %u a side; choose another "
                "--columns or --shape",
                (uint32_t)width, (uint32_t)height, PIXSORT_MAX_ITEMS, PIXSORT_MAX_SIDE);
}

static bool foresee(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *forecast,
                    Error *error) {
    (void)count;
    uint32_t width = width_for(recipe, like, count_rows(like));
    *forecast = (Forecast){
        width, keeps_grid(recipe, like) ? like->height : divide_up(count_rows(like), width),
        .number_channels = like->channels};
    return check_grid(forecast->columns, forecast->rows, error);
}

bool rows_take(const pixsort_array *array, pixsort_array *table, void **copy, Error *error) {
    *table = *array;
    if (array->item_count) return true;
    table->item_count = array_cells(array);
    table->row_stride = 0;
    size_t bytes = array_row_bytes(array);
    if (!array->row_stride || array->row_stride == (ptrdiff_t)bytes) return true;
    if (!(table->samples = *copy = allocate(array->height, bytes, error))) return false;
    for (size_t y = 0; y < array->height; y++)
        memcpy((uint8_t *)*copy + y * bytes, array_row(array, y), bytes);
    return true;
}

// The cells' table is only the rows. The grid says where they stand.
static bool take_table(Cells *cells, const Recipe *recipe, const pixsort_array *input,
                       Error *error) {
    pixsort_array table;
    if (!rows_take(input, &table, &cells->table_copy, error) ||
        !marks_erase(recipe, &table, &cells->table_copy, &cells->marks, error))
        return false;
    cells->table = (pixsort_array){.size = sizeof table,
                                   .samples = table.samples,
                                   .row_stride = table.row_stride,
                                   .sample_type = table.sample_type,
                                   .channels = table.channels,
                                   .content = PIXSORT_NUMBERS,
                                   .item_count = table.item_count};
    return true;
}

static uint32_t *items_of(const Image *grid) { return (uint32_t *)grid->samples; }

// Its first `count` cells hold their own numbers, and the rest are empty.
static bool make_grid(uint64_t width, uint64_t height, size_t count, Image *grid, Error *error) {
    *grid = (Image){.width = width, .height = height, .colour = COLOUR_RGBA, .depth = 8};
    if (!check_grid(width, height, error) || !image_allocate(grid, error)) return false;
    for (size_t i = 0; i < image_pixels(grid); i++)
        items_of(grid)[i] = i < count ? i : PIXSORT_EMPTY;
    return true;
}

// A shape of another area is scaled to hold them exactly.
static bool make_shaped_grid(const pixsort_array *outline, size_t count, Image *grid,
                             Error *error) {
    Image shape = {0};
    Area area = {0};
    bool ok = image_take(outline, &shape, error) && area_find(&shape, &area, error) &&
              area_check(&area, error) &&
              (area.count == count || area_scale_to(&area, count, error)) &&
              make_grid(area.plane.width, area.plane.height, 0, grid, error);
    for (uint32_t i = 0, next = 0; ok && i < image_pixels(grid); i++)
        if (area.plane.bytes[i] >= area.least) items_of(grid)[i] = next++;
    area_free(&area);
    image_free(&shape);
    return ok;
}

// Gives the grid's places their rows, in order. Unless `in_place`, a row that is left out takes no
// place, and one with no values goes last: it stays where it starts, and there leaves no hole.
static bool place_rows(Cells *cells, const uint8_t *left_out, bool in_place, Error *error) {
    pixsort_array list = cells->table;
    uint8_t *has_values = allocate(list.item_count, 1, error);
    if (!has_values) return false;
    list.width = list.item_count;
    list.height = 1;
    sort_find_movable(&list, 0, has_values);
    uint32_t *place = items_of(&cells->source);
    for (int is_last = 0; is_last < (in_place ? 1 : 2); is_last++)
        for (uint32_t row = 0; row < list.item_count; row++) {
            bool is_out = left_out && left_out[row];
            if (!in_place && (is_out || has_values[row] == is_last)) continue;
            while (*place == PIXSORT_EMPTY) place++;
            *place++ = is_out ? PIXSORT_EMPTY : row;
        }
    free(has_values);
    return true;
}

static bool lay_out(Cells *cells, Recipe *recipe, const pixsort_array *input, size_t inputs,
                    Error *error) {
    (void)inputs;
    Image *grid = &cells->source;
    size_t count = cells->filled = count_rows(input);
    for (size_t row = 0; input->left_out && row < count; row++)
        cells->filled -= input->left_out[row] != 0;
    // Whether the cell that a row starts in means something to the user.
    bool in_place = input->width || recipe_has(recipe, OPTION_MASK) ||
                    recipe_has(recipe, OPTION_REACH) || recipe_has(recipe, OPTION_RADIUS);
    if (!in_place) count = cells->filled;
    if (!count) return FAIL(error, "every row is left out; keep at least one");
    if (!take_table(cells, recipe, input, error)) return false;
    uint32_t width = width_for(recipe, input, count);
    if (keeps_grid(recipe, input)) {
        if (!make_grid(width, input->height, count, grid, error)) return false;
        if (input->items)
            memcpy(grid->samples, input->items, array_cells(input) * sizeof *input->items);
    } else if (input->items) {
        return FAIL(error, "`items` lays the rows out, and so do --columns and --shape; drop one");
    } else if (!(recipe_has(recipe, OPTION_SHAPE)
                     ? make_shaped_grid(&recipe->of[OPTION_SHAPE].array, count, grid, error)
                     : make_grid(width, divide_up(count, width), count, grid, error)) ||
               !place_rows(cells, input->left_out, in_place, error)) {
        return false;
    }
    cells->laid = image_borrow(*grid);
    cells->tiling = tiling_cut(grid->width, grid->height, 1);
    return true;
}

static pixsort_array array_of(const Cells *cells, const Image *grid, const uint8_t *mask) {
    pixsort_array array = cells->table;
    array.width = grid->width;
    array.height = grid->height;
    array.items = items_of(grid);
    array.movable = mask;
    return array;
}

static uint8_t *find_movable(const Cells *cells, pixsort_translucent translucent,
                             const uint8_t *mask, Error *error) {
    pixsort_array array = array_of(cells, &cells->laid, mask);
    uint8_t *movable = allocate(cells_count(cells), 1, error);
    if (movable) sort_find_movable(&array, translucent, movable);
    return movable;
}

static bool match(const Cells *cells, size_t one, size_t other) {
    uint32_t a = items_of(&cells->laid)[one], b = items_of(&cells->laid)[other];
    return a == b || (MAX(a, b) != PIXSORT_EMPTY && array_rows_match(&cells->table, a, b));
}

static bool describe(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error) {
    sortable->array = array_of(cells, &sortable->start, cells->mask);
    if (!recipe_has(recipe, OPTION_TARGET)) return true;
    sortable->wanted = recipe->of[OPTION_TARGET].array;
    return !sortable->wanted.samples || sortable->wanted.channels == cells->table.channels ||
           FAIL(error,
                "the target and the array must hold as many numbers; give the target %u channels",
                cells->table.channels);
}

static bool measure(const Cells *cells, const Image *arranged, Likeness likeness, double *distance,
                    Error *error) {
    pixsort_array array = array_of(cells, arranged, NULL);
    for (size_t i = 0; i < image_pixels(arranged); i++) // the caller may have changed it
        if (array.items[i] >= array.item_count && array.items[i] != PIXSORT_EMPTY)
            return FAIL(error,
                        "cell %zu has row %u, and there are %u; pass the grid that the job drew", i,
                        array.items[i], array.item_count);
    return score_mean_distance(&array, likeness, distance, error);
}

const CellKind row_kind = {foresee, lay_out, find_movable, match, describe, measure};
