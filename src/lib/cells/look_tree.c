// Finds the picture that is nearest to a cell's goal, without comparing every pair.
#include "lib/cells/mosaic.h"

#include <stdlib.h>

enum {
    AXES = 16,        // the first numbers of a look, by which the tree is split and bounded
    LEAF = 8,         // the most looks in one
    MOST_LEAVES = 48, // that a search opens
};

// The root is node 1, and node n has the halves 2n and 2n + 1.
typedef struct {
    int16_t low[AXES], high[AXES];
    uint32_t live;
} Node;

typedef struct {
    uint32_t node, first, count;
} Branch;

struct LookTree {
    Node *nodes;
    uint32_t *order, count;
    Look *looks; // in that order
    bool *is_gone;
};

static Branch half_of(Branch branch, uint32_t upper) {
    uint32_t lower = branch.count / 2;
    return (Branch){2 * branch.node + upper, branch.first + upper * lower,
                    upper ? branch.count - lower : lower};
}

// Each key ends in its index, so that every system's qsort gives one order.
static void grow(LookTree *tree, const Look *looks, Branch branch, uint64_t *keys) {
    Node *node = &tree->nodes[branch.node];
    uint32_t *order = tree->order + branch.first;
    size_t widest = 0;
    node->live = branch.count;
    for (size_t c = 0; c < AXES; c++) node->low[c] = INT16_MAX, node->high[c] = INT16_MIN;
    for (size_t i = 0; i < branch.count; i++)
        for (size_t c = 0; c < AXES; c++) {
            node->low[c] = MIN(node->low[c], looks[order[i]].of[c]);
            node->high[c] = MAX(node->high[c], looks[order[i]].of[c]);
        }
    if (branch.count <= LEAF) return;
    for (size_t c = 0; c < AXES; c++)
        if (node->high[c] - node->low[c] > node->high[widest] - node->low[widest]) widest = c;
    for (size_t i = 0; i < branch.count; i++)
        keys[i] = (uint64_t)(looks[order[i]].of[widest] - INT16_MIN) << 32 | order[i];
    qsort(keys, branch.count, sizeof *keys, compare_uint64);
    for (size_t i = 0; i < branch.count; i++) order[i] = (uint32_t)keys[i];
    grow(tree, looks, half_of(branch, 0), keys);
    grow(tree, looks, half_of(branch, 1), keys);
}

LookTree *look_tree_create(const Look *looks, uint32_t count, Error *error) {
    LookTree *tree = allocate(1, sizeof *tree, error);
    uint64_t *keys = allocate(count, sizeof *keys, error);
    bool ok = tree && keys && (tree->order = allocate(count, sizeof *tree->order, error)) &&
              (tree->looks = allocate(count, sizeof *tree->looks, error)) &&
              (tree->is_gone = allocate(count, sizeof *tree->is_gone, error)) &&
              (tree->nodes = allocate((size_t)2 << ceil_log2(divide_up(count, LEAF)),
                                      sizeof *tree->nodes, error));
    if (ok) {
        tree->count = count;
        for (uint32_t i = 0; i < count; i++) tree->order[i] = i;
        grow(tree, looks, (Branch){1, 0, count}, keys);
        for (size_t i = 0; i < count; i++) tree->looks[i] = looks[tree->order[i]];
    }
    free(keys);
    if (!ok) look_tree_free(tree);
    return ok ? tree : NULL;
}

void look_tree_free(LookTree *tree) {
    if (!tree) return;
    free(tree->nodes);
    free(tree->order);
    free(tree->looks);
    free(tree->is_gone);
    free(tree);
}

const uint32_t *look_tree_order(const LookTree *tree) { return tree->order; }

void look_tree_remove(LookTree *tree, uint32_t place) {
    if (tree->is_gone[place]) return;
    tree->is_gone[place] = true;
    for (Branch branch = {1, 0, tree->count};;
         branch = half_of(branch, place >= branch.first + branch.count / 2)) {
        tree->nodes[branch.node].live--;
        if (branch.count <= LEAF) return;
    }
}

typedef struct {
    const LookTree *tree;
    const Look *goal;
    LookFine *fine;
    const void *context;
    uint32_t found, leaves;
    int64_t distance;
} Search;

// No look in the node is nearer.
static int64_t least_distance(const Node *node, const Look *goal) {
    int32_t sum = 0;
    for (size_t c = 0; c < AXES; c++) {
        int16_t inside = MIN(MAX(goal->of[c], node->low[c]), node->high[c]);
        int16_t apart = (int16_t)(goal->of[c] - inside);
        sum += apart * apart;
    }
    return node->live ? sum : INT64_MAX;
}

static void search_leaf(Search *search, Branch leaf) {
    const LookTree *tree = search->tree;
    search->leaves++;
    for (uint32_t place = leaf.first; place < leaf.first + leaf.count; place++) {
        if (tree->is_gone[place]) continue;
        int64_t distance = look_distance(&tree->looks[place], search->goal);
        if (distance < search->distance && search->fine)
            distance += search->fine(search->context, tree->order[place]);
        if (distance < search->distance) search->distance = distance, search->found = place;
    }
}

static void search_branch(Search *search, Branch branch) {
    if (branch.count <= LEAF) {
        search_leaf(search, branch);
        return;
    }
    const Node *halves = &search->tree->nodes[(size_t)2 * branch.node];
    const int64_t least[] = {least_distance(&halves[0], search->goal),
                             least_distance(&halves[1], search->goal)};
    for (uint32_t turn = 0, upper = least[1] < least[0]; turn < 2; turn++, upper ^= 1)
        if (least[upper] < search->distance && search->leaves < MOST_LEAVES)
            search_branch(search, half_of(branch, upper));
}

uint32_t look_tree_find(const LookTree *tree, const Look *goal, LookFine *fine,
                        const void *context) {
    Search search = {tree, goal, fine, context, .distance = INT64_MAX};
    search_branch(&search, (Branch){1, 0, tree->count});
    return search.found;
}
