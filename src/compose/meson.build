compose = declare_dependency(dependencies: core,
  link_with: static_library('compose', 'allrgb.c', 'framing.c', 'outline.c', 'mask.c', 'pacing.c', 'plane.c', 'resize.c',
    'scale.c', 'shuffle.c', 'target.c', 'verify.c', 'view.c',
    'grid.c', 'reindex.c', 'seats.c',
    'shape/area.c', 'shape/clearable.c', 'shape/shape.c', 'shape/trim.c',
    'shape/centre.c', 'timeline.c', 'travel/develop.c', 'travel/halving.c', 'travel/match.c',
    'travel/shades.c', 'travel/splat.c', 'travel/spread.c', 'travel/travel.c',
    'tiles/glide.c', 'tiles/looks.c', 'tiles/sheet.c', 'tiles/tiling.c',
    dependencies: core))
