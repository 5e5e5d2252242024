engine_sources += files('film.c', 'glide.c', 'match.c', 'pacing.c', 'slide.c', 'travel.c',
  'warp.c')
