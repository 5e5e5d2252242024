#include "lib/device/opencl/tuning.h"

#include "base/base.h"
#include "kernels/types.h"

// One work-item a group, with explicit vectors: PoCL does not vectorise these kernels itself.
static const Tuning VECTORS = {
    .span = 8,
    .group = 1,
    .column_group = 1,
    .solo_group = 1,
    .most_groups = 4, // for each compute unit
    .solo_pixels = 160 * 160,

    .strip_group = 1,
    .totals_width = 64,
    .totals_lines = 64,
    .mirror_width = 128,
    .sized_work = 1ULL << 36,
    .mirror_lines = 16,
    .blur_width = 256,
    .blur_height = 16,
};

static const Tuning LANES = {
    .span = 1,
    .group = 128,
    .column_group = 256,
    .solo_group = 256,
    .most_groups = 1024,
    .solo_pixels = 64 * 64,

    .strip_group = 64,
    .totals_lines = 16,
    .mirror_lines = 8,
    .mirror_columns = 2,
    .sized_work = 1ULL << 42,
    .blur_width = 32,
    .blur_height = 16,
};

void tuning_settle(Tuning *tuning, const OclDevice *device, uint32_t radius) {
    // The emulated back end takes a word of local memory for each work-item.
    uint32_t most = 1024;
    while (most > 1 && most > MIN(device->max_group, device->local_bytes / 4)) most /= 2;
    tuning->lanes = MIN(tuning->lanes, most);
    tuning->group = MIN(tuning->group, most);
    tuning->column_group = MIN(tuning->column_group, MAX(most / 4, 1)); // it takes four words each
    tuning->solo_group = MIN(tuning->solo_group, most);
    tuning->strip_group = MIN(tuning->strip_group, most);
    if (tuning->span > 1) return;
    if (radius > 4) tuning->mirror_columns = 1; // two would take too many registers
    uint32_t lanes = tuning->lanes, apron = (uint32_t)divide_up(radius, tuning->mirror_columns);
    tuning->mirror_apron = 5 * apron / 2 < lanes / 2 ? apron : 0; // or it would be mostly apron
    tuning->totals_width = tuning->strip_group;
    tuning->mirror_width =
        tuning->strip_group / lanes * (lanes - 2 * tuning->mirror_apron) * tuning->mirror_columns;
}

Tuning tuning_for(const OclDevice *device, pixsort_subgroups backend, uint32_t device_lanes,
                  uint32_t tile) {
    bool vectors = device->kind == OCL_CPU && !device->is_scalar;
    Tuning tuning = vectors && backend == PIXSORT_SUBGROUPS_OFF ? VECTORS : LANES;

    tuning.backend = backend;
    tuning.device_lanes = device_lanes;
    tuning.lanes = backend == PIXSORT_SUBGROUPS_OFF ? 1 : MIN(device_lanes, 32);
    tuning.tile = tile == PIXSORT_TILE_AUTO || tile == PIXSORT_TILE_OFF ? 0 : tile;
    tuning.most_groups *= MAX(device->compute_units, 1);
    return tuning;
}
