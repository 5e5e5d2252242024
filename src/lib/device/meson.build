device_sources = [kernel_source, vector_source, check_source, builtins_source] + files(
  'opencl/backend.c', 'opencl/check.c', 'opencl/choose.c', 'opencl/compile.c', 'opencl/device.c',
  'opencl/launch.c', 'opencl/launch_vectors.c', 'opencl/planes.c', 'opencl/program.c',
  'opencl/queue.c', 'opencl/sorter.c', 'opencl/status.c', 'opencl/tuning.c')
device_needs = declare_dependency(dependencies: dependency('OpenCL'),
  compile_args: '-DCL_TARGET_OPENCL_VERSION=120')
