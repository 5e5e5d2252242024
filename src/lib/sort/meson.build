sort_includes = include_directories('../../..')
sort = declare_dependency(dependencies: base,
  link_with: static_library('sort',
    'buffers.c', 'finish.c', 'job.c', 'launch.c', 'origins.c', 'prepare.c', 'run.c', 'seams.c',
    'strays.c',
    'follow/follow.c', 'follow/match.c', 'follow/start.c',
    'guide/contrast.c', 'guide/detail.c', 'guide/guide.c', 'guide/layout.c', 'guide/picture.c',
    'keys/axes.c', 'keys/cast.c', 'keys/distance.c', 'keys/fade.c', 'keys/flats.c',
    'keys/keys.c', 'keys/opacity.c', 'keys/order.c', 'keys/scale.c', 'keys/supply.c', 'keys/survey.c',
    'ladder/blocks.c', 'ladder/ladder.c', 'ladder/pyramid.c', 'ladder/sketch.c', 'ladder/split.c',
    'schedule/clean.c', 'schedule/curve.c',
    'schedule/dither.c', 'schedule/fixed.c', 'schedule/guided.c',
    'schedule/levels.c', 'schedule/opening.c', 'schedule/pairing.c',
    'schedule/schedule.c', 'schedule/shrinking.c', 'schedule/target.c', 'schedule/trips.c',
    'schedule/vector_steps.c', 'schedule/window.c',
    'vectors/basis.c', 'vectors/missing.c', 'vectors/numbers.c', 'vectors/outliers.c',
    'vectors/quantise.c', 'vectors/vectors.c',
    include_directories: sort_includes, dependencies: [base, device]))

# For the tests and the benchmark, which look inside.
sort_internals = declare_dependency(include_directories: sort_includes, dependencies: [sort, device])
