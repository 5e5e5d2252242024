library_sources = files('arguments.c', 'pixsort.c')

# The command links it statically, so that it runs from wherever it is copied to.
library = declare_dependency(dependencies: base,
  link_with: static_library('library', library_sources, dependencies: [sort_internals, streak]))

# Everything but the header's functions is hidden, by the project's -fvisibility.
libpixsort = shared_library('pixsort', library_sources, dependencies: [sort_internals, streak],
  c_args: '-DPIXSORT_API=' + export_marker, soversion: 1,
  version: meson.project_version(), install: true)
install_headers('../../../include/pixsort.h')
import('pkgconfig').generate(name: 'pixsort', libraries: ['-L${libdir}', '-lpixsort'],
  description: 'Rearranges the cells of an array until similar colours are neighbours')

# All that a caller has: the header and the shared library.
public_library = declare_dependency(include_directories: '../../../include', link_with: libpixsort)
