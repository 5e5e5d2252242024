// Tunings keep within what a device reports, however little that is.
#include "check.h"
#include "kernels/types.h"
#include "lib/device/opencl/opencl.h"

static void check_tuning(const DeviceInfo *device, pixsort_subgroups backend) {
    Tuning tuning = tuning_for(device, backend, 32, PIXSORT_TILE_AUTO);
    tuning_settle(&tuning, device);
    assert_in_range(tuning.column_group, 1, device->max_group);
    assert_in_range(tuning.solo_group, 1, device->max_group);
    const uint32_t with_subgroups[] = {tuning.group, tuning.strip_group, tuning.resident_group};
    for (size_t i = 0; i < COUNT_OF(with_subgroups); i++) {
        assert_in_range(with_subgroups[i], 1, device->max_group);
        assert_int_equal(with_subgroups[i] % tuning.lanes, 0);
        if (backend == PIXSORT_SUBGROUPS_EMULATED)
            assert_true(with_subgroups[i] * sizeof(uint32_t) <= device->local_bytes);
    }
    assert_true(tuning.most_groups > 0);
}

TEST(work_groups_and_local_memory_fit_any_device) {
    static const uint64_t LOCAL_BYTES[] = {100, 1024, 49152};
    for (size_t most = 1; most <= 5000; most += 1 + most / 4) {
        for (uint32_t turn = 0; turn < 2 * COUNT_OF(LOCAL_BYTES); turn++) {
            DeviceInfo device = {.kind = turn % 2 ? DEVICE_CPU : DEVICE_GPU,
                                 .compute_units = turn,
                                 .max_group = most,
                                 .local_bytes = LOCAL_BYTES[turn / 2]};
            for (pixsort_subgroups backend = PIXSORT_SUBGROUPS_EMULATED;
                 backend <= PIXSORT_SUBGROUPS_OFF; backend++)
                check_tuning(&device, backend);
        }
    }
}

TEST(auto_never_takes_a_back_end_that_the_device_lacks) {
    for (DeviceKind kind = DEVICE_GPU; kind <= DEVICE_OTHER; kind++) {
        pixsort_subgroups chosen = PIXSORT_SUBGROUPS_AUTO;
        Error error;
        SUCCEED(backend_choose(&(DeviceInfo){.kind = kind}, &chosen, &error));
        assert_true(chosen == PIXSORT_SUBGROUPS_OFF || chosen == PIXSORT_SUBGROUPS_EMULATED);
    }
}

int main(void) { return run_listed(NULL, NULL); }
