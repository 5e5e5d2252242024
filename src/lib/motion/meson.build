engine_sources += files('dissolve.c', 'film.c', 'glide.c', 'journey.c', 'match.c', 'melt.c',
  'pacing.c', 'ranks.c', 'slide.c', 'travel.c', 'warp.c')
