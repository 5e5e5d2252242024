// Enqueues a schedule's steps for vectors. They go to the device in lists, for one kernel to read.
#include "lib/device/opencl/launch.h"

#include "lib/sort/schedule.h"

#define ARG OCL_ARG

static void launch_steps(Launcher *launcher, uint64_t tasks, uint32_t first, uint32_t count) {
    const Tuning *tuning = &launcher->program.tuning;
    const KernelSpec *spec = &launcher->schedule->kernels;
    const Planes *planes = &launcher->planes;
    uint32_t pitch = launcher->axes / CHUNK_AXES, wraps = spec->wrap;
    Grid grid = launcher->grid;
    if (!spec->reach) grid.reach = ANY_REACH;
    ocl_launch(
        launcher->queue, launcher->program.kernels,
        (OclLaunch){"vector_steps", MIN(divide_up(tasks, tuning->group), tuning->most_groups),
                    tuning->group,
                    OCL_ARGS(ARG(grid), ARG(pitch), ARG(wraps), ARG(planes->keys),
                             ARG(planes->origins), ARG(planes->items), ARG(planes->goals),
                             ARG(planes->table), ARG(planes->weights), ARG(planes->lists),
                             ARG(planes->tallies), ARG(planes->steps), ARG(first), ARG(count))});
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

void launch_vector_passes(Launcher *launcher, uint32_t first, uint32_t stop) {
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
        ocl_write(launcher->queue, launcher->planes.steps, steps, count * sizeof *steps);
        if (launcher->program.solo) launch_steps(launcher, 1, 0, count);
        for (uint32_t i = 0; !launcher->program.solo && i < count; i++)
            launch_steps(launcher, tasks_of(&launcher->grid, &steps[i]), i, 1);
    }
}

// PoCL compiles a kernel anew for a very wide launch.
void launch_vectors_idle(Launcher *launcher) {
    launch_steps(launcher, 1, 0, 0);
    launch_steps(launcher, grid_pixels(&launcher->grid), 0, 0);
}
