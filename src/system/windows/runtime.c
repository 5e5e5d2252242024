// Loading OpenCL on Windows, where drivers supply it and need no looking after.
#include "system/runtime.h"

#include "system/windows/native.h"

#include <stdio.h>

// A driver puts it in the system's folder. One that lies beside the user's pictures must not run.
void *runtime_open_loader(void) {
    return LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
}

// It is sought beside the program and in the system's folder, as is what it needs. MinGW's builds
// have "lib" before the name, and Microsoft's do not.
void *runtime_open_library(const char *name, unsigned version) {
    (void)version;
    char file[PATH_BYTES];
    (void)snprintf(file, sizeof file, "lib%s.dll", name);
    HMODULE library = LoadLibraryExA(file, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    return library ? library : LoadLibraryExA(file + 3, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

RuntimeFunction *runtime_find(void *loader, const char *name) {
    return loader ? (RuntimeFunction *)GetProcAddress(loader, name) : NULL;
}

bool runtime_may_have_gpu(const char *root) {
    (void)root;
    return true;
}

const char *runtime_gpu_hint(bool has_loader) {
    (void)has_loader;
    return "install the GPU's driver from NVIDIA, AMD or Intel";
}

const char *runtime_cpu_hint(void) { return "install Intel's CPU Runtime for OpenCL"; }

// The runtimes here find their own folders, and take no signals.
void runtime_prepare(void) {}
void runtime_enter(void) {}
void runtime_leave(void) {}

bool runtime_cache_needs_moving(void) { return false; }

bool runtime_cache_path(char path[PATH_BYTES]) {
    *path = '\0';
    return false;
}

void runtime_trim_heap(void) {}

// Windows has no limit like ulimit -v.
bool runtime_has_room(size_t bytes) {
    (void)bytes;
    return true;
}

static bool in_own_folder(const char *folder, const char *name, char path[PATH_BYTES]) {
    wchar_t wide[PATH_BYTES];
    char base[PATH_BYTES];
    DWORD length = GetEnvironmentVariableW(L"LOCALAPPDATA", wide, PATH_BYTES);
    return length && length < PATH_BYTES && path_narrow(wide, base) == 0 &&
           snprintf(path, PATH_BYTES, "%s\\pixsort%s%s", base, folder, name) < PATH_BYTES;
}

bool runtime_note_path(unsigned place, const char *name, bool make, char path[PATH_BYTES]) {
    if (place) return false;
    if (make && in_own_folder("", "", path)) folder_make(path);
    if (make && in_own_folder("\\notes", "", path)) folder_make(path);
    return in_own_folder("\\notes\\", name, path);
}
