# Tests of the readers whose files are made by other programs.
foreach name : ['heif', 'first_picture']
  test('cli_' + name, find_program(name + '.sh'), protocol: 'tap', depends: cli_needs,
    env: cli_env + {'HAS_HEIF': heif.found().to_string()}, suite: 'cli', timeout: 300)
endforeach
