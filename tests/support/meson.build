test_images = declare_dependency(include_directories: '.', dependencies: [core, cmocka],
  link_with: static_library('test-images', 'images.c', dependencies: [core, cmocka]))
