motion = declare_dependency(dependencies: cells,
  link_with: static_library('motion', 'develop.c', 'glide.c', 'halving.c', 'match.c', 'pacing.c',
    'shades.c', 'splat.c', 'spread.c', 'timeline.c', 'travel.c', dependencies: cells))
