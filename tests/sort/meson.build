probe_source = custom_target('probe-source', output: 'probe_source.c',
  input: ['../../kernels/types.h', '../../kernels/shared/span.cl', '../../kernels/shared/subgroup.cl',
    '../../kernels/shared/tiling.cl', '../../kernels/shared/shuffle.cl', 'answers.h', 'probes.cl'],
  command: [embed, 'probe_source', '@OUTPUT@', '@INPUT@'])

sort_test_needs = [sort_internals, library, checks]
reference_includes = include_directories('../reference')
sort_test_support = declare_dependency(include_directories: reference_includes,
  dependencies: sort_test_needs,
  link_with: static_library('sort-test-support', 'device.c', 'probe.c', 'scene.c', 'twin.c',
    probe_source, '../reference/assignment.c', '../reference/reference.c', '../reference/spaces.c',
    '../reference/swaps.c', '../reference/goals.c', '../reference/dither.c', '../reference/vectors.c',
    '../reference/ordering.c',
    include_directories: reference_includes, dependencies: sort_test_needs))

foreach name : ['assignment', 'colour', 'keys', 'opacity', 'opening', 'pairing', 'plan', 'planes',
    'pyramid', 'schedule', 'tuning', 'window']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: sort_test_support),
    suite: 'sort', timeout: 120)
endforeach

# It needs a device, but every device gives the same pixels, so one run is enough.
test('quality', executable('test_quality', 'test_quality.c', dependencies: sort_test_support),
  suite: ['quality', 'slow'], timeout: 600, env: test_env)

# Besides `device`, each test is in the suite of the kernels' form that it runs. Those that need
# many builds or very long images are also `slow`, which the quick run leaves out.
on_device = {'timeout': 600, 'env': test_env}

exact = executable('test_exact', 'test_exact.c', dependencies: sort_test_support)
foreach shape : ['vector', 'scalar', 'emulated', 'khr', 'ptx']
  # Toward a target, only the count of swaps uses subgroups.
  foreach family : ['disc', 'boxes'] + (shape == 'emulated' ? [] : ['target'])
    test('exact-@0@-@1@'.format(shape, family), exact, args: [shape, family + '*'],
      suite: ['device', shape, 'slow'],
      kwargs: on_device)
  endforeach
endforeach

# The quick run repeats three of those rows: a small disc, a large one, and boxes.
test('exact-few', exact, args: ['vector', '* tile=8 *'], suite: ['device', 'repeat'],
  kwargs: on_device)

vectors = executable('test_vectors', 'test_vectors.c', dependencies: sort_test_support)
foreach shape : ['vector', 'scalar']
  test('vectors-' + shape, vectors, args: shape + '*', kwargs: on_device,
    suite: ['device', shape] + (shape == 'scalar' ? ['slow'] : []))
endforeach

# The suites of other compilers, and of tiny limits, take the GPU's form too.
ordering = executable('test_ordering', 'test_ordering.c', dependencies: sort_test_support)
foreach shape : ['vector', 'scalar']
  test('ordering-' + shape, ordering, args: shape, kwargs: on_device,
    suite: ['device', shape, 'slow'] + (shape == 'scalar' ? ['khr', 'emulated'] : []))
endforeach

if has_builtin
  # The quick run has the widest instruction set that the processor does.
  foreach level : ['widest', 'baseline']
    on_builtin = {'timeout': 600, 'suite': ['builtin'] + (level == 'widest' ? [] : ['slow']),
      'env': {'PIXSORT_TEST_DEVICE': 'builtin', 'PIXSORT_CPU': level}}
    test('exact-builtin-' + level, exact, args: 'builtin', kwargs: on_builtin)
    test('ordering-builtin-' + level, ordering, args: 'builtin', kwargs: on_builtin)
    test('vectors-builtin-' + level, vectors, args: 'vector_launches*', kwargs: on_builtin)
  endforeach
  test('queue', executable('test_queue', 'test_queue.c', dependencies: sort_test_support),
    suite: 'base', timeout: 120)
endif

subgroup = executable('test_subgroup', 'test_subgroup.c', dependencies: sort_test_support)
foreach backend : ['off', 'emulated', 'khr', 'ptx']
  test('subgroup-' + backend, subgroup, args: backend, kwargs: on_device,
    suite: ['device', backend == 'off' ? 'scalar' : backend, 'slow'])
endforeach

foreach name : ['bijections', 'invariants', 'large_boxes', 'run']
  program = executable('test_' + name, 'test_@0@.c'.format(name), dependencies: sort_test_support)
  # The quick run has these on the built-in device, which compiles nothing.
  is_built_in = has_builtin and name in ['invariants', 'large_boxes']
  test(name, program, kwargs: on_device,
    suite: ['device', 'vector'] + (name == 'run' or is_built_in ? ['slow'] : []))
  if is_built_in
    test(name + '-builtin', program, suite: 'builtin', timeout: 600,
      env: {'PIXSORT_TEST_DEVICE': 'builtin'})
  endif
endforeach
