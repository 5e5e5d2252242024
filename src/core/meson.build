core_needs = [dependency('threads'), cc.find_library('m')]
core = declare_dependency(include_directories: '..', dependencies: core_needs,
  link_with: static_library('core', 'error.c', 'image.c', 'parallel.c', 'size.c',
    include_directories: '..', dependencies: core_needs))
