# The linker that PoCL starts loads it too, so it cannot need a sanitizer's runtime.
pretender = shared_module('pretender', 'pretender.c', name_prefix: '',
  c_args: '-fno-sanitize=all', link_args: '-fno-sanitize=all',
  include_directories: [base_includes, sort_includes],
  dependencies: [opencl_headers, cc.find_library('dl', required: false)])

foreach name : ['builtin', 'choosing', 'builds', 'caches']
  test('devices_' + name, find_program(name + '.sh'), protocol: 'tap', timeout: 600,
    suite: ['cli'] + (name in ['builds', 'caches'] ? ['slow'] : []),
    env: cli_env + {'PRETENDER': pretender.full_path()},
    depends: cli_needs + [pretender])
endforeach

test('interface', executable('test_interface', 'test_interface.c',
    include_directories: '../sort', dependencies: sort_test_support),
  suite: 'sort', timeout: 300, env: test_env)
