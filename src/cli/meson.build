command_sources = files('main.c', 'clip.c', 'command.c', 'console.c', 'devices.c', 'features.c',
  'files.c', 'guard.c', 'help.c', 'json.c', 'load.c', 'maps.c', 'paths.c', 'pictures.c', 'pipeline.c',
  'reading.c', 'replay.c', 'report.c', 'resume.c', 'rules.c', 'run.c', 'sheet.c', 'sheet_output.c',
  'steps.c', 'store.c', 'threads.c', 'uses.c', 'verify.c')
command_sources += files('inputs.c', 'list.c', 'order.c', 'own.c', 'tree.c', 'walk.c')
# At setup, so that the linter finds it too.
configure_file(input: 'write_letters.py', output: 'letters.inc',
  command: [find_program('python3'), '@INPUT@', '@OUTPUT@'])
pixsort = executable('pixsort', command_sources, dependencies: [formats, library],
  link_args: program_link_args, install: true)

completions_generator = executable('completions', 'completions.c', option_table_source,
  c_args: '-D_GNU_SOURCE', include_directories: base_includes, native: true)
