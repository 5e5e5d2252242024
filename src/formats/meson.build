subdir('picture')
subdir('palette')
subdir('table')

formats_sources = picture_sources + palette_sources + table_sources + files(
  'bytes.c', 'format.c', 'input.c', 'mark.c', 'output.c', 'probe.c', 'refusal.c', 'save.c',
  'source.c', 'trial.c',
  'movie/animation.c', 'movie/animation_path.c', 'movie/apng.c', 'movie/y4m.c', 'spool.c')
formats_needs = [base] + picture_needs
formats = declare_dependency(dependencies: formats_needs,
  link_with: static_library('formats', formats_sources, dependencies: formats_needs))
