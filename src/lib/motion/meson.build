motion = declare_dependency(dependencies: cells,
  link_with: static_library('motion', 'glide.c', 'match.c', 'pacing.c',
    'timeline.c', 'travel.c', 'warp.c', dependencies: cells))
