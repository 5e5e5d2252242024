// What loading a library, and finding, checking and containing an OpenCL runtime, need from the
// system.
#pragma once

#include "system/system.h"

// The system's OpenCL loader, which then stays loaded, or NULL.
void *runtime_open_loader(void);

// The same for a library such as libheif.so.1, given "heif" and 1.
void *runtime_open_library(const char *name, unsigned version);

// A function of one of those, or NULL. As if the loader had been linked, a library that was
// preloaded comes before it, and will do where `loader` is NULL.
typedef void RuntimeFunction(void);
RuntimeFunction *runtime_find(void *loader, const char *name);

// False only where OpenCL can offer no GPU, and would be slow to say so. It loads nothing. `root`
// is put before the system's paths, for the tests.
bool runtime_may_have_gpu(const char *root);

// What to do when OpenCL offers no GPU, or no CPU, as a phrase such as "install its driver".
const char *runtime_gpu_hint(bool has_loader);
const char *runtime_cpu_hint(void);

// Makes the process fit for the runtimes: if PoCL cannot use its cache, POCL_CACHE_DIR is pointed
// at a folder of this user's under TMPDIR, and under ulimit -v, malloc is held to one arena. Call
// it before threads start, and only where the host asks for it.
void runtime_prepare(void);

// The folder in which PoCL keeps its compiled kernels. False if that is not known.
bool runtime_cache_path(char path[PATH_BYTES]);

// Whether PoCL cannot use that folder, and runtime_prepare has not had the chance to find another.
// PoCL offers no device if it cannot write there, and aborts if it cannot run what it wrote.
bool runtime_cache_needs_moving(void);

// A note is a small file in this user's cache, in the first of these places that takes it. Gives
// false if there is no such place. With `make`, the folders that lead to it are made.
enum { NOTE_PLACES = 2 };
bool runtime_note_path(unsigned place, const char *name, bool make, char path[PATH_BYTES]);

// Between these two, a runtime may install signal handlers and a signal stack. Leaving puts back
// the caller's. Several threads may be inside at once, but one thread's pairs may not nest.
void runtime_enter(void);
void runtime_leave(void);

// Returns freed memory to the system, where malloc would keep that of many small blocks.
void runtime_trim_heap(void);

// Whether the process can take this much more memory and still leave a runtime what it needs. Only
// a limit such as ulimit -v makes it false, and only once the loader has been opened. It then waits
// for other threads to leave.
bool runtime_has_room(size_t bytes);
