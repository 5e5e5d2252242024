test('pins', find_program('run'), args: pixsort, protocol: 'tap', depends: fixture,
  env: test_env + {'FIXTURE': fixture.full_path()}, suite: 'pins', timeout: 900, priority: 1)
