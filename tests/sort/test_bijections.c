// The shuffle and the work-group swizzle, as the device computes them.
#include "check.h"
#include "device.h"
#include "lib/sort/schedule.h"
#include "probe.h"
#include "reference.h"

static void check_shuffle(const Probe *probe, uint32_t count) {
    Random random = random_for(1, count);
    Shuffle shuffle = pairing_shuffle(&random, count);
    uint32_t *to = zeroed(count, sizeof *to);
    bool *seen = zeroed(count, sizeof *seen);
    DeviceBuffer *out = device_buffer(probe->sorter, count * sizeof *to, NULL);
    probe_run(probe, "probe_shuffle", count, DEVICE_ARGS(DEVICE_ARG(shuffle), DEVICE_ARG(out)), out,
              to, count * sizeof *to);
    for (uint32_t i = 0; i < count; i++) {
        CHECK(to[i] < count && !seen[to[i]], "of %u, %u goes to %u", count, i, to[i]);
        seen[to[i]] = true;
        assert_int_equal(to[i], reference_shuffle(&shuffle, i));
    }
    device_free(probe->sorter, out);
    free(seen);
    free(to);
}

TEST(the_shuffle_permutes_any_count) {
    Probe probe = probe_open(PIXSORT_SUBGROUPS_OFF);
    probe_build(&probe);
    for (uint32_t count = 1; count <= (small_run() ? 20 : 300); count++)
        check_shuffle(&probe, count);
    for (uint32_t power = 512; power <= (small_run() ? 512 : 1U << 21); power *= 8)
        for (uint32_t count = power - 1; count <= power + 1; count++) check_shuffle(&probe, count);
    probe_close(&probe);
}

// Walking the columns in order visits each group once, so to match that walk is to be a bijection.
static void check_swizzle(const Probe *probe, uint32_t across, uint32_t down) {
    size_t count = (size_t)across * down, next = 0;
    uint32_t(*to)[2] = zeroed(count, sizeof *to);
    DeviceBuffer *out = device_buffer(probe->sorter, count * sizeof *to, NULL);
    probe_run(probe, "probe_swizzle", count,
              DEVICE_ARGS(DEVICE_ARG(across), DEVICE_ARG(down), DEVICE_ARG(out)), out, to,
              count * sizeof *to);
    uint32_t tile = probe->tuning.tile ? probe->tuning.tile : across;
    for (uint32_t left = 0; left < across; left += tile)
        for (uint32_t y = 0; y < down; y++)
            for (uint32_t x = left; x < left + tile && x < across; x++, next++)
                CHECK(to[next][0] == x && to[next][1] == y,
                      "tile %u of %ux%u: group %zu is (%u, %u), not (%u, %u)", tile, across, down,
                      next, to[next][0], to[next][1], x, y);
    device_free(probe->sorter, out);
    free(to);
}

TEST(the_swizzle_visits_each_group_once_by_columns) {
    static const uint32_t TILES[] = {0, 8, 16, 32};
    for (size_t i = 0; i < COUNT_OF(TILES); i++) {
        Probe probe = probe_open(PIXSORT_SUBGROUPS_OFF);
        probe.tuning.tile = TILES[i];
        probe_build(&probe);
        for (uint32_t across = 1; across <= 70; across += small_run() ? 7 : 1) {
            check_swizzle(&probe, across, 1);
            check_swizzle(&probe, across, 2 + across % 7);
        }
        if (!small_run()) check_swizzle(&probe, 2047, 129);
        probe_close(&probe);
    }
}

int main(void) { return run_listed(NULL, NULL); }
