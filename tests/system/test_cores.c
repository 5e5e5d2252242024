#include "fixture.h"
#include "formats/write.h"
#include "system/system.h"

#include <sched.h>

static size_t quota_for(const char *membership) {
    put_text("membership", membership);
    return quota_cores("membership", "groups");
}

SCRATCH_TEST(the_tightest_group_above_sets_the_quota) {
    EXPECT(output_make_folder("groups/a/b/c", &problem));
    put_text("groups/a/cpu.max", "250000 100000\n");
    put_text("groups/a/b/cpu.max", "max 100000\n");
    put_text("groups/a/b/c/cpu.max", "800000 100000\n");
    assert_int_equal(quota_for("0::/a/b/c\n"), 3);
    assert_int_equal(quota_for("0::/\n"), SIZE_MAX);
    put_text("groups/cpu.max", "200000 100000\n");
    assert_int_equal(quota_for("0::/\n"), 2);
}

SCRATCH_TEST(version_1_is_read_too) {
    EXPECT(output_make_folder("groups/cpu,cpuacct", &problem));
    put_text("groups/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    const char *membership = "5:memory:/docker/1\n4:cpu,cpuacct:/docker/1\nnonsense\n";
    assert_int_equal(quota_for(membership), SIZE_MAX);
    put_text("groups/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    assert_int_equal(quota_for(membership), 1);
    assert_int_equal(quota_cores("missing", "groups"), SIZE_MAX);
}

TEST(affinity_limits_the_cores) {
    cpu_set_t all, one = {0};
    EXPECT(sched_getaffinity(0, sizeof all, &all) == 0);
    assert_in_range(usable_cores(), 1, CPU_COUNT(&all));
    CPU_SET(sched_getcpu(), &one);
    EXPECT(sched_setaffinity(0, sizeof one, &one) == 0);
    assert_int_equal(usable_cores(), 1);
    EXPECT(sched_setaffinity(0, sizeof all, &all) == 0);
}

int main(void) { return run_listed(NULL, NULL); }
