// A team takes one task. On a GPU it is a work-group, which shares local memory and meets at
// barriers. On a CPU it is one work-item, which takes many tasks in turn. It has no code of its
// own that could race.

#if SPAN == 1
#define ORDERING_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define TEAM GROUP
#define MEMBER ((uint)get_local_id(0))
#define OF_TEAM local
#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define team_add(word, value) atomic_add(word, value)
#define FOR_TEAM(task, count) for (uint task = get_group_id(0), once = 1; once; once = 0)
#else
#define ORDERING_KERNEL                                                                            \
    kernel __attribute__((vec_type_hint(uint8), reqd_work_group_size(GROUP, 1, 1)))
#define TEAM 1
#define MEMBER 0U
#define OF_TEAM private
#define team_barrier()
#define team_add(word, value) (*(word) += (value))
#define FOR_TEAM(task, count)                                                                      \
    Share tasks = share_of(count);                                                                 \
    FOR_SHARE(task, tasks)
#endif

#define FOR_MEMBERS(i, count) for (uint i = MEMBER; i < (count); i += TEAM)

// Each work-item takes some of a grid's pixels.
#define FOR_PIXELS(x, y, grid)                                                                     \
    Share pixels = share_of((grid).width * (grid).height);                                         \
    for (uint pixel = pixels.first, x = pixel % (grid).width, y = pixel / (grid).width;            \
         pixel < pixels.end; pixel += pixels.step, step_on(grid, pixel, &x, &y))

// A CPU goes pixel by pixel, and so needs no division.
INLINE void step_on(Grid grid, uint pixel, uint *x, uint *y) {
    if (SPAN == 1)
        *x = pixel % grid.width, *y = pixel / grid.width;
    else if (++*x == grid.width)
        *x = 0, ++*y;
}
