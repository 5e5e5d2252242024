test('sheets', find_program('sheets.sh'), protocol: 'tap', env: cli_env, depends: cli_needs,
  suite: 'cli', timeout: 600)
