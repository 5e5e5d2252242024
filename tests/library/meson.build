# These see only what a caller does: pixsort.h and the shared library.
caller_needs = [public_library, cmocka, dependency('threads'), cc.find_library('m', required: false)]
caller = declare_dependency(dependencies: caller_needs,
  link_with: static_library('caller', 'caller.c', dependencies: caller_needs))

foreach name : ['arguments', 'arrays', 'contexts', 'follow', 'jobs', 'numbers', 'signals', 'streaks']
  test('library_' + name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: caller),
    suite: 'library', timeout: 300, env: test_env + {'PIXSORT': pixsort.full_path()},
    depends: pixsort)
endforeach
