device_needs = [base]
if system_name == 'wasi'
  opencl_sources = files('opencl/absent.c')
else
  # The library is loaded at run time. With no .pc file, the headers must be on the include path.
  opencl_headers = dependency('OpenCL-Headers', 'OpenCL', required: false,
    include_type: 'system').partial_dependency(compile_args: true, includes: true)
  cc.has_header(system_name == 'darwin' ? 'OpenCL/cl.h' : 'CL/cl.h', dependencies: opencl_headers,
    required: true)
  device_needs += opencl_headers
  opencl_sources = ['opencl/build.c', 'opencl/check.c', 'opencl/list.c', 'opencl/load.c',
    'opencl/opencl.c', kernel_source, vector_source, check_source, builtins_source]
endif

builtin_sources = has_builtin ? files('builtin/builtin.c', 'builtin/queue.c') : []
device = declare_dependency(dependencies: device_needs,
  link_with: static_library('device', 'device.c', opencl_sources, builtin_sources, builtin_units,
    include_directories: include_directories('../../..'), dependencies: device_needs))
