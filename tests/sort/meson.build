sort_test_needs = [sort_internals, cmocka, cc.find_library('m', required: false)]
reference_includes = include_directories('../reference')
sort_test_support = declare_dependency(include_directories: reference_includes,
  dependencies: sort_test_needs,
  link_with: static_library('sort-test-support', 'device.c', 'scene.c', 'twin.c',
    '../reference/reference.c', '../reference/swaps.c', '../reference/targets.c',
    include_directories: reference_includes, dependencies: sort_test_needs))

exact = executable('test_exact', 'test_exact.c', dependencies: sort_test_support)
foreach shape : ['vector', 'scalar', 'emulated', 'khr', 'ptx']
  foreach family : ['disc', 'boxes', 'target']
    test('exact-@0@-@1@'.format(shape, family), exact, args: [shape, family + '*'],
      suite: 'device', timeout: 600, env: test_env)
  endforeach
endforeach
