// Finding a runtime, giving it a cache, and keeping it from harming the process.
#include "system/runtime.h"

#include <dlfcn.h>
#include <glob.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// PoCL aborts if the disk fills during a build, which writes about a tenth of this.
enum { BUILD_DISK_BYTES = 8 << 20 };

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool join(char path[PATH_BYTES], const char *start, const char *end) {
    return snprintf(path, PATH_BYTES, "%s%s", start, end) < PATH_BYTES;
}

static bool append(char path[PATH_BYTES], const char *end) {
    size_t length = strlen(path), room = PATH_BYTES - length;
    return (size_t)snprintf(path + length, room, "%s", end) < room;
}

// Makes each folder that `path` leads through.
static void make_parents(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0700);
    }
}

static bool usual_cache(char path[PATH_BYTES]) {
    const char *xdg = variable("XDG_CACHE_HOME"), *home = variable("HOME");
    return xdg ? join(path, xdg, "") : home && join(path, home, "/.cache");
}

// It holds code that gets run, so a folder that another user could fill will not do.
static bool spare_cache(char path[PATH_BYTES], bool make) {
    const char *temporary = variable("TMPDIR");
    char name[32];
    (void)snprintf(name, sizeof name, "/pixsort-cache-%u", geteuid());
    if (!join(path, temporary ? temporary : "/tmp", name)) return false;
    if (make) mkdir(path, 0700);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

bool runtime_cache_path(char path[PATH_BYTES]) {
    const char *chosen = variable("POCL_CACHE_DIR");
    return chosen ? join(path, chosen, "") : usual_cache(path) && append(path, "/pocl/kcache");
}

// Only trying tells whether a folder takes a new entry: access() says yes to root for /proc. PoCL
// makes a folder that is missing, so the nearest one above it is tried, and nothing is left behind.
static bool can_hold_kernels(const char *path) {
    char folder[PATH_BYTES], probe[PATH_BYTES];
    struct stat status;
    if (!join(folder, *path == '/' ? "/." : "./", path)) return false;
    for (char *slash; lstat(folder, &status) && errno == ENOENT && (slash = strrchr(folder, '/'));)
        *slash = '\0';
    if (!join(probe, folder, "/probe-XXXXXX") || !mkdtemp(probe) || rmdir(probe) != 0) return false;
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0) return true;
#ifdef ST_NOEXEC
    if (disk.f_flag & ST_NOEXEC) return false;
#endif
    return !disk.f_blocks || (double)disk.f_bavail * (double)disk.f_frsize >= BUILD_DISK_BYTES;
}

static void place_cache(void) {
    char path[PATH_BYTES];
    if (!variable("POCL_CACHE_DIR")) unsetenv("POCL_CACHE_DIR"); // an empty one aborts PoCL
    if (runtime_cache_path(path) && can_hold_kernels(path)) return;
    if (spare_cache(path, true) && can_hold_kernels(path)) setenv("POCL_CACHE_DIR", path, 1);
}

static atomic_bool prepared;

bool runtime_cache_needs_moving(void) {
    char path[PATH_BYTES];
    return !prepared && runtime_cache_path(path) && !can_hold_kernels(path);
}

bool runtime_note_path(unsigned place, const char *name, bool make, char path[PATH_BYTES]) {
    bool found = (place ? spare_cache(path, make) : usual_cache(path)) &&
                 append(path, "/pixsort/notes/") && append(path, name);
    if (found && make) make_parents(path);
    return found;
}

#ifdef __APPLE__
static const char LOADER[] = "/System/Library/Frameworks/OpenCL.framework/OpenCL";

const char *runtime_gpu_hint(bool has_loader) {
    (void)has_loader;
    return "run outside any virtual machine or sandbox";
}

const char *runtime_cpu_hint(void) {
    return "install Homebrew's pocl, and name its libOpenCL.dylib in DYLD_INSERT_LIBRARIES";
}
#else
static const char LOADER[] = "libOpenCL.so.1";

static bool is_debian(void) { return access("/etc/debian_version", F_OK) == 0; }

// A container is often given a GPU's driver, but no loader.
const char *runtime_gpu_hint(bool has_loader) {
    if (!has_loader)
        return is_debian() ? "install ocl-icd-libopencl1 and the GPU's OpenCL driver"
                           : "install the package ocl-icd and the GPU's OpenCL driver";
    return is_debian() ? "install NVIDIA's driver, or mesa-opencl-icd for AMD and Intel"
                       : "install NVIDIA's driver, or Mesa's rusticl for AMD and Intel";
}

const char *runtime_cpu_hint(void) {
    return is_debian() ? "install pocl-opencl-icd" : "install the package pocl";
}
#endif

static atomic_bool is_sought; // a runtime may have been loaded

void *runtime_open_loader(void) {
    is_sought = true;
    return dlopen(LOADER, RTLD_NOW | RTLD_LOCAL);
}

void *runtime_open_library(const char *name, unsigned version) {
#ifdef __APPLE__
    // The system does not search Homebrew's folders, nor MacPorts's.
    static const char *const folders[] = {"", "/opt/homebrew/lib/", "/usr/local/lib/",
                                          "/opt/local/lib/"};
#define LIBRARY_NAME "%slib%s.%u.dylib"
#else
    static const char *const folders[] = {""};
#define LIBRARY_NAME "%slib%s.so.%u"
#endif
    void *library = NULL;
    for (size_t i = 0; !library && i < sizeof folders / sizeof *folders; i++) {
        char path[PATH_BYTES];
        (void)snprintf(path, sizeof path, LIBRARY_NAME, folders[i], name, version);
        library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    return library;
}

RuntimeFunction *runtime_find(void *loader, const char *name) {
    void *found = dlsym(RTLD_DEFAULT, name);
    if (!found && loader) found = dlsym(loader, name);
    return __extension__(RuntimeFunction *) found;
}

static size_t count_files(const char *root, const char *pattern) {
    char path[PATH_BYTES];
    glob_t found;
    if (!join(path, root, pattern) || glob(path, GLOB_NOSORT, NULL, &found) != 0) return 0;
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

// Starting PoCL loads LLVM, which takes longer than a small sort. That is spared only if PoCL is
// the one runtime that is registered, nothing names another, and no GPU's driver shows itself.
bool runtime_may_have_gpu(const char *root) {
    static const char *const variables[] = {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES",
                                            "OPENCL_VENDOR_PATH", "POCL_DEVICES"};
    // PoCL can drive some GPUs, and a board's libOpenCL may be its driver and not a loader.
    static const char *const drivers[] = {
        "/dev/dri/renderD*",        // Mesa, Intel, AMD
        "/dev/nvidia*",             // NVIDIA, whose files...
        "/usr/bin/nvidia-modprobe", // ...this may make only at their first use
        "/dev/nvhost-*",            // Jetson
        "/dev/dxg",                 // WSL
        "/dev/mali*",               // Arm
        "/dev/kgsl*",               // Qualcomm
        "/dev/galcore",             // Vivante
    };
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        if (variable(variables[i])) return true;
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++)
        if (count_files(root, drivers[i])) return true;
    size_t pocls = count_files(root, "/etc/OpenCL/vendors/pocl*.icd");
    return !pocls || count_files(root, "/etc/OpenCL/vendors/*.icd") > pocls ||
           runtime_find(NULL, "clGetDeviceIDs");
}

enum { SIGNALS = 32 }; // the real-time ones follow, and no runtime takes those

// Handlers belong to the whole process, so the first thread to enter saves them for all.
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t left;
    unsigned inside;
    struct sigaction actions[SIGNALS];
} Saved;

static Saved saved;
static _Thread_local stack_t saved_stack;

static void reset_saved(void) {
    saved = (Saved){.lock = PTHREAD_MUTEX_INITIALIZER, .left = PTHREAD_COND_INITIALIZER};
}

// A forked child would otherwise wait for threads that it does not have.
static void start_saving(void) {
    reset_saved();
    thread_on_fork(reset_saved);
}

static void lock_saved(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_saving);
    pthread_mutex_lock(&saved.lock);
}

void runtime_enter(void) {
    sigaltstack(NULL, &saved_stack);
    lock_saved();
    if (saved.inside++ == 0)
        for (int number = 1; number < SIGNALS; number++)
            sigaction(number, NULL, &saved.actions[number]);
    pthread_mutex_unlock(&saved.lock);
}

void runtime_leave(void) {
    lock_saved();
    for (int number = 1; number < SIGNALS; number++) {
        // Setting an action again is not idle: it can discard a pending signal.
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 &&
            now.sa_handler != saved.actions[number].sa_handler)
            sigaction(number, &saved.actions[number], NULL);
    }
    saved.inside--;
    pthread_cond_broadcast(&saved.left);
    pthread_mutex_unlock(&saved.lock);
    stack_t now;
    if (sigaltstack(NULL, &now) == 0 && now.ss_sp != saved_stack.ss_sp)
        sigaltstack(&saved_stack, NULL);
}

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

void runtime_prepare(void) {
    prepared = true;
    place_cache();
#ifdef __GLIBC__
    // Otherwise each thread's heap takes 64 MiB of the addresses.
    if (is_limited(RLIMIT_AS)) mallopt(M_ARENA_MAX, 1);
#endif
}

void runtime_trim_heap(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

bool runtime_has_room(size_t bytes) {
    enum { SPARE_BYTES = 48 << 20 }; // PoCL compiles a kernel at its first launch, or aborts
    if (!is_sought || (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA))) return true;
    if (bytes > SIZE_MAX - SPARE_BYTES) return false;
    bytes += SPARE_BYTES;
    lock_saved();
    while (saved.inside) pthread_cond_wait(&saved.left, &saved.lock);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    bool room = memory != MAP_FAILED && munmap(memory, bytes) == 0;
    pthread_mutex_unlock(&saved.lock);
    return room;
}
