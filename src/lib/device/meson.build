device_needs = [base, dependency('OpenCL')]
device = declare_dependency(dependencies: device_needs,
  link_with: static_library('device', 'device.c',
    'opencl/build.c', 'opencl/check.c', 'opencl/list.c', 'opencl/opencl.c',
    kernel_source, vector_source, check_source, builtins_source,
    include_directories: include_directories('../../..'), dependencies: device_needs))
