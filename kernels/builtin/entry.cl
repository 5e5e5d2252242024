// A unit's function, UNIT. It runs a kernel on its arguments, or returns false if it has no such
// kernel. Those that it does not name are left out of the unit.

#define VALUE(Type, index) (*(const Type *)arguments[index])
#define BUFFER(index) (*(global void *const *)arguments[index])
#define GRID VALUE(Grid, 0)

#define RUNS(name, ...)                                                                            \
    case KERNEL_##name:                                                                            \
        name(GRID, __VA_ARGS__);                                                                   \
        return true

int UNIT(uint number, const void *const *arguments) {
    switch (number) {
#ifdef VECTORS
        RUNS(vector_steps, VALUE(uint, 1), VALUE(uint, 2), BUFFER(3), BUFFER(4), BUFFER(5),
             BUFFER(6), BUFFER(7), BUFFER(8), BUFFER(9), BUFFER(10), BUFFER(11), VALUE(uint, 12),
             VALUE(uint, 13));
#elif RADIUS
        RUNS(totals, BUFFER(1), BUFFER(2), BUFFER(3), VALUE(int, 4));
        RUNS(wrap, BUFFER(1));
#if RINGS
        RUNS(sum_rings, BUFFER(1), BUFFER(2), BUFFER(3), VALUE(Blur, 4));
#else
        RUNS(swap_resident, BUFFER(1), BUFFER(2), BUFFER(3), BUFFER(4), VALUE(Resident, 5));
#endif
#else
        RUNS(swap_near, BUFFER(1), BUFFER(2), BUFFER(3), BUFFER(4), BUFFER(5), VALUE(Near, 6));
        RUNS(swap_far, BUFFER(1), BUFFER(2), BUFFER(3), BUFFER(4), BUFFER(5), VALUE(Far, 6));
        RUNS(swap_polish, BUFFER(1), BUFFER(2), BUFFER(3), VALUE(Polish, 4));
        RUNS(blur_square, BUFFER(1), BUFFER(2), VALUE(Square, 3), VALUE(int, 4));
        RUNS(blur_boxes, BUFFER(1), BUFFER(2), BUFFER(3), VALUE(FewBoxes, 4), VALUE(Blur, 5));
        RUNS(sum_columns, BUFFER(1), BUFFER(2), VALUE(uint, 3));
        RUNS(sum_rows, BUFFER(1));
        RUNS(wrap, BUFFER(1));
        RUNS(pull_goals, BUFFER(1), BUFFER(2), VALUE(uint, 3));
        RUNS(expand, VALUE(Grid, 1), BUFFER(2), BUFFER(3), BUFFER(4), BUFFER(5));
        RUNS(list_pixels, VALUE(Grid, 1), VALUE(uint, 2), BUFFER(3), BUFFER(4), VALUE(uint, 5),
             BUFFER(6), BUFFER(7));
        RUNS(choose_channels, BUFFER(1), BUFFER(2), VALUE(uint, 3));
        RUNS(paint_blocks, BUFFER(1), BUFFER(2), VALUE(uint, 3), BUFFER(4));
        RUNS(fill_blocks, VALUE(uint, 1), VALUE(Slopes, 2), BUFFER(3), BUFFER(4), VALUE(uint, 5),
             BUFFER(6), BUFFER(7));
        RUNS(halve_plane, VALUE(Grid, 1), BUFFER(2), BUFFER(3));
#endif
#if !RADIUS
        RUNS(count_digits, BUFFER(1), BUFFER(2), BUFFER(3), VALUE(uint, 4), VALUE(uint, 5));
        RUNS(sum_counts, BUFFER(1), VALUE(uint, 2), VALUE(uint, 3));
        RUNS(scatter_items, BUFFER(1), BUFFER(2), BUFFER(3), VALUE(uint, 4), VALUE(uint, 5));
        RUNS(code_places, BUFFER(1), VALUE(uint, 2), VALUE(uint, 3), VALUE(Shuffle, 4), BUFFER(5),
             BUFFER(6));
        RUNS(list_places, BUFFER(1), VALUE(Part, 2), BUFFER(3), VALUE(uint, 4), BUFFER(5));
        RUNS(pack_plane, BUFFER(1), BUFFER(2), BUFFER(3));
        RUNS(number_places, BUFFER(1));
        RUNS(trace_origins, VALUE(Grid, 1), VALUE(uint, 2), BUFFER(3), BUFFER(4), BUFFER(5),
             BUFFER(6));
#endif
    }
    return false;
}
