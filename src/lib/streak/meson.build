streak = declare_dependency(dependencies: base,
  link_with: static_library('streak', 'bundle.c', 'cells.c', 'job.c', 'order.c', 'segments.c', 'waves.c',
    'paths/circles.c', 'paths/field.c', 'paths/flow.c', 'paths/lines.c', 'paths/paths.c',
    'paths/rays.c', 'paths/strokes.c', 'paths/tracks.c', dependencies: base))
