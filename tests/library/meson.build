# These see only what a caller does: pixsort.h and the shared library.
caller_needs = [public_library, cmocka, dependency('threads'), cc.find_library('m', required: false)]
caller = declare_dependency(dependencies: caller_needs,
  link_with: static_library('caller', 'caller.c', dependencies: caller_needs))

# localedef fails for the categories that are left out, yet writes the locale. A test skips without it.
comma = custom_target('comma-locale', input: 'comma.locale', output: 'comma',
  command: ['sh', '-c', 'localedef --quiet --force -i "$0" "$1" || true', '@INPUT@', '@OUTPUT@'])

foreach name : ['arguments', 'arrays', 'contexts', 'follow', 'jobs', 'numbers', 'pictures', 'history',
    'ramps', 'recipes', 'scores', 'sheets', 'signals', 'streaks']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: caller)
  test('library_' + name, program, suite: 'library', timeout: 300, depends: [pixsort, comma],
    env: test_env + {'PIXSORT': pixsort.full_path(), 'LOCPATH': meson.current_build_dir()})
  if name == 'contexts' and has_builtin
    test('library_contexts_opencl', program, suite: 'library', timeout: 300,
      env: test_env + {'PIXSORT_TEST_DEVICE': 'opencl'})
  endif
endforeach
