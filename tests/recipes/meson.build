test('recipes', find_program('follow'), args: pixsort, protocol: 'tap', env: test_env,
  suite: ['recipes', 'slow'], timeout: 600)
