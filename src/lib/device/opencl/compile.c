#include "lib/device/opencl/compile.h"

#include "base/base.h"
#include "lib/device/opencl/status.h"
#include "system/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const char builtins_source[];

static void explain_build(const OclDevice *device, cl_program program, cl_int status,
                          Error *error) {
    size_t size = 0;
    (void)clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = allocate(size + 1, 1, error);
    if (!log) return;
    (void)clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    const char *line = strstr(log, "error");
    if (!line) line = log;
    while (line > log && line[-1] != '\n') line--;
    char action[200], cache[PATH_BYTES];
    (void)snprintf(action, sizeof action, "compile the kernels: %.*s", (int)strcspn(line, "\n"),
                   line);
    if (device->is_pocl && status == CL_BUILD_PROGRAM_FAILURE && runtime_cache_path(cache))
        error_set_as(error, PIXSORT_DEVICE_FAILED,
                     "%s could not %s (OpenCL status %d); PoCL's cache may be damaged, so delete "
                     "the folder %s",
                     device->name, action, status, cache);
    else
        ocl_explain(error, device->name, action, status);
    free(log);
}

static cl_program compile(const OclCompiler *compiler, const char *preamble, const char *source,
                          const char *options, Error *error) {
    cl_int status = CL_SUCCESS;
    const char *texts[] = {source, NULL};
    if (preamble) texts[0] = preamble, texts[1] = source;
    runtime_enter();
    cl_program program =
        clCreateProgramWithSource(compiler->context, preamble ? 2 : 1, texts, NULL, &status);
    if (program) status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    runtime_leave();
    if (status == CL_SUCCESS) return program;
    explain_build(compiler->device, program, status, error);
    if (program) clReleaseProgram(program);
    return NULL;
}

// Defining the guard of clang's opencl-c.h skips it, which is most of a cached build's time.
// PoCL keeps the other declarations apart from version 3 on, and builtins.cl has only OpenCL
// C 1.2's.
static cl_program compile_lean(const OclCompiler *compiler, const char *source,
                               const char *options) {
    char lean[2048];
    Error ignored; // the full build follows, and reports
    if (compiler->device->version < 30 || !strstr(options, "-cl-std=CL1.2") ||
        snprintf(lean, sizeof lean, "%s -D _OPENCL_H_", options) >= (int)sizeof lean)
        return NULL;
    return compile(compiler, builtins_source, source, lean, &ignored);
}

cl_program ocl_compile(OclCompiler *compiler, const char *source, const char *options,
                       Error *error) {
    enum { POCL_LIBRARY_BYTES = 96 << 20 }; // its built-in functions, read at the first compile
    const OclDevice *device = compiler->device;
    if (!device->is_pocl) return compile(compiler, NULL, source, options, error);
    if (!runtime_has_room(POCL_LIBRARY_BYTES)) {
        error_set_as(error, PIXSORT_NO_MEMORY,
                     "too little memory is left to compile the kernels; raise the limit on this "
                     "process, or use a smaller image");
        return NULL;
    }
    cl_program program = compile_lean(compiler, source, options);
    return program ? program : compile(compiler, NULL, source, options, error);
}
