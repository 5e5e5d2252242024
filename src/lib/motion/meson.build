engine_sources += files('film.c', 'glide.c', 'match.c', 'pacing.c', 'travel.c', 'warp.c')
engine_sources += files('dissolve.c', 'melt.c', 'ranks.c')
