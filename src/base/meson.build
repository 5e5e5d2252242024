base_needs = [system, cc.find_library('m')]
base_includes = include_directories('..', '../../include')
base = declare_dependency(include_directories: base_includes, dependencies: base_needs,
  link_with: static_library('base', 'colour.c', 'base.c', 'columns.c', 'image.c',
    'maths.c', 'parallel.c', 'spread.c',
    include_directories: base_includes, dependencies: base_needs))
