test('dpq', executable('test_dpq', 'test_dpq.c', dependencies: [bench_parts, test_images]),
  suite: 'bench', timeout: 120)

test('bench_commands', find_program('commands.sh'), protocol: 'tap',
  env: cli_env + {'BENCH': bench.full_path()}, depends: cli_needs + bench, suite: 'bench',
  timeout: 600)
