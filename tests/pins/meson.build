pins = find_program('run')
pins_env = test_env + {'FIXTURE': fixture.full_path()}
on_pins = {'protocol': 'tap', 'depends': fixture, 'timeout': 900, 'priority': 1}

test('pins', pins, args: pixsort, env: pins_env, suite: 'pins', kwargs: on_pins)

if has_builtin
  # Each new mix of options takes OpenCL seconds to compile, so the quick run has only a few.
  on_opencl = pins_env + {'PIXSORT_TEST_DEVICE': 'opencl'}
  test('pins-opencl', pins, args: pixsort, env: on_opencl, suite: ['opencl', 'slow'], kwargs: on_pins)
  test('pins-opencl-few', pins, args: pixsort, suite: 'opencl', kwargs: on_pins,
    env: on_opencl + {'PIXSORT_TEST_PINS': '^(full-gradient|sparse|range|box-large|disc-resident)$'})

  on_builtin = pins_env + {'PIXSORT_TEST_DEVICE': 'builtin'}
  test('pins-baseline', pins, args: pixsort, env: on_builtin + {'PIXSORT_CPU': 'baseline'},
    suite: 'builtin', kwargs: on_pins)
  foreach count : ['1', '5']
    test('pins-threads-' + count, pins, args: [pixsort, '--threads', count], env: on_builtin,
      suite: ['builtin'] + (count == '5' ? [] : ['slow']), kwargs: on_pins)
  endforeach
endif
