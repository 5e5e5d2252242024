// Estimates how much sooner a GPU would end a sort than the built-in device, from the plan that an
// opaque image of its size would get. No pixel depends on it.
#include "lib/sort/plan.h"
#include "lib/sort/pyramid.h"

#include <math.h>

// For a cell in one pass, on a 3.2 GHz core with AVX2, to within a factor of about two.
static double nanoseconds_of(const Schedule *schedule) {
    const KernelSpec *kernels = &schedule->kernels;
    double radius = schedule->fixed.radius;
    if (kernels->axes) return 3.5 + kernels->axes / 16.0;
    if (schedule->seeking == SEEK_TARGET) return kernels->dither ? 1.7 : 0.8;
    if (schedule->seeking == SEEK_SHRINKING) return schedule->refines ? 0.5 : 0.7;
    if (radius > MAX_DIRECT_RADIUS) return 14;
    return kernels->resident ? 0.25 + radius * radius / 40 : 3 + radius * radius / 16;
}

double plan_gpu_saving(const SortOptions *options, uint32_t width, uint32_t height,
                       double allowed) {
    // A GPU's arithmetic counts as free, but its launches do not. Threads cannot share a pass that
    // is shorter than their wait for each other.
    static const double GPU_PASS_SECONDS = 1.5e-6, SHARED_PASS_SECONDS = 3e-6;
    Plan plan;
    plan_begin(&plan, options, width, height);
    uint32_t pixels = width * height, depth = blocks_deepest(pixels, plan.most_depth);
    Findings found = {{plan.keys.grid, .movable = pixels},
                      {grid_halved(&plan.keys.grid, depth), .movable = pixels >> 2 * depth},
                      .depth = depth};
    plan_complete(&plan, &found);

    double speed = builtin_speed(), seconds = 0, saving = 0;
    for (uint32_t i = 0; i <= plan.depth; i++) {
        const Schedule *schedule = &plan.levels[i].schedule;
        double work = grid_pixels(&schedule->grid) * nanoseconds_of(schedule) * 1e-9;
        double pass = fmax(work / speed, fmin(work, SHARED_PASS_SECONDS));
        seconds += schedule->passes * pass;
        saving += schedule->passes * fmax(pass - GPU_PASS_SECONDS, 0);
    }
    return allowed && saving ? saving * allowed / seconds : saving;
}
