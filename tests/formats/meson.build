formats_fixture = declare_dependency(include_directories: '.', dependencies: [formats, checks],
  link_with: static_library('formats-fixture', 'fixture.c', 'exercise.c', dependencies: [formats, checks]))

foreach name : ['animation', 'bmp', 'colour', 'corruption', 'gif', 'input', 'jpeg', 'jpeg_kinds',
    'jpeg_thin', 'output', 'png', 'tiff', 'webp']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: formats_fixture,
    link_args: name == 'output' ? ['-Wl,--wrap=access,--wrap=fsync,--wrap=link'] : []), suite: 'formats', timeout: 120)
endforeach

subdir('palette')
subdir('table')

# An independent codec, for the tests only. Exit status 77 is a skip.
libpng = dependency('libpng', required: false, include_type: 'system')
if libpng.found()
  test('against_libpng', executable('test_against_libpng', 'test_against_libpng.c',
    dependencies: [formats_fixture, libpng]), suite: 'formats', timeout: 120)
else
  test('against_libpng', find_program('sh'), suite: 'formats',
    args: ['-c', 'echo "skipped: install libpng-dev"; exit 77'])
endif

# Compiled with the rest, so that it cannot rot between runs of the fuzzer.
static_library('fuzz-input', 'fuzz_input.c', dependencies: formats)
