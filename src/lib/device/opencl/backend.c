#include "lib/device/opencl/backend.h"

#include "base/base.h"

enum { WARP = 32 };

const char *backend_name(pixsort_subgroups backend) {
    static const char *const names[] = {[PIXSORT_SUBGROUPS_AUTO] = "auto",
                                        [PIXSORT_SUBGROUPS_EMULATED] = "emulated",
                                        [PIXSORT_SUBGROUPS_KHR] = "khr",
                                        [PIXSORT_SUBGROUPS_PTX] = "ptx",
                                        [PIXSORT_SUBGROUPS_OFF] = "off"};
    return names[backend];
}

bool backend_choose(const OclDevice *device, pixsort_subgroups *backend, Error *error) {
    if (*backend == PIXSORT_SUBGROUPS_AUTO)
        *backend = device->has_ptx ? PIXSORT_SUBGROUPS_PTX : PIXSORT_SUBGROUPS_OFF;
    bool khr = *backend == PIXSORT_SUBGROUPS_KHR;
    if (khr ? device->has_khr_subgroups : *backend != PIXSORT_SUBGROUPS_PTX || device->has_ptx)
        return true;
    return FAIL_AS(error, PIXSORT_UNSUPPORTED,
                   "%s lacks the %s subgroup back end, which needs %s; leave the choice automatic",
                   device->name, backend_name(*backend),
                   khr ? "cl_khr_subgroup_shuffle and cl_khr_subgroup_ballot" : "NVIDIA's driver");
}

const char *backend_language(const OclDevice *device, pixsort_subgroups backend) {
    // Compilers declare the khr subgroup functions only from OpenCL C 2.0 on.
    if (backend != PIXSORT_SUBGROUPS_KHR) return "-cl-std=CL1.2";
    return device->version >= 30 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

// OpenCL 1.2 has no call that tells the width of a khr subgroup, so a kernel reports it.
bool backend_count_lanes(OclQueue *queue, const OclDevice *device, pixsort_subgroups backend,
                         uint32_t *lanes, Error *error) {
    if (backend != PIXSORT_SUBGROUPS_KHR) {
        *lanes = WARP;
        return true;
    }
    OclProgram *program = ocl_build(queue,
                                    "kernel void probe(global uint *to) {"
                                    "    atomic_max(to, get_sub_group_local_id() + 1);"
                                    "}",
                                    backend_language(device, backend), error);
    if (!program) return false;
    uint32_t found = 0;
    OclBuffer *result = ocl_buffer(queue, sizeof found, NULL);
    ocl_launch(queue, program,
               (OclLaunch){"probe", 1, MIN(device->max_group, WARP), OCL_ARGS(OCL_ARG(result))});
    ocl_read(queue, &found, result, sizeof found);
    bool ok = ocl_finish(queue, error);
    ocl_buffer_free(result);
    ocl_program_free(program);
    if (ok) *lanes = found;
    return ok;
}
