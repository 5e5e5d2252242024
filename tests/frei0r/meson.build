if not has_frei0r
  test('frei0r', find_program('sh'), protocol: 'tap', suite: 'frei0r',
    args: ['-c', 'echo "1..0 # SKIP this build lacks the frei0r filter"'])
  subdir_done()
endif

# The filter is linked in, so that the test can refuse it memory and threads.
wraps = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=pthread_create'
test('frei0r_host', executable('test_host', 'test_host.c', link_args: wraps,
    objects: frei0r_filter.extract_all_objects(recursive: false),
    dependencies: [library, frei0r, cmocka]),
  env: {'FILTER': frei0r_filter.full_path()}, depends: frei0r_filter, suite: 'frei0r', timeout: 120)

foreach host, suites : {'ffmpeg': ['editors'], 'melt': ['editors', 'slow']}
  test('frei0r_' + host, find_program(host + '.sh'), protocol: 'tap', suite: suites, timeout: 300,
    env: cli_env + {'FREI0R_PATH': meson.project_build_root() / 'shells/frei0r'},
    depends: [pixsort, fixture, frei0r_filter])
endforeach
