foreach name : ['melt', 'pacing', 'timeline', 'travel']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [library, test_images]), suite: 'motion', timeout: 120)
endforeach

test('films', executable('test_films', 'test_films.c', dependencies: [library, formats, checks]),
  workdir: meson.project_source_root() / 'data', env: test_env, suite: 'motion', timeout: 600)
