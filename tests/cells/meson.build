foreach name : ['allrgb', 'grid', 'mask', 'outline', 'rectilinear', 'reindex', 'scale',
    'shape', 'shuffle', 'target', 'tiles']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [library, test_images]), suite: 'cells', timeout: 120)
endforeach
