scdoc = find_program('scdoc', native: true, required: false)
if scdoc.found()
  custom_target('man-page', input: 'pixsort.1.scd', output: 'pixsort.1',
    command: scdoc, feed: true, capture: true,
    install: true, install_dir: get_option('mandir') / 'man1')
endif
