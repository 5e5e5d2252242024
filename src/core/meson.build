core_needs = [system, cc.find_library('m')]
core_includes = include_directories('..', '../../include')
core = declare_dependency(include_directories: core_includes, dependencies: core_needs,
  link_with: static_library('core', 'array.c', 'colour.c', 'colour_set.c', 'error.c', 'image.c',
    'maths.c', 'parallel.c', 'size.c', 'spread.c',
    include_directories: core_includes, dependencies: core_needs))
