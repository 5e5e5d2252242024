#include "lib/device/opencl/launch.h"

#define ARG OCL_ARG

static size_t ring_points(const Grid *grid) {
    return (size_t)RING_POINTS(grid->width) * (size_t)RING_POINTS(grid->height);
}

bool launcher_begin(Launcher *launcher, Sorter *sorter, const Schedule *schedule, bool is_image,
                    Error *error) {
    const Grid *grid = &schedule->grid;
    *launcher = (Launcher){.schedule = schedule, .grid = *grid};
    if (!program_get(sorter, &schedule->kernels, is_image, &launcher->program, error)) return false;
    OclQueue *queue = launcher->queue = sorter->queue;
    Planes *planes = &launcher->planes;
    planes->tallies = ocl_buffer(queue, sizeof launcher->tallies, NULL);
    if (schedule->kernels.axes)
        planes->steps = ocl_buffer(queue, SOLO_STEPS * sizeof(VectorStep), NULL);
    else if (launcher->program.solo)
        planes->steps = ocl_buffer(queue, SOLO_STEPS * sizeof(Step), NULL);
    if (schedule->kernels.rings) {
        Box boxes[RING_BOXES] = {{0}};
        schedule_ring_boxes(schedule, boxes);
        planes->boxes = ocl_buffer(queue, sizeof boxes, boxes);
        planes->rings = ocl_buffer(queue, ring_points(grid) * 4 * sizeof(int32_t), NULL);
    }
    return true;
}

bool launcher_finish(Launcher *launcher, Error *error) {
    uint32_t tallies[TALLY_SLOTS];
    ocl_read(launcher->queue, tallies, launcher->planes.tallies, sizeof tallies);
    if (!ocl_finish(launcher->queue, error)) return false;
    // A slot may wrap around, but a batch is too short for it to do so twice.
    for (size_t i = 0; i < TALLY_SLOTS; i++) {
        launcher->swaps += tallies[i] - launcher->tallies[i];
        launcher->tallies[i] = tallies[i];
    }
    return true;
}

static bool is_idle(const Launcher *launcher) { return !launcher->grid.stride; }

static void launch(Launcher *launcher, const char *kernel, uint64_t groups, uint32_t group_size,
                   const OclArgument *arguments) {
    ocl_launch(launcher->queue, launcher->program.kernels,
               (OclLaunch){kernel, groups, group_size, arguments});
}

// For a kernel that shares out its tasks over however many work-items there are.
static void launch_tasks(Launcher *launcher, const char *kernel, uint64_t tasks,
                         const OclArgument *arguments) {
    const Tuning *tuning = &launcher->program.tuning;
    uint64_t groups = MIN(divide_up(tasks, tuning->group), tuning->most_groups);
    launch(launcher, kernel, groups, tuning->group, arguments);
}

static void expand(Launcher *launcher, const Launcher *coarser, OclBuffer *home) {
    const Planes *planes = &launcher->planes;
    launch_tasks(launcher, "expand", grid_pixels(&coarser->grid),
                 OCL_ARGS(ARG(launcher->grid), ARG(coarser->grid), ARG(coarser->planes.origins),
                          ARG(home), ARG(planes->keys), ARG(planes->origins)));
}

void launch_expand(Launcher *launcher, const Launcher *coarser, const uint32_t *home,
                   const uint32_t *reaches) {
    OclQueue *queue = launcher->queue;
    Planes *planes = &launcher->planes;
    size_t bytes = plane_bytes(&launcher->grid);
    // The goals' plane is free until the first epoch, so it holds the home.
    planes->goals = ocl_buffer(queue, bytes, home);
    planes->keys = ocl_buffer(queue, bytes, NULL);
    planes_make_origins(planes, queue, &launcher->grid, reaches);
    if (launcher->grid.border_key) ocl_copy(queue, planes->keys, planes->goals, bytes);
    expand(launcher, coarser, planes->goals);
}

static void launch_integral(Launcher *launcher, uint32_t dropped_bits) {
    const Tuning *tuning = &launcher->program.tuning;
    Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    if (!planes->table && !is_idle(launcher))
        planes->table = ocl_buffer(launcher->queue, integral_bytes(&grid), NULL);
    uint64_t columns_each = tuning->span == 1 ? MIN(GROUP_COLUMNS, tuning->column_group)
                                              : VECTOR_COLUMNS_EACH * tuning->column_group;
    launch(launcher, "sum_columns", divide_up((uint64_t)grid.width, columns_each),
           tuning->column_group,
           OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->table), ARG(dropped_bits)));
    launch(launcher, "sum_rows", divide_up((uint64_t)grid.height * tuning->lanes, tuning->group),
           tuning->group, OCL_ARGS(ARG(grid), ARG(planes->table)));
}

static uint64_t patches(const Grid *grid, uint32_t width, uint32_t height) {
    return divide_up((uint64_t)grid->width, width) * divide_up((uint64_t)grid->height, height);
}

static void launch_window(Launcher *launcher, const Window *window) {
    const Tuning *tuning = &launcher->program.tuning;
    const Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    if (window->kind == WINDOW_NONE) return;
    if (window->blur.box_count) launch_integral(launcher, window->blur.dropped_bits);
    if (window->kind == WINDOW_BOXES) {
        launch(launcher, "blur_boxes", patches(&grid, tuning->blur_width, tuning->blur_height),
               tuning->group,
               OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(planes->table),
                        ARG(window->boxes), ARG(window->blur)));
        return;
    }
    if (window->kind == WINDOW_RINGS)
        launch_tasks(launcher, "sum_rings", ring_points(&grid),
                     OCL_ARGS(ARG(grid), ARG(planes->table), ARG(planes->boxes), ARG(planes->rings),
                              ARG(window->blur)));
    if (launcher->schedule->kernels.wrap)
        launch_tasks(launcher, "wrap", (uint64_t)(grid.width + grid.height) * BORDER_ROWS,
                     OCL_ARGS(ARG(grid), ARG(planes->keys)));
    uint64_t groups = patches(&grid, tuning->totals_width, tuning->totals_lines);
    if (window->kind == WINDOW_SQUARE)
        launch(launcher, "blur_square", groups, tuning->strip_group,
               OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(window->square)));
    else
        launch(launcher, "totals", groups, tuning->strip_group,
               OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(planes->rings)));
}

void launch_goals(Launcher *launcher, const Window *window) {
    launch_window(launcher, window);
    if (window->kind == WINDOW_NONE || !window->pull) return;
    const Planes *planes = &launcher->planes;
    launch_tasks(
        launcher, "pull_goals", grid_pixels(&launcher->grid) / launcher->program.tuning.span + 1,
        OCL_ARGS(ARG(launcher->grid), ARG(planes->goals), ARG(planes->guide), ARG(window->pull)));
}

// The strips cover every pixel on both sides of each fold, paired or not, so that all are copied.
static void launch_mirror(Launcher *launcher, Mirror mirror) {
    const Tuning *tuning = &launcher->program.tuning;
    Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    OclBuffer *from = planes->keys, *to = planes->moved;
    int32_t left = -(MAX(mirror.shift, 0) + 7) / 8 * 8; // the upper side starts on a 32-byte sector
    int32_t width = grid.width - MIN(mirror.shift, 0) - left;
    int32_t height = grid.height - mirror.first_axis + MIRROR_BAND;
    uint32_t folds = (uint32_t)divide_up((uint64_t)height, 2ULL * MIRROR_BAND);
    Strips strips = {left, (uint32_t)divide_up((uint64_t)width, tuning->mirror_width),
                     folds * MIRROR_BAND / tuning->mirror_lines, launcher->backward};
    launch(launcher, "swap_mirror", (uint64_t)strips.across * strips.down, tuning->strip_group,
           OCL_ARGS(ARG(grid), ARG(from), ARG(to), ARG(planes->origins), ARG(planes->tallies),
                    ARG(mirror), ARG(strips)));
    launcher->backward = !launcher->backward;
    planes->keys = to;
    planes->moved = from;
}

void launch_swaps(Launcher *launcher, const Step *step) {
    const Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    if (step->kind == STEP_MIRROR) {
        launch_mirror(launcher, step->as.mirror);
    } else if (step->kind == STEP_NEAR) {
        Near near = step->as.near;
        launch_tasks(launcher, "swap_near", (uint64_t)near.extent_x * near.extent_y / CLIQUE_CELLS,
                     OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals),
                              ARG(planes->origins), ARG(planes->lists), ARG(planes->tallies),
                              ARG(near)));
    } else if (step->kind == STEP_FAR) {
        Far far = step->as.far;
        launch_tasks(launcher, "swap_far", (uint64_t)far.runs.count / 2 * FAR_TEAM,
                     OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals),
                              ARG(planes->origins), ARG(planes->lists), ARG(planes->tallies),
                              ARG(far)));
    } else {
        Polish polish = step->as.polish;
        launch_tasks(launcher, "swap_polish",
                     divide_up(polish.columns, launcher->program.tuning.span) * polish.rows,
                     OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->origins),
                              ARG(planes->tallies), ARG(polish)));
    }
}

static void launch_solo(Launcher *launcher, uint32_t first, uint32_t count) {
    const Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    launch(launcher, "solo", 1, launcher->program.tuning.solo_group,
           OCL_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(planes->origins),
                    ARG(planes->lists), ARG(planes->tallies), ARG(planes->steps), ARG(first),
                    ARG(count)));
}

// Whether the solo kernel needs these goals worked out for it. It sums a small disc itself.
static bool interrupts_solo(const Window *window) {
    return window->kind != WINDOW_NONE && window->kind != WINDOW_DISC;
}

// Uploads as many steps as the solo kernel takes, and launches them. Returns the next pass.
static uint32_t launch_solo_steps(Launcher *launcher, uint32_t first, uint32_t stop) {
    Step steps[SOLO_STEPS];
    uint32_t passes[SOLO_STEPS + 1] = {first}, count = 0, launched = 0; // at which each begins
    bool interrupts[SOLO_STEPS];
    do {
        Scheduled next = schedule_step(launcher->schedule, passes[count], stop);
        steps[count] = next.step;
        interrupts[count] = interrupts_solo(&next.window);
        passes[count + 1] = passes[count] + next.passes;
    } while (++count < SOLO_STEPS && passes[count] < stop);
    ocl_write(launcher->queue, launcher->planes.steps, steps, count * sizeof *steps);
    for (uint32_t i = 0; i < count; i++) {
        if (!interrupts[i]) continue;
        if (i > launched) launch_solo(launcher, launched, i - launched);
        Scheduled next = schedule_step(launcher->schedule, passes[i], stop);
        launch_goals(launcher, &next.window);
        launched = i;
    }
    launch_solo(launcher, launched, count - launched);
    return passes[count];
}

void launch_passes(Launcher *launcher, uint32_t first, uint32_t stop) {
    if (launcher->axes) {
        launch_vector_passes(launcher, first, stop);
        return;
    }
    for (uint32_t pass = first; pass < stop;) {
        if (launcher->program.solo) {
            pass = launch_solo_steps(launcher, pass, stop);
            continue;
        }
        Scheduled next = schedule_step(launcher->schedule, pass, stop);
        launch_goals(launcher, &next.window);
        launch_swaps(launcher, &next.step);
        pass += next.passes;
    }
}

void launch_idle(Launcher *launcher) {
    if (launcher->axes) {
        launch_vectors_idle(launcher);
        return;
    }
    Launcher idle = *launcher;
    idle.grid.stride = 0;
    const Schedule *schedule = launcher->schedule;
    if (schedule->refines) expand(&idle, launcher, NULL);
    if (!schedule->passes) return;
    // Between them, these use every kernel that the schedule does.
    uint32_t last = schedule->passes - 1, passes[] = {0, MIN(1, last), last};
    for (size_t i = 0; i < COUNT_OF(passes); i++) launch_passes(&idle, passes[i], passes[i] + 1);
    Window ends[2];
    schedule_end_windows(schedule, ends);
    for (size_t i = 0; i < COUNT_OF(ends); i++) launch_goals(&idle, &ends[i]);
}
