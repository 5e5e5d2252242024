if host_machine.system() == 'linux'
  foreach name : ['cores', 'runtime']
    test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: formats_fixture),
      suite: 'base')
  endforeach
endif
