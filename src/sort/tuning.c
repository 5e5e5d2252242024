#include "sort/tuning.h"

#include "core/size.h"
#include "sort/schedule.h"

// One work-item a group, with explicit vectors: PoCL does not vectorise these kernels itself.
static const Tuning VECTORS = {
    .span = 8,
    .group = 1,
    .column_group = 1,
    .solo_group = 1,
    .most_groups = 4, // for each compute unit
    .solo_pixels = 160 * 160,
    .columns = 1,
    .patch_items_across = 1,
    .patch_width = 64,
    .strips = 1,
    .strip_lines = 64,
    .blur_width = 256,
    .blur_height = 16,
};

static const Tuning LANES = {
    .span = 1,
    .group = 128,
    .column_group = 32,
    .solo_group = 256,
    .most_groups = 1024,
    .solo_pixels = 64 * 64,
    .columns = 2,
    .patch_items_across = 32,
    .strips = 2,
    .strip_lines = 16,
    .blur_width = 32,
    .blur_height = 16,
};

Subgroups tuning_best_backend(const OclDevice *device) {
    return device->has_ptx ? SUBGROUPS_PTX : SUBGROUPS_OFF;
}

static void fit_to_device(Tuning *tuning, const OclDevice *device) {
    uint32_t most = 1U << (ceil_log2(MIN(device->max_group, 1024) + 1) - 1);
    tuning->lanes = MIN(tuning->lanes, most);
    tuning->group = MIN(tuning->group, most);
    tuning->column_group = MIN(tuning->column_group, most);
    tuning->solo_group = MIN(tuning->solo_group, most);
    tuning->patch_items_across = MIN(tuning->patch_items_across, most);
    for (; tuning->patch_items_across * tuning->strips > most; tuning->strips /= 2)
        tuning->strip_lines *= 2;
    uint32_t sweep = tuning->patch_items_across * tuning->columns * tuning->span;
    tuning->patch_width = MAX(MAX(tuning->patch_width, sweep), 1U << MAX_FIXED_BLOCK_BITS);
    uint64_t words =
        ((uint64_t)tuning->patch_width * tuning->strip_lines + tuning->patch_items_across) *
        tuning->strips; // targets, and the emulation's
    tuning->fused = words * sizeof(uint32_t) <= device->local_bytes;
}

Tuning tuning_for(const OclDevice *device, Subgroups backend, uint32_t device_lanes, uint32_t tile,
                  uint64_t pixels) {
    Tuning tuning = device->kind == OCL_CPU && backend == SUBGROUPS_OFF ? VECTORS : LANES;
    if (tuning.span == 1 && pixels > 1U << 22) tuning.strip_lines = 32;
    tuning.backend = backend;
    tuning.device_lanes = device_lanes;
    tuning.lanes = backend == SUBGROUPS_OFF ? 1 : MIN(device_lanes, 32);
    tuning.tile = tile == TILE_AUTO || tile == TILE_OFF ? 0 : tile;
    tuning.most_groups *= MAX(device->compute_units, 1);
    fit_to_device(&tuning, device);
    return tuning;
}
