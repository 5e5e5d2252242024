# Every device gives the same pixels, so one run is enough.
foreach name : ['direction', 'faults', 'pinned', 'rare', 'tables', 'target', 'trips']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), 'looks.c', 'sorting.c',
      '../reference/spaces.c', include_directories: reference_includes,
      dependencies: [sort_internals, library, formats, checks]),
    workdir: meson.project_source_root() / 'data', env: test_env, suite: 'quality', timeout: 600)
endforeach

test('clips', executable('test_clips', 'test_clips.c', dependencies: [bench_parts, checks]),
  workdir: meson.project_source_root() / 'data', env: test_env, suite: 'quality', timeout: 600)
