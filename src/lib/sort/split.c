// Builds the pyramid of a full sort on the device, and assigns its pixels to blocks by a balanced
// k-d split. Each half of the colours goes to the half of the blocks whose own colours lie on that
// side, so a block gets pixels near its colour. If the blocks have no colours, each still gets
// pixels that are alike. The device orders the pixels while the host orders the blocks, or bins.
#include "base/parallel.h"
#include "lib/sort/run.h"

#include <stdlib.h>

#define ARG DEVICE_ARG

// Some of the pixels, and the bins that will share them.
typedef struct {
    Part part;
    ItemList bins;
} Branch;

typedef struct {
    const Grid *grid;
    const uint32_t *capacities; // a plane of it
    Branch *branches, *halves;
    Part *parts, *leaves; // the branches' own, as the device takes them, and those of single bins
    uint32_t count, leaf_count;
    size_t threads;
    bool has_colours; // or else the bins are all equal, and in any order that is wanted
} Tree;

static void halve_branches(void *context, size_t thread) {
    const Tree *tree = context;
    size_t end = (uint64_t)tree->count * (thread + 1) / tree->threads;
    for (size_t i = (uint64_t)tree->count * thread / tree->threads; i < end; i++) {
        Branch whole = tree->branches[i];
        uint32_t shift = whole.part.shift = tree->parts[i].shift % NO_SHIFT;
        ItemList bins = whole.bins;
        if (tree->has_colours && shift != whole.part.ordered_by) bins = items_ordered(bins, shift);
        uint32_t cut = tree->has_colours ? bins_cut(bins, shift) : bins.count / 2, lower = 0;
        for (uint32_t k = 0; k < cut; k++)
            lower += tree->capacities[place_cell(tree->grid, bins.at[k].place)];
        Part low = part_ordered(whole.part), high = low;
        low.count = lower;
        high.at += lower, high.spare += lower, high.count -= lower;
        tree->halves[2 * i] = (Branch){low, items_part(bins, 0, cut)};
        tree->halves[2 * i + 1] = (Branch){high, items_part(bins, cut, bins.count - cut)};
    }
}

static void add_branch(Tree *tree, Branch branch) {
    branch.part.block = branch.bins.at->place;
    if (branch.bins.count == 1) {
        tree->leaves[tree->leaf_count++] = branch.part;
        return;
    }
    tree->parts[tree->count] = branch.part;
    tree->branches[tree->count++] = branch;
}

// A half has at most about 7/10 of the bins, so there are fewer than 50 rounds.
static bool grow(Tree *tree, const DeviceItems *list, ItemList bins, Error *error) {
    enum { BINS_EACH = 1 << 13 }; // fewer would not repay a thread
    Launcher *image = list->launcher;
    add_branch(tree, (Branch){{0, list->count, list->count, .ordered_by = NO_SHIFT}, bins});
    while (tree->count) {
        uint32_t count = tree->count;
        device_write(image->sorter, list->parts, 0, tree->parts, count * sizeof(Part));
        launch_teams(image, "choose_channels", count,
                     DEVICE_ARGS(ARG(image->grid), ARG(list->items), ARG(list->parts), ARG(count)));
        device_read(image->sorter, tree->parts, list->parts, count * sizeof(Part));
        if (!device_finish(image->sorter, error)) return false;
        launch_ordering(list, count);
        tree->threads = MIN((bins.count - tree->leaf_count) / BINS_EACH + 1, count);
        parallel_for(tree->threads, halve_branches, tree);
        tree->count = 0;
        for (uint32_t i = 0; i < 2 * count; i++) add_branch(tree, tree->halves[i]);
    }
    device_write(image->sorter, list->parts, 0, tree->leaves, bins.count * sizeof(Part));
    return true;
}

// Leaves a part in the list for each block that has movable pixels, with as many of its items as
// `capacities` says. `colours` and `leaning` are as in blocks_list.
static bool split(const DeviceItems *list, const Blocks *blocks, const uint32_t *capacities,
                  const uint32_t *colours, bool leaning, Error *error) {
    uint32_t count = blocks->count;
    Item *bins = allocate(count, 2 * sizeof *bins, error);
    Tree tree = {&blocks->grid,
                 capacities,
                 .branches = allocate(count / 2, sizeof(Branch), error),
                 .halves = allocate(count, sizeof(Branch), error),
                 .parts = allocate(count / 2, sizeof(Part), error),
                 .leaves = allocate(count, sizeof(Part), error),
                 .has_colours = colours != NULL};
    bool ok = bins && tree.branches && tree.halves && tree.parts && tree.leaves;
    if (ok) blocks_list(blocks, colours, leaning, bins);
    ok = ok && grow(&tree, list, (ItemList){bins, bins + count, count}, error);
    void *arrays[] = {bins, tree.branches, tree.halves, tree.parts, tree.leaves};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return ok;
}

// Fills the list with every `step`-th movable pixel.
static bool list_pixels(const DeviceItems *list, const Pyramid *pyramid, const Blocks *blocks,
                        uint32_t step, Error *error) {
    Launcher *image = list->launcher;
    uint32_t *plane = plane_allocate(&blocks->grid, error);
    if (!plane) return false;
    for (size_t cell = 1; cell < grid_cells(&blocks->grid); cell++)
        plane[cell] = plane[cell - 1] + blocks->capacities[cell - 1];
    DeviceBuffer *firsts = device_buffer(image->sorter, plane_bytes(&blocks->grid), plane);
    launch_tasks(image, "list_pixels", grid_pixels(&blocks->grid),
                 DEVICE_ARGS(ARG(image->grid), ARG(blocks->grid), ARG(blocks->depth),
                             ARG(pyramid->planes[0]), ARG(firsts), ARG(step), ARG(list->items),
                             ARG(pyramid->sources)));
    device_free(image->sorter, firsts);
    free(plane);
    return true;
}

bool pyramid_sample(const Pyramid *pyramid, Launcher *image, const SortJob *job, DeviceBuffer *top,
                    Error *error) {
    const Blocks *blocks = &job->blocks;
    // An even step would keep to some of a block's columns.
    uint32_t step = divide_up(job->keys.movable, (uint64_t)BLOCK_SAMPLES * blocks->count) | 1;
    uint64_t count = divide_up(job->keys.movable, step);
    uint32_t *shares = plane_allocate(&blocks->grid, error);
    if (!shares) return false;
    for (uint64_t cell = 0, i = 0; cell < grid_cells(&blocks->grid); cell++) {
        if (!blocks->capacities[cell]) continue;
        shares[cell] = (uint32_t)(count * (i + 1) / blocks->count - count * i / blocks->count);
        i++;
    }
    DeviceItems list = items_make(image, (uint32_t)count, blocks->count);
    bool ok = list_pixels(&list, pyramid, blocks, step, error) &&
              split(&list, blocks, shares, NULL, false, error);
    if (ok)
        launch_tasks(image, "paint_blocks", blocks->count,
                     DEVICE_ARGS(ARG(blocks->grid), ARG(list.items), ARG(list.parts),
                                 ARG(blocks->count), ARG(top)));
    items_free(&list);
    free(shares);
    return ok;
}

static void launch_fill(const DeviceItems *list, const Pyramid *pyramid, const Blocks *blocks,
                        Slopes slopes) {
    Launcher *image = list->launcher;
    launch_teams(image, "fill_blocks", blocks->count,
                 DEVICE_ARGS(ARG(image->grid), ARG(blocks->depth), ARG(slopes), ARG(list->items),
                             ARG(list->parts), ARG(blocks->count), ARG(pyramid->planes[0]),
                             ARG(pyramid->sources)));
}

static bool assign(Pyramid *pyramid, Launcher *image, const SortJob *job, const uint32_t *colours,
                   Error *error) {
    const Blocks *blocks = &job->blocks;
    bool is_gradient = job->plan.assignment == ASSIGN_BY_GRADIENT;
    Slopes slopes = {.shifts = {NO_SHIFT, NO_SHIFT}};
    if (is_gradient) slopes = slopes_of(&blocks->grid, colours);
    pyramid->sources =
        device_buffer(image->sorter, grid_pixels(&image->grid) * sizeof(uint32_t), NULL);
    DeviceItems list = items_make(image, job->keys.movable, blocks->count);
    bool ok = list_pixels(&list, pyramid, blocks, 1, error) &&
              split(&list, blocks, blocks->capacities, colours, !is_gradient, error);
    if (ok) launch_fill(&list, pyramid, blocks, slopes);
    items_free(&list);
    return ok;
}

bool pyramid_build(Pyramid *pyramid, Launcher *image, const SortJob *job, const uint32_t *colours,
                   Error *error) {
    if (job->plan.assignment && !assign(pyramid, image, job, colours, error)) return false;
    for (uint32_t i = 0; i < job->blocks.depth; i++) {
        Grid fine = grid_halved(&image->grid, i), coarse = grid_halved(&image->grid, i + 1);
        pyramid->planes[i + 1] = device_buffer(image->sorter, plane_bytes(&coarse), NULL);
        launch_tasks(image, "halve_plane", grid_cells(&coarse),
                     DEVICE_ARGS(ARG(coarse), ARG(fine), ARG(pyramid->planes[i]),
                                 ARG(pyramid->planes[i + 1])));
    }
    pyramid->is_built = true;
    return true;
}

void pyramid_free(Pyramid *pyramid, Sorter *sorter) {
    for (size_t i = 0; i <= MAX_DEPTH; i++) device_free(sorter, pyramid->planes[i]);
    device_free(sorter, pyramid->sources);
}

void launch_idle_split(Launcher *image) {
    Launcher idle = *image;
    Grid grid = idle.grid = (Grid){0};
    DeviceBuffer *none = NULL;
    uint32_t one = 1;
    // Intel's compiler moves the load of the first part ahead of the test for idleness.
    DeviceItems list = {&idle, grid_pixels(&image->grid), .parts = image->planes.tallies};
    launch_tasks(&idle, "list_pixels", 1,
                 DEVICE_ARGS(ARG(grid), ARG(grid), ARG(one), ARG(none), ARG(none), ARG(one),
                             ARG(none), ARG(none)));
    launch_teams(&idle, "choose_channels", 1,
                 DEVICE_ARGS(ARG(grid), ARG(none), ARG(list.parts), ARG(one)));
    launch_ordering(&list, 1);
    launch_tasks(&idle, "paint_blocks", 1,
                 DEVICE_ARGS(ARG(grid), ARG(none), ARG(list.parts), ARG(one), ARG(none)));
    launch_fill(&list, &(Pyramid){0}, &(Blocks){.count = 1}, (Slopes){0});
    launch_tasks(&idle, "halve_plane", 1, DEVICE_ARGS(ARG(grid), ARG(grid), ARG(none), ARG(none)));
}
