cells = declare_dependency(dependencies: base,
  link_with: static_library('cells', 'allrgb.c', 'framing.c', 'outline.c', 'mask.c', 'plane.c', 'resize.c',
    'scale.c', 'shuffle.c', 'target.c', 'verify.c', 'view.c',
    'grid.c', 'reindex.c', 'seats.c',
    'shape/area.c', 'shape/clearable.c', 'shape/shape.c', 'shape/trim.c',
    'shape/centre.c', 'tiles/looks.c', 'tiles/sheet.c', 'tiles/tiling.c',
    dependencies: base))
