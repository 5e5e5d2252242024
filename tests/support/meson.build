checks = declare_dependency(include_directories: '.', dependencies: [base, cmocka])
test_images = declare_dependency(dependencies: checks,
  link_with: static_library('test-images', 'images.c', dependencies: checks))
