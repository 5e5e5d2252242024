foreach name : ['allrgb', 'grid', 'mask', 'outline', 'pacing', 'reindex', 'scale', 'shape',
    'shuffle', 'target', 'tiles', 'timeline', 'travel', 'verify', 'view']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [compose, test_images]), suite: 'compose', timeout: 120)
endforeach
