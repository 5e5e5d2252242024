test('recipes', find_program('follow'), args: pixsort, protocol: 'tap', depends: fixture,
  env: test_env + {'FIXTURE': fixture.full_path()}, suite: ['manual', 'slow'], timeout: 600)
