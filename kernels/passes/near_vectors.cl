// Near passes for a CPU. A task loads eight spans that between them hold eight whole cliques, and
// folds them so that each element has one clique, and each vector one member. near.cl says why they
// have no race.
#if !MIRRORS && SPAN > 1

// Where a pivot falls within a span, a clique has several cells in one span, and so lies in fewer
// than eight. The task then takes the spans beside those too. Each element finds member i in span
// i ^ sources, and the spans' elements are then flipped by the low bits of that member's mask.
typedef struct {
    uint masks[CLIQUE_CELLS]; // of the spans' x, as Near has those of the cells'
    uint pivots;              // in spans
    Int sources[CLIQUE_BITS]; // bit by bit
    bool exchanges[CLIQUE_BITS];
} Fold;

INLINE void plan_fold(Fold *fold, const Near *near) {
    uint inner = near->pivots_x % SPAN;
    Int sources = 0;
    fold->pivots = near->pivots_x / SPAN;
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        fold->masks[i] = near->mask_x[i] / SPAN * SPAN;
        if (!near->mask_y[i] && !fold->masks[i])
            sources = (ELEMENTS & (int)inner) == (int)(near->mask_x[i] & inner) ? (Int)i : sources;
    }
    ROLLED for (uint rest = inner; rest; rest &= rest - 1) {
        uint spare = ~fold->pivots & (fold->pivots + 1);
        fold->pivots |= spare;
        ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
            if (near->mask_x[i] & rest & -rest) fold->masks[i] ^= spare * SPAN;
        }
    }
    UNROLL for (int bit = 0; bit < CLIQUE_BITS; bit++) {
        fold->sources[bit] = (sources & 1 << bit) != 0;
        fold->exchanges[bit] = ANY(fold->sources[bit]);
    }
}

HOT void exchange_elements(const Fold *fold, Word *words) {
    UNROLL for (int bit = 0; bit < CLIQUE_BITS; bit++) {
        if (!fold->exchanges[bit]) continue;
        UNROLL for (uint pair = 0; pair < CLIQUE_CELLS / 2; pair++) {
            uint i = insert_zero(pair, 1 << bit), j = i | 1 << bit;
            Word first = words[i];
            words[i] = fold->sources[bit] ? words[j] : first;
            words[j] = fold->sources[bit] ? first : words[j];
        }
    }
}

HOT void flip_members(const Near *near, Word *words) {
    UNROLL for (int i = 1; i < CLIQUE_CELLS; i++) {
        words[i] = flip_elements(words[i], near->mask_x[i] % SPAN);
    }
}

// From a word for each span to one for each member, and back.
HOT void fold_words(const Fold *fold, const Near *near, Word *words) {
    exchange_elements(fold, words);
    flip_members(near, words);
}

HOT void unfold_words(const Fold *fold, const Near *near, Word *words) {
    flip_members(near, words);
    exchange_elements(fold, words);
}

// Rounds 1 to 3, 4 and 5, and 6 and 7 each stay within two sets of four members, and such a set
// fits the registers. Returns each element's count of swaps.
HOT Word make_rounds(Grid grid, const Near *near, Member *members, bool whole_and_cold) {
    uint most_step = GRAIN ? near->lattice.most_step : 0;
    Word swaps = 0;
    ROLLED for (uint set = 0; set < 6; set++) {
        uint across = set / 2 * 2 + 2, first = set % 2 * (across == 2 ? 4 : 2);
        Member *at[4] = {members + first, members + first + 1, members + (first ^ across),
                         members + (first ^ across) + 1};
        Member four[4] = {*at[0], *at[1], *at[2], *at[3]};
        UNROLL for (uint flip = 1; flip < 4; flip++) {
            uint round = across + flip - 3;
            if (flip == 1 && across > 2) continue;
            if (!whole_and_cold && (round < near->first_round || round >= near->end_round))
                continue;
            int heat = whole_and_cold ? 0 : near->heat[round];
            UNROLL for (uint pair = 0; pair < 2; pair++) {
                uint i = flip == 1 ? 2 * pair : pair;
                four[i].goal = at[i]->goal, four[i ^ flip].goal = at[i ^ flip]->goal;
                swaps -= AS_WORD(try_members(grid, &four[i], &four[i ^ flip], heat, most_step));
            }
        }
        UNROLL for (int i = 0; i < 4; i++) {
            at[i]->colour = four[i].colour, at[i]->from.place = four[i].from.place;
            if (FADE) at[i]->from.reach = four[i].from.reach;
            if (PROXIMITY) at[i]->scaled_from = four[i].scaled_from;
        }
    }
    return swaps;
}

// Most of a full sort is whole cliques with no heat, so those have a copy of their own.
SHARED Word make_plain_rounds(const Near *near, Member *members) {
    return make_rounds((Grid){0}, near, members, true);
}

SHARED Word make_any_rounds(const Grid *grid, const Near *near, Member *members) {
    return make_rounds(*grid, near, members, false);
}

// A task's eight spans.
typedef struct {
    bool scattered;
    int firsts[CLIQUE_CELLS]; // unless they are scattered
    Word places[CLIQUE_CELLS];
    Int cells[CLIQUE_CELLS];
} Spans;

SHARED void find_any_spans(const Grid *given, const global uint *lists, const Near *near,
                           const Fold *fold, uint u, uint v, Spans *spans) {
    Grid grid = *given;
    spans->scattered = false;
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        Span span = clique_span(grid, lists, near, u ^ fold->masks[i], v ^ near->mask_y[i]);
        spans->scattered |= span.first < 0;
        spans->firsts[i] = span.first;
        spans->places[i] = span.places;
        spans->cells[i] =
            span.first < 0 ? cells_of(grid.stride, span.places) : span.first + ELEMENTS;
    }
}

HOT void find_spans(Grid grid, const global uint *lists, const Near *near, const Fold *fold, uint u,
                    uint v, Spans *spans) {
    if (WRAP || near->curve_count || is_dithering(grid, near)) {
        Grid copy = grid;
        find_any_spans(&copy, lists, near, fold, u, v, spans);
        return;
    }
    Int xs = AS_INT(u ^ LOAD_PRIVATE(fold->masks)) - near->shift_x;
    Int ys = AS_INT(v ^ LOAD_PRIVATE(near->mask_y)) - near->shift_y;
    Int touching = (xs > -SPAN) & (xs < grid.width) & (ys >= 0) & (ys < grid.height);
    spans->scattered = false;
    STORE_PRIVATE(AS_WORD((ys * grid.stride + xs + cell_at(grid, 0, 0)) & touching), spans->firsts);
    if (!CONFINED && !PROXIMITY) return;
    Word places = AS_WORD((ys << 16) + xs);
    UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
        spans->places[i] = ((const uint *)&places)[i] + AS_WORD(ELEMENTS);
    }
}

SHARED void gather_spans(const global uint *plane, const Spans *spans, Word *words) {
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        const volatile int *cells = (const int *)&spans->cells[i];
        words[i] = (Word)(plane[cells[0]], plane[cells[1]], plane[cells[2]], plane[cells[3]],
                          plane[cells[4]], plane[cells[5]], plane[cells[6]], plane[cells[7]]);
    }
}

HOT void load_spans(const global uint *plane, const Spans *spans, Word *words) {
    if (spans->scattered) {
        Word gathered[CLIQUE_CELLS];
        gather_spans(plane, spans, gathered);
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) words[i] = gathered[i];
        return;
    }
    UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
        fetch_ahead(plane + spans->firsts[i] + CELLS_AHEAD);
        words[i] = LOAD_WORD(plane + spans->firsts[i]);
    }
}

// `changed` has a bit for each element of each span, if they are scattered.
HOT void store_spans(global uint *plane, const Spans *spans, const Word *words, ulong changed) {
    if (spans->scattered) {
        Word all[CLIQUE_CELLS];
        UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) all[i] = words[i];
        for (; changed; changed &= changed - 1) {
            uint at = 63 - clz(changed & -changed);
            plane[((const int *)spans->cells)[at]] = ((const uint *)all)[at];
        }
        return;
    }
    UNROLL for (int i = 0; i < CLIQUE_CELLS; i++) {
        if (spans->firsts[i]) STORE_WORD(words[i], plane + spans->firsts[i]);
    }
}

SHARED void dither_spans(const Grid *given, const global uint *keys, const global uint *targets,
                         const Near *near, const Fold *fold, uint u, uint v, const Spans *spans,
                         Member *members) {
    Grid grid = *given;
    Word own[CLIQUE_CELLS], goals[2][CLIQUE_CELLS];
    gather_spans(keys, spans, own);
    gather_spans(targets, spans, goals[0]);
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        int next = (i + 1) % CLIQUE_CELLS;
        goals[1][i] = 0;
        if (!ANY((own[i] & KEY_MOVABLE) != 0)) continue;
        Colour goal =
            dither_goal(grid, keys, targets, near->lattice,
                        lattice_cell(grid, near, u ^ fold->masks[i], v ^ near->mask_y[i]),
                        lattice_cell(grid, near, u ^ fold->masks[next], v ^ near->mask_y[next]),
                        spans->places[i], own[i], goals[0][i]);
        goals[0][i] = as_uint8(goal.c0_c1), goals[1][i] = as_uint8(goal.c2);
    }
    ROLLED for (int i = 0; i < 2; i++) fold_words(fold, near, goals[i]);
    ROLLED for (int i = 0; i < CLIQUE_CELLS; i++) {
        members[i].goal = (Colour){as_short16(goals[0][i]), as_short16(goals[1][i])};
    }
}

#define EACH_MEMBER(i) UNROLL for (int i = 0; i < CLIQUE_CELLS; i++)

HOT Word near_task(Grid grid, global uint *keys, const global uint *goals, global uint *origins,
                   const global uint *lists, const Near *near, const Fold *fold, uint u, uint v,
                   bool plain) {
    Spans spans;
    Member members[CLIQUE_CELLS];
    Word words[CLIQUE_CELLS], flags[CLIQUE_CELLS], loaded[CLIQUE_CELLS];
    Int any = 0;
    find_spans(grid, lists, near, fold, u, v, &spans);
    if (FADE) {
        load_spans(reaches_of(grid, origins), &spans, words);
        fold_words(fold, near, words);
        Int once = 0;
        EACH_MEMBER(i) any |= once & takes_part(near, words[i]), once |= takes_part(near, words[i]);
        if (!ANY(any)) return 0;
        EACH_MEMBER(i)
        members[i].from.reach = pixel_reach(words[i]),
        members[i].here.reach = place_reach(words[i]);
    }
    load_spans(keys, &spans, words);
    Word movable = 0;
    EACH_MEMBER(i) movable |= words[i];
    if (!ANY((movable & KEY_MOVABLE) != 0)) return 0;
    fold_words(fold, near, words);
    EACH_MEMBER(i) {
        Int moves = (words[i] & KEY_MOVABLE) != 0;
        if (FADE) moves &= takes_part(near, members[i].here.reach);
        ((volatile Word *)flags)[i] = words[i] & (KEY_MOVABLE | KEY_PRESENT);
        members[i].colour = held(colour_of(words[i]), moves, i);
    }
    if (is_dithering(grid, near)) {
        Grid copy = grid;
        dither_spans(&copy, keys, goals, near, fold, u, v, &spans, members);
    } else {
        load_spans(goals, &spans, words);
        fold_words(fold, near, words);
        EACH_MEMBER(i) {
            Colour goal = colour_of(words[i]);
            goal.c2 = halves_of(first_half(goal.c2), second_half(members[i].colour.c2));
            members[i].goal = goal;
        }
    }
    load_spans(origins, &spans, words);
    if (spans.scattered) EACH_MEMBER(i) loaded[i] = words[i];
    fold_words(fold, near, words);
    EACH_MEMBER(i) members[i].from.place = words[i];
    if (CONFINED || PROXIMITY) {
        EACH_MEMBER(i) words[i] = spans.places[i];
        fold_words(fold, near, words);
        EACH_MEMBER(i) members[i].here.place = words[i];
        ROLLED for (int i = 0; PROXIMITY && i < CLIQUE_CELLS; i++) {
            members[i].scaled_from = scaled_place(grid, members[i].from.place);
            members[i].scaled_here = scaled_place(grid, members[i].here.place);
        }
    }

    Grid copy = grid;
    Word swaps = plain ? make_plain_rounds(near, members) : make_any_rounds(&copy, near, members);
    if (!ANY(AS_INT(swaps))) return 0;

    ulong changed = 0;
    EACH_MEMBER(i) words[i] = members[i].from.place;
    unfold_words(fold, near, words);
    if (spans.scattered)
        EACH_MEMBER(i) changed |= (ulong)mask_of(words[i] != loaded[i]) << i * SPAN;
    store_spans(origins, &spans, words, changed);
    EACH_MEMBER(i) words[i] = key_of(members[i].colour) | flags[i];
    unfold_words(fold, near, words);
    store_spans(keys, &spans, words, changed);
    if (FADE) {
        EACH_MEMBER(i) words[i] = REACHES_WITH(members[i].here.reach, members[i].from.reach);
        unfold_words(fold, near, words);
        store_spans(reaches_of(grid, origins), &spans, words, changed);
    }
    return swaps;
}

INLINE uint near_passes(Grid grid, global uint *keys, const global uint *goals,
                        global uint *origins, const global uint *lists, const Near *near) {
    Fold fold;
    plan_fold(&fold, near);
    uint block = (fold.pivots ? 2U << (31 - clz(fold.pivots)) : 1) * SPAN;
    uint across = (near->extent_x + block - 1) / block * block / SPAN >> popcount(fold.pivots);
    Share share = share_of(across * (near->extent_y >> popcount(near->pivots_y)));
    bool plain = !CONFINED && !PROXIMITY && !DITHER && !SPARES_FLATS(grid) &&
                 near->end_round - near->first_round == CLIQUE_ROUNDS && !near->heat[0];
    Word swaps = 0;
    uint column = share.first % across, row = share.first / across;
    uint u = insert_zeros(column, fold.pivots), v = insert_zeros(row, near->pivots_y);
    FOR_SHARE(task, share) {
        swaps += near_task(grid, keys, goals, origins, lists, near, &fold, u * SPAN, v, plain);
        u = (u | fold.pivots) + 1 & ~fold.pivots;
        if (++column == across) column = u = 0, v = (v | near->pivots_y) + 1 & ~near->pivots_y;
    }
    return add_elements(swaps);
}

#endif
