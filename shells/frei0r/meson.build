# The engine is linked in, and its exports are hidden where a host's own libpixsort could take their
# place. Hosts look in lib/frei0r-1 whatever the system's libdir is. It is no shared_module,
# as Zig cannot link a bundle for macOS.
frei0r_filter = shared_library('pixsort', 'filter.c', 'parameters.c', name_prefix: '',
  name_suffix: system_name == 'windows' ? 'dll' : 'so', dependencies: [library, frei0r],
  link_args: system_name in ['windows', 'darwin'] ? [] : '-Wl,--exclude-libs,ALL',
  vs_module_defs: 'exports.def', install: true, install_dir: 'lib/frei0r-1')

install_data('kdenlive.xml', rename: 'frei0r_pixsort.xml',
  install_dir: get_option('datadir') / 'kdenlive/effects')
install_data('shotcut/meta.qml', 'shotcut/ui.qml',
  install_dir: get_option('datadir') / 'shotcut/qml/filters/pixsort')
