# stb's JPEG writer shifts bits out of an int, and it only makes the tests' inputs.
fixture = executable('fixture', 'fixture.c', 'stb.c', c_args: '-fno-sanitize=shift',
  dependencies: [stb, dependency('zlib'), cc.find_library('m')])

test('verify', executable('test_verify', 'test_verify.c', '../../src/cli/verify.c',
  '../../src/cli/paths.c', dependencies: [formats, test_images]), suite: 'cli')

cli_env = test_env + {
  'PIXSORT': pixsort.full_path(),
  'FIXTURE': fixture.full_path(),
  'HAS_BUILTIN': has_builtin.to_string(),
  'MANUAL': meson.project_source_root() / 'man/pixsort.1.scd',
  'STORED': meson.current_source_dir() / 'stored',
  'GUIDE': meson.project_source_root() / 'docs/guide.md',
}
cli_needs = [pixsort, fixture]
foreach shell, script : completions
  cli_env += {shell.to_upper() + '_COMPLETION_FILE': script.full_path()}
  cli_needs += script
endforeach

foreach name : ['usage', 'advice', 'manuals', 'sorting', 'files', 'batches', 'long_runs', 'composing',
    'colours', 'directing', 'tables', 'tiles',
    'animation', 'videos', 'ramps', 'nothing_lost', 'palettes', 'pngsuite', 'recipes', 'lengths', 'order', 'replacing',
    'sequences', 'stillness',
    'streaks', 'web', 'folders']
  test('cli_' + name, find_program(name + '.sh'), protocol: 'tap', env: cli_env,
    depends: cli_needs, suite: 'cli', timeout: 600)
endforeach
