project('pixsort', 'c', version: '1.2.0', license: 'MIT', meson_version: '>=0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'])

add_project_arguments('-D_GNU_SOURCE', '-DPIXSORT_VERSION="@0@"'.format(meson.project_version()),
  '-fvisibility=hidden', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2', '-Wvla', language: 'c')

# One last bit changes a whole sort, so each operation must round once, to its own type. Fused
# multiplies and adds do not, nor do the x87's wider registers.
add_project_arguments('-ffp-contract=off',
  host_machine.cpu_family() == 'x86' ? ['-msse2', '-mfpmath=sse'] : [], language: 'c')

cc = meson.get_compiler('c')
# Only its headers are used. With no stb.pc they must be on the include path, bare or in stb/.
stb = dependency('stb', required: false, include_type: 'system').partial_dependency(
  compile_args: true, includes: true)

# The built-in device's kernels are OpenCL C, which only clang can compile ahead of time.
# Given several names, Meson checks the version of only the first that it finds.
clang_names = []
foreach version : range(13, 31)
  clang_names = ['clang-@0@'.format(version)] + clang_names
endforeach
if find_program('clang', version: '>=13', native: true, required: false).found()
  clang_names = ['clang']
endif
clang = find_program(clang_names, native: true, required: get_option('builtin'))
has_builtin = clang.found()
add_project_arguments('-DHAS_BUILTIN=@0@'.format(has_builtin.to_int()), language: 'c')
if not has_builtin and not get_option('builtin').disabled()
  warning('There is no clang 13 or later, so the built-in device is left out.',
    'This pixsort will sort only where an OpenCL runtime is installed.')
endif

subdir('src/system')
# A shell links the engine itself, and nothing else is then built.
shell = get_option('python') ? 'python' : ''
if system_name == 'wasi'
  shell = 'web'
endif
subdir('src/base')
subdir('kernels')
subdir('src/lib')
if shell != ''
  subdir('shells' / shell)
  subdir_done()
endif
subdir('src/formats')
subdir('src/cli')
# Only its header is used. With no frei0r.pc it must be on the include path.
frei0r = dependency('frei0r', required: false, include_type: 'system').partial_dependency(
  compile_args: true, includes: true)
has_frei0r = cc.has_header('frei0r.h', dependencies: frei0r, required: get_option('frei0r'))
if has_frei0r
  subdir('shells/frei0r')
endif
subdir('man')
subdir('data')
subdir('packaging')

if get_option('tests')
  subdir('bench')
  subdir('examples')
  cmocka = dependency('cmocka', required: false)
  if cmocka.found()
    subdir('tests')
  endif
endif
