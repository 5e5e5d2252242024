foreach name : ['csv', 'npy']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: io_fixture),
    suite: 'io', timeout: 120)
endforeach
