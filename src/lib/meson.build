subdir('device')
subdir('sort')
subdir('streak')

option_table_source = files('options/table.c')
engine_sources = option_table_source + files(
  'options/history.c', 'options/ramps.c', 'options/recipe.c', 'options/rules.c', 'options/values.c',
  'cells/cells.c', 'cells/colours.c', 'cells/columns.c', 'cells/forms.c', 'cells/framing.c',
  'cells/looks.c', 'cells/marks.c', 'cells/masks.c', 'cells/pixels.c', 'cells/rectilinear.c',
  'cells/resize.c', 'cells/rows.c', 'cells/shape.c', 'cells/tiles.c', 'cells/tiling.c',
  'cells/trim.c',
  'cells/look_tree.c', 'cells/mosaic.c', 'cells/sheet.c', 'cells/spacing.c', 'cells/tint.c',
  'job/job.c', 'job/stillness.c',
  'api/arguments.c', 'api/contexts.c', 'api/jobs.c', 'api/structs.c')
subdir('motion')
engine_needs = [sort_internals, streak]
engine = static_library('engine', engine_sources, dependencies: engine_needs,
  c_args: '-DPIXSORT_API=' + export_marker)

# The command links it statically, so that it runs from wherever it is copied to.
library = declare_dependency(dependencies: base, link_with: engine)

if shell != ''
  subdir_done()
endif

# Everything but the header's functions is hidden, by the project's -fvisibility.
libpixsort = shared_library('pixsort', objects: engine.extract_all_objects(recursive: false),
  dependencies: engine_needs, soversion: 1, version: meson.project_version(), install: true)
install_headers('../../include/pixsort.h')
import('pkgconfig').generate(name: 'pixsort', libraries: ['-L${libdir}', '-lpixsort'],
  description: 'Rearranges the cells of an array until similar colours are neighbours')

# All that a caller has: the header and the shared library.
public_library = declare_dependency(include_directories: '../../include', link_with: libpixsort)
