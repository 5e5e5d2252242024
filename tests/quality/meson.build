# Every device gives the same pixels, so one run is enough.
foreach name : ['faults', 'pinned', 'trips']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), 'sorting.c',
      dependencies: [library, io, checks]),
    workdir: meson.project_source_root() / 'data', env: test_env, suite: 'quality', timeout: 600)
endforeach
