// How many cores the process may use. macOS has no control groups, and so no quota is found there.
#include "system/system.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The first two numbers of a file. One that is missing, or is "max", reads as 0.
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char path[PATH_BYTES + 32], text[64] = "", *rest;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (file && !fgets(text, sizeof text, file)) *text = '\0';
    if (file) (void)fclose(file);
    numbers[0] = strtoll(text, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static size_t limit_of(const char *group) {
    long long time[2], period[2];
    read_numbers(group, "cpu.max", time);
    if (time[0] <= 0) { // version 1 has a file for each number
        read_numbers(group, "cpu.cfs_quota_us", time);
        read_numbers(group, "cpu.cfs_period_us", period);
        time[1] = period[0];
    }
    return time[0] > 0 && time[1] > 0 ? (size_t)((time[0] - 1) / time[1] + 1) : SIZE_MAX;
}

size_t quota_cores(const char *membership, const char *mount) {
    size_t least = SIZE_MAX;
    FILE *file = fopen(membership, "re");
    if (!file) return least;
    // A line is ID:CONTROLLERS:GROUP. Version 2 lists no controllers, and has no folder for them.
    for (char line[PATH_BYTES], group[PATH_BYTES]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *name = strsep(&rest, "\n");
        if (!name || (*controllers && !strstr(controllers, "cpu"))) continue;
        if (snprintf(group, sizeof group, "%s/%s%s", mount, controllers, name) >= PATH_BYTES)
            continue;
        // Each group above limits it too. A container sees its own group as the topmost.
        for (char *end = group + strlen(group); end > group + strlen(mount);
             end = strrchr(group, '/')) {
            *end = '\0';
            size_t limit = limit_of(group);
            if (limit < least) least = limit;
        }
    }
    (void)fclose(file);
    return least;
}

static size_t quota;

static void read_quota(void) { quota = quota_cores("/proc/self/cgroup", "/sys/fs/cgroup"); }

size_t usable_cores(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    long cores = 0;
#ifdef __linux__
    cpu_set_t allowed; // too small, and so refused, on a machine with over 1024 cores
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    if (!cores) cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (size_t)cores < quota ? (size_t)cores : quota;
}

uint64_t memory_bytes(void) {
    long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : UINT64_MAX;
}
