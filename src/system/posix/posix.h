// What Linux and macOS do not share. linux.c and macos.c each define these, and usable_cores.
#pragma once

#include "system/system.h"

#include <sys/types.h>

extern const char utf8_locale_name[];

// A file with no name, on the file system of `folder`, or NO_FILE where there can be none.
File unnamed_create(const char *folder, mode_t mode);

// These return as system calls do.
int unnamed_link(File file, const char *path);
int flush_to_disk(File file);

// Linux alone: the processor time that its control groups allow, as under `docker run --cpus`, in
// cores, rounded up, or SIZE_MAX for no limit. `membership` is a file like /proc/self/cgroup, and
// `mount` is the folder of the groups.
size_t quota_cores(const char *membership, const char *mount);
