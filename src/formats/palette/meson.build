palette_sources = files('aco.c', 'act.c', 'ase.c', 'binary.c', 'formats.c', 'gpl.c', 'hex.c', 'jasc.c',
  'lines.c', 'listing.c', 'riff.c', 'swatches.c')
