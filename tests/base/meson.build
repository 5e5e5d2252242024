foreach name : ['error', 'image', 'maths', 'parallel', 'size']
  # Without the option, AddressSanitizer aborts where calloc would give NULL.
  test(name, executable('test_' + name, 'test_@0@.c'.format(name), dependencies: test_images),
    suite: 'base', timeout: 120, env: {'ASAN_OPTIONS': 'allocator_may_return_null=1'})
endforeach
