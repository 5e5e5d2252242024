if host_machine.system() == 'linux'
  test('cores', executable('test_cores', 'test_cores.c', dependencies: formats_fixture), suite: 'base')
endif
