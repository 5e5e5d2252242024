// What is sorted: a grid of cells, which are pixels, tiles or a table's rows. Each kind is one
// struct of functions.
#pragma once

#include "lib/cells/forms.h"
#include "lib/cells/mosaic.h"
#include "lib/cells/sheet.h"
#include "lib/options/options.h"
#include "lib/sort/score.h"

typedef struct CellKind CellKind;

// The numbers that stood for missing values.
typedef struct {
    double values[PIXSORT_MAX_MARKS];
    uint32_t count;
    uint64_t erased;
} Marks;

// Turns a table's marks into NaN, as --missing says. If it takes a copy for that, the table then
// lies in `*copy`, whose old memory is freed.
bool marks_erase(const Recipe *recipe, pixsort_array *table, void **copy, Marks *marks,
                 Error *error);

// How a table's channels are grouped. pixsort.h describes these and the two functions.
typedef struct {
    const uint32_t *widths;
    size_t count;
} Columns;

bool columns_find_ids(const pixsort_array *table, Columns columns, const char *const *headings,
                      uint8_t *is_id, Error *error);
bool columns_find_wide(const pixsort_array *table, Columns columns, uint8_t *is_wide, Error *error);

// An array of numbers as a table with the same grid. It takes a copy only of rows that have gaps.
bool rows_take(const pixsort_array *array, pixsort_array *table, void **copy, Error *error);

static inline Likeness recipe_likeness(const Recipe *recipe) {
    const Value *of = recipe->of;
    return (Likeness){of[OPTION_SPACE].word, of[OPTION_METRIC].word, of[OPTION_SCALE_COLUMNS].word};
}

typedef struct {
    const CellKind *kind;
    uint32_t kinds; // PIXSORT_FOR_ bits
    uint32_t columns, rows;
    size_t filled; // the cells that were given something to hold

    // `source` is the input as it is measured, and `laid` is that in its shape or its columns. For
    // a table both are the grid, whose every pixel is a uint32_t: a row, or PIXSORT_EMPTY.
    Image source, laid;
    Image input;   // a picture as it came, which `source` borrows unless it lists its colours
    Image indexed; // with --reindex, the input, whose palette `source` lists
    Tiling tiling; // of `laid`; a pixel or a row is a tile of side 1
    Form form;
    uint32_t scale;
    pixsort_translucent translucent;

    pixsort_array table; // a table's rows, or a sheet's features
    void *table_copy;    // its samples, unless they are the caller's
    Marks marks;

    uint32_t *pictures; // of a sheet: the one that each cell of `laid` holds, or PIXSORT_EMPTY
    Mosaic mosaic;      // zeroed without --reuse
    Tint tint;

    uint8_t *mask, *fade; // each NULL, or a byte for each pixel of `laid`
    uint32_t *shuffle;    // the origins of the arrangement that a sort starts from, or NULL
} Cells;

// The cells in that arrangement, as a sort reads them. It may not move in memory.
typedef struct {
    pixsort_array array, wanted; // the second is the target, the guide or --by's, or has no samples
    const uint8_t *fade, *breaks; // each NULL, or a byte a cell
    const char *warning;
    // What they lie in.
    Image start, wanted_picture;
    void *memory[8]; // tiles take the most, which is seven
    size_t blocks;
} Sortable;

// What can be known of the grid before the input is read.
typedef struct {
    uint32_t columns, rows;
    uint32_t number_channels; // 0 if the cells will be judged as colours
    bool is_bound;            // the grid may be any other of no more cells
} Forecast;

struct CellKind {
    bool (*foresee)(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *forecast,
                    Error *error);
    // Sets the pictures, the tiling and the table.
    bool (*lay_out)(Cells *cells, Recipe *recipe, const pixsort_array *inputs, size_t count,
                    Error *error);
    // A byte a cell, for the caller to free: whether it may move. `mask` is NULL, or a byte a
    // pixel.
    uint8_t *(*find_movable)(const Cells *cells, pixsort_translucent translucent,
                             const uint8_t *mask, Error *error);
    // Whether two cells of `laid` hold the same.
    bool (*match)(const Cells *cells, size_t one, size_t other);
    // `sortable` comes with its pictures, and with a fade and breaks for their pixels.
    bool (*describe)(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error);
    bool (*measure)(const Cells *cells, const Image *arranged, Likeness likeness, double *distance,
                    Error *error);
};

extern const CellKind pixel_kind, tile_kind, row_kind;

// Whether the picture's sides depend on a target whose array is still to come.
static inline bool pixels_await_target(const Recipe *recipe) {
    return recipe_has(recipe, OPTION_ALLRGB) && recipe_has(recipe, OPTION_TARGET) &&
           !recipe->of[OPTION_TARGET].array.samples;
}

// For each pixel of `laid`, its index in the input or PIXSORT_EMPTY. The caller frees them. NULL on
// failure. They are worked out afresh, so that a job which never asks keeps nothing for it.
uint32_t *pixels_trace(const Cells *cells, const Recipe *recipe, Error *error);

// The recipe and the arrays have been checked. Both fit the recipe's lengths to the cells.
bool cells_foresee(Recipe *recipe, const pixsort_array *like, size_t count, Forecast *forecast,
                   Error *error);

// Whether or not it succeeds, cells_free ends it. That leaves the numbers, and may come twice.
bool cells_make(Cells *cells, Recipe *recipe, const pixsort_array *inputs, size_t count,
                Error *error);
void cells_free(Cells *cells);

static inline size_t cells_count(const Cells *cells) {
    return (size_t)cells->columns * cells->rows;
}

// A picture of the result's size and form, before any enlarging.
static inline const Image *cells_result(const Cells *cells) {
    return cells->indexed.samples ? &cells->indexed : &cells->laid;
}

// A byte a cell, for the caller to free: whether neither its alpha, the mask nor the fade holds it.
uint8_t *cells_find_movable(const Cells *cells, Error *error);

// Whether or not it succeeds, sortable_free ends it. An option with no array yet is passed over.
bool cells_describe(const Cells *cells, const Recipe *recipe, Sortable *sortable, Error *error);
void sortable_free(Sortable *sortable);

// Gives the sortable memory to free, and passes it on.
void *sortable_keep(Sortable *sortable, void *memory);

// Refuses indices that lie outside the grid.
bool cells_check_origins(const Cells *cells, const uint32_t *origins, Error *error);

// `laid` in an arrangement, which may borrow its samples. NULL is the one that a sort starts from.
bool cells_arrange(const Cells *cells, const uint32_t *origins, Image *arranged, Error *error);

// The same, but it may also overwrite the origins, and borrow their memory.
bool cells_arrange_over(const Cells *cells, uint32_t *origins, Image *arranged, Error *error);

// Like those two, but each pixel is a uint32_t from pixels_trace. It refuses cells that have none.
bool cells_arrange_order(const Cells *cells, const Recipe *recipe, uint32_t *origins,
                         bool overwrites, Image *order, Error *error);

// Turns an arranged picture into the result: with its palette in place, tinted and enlarged.
bool cells_dress(const Cells *cells, uint32_t scale, Image *picture, Error *error);

// The mean distance between neighbours in `source`, and in such a result, enlarged or not.
bool cells_measure(const Cells *cells, const pixsort_array *result, Likeness likeness,
                   double *before, double *after, Error *error);

// A pixel for each cell of an arranged picture: its mean colour. It may borrow the samples.
bool cells_colours(const Cells *cells, const Image *arranged, Image *colours, Error *error);
