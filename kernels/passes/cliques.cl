// How a CPU finds and loads eight cliques at once, with one in each element of a vector and a
// vector for each member. This has no kernel, so no race.
#if !RESIDENT && SPAN > 1

// A task is eight spans that between them hold eight whole cliques. Where a pivot falls within a
// span, a clique has several cells in one span, so the task takes in the spans beside that too.
// Folding sorts them out: each element takes member i from span i ^ source, and the elements are
// then flipped by the low bits of that member's mask.
typedef struct {
    Word masks;               // of the spans' x, as Near has those of the cells'
    Word leaders;             // the x of each element's member 0, from the task's own
    Int sources[CLIQUE_BITS]; // bit by bit
    bool exchanges[CLIQUE_BITS];
    uint pivots; // of the tasks, in spans
} Fold;

INLINE void plan_fold(Fold *fold, const Near *near) {
    uint inner = near->pivots_x % SPAN;
    Word masks = LOAD_PRIVATE(near->mask_x);
    fold->masks = masks / SPAN * SPAN;
    fold->leaders = AS_WORD(ELEMENTS);
    fold->pivots = near->pivots_x / SPAN;
    ROLLED for (uint rest = inner; rest; rest &= rest - 1) {
        uint pivot = rest & -rest, spare = ~fold->pivots & (fold->pivots + 1);
        fold->pivots |= spare;
        fold->masks ^= (masks & pivot) != 0 ? (Word)(spare * SPAN) : (Word)0;
        fold->leaders ^= (fold->leaders & pivot) != 0 ? (Word)(spare * SPAN) : (Word)0;
    }
    Int sources = 0;
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        if (near->mask_y[i] || near->mask_x[i] >= SPAN) continue;
        sources = (AS_WORD(ELEMENTS) & inner) == (near->mask_x[i] & inner) ? (Int)i : sources;
    }
    UNROLL for (int bit = 0; bit < CLIQUE_BITS; bit++) {
        fold->sources[bit] = (sources & 1 << bit) != 0;
        fold->exchanges[bit] = ANY(fold->sources[bit]);
    }
}

// What a work-item knows throughout a launch.
typedef struct {
    Fold fold;
    Grid grid;
    const Near *near;
    global uint *keys, *origins;
    const global uint *goals, *lists;
} Pass;

// From a word for each span of a task to one for each member.
HOT void fold_words(const Pass *pass, Word *words) {
    UNROLL for (int bit = 0; bit < CLIQUE_BITS; bit++) {
        if (!pass->fold.exchanges[bit]) continue;
        UNROLL for (uint pair = 0; pair < CLIQUE_CELLS / 2; pair++) {
            uint i = insert_zero(pair, 1 << bit), j = i | 1 << bit;
            Word first = words[i];
            words[i] = pass->fold.sources[bit] ? words[j] : first;
            words[j] = pass->fold.sources[bit] ? first : words[j];
        }
    }
    UNROLL for (int i = 1; i < CLIQUE_CELLS; i++) {
        words[i] = flip_elements(words[i], pass->near->mask_x[i] % SPAN);
    }
}

HOT void load_spans(const Pass *pass, const global uint *from, const int *firsts, Word *words) {
    EACH_MEMBER(i) {
        fetch_ahead(from + firsts[i] + CELLS_AHEAD);
        words[i] = LOAD_WORD(from + firsts[i]);
    }
    fold_words(pass, words);
}

// A task's cliques, or any eight others.
typedef struct {
    Word u, v;                // of member 0
    int firsts[CLIQUE_CELLS]; // the first cell of each span, if they are `in_rows`
    bool in_rows;
    bool is_located; // the rest is filled in, as it always is unless they are in rows
    Word places[CLIQUE_CELLS];
    Int cells[CLIQUE_CELLS];
} Cliques;

SHARED void locate_members(const Pass *pass, Cliques *cliques) {
    const Near *near = pass->near;
    Grid grid = pass->grid;
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        locate(grid, pass->lists, near, cliques->u ^ near->mask_x[i], cliques->v ^ near->mask_y[i],
               &cliques->places[i], &cliques->cells[i]);
    }
    cliques->is_located = true;
}

// The same, where `firsts` are ranks and each span lies wholly on the curve.
SHARED void locate_on_curve(const Pass *pass, Cliques *cliques) {
    Word places[CLIQUE_CELLS];
    load_spans(pass, pass->lists + pass->near->curve_at, cliques->firsts, places);
    int stride = pass->grid.stride;
    EACH_MEMBER(i) cliques->places[i] = places[i], cliques->cells[i] = cells_of(stride, places[i]);
    cliques->is_located = true;
}

// Element i is where span i of the task at (u, v) begins, in the image, lattice or curve.
#define SPANS_X(pass, u) (AS_INT((u) ^ (pass)->fold.masks) - (pass)->near->shift_x)
#define SPANS_Y(pass, v) (AS_INT((v) ^ LOAD_PRIVATE((pass)->near->mask_y)) - (pass)->near->shift_y)

// A span that overhangs an edge has border cells there, and one that misses the image is cell 0.
HOT void find_task(Grid grid, const Pass *pass, uint u, uint v, Cliques *cliques) {
    const Near *near = pass->near;
    Int x = SPANS_X(pass, u), y = SPANS_Y(pass, v);
    cliques->u = u | pass->fold.leaders, cliques->v = v;
    cliques->in_rows = !near->curve_count && !is_dithering(grid, near);
    cliques->is_located = false;
    if (near->curve_count && !ANY((x < 0) | (x > (int)near->curve_count - SPAN))) {
        STORE_PRIVATE(AS_WORD(x), cliques->firsts);
        locate_on_curve(pass, cliques);
        return;
    }
    Int touching = (x > -SPAN) & (x < grid.width) & (y >= 0) & (y < grid.height);
    if (WRAP) {
        Int broken = (x < 0) | (x > grid.width - SPAN);
        x = rolled(grid, x, near->roll_x, grid.width);
        y = rolled(grid, y, near->roll_y, grid.height);
        cliques->in_rows &= !ANY(touching & (broken | (x > grid.width - SPAN)));
    }
    STORE_PRIVATE(AS_WORD(touching ? CELL_AT(grid, x, y) : (Int)0), cliques->firsts);
    if (!cliques->in_rows) locate_members(pass, cliques);
}

SHARED void gather_members(const global uint *plane, const Cliques *cliques, Word *words) {
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        const volatile int *at = (const int *)&cliques->cells[i]; // or they pass through a vector
        words[i] = (Word)(plane[at[0]], plane[at[1]], plane[at[2]], plane[at[3]], plane[at[4]],
                          plane[at[5]], plane[at[6]], plane[at[7]]);
    }
}

// Each member's word of a plane.
HOT void load_members_inline(const Pass *pass, const global uint *plane, const Cliques *cliques,
                             Word *words) {
    if (cliques->in_rows) {
        load_spans(pass, plane, cliques->firsts, words);
        return;
    }
    Word gathered[CLIQUE_CELLS];
    gather_members(plane, cliques, gathered);
    EACH_MEMBER(i) words[i] = gathered[i];
}

SHARED void load_members(const Pass *pass, const global uint *plane, const Cliques *cliques,
                         Word *words) {
    Word loaded[CLIQUE_CELLS];
    load_members_inline(pass, plane, cliques, loaded);
    EACH_MEMBER(i) words[i] = loaded[i];
}

// The goals of a task on a lattice. They are found span by span, as a span's windows overlap.
SHARED void dither_members(const Pass *pass, const Cliques *task, Member *members) {
    const Near *near = pass->near;
    Grid grid = pass->grid;
    Int x = SPANS_X(pass, task->u.s0), y = SPANS_Y(pass, task->v.s0);
    int firsts[CLIQUE_CELLS];
    STORE_PRIVATE(
        AS_WORD(CELL_AT(grid, lattice_x(near->lattice, x, y), lattice_y(near->lattice, y))),
        firsts);
    Word goals[2][CLIQUE_CELLS];
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        Word u = (task->u.s0 ^ ((const uint *)&pass->fold.masks)[i]) + AS_WORD(ELEMENTS), places;
        Int cells;
        locate(grid, pass->lists, near, u, task->v ^ near->mask_y[i], &places, &cells);
        Word own = gather(pass->keys, cells);
        Colour goal = {0, 0};
        if (ANY((own & KEY_MOVABLE) != 0))
            goal = dither_goal(grid, pass->keys, pass->goals, near->lattice, firsts[i],
                               firsts[(i + 1) % CLIQUE_CELLS], places, own,
                               gather(pass->goals, cells));
        goals[0][i] = as_uint8(goal.c0_c1), goals[1][i] = as_uint8(goal.c2);
    }
    ROLLED for (int i = 0; i < 2; i++) fold_words(pass, goals[i]);
    EACH_MEMBER(i) members[i].goal = (Colour){as_short16(goals[0][i]), as_short16(goals[1][i])};
}

#endif
