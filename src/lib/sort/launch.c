// Turns one grid's schedule into launches of kernels, shaped by the device's tuning.
#include "lib/sort/run.h"

#define ARG DEVICE_ARG

// What the near, far and solo kernels begin with.
#define SWAP_ARGS(grid, planes)                                                                    \
    ARG(grid), ARG((planes)->keys), ARG((planes)->goals), ARG((planes)->origins),                  \
        ARG((planes)->lists), ARG((planes)->tallies)

static bool is_idle(const Launcher *launcher) { return !launcher->grid.stride; }

static void launch(Launcher *launcher, const char *kernel, uint64_t groups, uint32_t group_size,
                   const DeviceArgument *arguments) {
    device_launch(launcher->sorter, launcher->program.kernels,
                  (DeviceLaunch){kernel, groups, group_size, arguments});
}

void launch_tasks(Launcher *launcher, const char *kernel, uint64_t tasks,
                  const DeviceArgument *arguments) {
    const Tuning *tuning = &launcher->program.tuning;
    uint64_t groups = MIN(divide_up(tasks, tuning->group), tuning->most_groups);
    launch(launcher, kernel, groups, tuning->group, arguments);
}

void launch_teams(Launcher *launcher, const char *kernel, uint64_t tasks,
                  const DeviceArgument *arguments) {
    const Tuning *tuning = &launcher->program.tuning;
    if (tuning->span > 1)
        launch_tasks(launcher, kernel, tasks, arguments);
    else
        launch(launcher, kernel, tasks, tuning->group, arguments);
}

void launch_expand(Launcher *launcher, const Launcher *coarser) {
    const Planes *planes = &launcher->planes;
    launch_tasks(launcher, "expand", grid_pixels(&coarser->grid),
                 DEVICE_ARGS(ARG(launcher->grid), ARG(coarser->grid), ARG(coarser->planes.origins),
                             ARG(planes->goals), ARG(planes->keys), ARG(planes->origins)));
}

static void launch_integral(Launcher *launcher, uint32_t dropped_bits) {
    const Tuning *tuning = &launcher->program.tuning;
    Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    if (!planes->integral && !is_idle(launcher))
        planes->integral = device_buffer(launcher->sorter, integral_bytes(&grid), NULL);
    uint64_t columns_each = tuning->span == 1 ? MIN(GROUP_COLUMNS, tuning->column_group)
                                              : VECTOR_COLUMNS_EACH * tuning->column_group;
    launch(launcher, "sum_columns", divide_up((uint64_t)grid.width, columns_each),
           tuning->column_group,
           DEVICE_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->integral), ARG(dropped_bits)));
    launch(launcher, "sum_rows", divide_up((uint64_t)grid.height * tuning->lanes, tuning->group),
           tuning->group, DEVICE_ARGS(ARG(grid), ARG(planes->integral)));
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
               DEVICE_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(planes->integral),
                           ARG(window->boxes), ARG(window->blur)));
        return;
    }
    if (window->kind == WINDOW_RINGS)
        launch_tasks(launcher, "sum_rings", ring_points(&grid),
                     DEVICE_ARGS(ARG(grid), ARG(planes->integral), ARG(planes->boxes),
                                 ARG(planes->rings), ARG(window->blur)));
    if (launcher->schedule->kernels.wrap)
        launch_tasks(launcher, "wrap", (uint64_t)(grid.width + grid.height) * BORDER_ROWS,
                     DEVICE_ARGS(ARG(grid), ARG(planes->keys)));
    uint32_t lines = tuning->totals_lines;
    while (lines > 1 && patches(&grid, tuning->totals_width, lines) < tuning->least_patches)
        lines /= 2;
    uint64_t groups = patches(&grid, tuning->totals_width, lines);
    if (window->kind == WINDOW_SQUARE)
        launch(launcher, "blur_square", groups, tuning->strip_group,
               DEVICE_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(window->square),
                           ARG(lines)));
    else
        launch(launcher, "totals", groups, tuning->strip_group,
               DEVICE_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(planes->rings),
                           ARG(lines)));
}

void launch_goals(Launcher *launcher, const Window *window) {
    launch_window(launcher, window);
    if (window->kind == WINDOW_NONE || !window->pull) return;
    const Planes *planes = &launcher->planes;
    launch_tasks(launcher, "pull_goals",
                 grid_pixels(&launcher->grid) / launcher->program.tuning.span + 1,
                 DEVICE_ARGS(ARG(launcher->grid), ARG(planes->goals), ARG(planes->guide),
                             ARG(window->pull)));
}

void launch_swaps(Launcher *launcher, const Scheduled *next) {
    const Step *step = &next->step;
    const Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    if (step->kind == STEP_RESIDENT) {
        Resident resident = next->resident;
        launch(launcher, "swap_resident", (uint64_t)resident.across * resident.down,
               launcher->program.tuning.resident_group,
               DEVICE_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->goals), ARG(planes->origins),
                           ARG(planes->tallies), ARG(resident)));
    } else if (step->kind == STEP_NEAR) {
        Near near = step->as.near;
        launch_tasks(launcher, "swap_near", (uint64_t)near.extent_x * near.extent_y / CLIQUE_CELLS,
                     DEVICE_ARGS(SWAP_ARGS(grid, planes), ARG(near)));
    } else if (step->kind == STEP_FAR) {
        Far far = step->as.far;
        launch_tasks(launcher, "swap_far", (uint64_t)far.runs.count / 2 * FAR_TEAM,
                     DEVICE_ARGS(SWAP_ARGS(grid, planes), ARG(far)));
    } else {
        Polish polish = step->as.polish;
        launch_tasks(launcher, "swap_polish",
                     divide_up(polish.columns, launcher->program.tuning.span) * polish.rows,
                     DEVICE_ARGS(ARG(grid), ARG(planes->keys), ARG(planes->origins),
                                 ARG(planes->tallies), ARG(polish)));
    }
}

// Whether the solo kernel needs these goals worked out for it. It sums a small disc itself.
static bool interrupts_solo(const Window *window) {
    return window->kind != WINDOW_NONE && window->kind != WINDOW_DISC;
}

static bool shares_launch(const Launcher *launcher, const Scheduled *last, const Scheduled *next) {
    if (launcher->program.solo) return !interrupts_solo(&next->window);
    return last->burst.across && next->burst.across && last->burst_pass == next->burst_pass;
}

// Makes `count` steps of the list in one launch. `head` is the first.
static void launch_together(Launcher *launcher, const Scheduled *head, uint32_t first,
                            uint32_t count) {
    const Tuning *tuning = &launcher->program.tuning;
    const Planes *planes = &launcher->planes;
    Grid grid = launcher->grid;
    Burst burst = head->burst;
    if (!launcher->program.solo || interrupts_solo(&head->window))
        launch_goals(launcher, &head->window);
    if (launcher->program.solo)
        launch(launcher, "solo", 1, tuning->solo_group,
               DEVICE_ARGS(SWAP_ARGS(grid, planes), ARG(planes->steps), ARG(first), ARG(count)));
    else if (burst.across)
        launch(launcher, "swap_burst", (uint64_t)burst.across * burst.down, tuning->group,
               DEVICE_ARGS(SWAP_ARGS(grid, planes), ARG(planes->steps), ARG(first), ARG(count),
                           ARG(burst)));
    else
        launch_swaps(launcher, head);
}

// Uploads a list of steps, and makes them in as few launches as it can. Returns the next pass.
static uint32_t launch_listed(Launcher *launcher, uint32_t first, uint32_t stop) {
    Step steps[SOLO_STEPS];
    uint32_t passes[SOLO_STEPS + 1] = {first}, count = 0; // at which each begins
    bool shares[SOLO_STEPS];
    for (Scheduled last = {0}; count < SOLO_STEPS && passes[count] < stop; count++) {
        Scheduled next = schedule_step(launcher->schedule, passes[count], stop);
        steps[count] = next.step;
        shares[count] = shares_launch(launcher, &last, &next);
        passes[count + 1] = passes[count] + next.passes;
        last = next;
    }
    device_write(launcher->sorter, launcher->planes.steps, 0, steps, count * sizeof *steps);
    for (uint32_t i = 0, end = 1; i < count; i = end++) {
        while (end < count && shares[end]) end++;
        Scheduled head = schedule_step(launcher->schedule, passes[i], stop);
        launch_together(launcher, &head, i, end - i);
    }
    return passes[count];
}

// Steps for vectors go to the device in lists too, for one kernel to read.
static void launch_vector_steps(Launcher *launcher, uint64_t tasks, uint32_t first,
                                uint32_t count) {
    const KernelSpec *spec = &launcher->schedule->kernels;
    const Planes *planes = &launcher->planes;
    uint32_t pitch = launcher->axes / CHUNK_AXES, wraps = spec->wrap;
    Grid grid = launcher->grid;
    if (!spec->reach) grid.reach = ANY_REACH;
    launch_tasks(launcher, "vector_steps", tasks,
                 DEVICE_ARGS(ARG(grid), ARG(pitch), ARG(wraps), ARG(planes->keys),
                             ARG(planes->origins), ARG(planes->items), ARG(planes->goals),
                             ARG(planes->integral), ARG(planes->weights), ARG(planes->lists),
                             ARG(planes->tallies), ARG(planes->steps), ARG(first), ARG(count)));
}

static uint64_t tasks_of(const Grid *grid, const VectorStep *step) {
    if (step->kind == VECTOR_NEAR)
        return (uint64_t)step->as.near.extent_x * step->as.near.extent_y / CLIQUE_CELLS;
    if (step->kind == VECTOR_POLISH)
        return (uint64_t)step->as.polish.columns * step->as.polish.rows;
    uint64_t side = (uint64_t)(step->kind == VECTOR_ROWS ? grid->width : grid->height);
    return grid_pixels(grid) / side * divide_up(side, (uint64_t)step->as.sweep.stretch) *
           step->chunks;
}

static void launch_vector_passes(Launcher *launcher, uint32_t first, uint32_t stop) {
    for (uint32_t pass = first; pass < stop;) {
        VectorStep steps[SOLO_STEPS];
        uint32_t count = 0;
        while (pass < stop && count + MOST_VECTOR_STEPS <= SOLO_STEPS) {
            Scheduled next = schedule_step(launcher->schedule, pass, stop);
            count += vector_steps_of(launcher->schedule, &next, launcher->axes, steps + count);
            pass += next.passes;
        }
        // Stretches change no result. They give a GPU tasks enough, but a CPU likes a row whole.
        for (uint32_t i = 0; launcher->program.tuning.span > 1 && i < count; i++)
            if (steps[i].kind == VECTOR_ROWS) steps[i].as.sweep.stretch = launcher->grid.width;
        device_write(launcher->sorter, launcher->planes.steps, 0, steps, count * sizeof *steps);
        if (launcher->program.solo) launch_vector_steps(launcher, 1, 0, count);
        for (uint32_t i = 0; !launcher->program.solo && i < count; i++)
            launch_vector_steps(launcher, tasks_of(&launcher->grid, &steps[i]), i, 1);
    }
}

void launch_passes(Launcher *launcher, uint32_t first, uint32_t stop) {
    if (launcher->axes) {
        launch_vector_passes(launcher, first, stop);
        return;
    }
    for (uint32_t pass = first; pass < stop;) {
        if (launcher->planes.steps) {
            pass = launch_listed(launcher, pass, stop);
            continue;
        }
        Scheduled next = schedule_step(launcher->schedule, pass, stop);
        launch_goals(launcher, &next.window);
        launch_swaps(launcher, &next);
        pass += next.passes;
    }
}

void launch_idle(Launcher *launcher) {
    if (launcher->axes) { // PoCL compiles a kernel anew for a very wide launch
        launch_vector_steps(launcher, 1, 0, 0);
        launch_vector_steps(launcher, grid_pixels(&launcher->grid), 0, 0);
        return;
    }
    Launcher idle = *launcher;
    idle.grid.stride = 0;
    const Schedule *schedule = launcher->schedule;
    if (schedule->refines) launch_expand(&idle, launcher);
    if (!schedule->passes) return;
    // Between them, these use every kernel that the schedule does.
    uint32_t last = schedule->passes - 1;
    uint32_t passes[] = {0, MIN(1, last), MAX(schedule->seeking_passes, 1) - 1, last};
    for (size_t i = 0; i < COUNT_OF(passes); i++) launch_passes(&idle, passes[i], passes[i] + 1);
    Window ends[2];
    schedule_end_windows(schedule, ends);
    for (size_t i = 0; i < COUNT_OF(ends); i++) launch_goals(&idle, &ends[i]);
}
