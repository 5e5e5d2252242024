# The manual keeps the layout of the source, with all that its pages link to or its commands read.
manual = get_option('datadir') / 'doc/pixsort'
install_data('../README.md', '../CHANGELOG.md', '../LICENSE', install_dir: manual)
foreach folder : ['data', 'docs', 'examples', 'include', 'man']
  install_subdir('..' / folder, install_dir: manual, exclude_files: 'meson.build')
endforeach
