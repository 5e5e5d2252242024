cells = declare_dependency(dependencies: base,
  link_with: static_library('cells', 'colours.c', 'framing.c', 'looks.c', 'masks.c', 'pixels.c', 'resize.c',
    'rows.c', 'shape.c', 'tiles.c', 'trim.c',
    dependencies: base))
