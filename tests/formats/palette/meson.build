foreach name : ['binary', 'palette']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: formats_fixture),
    suite: 'formats', timeout: 120)
endforeach
