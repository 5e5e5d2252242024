#include "cli/report/stillness.h"

#include "base/base.h"
#include "cli/job/tiles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each explanation below yields whether it applies, and then has said this.
#define BECAUSE(task, ...)                                                                         \
    ((void)snprintf((task)->stillness.why, sizeof(task)->stillness.why,                            \
                    "the sort moved nothing: " __VA_ARGS__),                                       \
     true)

static const char *cell_noun(const Task *task) {
    if (task->table_format) return "item";
    if (task->tiling.side) return task->command->sheet ? "picture" : "tile";
    return format_is_palette(task->format) || command_lists_colours(task->command) ? "colour"
                                                                                   : "pixel";
}

static bool rows_match(const Table *table, size_t one, size_t other) {
    size_t bytes = table->channels * (table->precise ? sizeof(double) : sizeof(float));
    const uint8_t *values = table->values;
    return !memcmp(values + one * bytes, values + other * bytes, bytes);
}

// Neither cell is empty.
static bool cells_match(const Task *task, size_t one, size_t other) {
    if (task->table_format)
        return rows_match(&task->table, task->seats.items[one], task->seats.items[other]);
    if (task->command->features)
        return rows_match(&task->album.features, tiles_row(task, one), tiles_row(task, other));
    const Image *image = &task->picture.image;
    Tiling tiling = task->tiling.side ? task->tiling : tiling_cut(image->width, image->height, 1);
    Corner a = tiling_corner(tiling, one), b = tiling_corner(tiling, other);
    size_t bytes = image_pixel_bytes(image);
    for (size_t y = 0; y < tiling.side; y++)
        if (memcmp(image->samples + ((a.y + y) * image->width + a.x) * bytes,
                   image->samples + ((b.y + y) * image->width + b.x) * bytes,
                   tiling.side * bytes) != 0)
            return false;
    return true;
}

// Equal cells may have changed places.
static bool is_unchanged(const Task *task) {
    for (size_t i = 0, count = task_cell_count(task); i < count; i++)
        if (task->origins[i] != i && !cells_match(task, i, task->origins[i])) return false;
    return true;
}

static bool explain_size(Task *task) {
    size_t count = task->table_format     ? task->table.count - task->table.blanks
                   : task->command->sheet ? task->album.count
                                          : task_cell_count(task);
    if (count > 1) return false;
    return task->command->given[OPTION_BLOCK]
               ? BECAUSE(task, "the picture holds no two whole tiles; use a smaller --block")
               : BECAUSE(task, "there is only one %s", cell_noun(task));
}

static bool explain_options(Task *task) {
    const Command *command = task->command;
    const pixsort_streaks streaks = tiles_streaks(command);
    const uint32_t side = MAX(command->block, 1);
    if (task->options.has_reach && !task->options.reach)
        return BECAUSE(task, "--reach %u allows no step of a whole %s; make it at least %u",
                       command->sort.reach, cell_noun(task), side);
    if (streaks.max_length == 1)
        return BECAUSE(task, "--max-length %u has no room for two %ss; make it at least %u",
                       command->streaks.max_length, cell_noun(task), 2 * side);
    if (streaks.break_random == 1)
        return BECAUSE(task, "--break-random %u breaks after every %s; make it at least %u",
                       command->streaks.break_random, cell_noun(task), 2 * side);
    return streaks.unsorted == 100 &&
           BECAUSE(task, "--unsorted 100 leaves every streak alone; lower it");
}

// The cells that neither are empty nor are held by transparency, a byte each. NULL on failure.
static uint8_t *find_solid(const Task *task, pixsort_translucent translucent) {
    Error ignored;
    if (!task->table_format)
        return task_find_movable(task, NULL, (pixsort_options){.translucent = translucent},
                                 &ignored);
    uint8_t *filled = allocate(task_cell_count(task), 1, &ignored);
    for (size_t i = 0; filled && i < task_cell_count(task); i++)
        filled[i] = task->seats.items[i] != PIXSORT_EMPTY;
    return filled;
}

typedef struct {
    size_t count; // SIZE_MAX if there was no memory to find out
    bool alike;
} Census;

// It frees `marks`.
static Census take_census(const Task *task, uint8_t *marks) {
    if (!marks) return (Census){SIZE_MAX, false};
    Census census = {0, true};
    for (size_t i = 0, first = 0, count = task_cell_count(task); i < count; i++) {
        if (!marks[i]) continue;
        if (!census.count++) first = i;
        census.alike = census.alike && cells_match(task, first, i);
    }
    free(marks);
    return census;
}

static bool explain_content(Task *task) {
    Census solid = take_census(task, find_solid(task, task->command->sort.translucent));
    if (!solid.alike) return false;
    if (solid.count < 2 && !take_census(task, find_solid(task, PIXSORT_TRANSLUCENT_MOVE)).alike)
        return BECAUSE(task, "partly transparent pixels stay put; give --translucent move");
    task->stillness.is_blank = true;
    if (solid.count > 1)
        return BECAUSE(task, "all the %ss that may move are the same", cell_noun(task));
    if (task->tiling.side)
        return BECAUSE(task, "tiles with transparent pixels stay put; use a smaller --block");
    return BECAUSE(task, "transparent pixels stay put, and there are no two others");
}

// A few scattered pixels within it make no streak either.
static bool explain_threshold(Task *task) {
    enum { FEW = 20 }; // one in so many
    const pixsort_streaks streaks = tiles_streaks(task->command);
    if (task->options.mode != PIXSORT_MODE_STREAK) return false;
    Error ignored;
    Image means = {0};
    const Image *cells = task_cells(task, &task->picture.image, &means, &ignored);
    if (!cells) return false;
    pixsort_options options = {.translucent = task->options.translucent};
    size_t solid = take_census(task, find_movable_pixels(cells, NULL, options, &ignored)).count;
    options.mode = PIXSORT_MODE_STREAK;
    options.streaks = &streaks;
    Census within = take_census(task, find_movable_pixels(cells, NULL, options, &ignored));
    image_free(&means);
    if (solid == SIZE_MAX || (!within.alike && within.count > solid / FEW)) return false;
    return BECAUSE(task, "%s %ss are within --threshold %g:%g; widen it, up to --threshold 0:1",
                   within.count ? "too few different" : "no", cell_noun(task),
                   streaks.has_threshold ? streaks.darkest : PIXSORT_DEFAULT_DARKEST,
                   streaks.has_threshold ? streaks.lightest : PIXSORT_DEFAULT_LIGHTEST);
}

typedef struct {
    char text[160];
} Flags;

// Those that were given, as "--one or --other".
static Flags name_given(const Task *task, const OptionId *ids, size_t count) {
    Flags flags = {""};
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(flags.text);
        if (task->command->given[ids[i]])
            (void)snprintf(flags.text + length, sizeof flags.text - length, "%s--%s",
                           length ? " or " : "", option_table[ids[i]].name);
    }
    return flags;
}

static bool explain_result(Task *task) {
    static const OptionId holds[] = {OPTION_MASK, OPTION_FADE};
    static const OptionId lengths[] = {OPTION_ITERS, OPTION_TIME};
    const bool *given = task->command->given;
    Flags hold = name_given(task, holds, COUNT_OF(holds));
    if (task->result.outcome == PIXSORT_OUTCOME_HELD && *hold.text)
        return BECAUSE(task, "%s leaves no two %ss free; draw what is to move in %s", hold.text,
                       cell_noun(task),
                       given[OPTION_INVERT_MASK] || given[OPTION_INVERT_FADE] ? "black on white"
                                                                              : "white on black");
    if (task->result.outcome != PIXSORT_OUTCOME_INPUT_KEPT) return false;
    Flags length = name_given(task, lengths, COUNT_OF(lengths));
    return BECAUSE(task, "its result was rougher than the input, which was kept; %s%s%s",
                   *length.text ? "raise " : "start afresh with --shuffle", length.text,
                   *length.text && !given[OPTION_SHUFFLE] ? ", or start afresh with --shuffle"
                                                          : "");
}

static bool explain_order(Task *task) {
    static const OptionId limits[] = {OPTION_MASK,         OPTION_FADE,        OPTION_REACH,
                                      OPTION_RADIUS,       OPTION_ITERS,       OPTION_TIME,
                                      OPTION_PROXIMITY,    OPTION_MAX_LENGTH,  OPTION_BREAK_EDGES,
                                      OPTION_BREAK_RANDOM, OPTION_BREAK_WAVES, OPTION_BREAK_AT,
                                      OPTION_UNSORTED};
    const bool *given = task->command->given;
    Flags limit = name_given(task, limits, COUNT_OF(limits));
    if (*limit.text)
        return BECAUSE(task, "the %ss are in order as far as %s allows; loosen or drop that",
                       cell_noun(task), limit.text);
    if (given[OPTION_STREAK])
        return BECAUSE(task, "every streak is in order already; try other paths, or another --by");
    return BECAUSE(task, "the %ss are %s", cell_noun(task),
                   given[OPTION_TARGET] ? "already as near to the target as they can be"
                                        : "sorted already");
}

void stillness_explain(Task *task) {
    if (task->origins && is_unchanged(task))
        (void)(explain_size(task) || explain_options(task) || explain_content(task) ||
               explain_threshold(task) || explain_result(task) || explain_order(task));
}
