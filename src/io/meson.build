subdir('picture')
subdir('palette')
subdir('table')

io_sources = picture_sources + palette_sources + table_sources + files(
  'bytes.c', 'format.c', 'input.c', 'mark.c', 'output.c', 'probe.c', 'refusal.c', 'save.c',
  'source.c', 'trial.c',
  'movie/animation.c', 'movie/animation_path.c', 'movie/apng.c', 'movie/y4m.c', 'spool.c')
io_needs = [core] + picture_needs
io = declare_dependency(dependencies: io_needs,
  link_with: static_library('io', io_sources, dependencies: io_needs))
