// Sizing a sheet, and drawing its pictures.
#include "lib/cells/sheet.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "lib/cells/forms.h"
#include "lib/cells/mosaic.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { RGB = 3, RGBA = 4 };

Canvas sheet_cell(const Recipe *recipe) {
    const Value *cell = &recipe->of[OPTION_CELL];
    return (Canvas){cell->whole, cell->last ? cell->last : cell->whole,
                    recipe->of[OPTION_FRAMING].word};
}

// It may be far past the limits.
typedef struct {
    uint64_t columns, rows, width, height;
} Extent;

static uint64_t nearest(uint64_t value, uint64_t unit) { return MAX((value + unit / 2) / unit, 1); }

// A photomosaic has the target's shape. Unless it is given columns, it has cells enough for a face,
// but leaves the pictures room to be chosen among.
static Extent shape_mosaic(const Recipe *recipe, size_t count, uint64_t across, uint64_t down) {
    enum { USUAL_CELLS = 60 * 60 };
    const Value *reuse = &recipe->of[OPTION_REUSE];
    const pixsort_array *target = &recipe->of[OPTION_TARGET].array;
    uint64_t wide = down * target->width, high = across * target->height; // as columns to rows
    uint64_t cells = reuse->word == REUSE_EVEN ? MAX(count, USUAL_CELLS)
                                               : MIN(MAX(count * reuse->whole / 2, 1), USUAL_CELLS);
    uint64_t columns = recipe_count(recipe, OPTION_COLUMNS);
    if (columns) return (Extent){columns, .rows = nearest(columns * high, wide)};
    columns = MIN(nearest(integer_sqrt(4 * cells * wide / high), 2), cells);
    uint64_t rows = MIN(nearest(columns * high, wide), cells);
    return (Extent){
        columns, .rows = reuse->word == REUSE_EVEN ? MAX(rows, divide_up(count, columns)) : rows};
}

static Extent measure(const Recipe *recipe, size_t count, Canvas cell) {
    uint64_t gap = recipe_count(recipe, OPTION_GAP), columns = recipe_count(recipe, OPTION_COLUMNS);
    uint64_t across = cell.width + gap, down = cell.height + gap;
    if (!columns) columns = integer_sqrt(divide_up(count * down, across) - 1) + 1;
    columns = MIN(columns, count);
    Extent extent = recipe_has(recipe, OPTION_REUSE)
                        ? shape_mosaic(recipe, count, across, down)
                        : (Extent){columns, .rows = divide_up(count, columns)};
    extent.width = extent.columns * across - gap;
    extent.height = extent.rows * down - gap;
    return extent;
}

static bool fit_cell(Recipe *recipe, size_t count, Error *error) {
    if (recipe_has(recipe, OPTION_CELL)) return true;
    const uint32_t usual = recipe_count(recipe, OPTION_CELL);
    for (uint32_t side = usual; side; side--) {
        Extent extent = measure(recipe, count, (Canvas){side, side, FRAMING_CROP});
        if ((uint64_t)count * side * side <= IMAGE_MAX_PIXELS &&
            image_check_size(extent.width, extent.height, &(Error){0}))
            return side == usual ||
                   recipe_set(recipe, OPTION_CELL, spell_decimal(side, 10).text, error);
    }
    return true;
}

bool sheet_plan(Recipe *recipe, size_t count, Tiling *tiling, Image *image, Error *error) {
    if (sheet_awaits_target(recipe))
        return FAIL(error, "--reuse makes a sheet of the target's shape; give --target its array");
    if (!fit_cell(recipe, count, error)) return false;
    Canvas cell = sheet_cell(recipe);
    Extent extent = measure(recipe, count, cell);
    if (!image_check_size(extent.width, extent.height, error))
        return FAIL(error,
                    "%" PRIu64 " cells of %ux%u pixels make a sheet of %" PRIu64 "x%" PRIu64
                    ", past the limit of %u pixels and %u a side; use a smaller --cell%s",
                    recipe_has(recipe, OPTION_REUSE) ? extent.columns * extent.rows : count,
                    cell.width, cell.height, extent.width, extent.height, IMAGE_MAX_PIXELS,
                    IMAGE_MAX_SIDE,
                    recipe_has(recipe, OPTION_COLUMNS) ? ", or other --columns" : "");
    *tiling = (Tiling){cell.width, cell.height, recipe_count(recipe, OPTION_GAP), extent.columns,
                       extent.rows};
    *image = (Image){.width = extent.width, .height = extent.height};
    return !recipe_has(recipe, OPTION_REUSE) || mosaic_check(recipe, count, *tiling, error);
}

// The bars are left out of the scaling, for which they would cost a large picture an alpha.
bool sheet_shrink(const pixsort_array *array, Canvas cell, Image *small, Error *error) {
    Image picture = {0};
    bool ok = image_take(array, &picture, error) &&
              target_frame_guide(
                  &picture, cell.framing == FRAMING_PAD ? framing_inside(&picture, cell) : cell,
                  small, error);
    image_free(&picture);
    return ok;
}

static Rgba on_white(Rgba colour) {
    const uint16_t white = UINT16_MAX - colour.a;
    return (Rgba){white + rgba_on_black(colour.r, colour.a, UINT16_MAX),
                  white + rgba_on_black(colour.g, colour.a, UINT16_MAX),
                  white + rgba_on_black(colour.b, colour.a, UINT16_MAX), UINT16_MAX};
}

static void draw_row(const Sheet *sheet, const Image *small, size_t y, size_t channels,
                     uint8_t *to) {
    if (small->colour == COLOUR_RGB && !small->has_clear_colour && small->depth == 8 &&
        channels == RGB) {
        memcpy(to, small->samples + y * small->width * RGB, (size_t)small->width * RGB);
        return;
    }
    for (size_t x = 0; x < small->width; x++) {
        Rgba colour;
        image_read(small, y * small->width + x, 1, &colour);
        if (sheet->lays_on_white) colour = on_white(colour);
        const uint16_t samples[RGBA] = {colour.r, colour.g, colour.b, colour.a};
        for (size_t c = 0; c < MIN(channels, RGBA); c++)
            *to++ = colour.a ? channel_to_byte(samples[c]) : 0;
    }
}

static bool draw_picture(const Sheet *sheet, size_t index, const Image *image, Corner corner,
                         Error *error) {
    Tiling tiling = sheet->tiling;
    Image small;
    if (!sheet_shrink(&sheet->pictures[index],
                      (Canvas){tiling.width, tiling.height, sheet->framing}, &small, error))
        return false;
    size_t left = corner.x + (tiling.width - small.width) / 2, channels = image_channels(image);
    size_t top = corner.y + (tiling.height - small.height) / 2;
    for (size_t y = 0; y < small.height; y++)
        draw_row(sheet, &small, y, channels,
                 image->samples + ((top + y) * image->width + left) * channels);
    image_free(&small);
    return true;
}

static bool may_show_through(const Sheet *sheet, size_t index) {
    const pixsort_array *picture = &sheet->pictures[index];
    bool has_alpha = picture->channels % 2 == 0 || picture->palette || picture->clear_colour;
    return sheet->framing == FRAMING_PAD || (has_alpha && !sheet->lays_on_white);
}

typedef struct Drawing {
    const Sheet *sheet;
    bool (*draw)(const struct Drawing *job, size_t index, Error *error);
    const Image *image;             // to assemble
    const uint32_t *holds, *firsts; // the second has the first cell of each picture, from 1
    SheetBody *body;                // to visit
    void *context;
    atomic_bool failed;
    Error *error; // for the first to fail
} Drawing;

static void draw_one(void *context, size_t index) {
    Drawing *job = context;
    Error error;
    if (!job->draw(job, index, &error) && !atomic_exchange(&job->failed, true))
        error_set_as(job->error, error.status, "picture %zu: %s", index, error.message);
}

static bool draw_alone(const Drawing *job, size_t index, Error *error) {
    const Sheet *sheet = job->sheet;
    Image cell = {sheet->tiling.width, sheet->tiling.height,
                  may_show_through(sheet, index) ? COLOUR_RGBA : COLOUR_RGB, .depth = 8};
    bool ok = image_allocate(&cell, error) &&
              draw_picture(sheet, index, &cell, (Corner){0, 0}, error) &&
              job->body(job->context, index, &cell, error);
    image_free(&cell);
    return ok;
}

bool sheet_visit(const Sheet *sheet, SheetBody *body, void *context, Error *error) {
    Drawing job = {sheet, draw_alone, .body = body, .context = context, .error = error};
    parallel_for(sheet->count, draw_one, &job);
    return !job.failed;
}

static bool draw_first(const Drawing *job, size_t index, Error *error) {
    uint32_t first = job->firsts[index];
    return !first || draw_picture(job->sheet, index, job->image,
                                  tiling_corner(job->sheet->tiling, first - 1), error);
}

static void copy_row(void *context, size_t row) {
    const Drawing *job = context;
    Tiling tiling = job->sheet->tiling;
    for (size_t cell = row * tiling.columns; cell < (row + 1) * tiling.columns; cell++) {
        size_t first = job->holds[cell] == PIXSORT_EMPTY ? cell : job->firsts[job->holds[cell]] - 1;
        if (first != cell)
            tiling_copy(tiling, job->image, tiling_corner(tiling, first), job->image,
                        tiling_corner(tiling, cell));
    }
}

static void drop_idle_alpha(Image *image) {
    size_t pixels = image_pixels(image);
    for (size_t i = 0; i < pixels; i++)
        if (image->samples[i * RGBA + RGB] != UINT8_MAX) return;
    for (size_t i = 0; i < pixels; i++)
        memmove(image->samples + i * RGB, image->samples + i * RGBA, RGB);
    image->colour = COLOUR_RGB;
}

bool sheet_assemble(const Sheet *sheet, const uint32_t *holds, Image *image, Error *error) {
    uint32_t *firsts = allocate(sheet->count, sizeof *firsts, error);
    if (!firsts) return false;
    bool has_alpha = sheet->tiling.gap;
    for (size_t cell = tiling_count(sheet->tiling); cell--;) {
        has_alpha |= holds[cell] == PIXSORT_EMPTY || may_show_through(sheet, holds[cell]);
        if (holds[cell] != PIXSORT_EMPTY) firsts[holds[cell]] = cell + 1;
    }
    image->colour = has_alpha ? COLOUR_RGBA : COLOUR_RGB;
    image->depth = 8;
    Drawing job = {sheet, draw_first, image, holds, firsts, .error = error};
    bool ok = image_allocate(image, error);
    if (ok) {
        parallel_for(sheet->count, draw_one, &job);
        parallel_for(sheet->tiling.rows, copy_row, &job);
        if (has_alpha) drop_idle_alpha(image);
    }
    free(firsts);
    return ok && !job.failed;
}

// The first framing gives it the sheet's proportions, at a size that loses little.
bool sheet_frame_target(const Recipe *recipe, Tiling tiling, Image *target, Tiling *patches,
                        Error *error) {
    uint32_t side = looks_grid(tiling);
    *patches = (Tiling){side, side, 0, tiling.columns, tiling.rows};
    uint64_t across = tiling.width + tiling.gap, down = tiling.height + tiling.gap;
    Canvas last = {tiling.columns * side, tiling.rows * side, FRAMING_STRETCH};
    Canvas first = {last.width * across / MIN(across, down), last.height * down / MIN(across, down),
                    recipe->of[OPTION_FRAMING].word};
    Image given = {0}, framed = {0};
    bool ok = image_take(&recipe->of[OPTION_TARGET].array, &given, error) &&
              target_frame(&given, first, &framed, error) &&
              target_frame_guide(&framed, last, target, error);
    image_free(&given);
    image_free(&framed);
    return ok;
}
