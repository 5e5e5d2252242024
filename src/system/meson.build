system_name = host_machine.system()
system_needs = system_name == 'wasi' ? [] : [dependency('threads')]
system_includes = [include_directories('..')]
program_link_args = []
export_marker = '__attribute__((visibility("default")))'
if system_name == 'windows'
  system_sources = files('common.c', 'windows/child.c', 'windows/files.c', 'windows/folders.c',
    'windows/process.c', 'windows/runtime.c')
  system_needs += cc.find_library('bcrypt')
  program_link_args += '-Wl,--stack,8388608' # the main thread's, as on Linux
  export_marker = '__declspec(dllexport)'
  # MinGW-w64's own printf is linked, but gcc would check formats against Microsoft's.
  add_project_arguments('-D_WIN32_WINNT=0x0A00', '-Wno-format', '-Wno-format-nonliteral',
    '-Wno-format-security', '-Wno-format-y2k', language: 'c')
elif system_name == 'wasi'
  system_sources = files('wasi/library.c')
  system_includes += include_directories('wasi')
else
  system_sources = files('common.c', 'posix/child.c', 'posix/cores.c', 'posix/command.c',
    'posix/files.c', 'posix/folders.c', 'posix/process.c', 'posix/runtime.c')
  if system_name != 'darwin'
    # musl would give the OpenCL runtime's threads 128 KiB. glibc's default is this.
    program_link_args += '-Wl,-z,stack-size=8388608'
    # Idle threads outlive a dlclose. macOS never unloads a library with thread-local data.
    system_needs += declare_dependency(link_args: '-Wl,-z,nodelete')
  endif
  system_needs += [dependency('iconv'), cc.find_library('dl', required: false)]
endif

system = declare_dependency(include_directories: system_includes, dependencies: system_needs,
  link_with: static_library('system', system_sources,
    include_directories: system_includes, dependencies: system_needs))
