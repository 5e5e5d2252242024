checks = declare_dependency(include_directories: '.', dependencies: [core, cmocka])
test_images = declare_dependency(dependencies: checks,
  link_with: static_library('test-images', 'images.c', dependencies: checks))
