pixsort = executable('pixsort',
  'arrange.c', 'clashes.c', 'command.c', 'console.c', 'device.c', 'handoff.c', 'help.c', 'json.c',
  'kernel_cache.c', 'load.c', 'main.c', 'names.c', 'option_table.c', 'pipeline.c', 'plan.c',
  'progress.c', 'recipe.c', 'recording.c', 'report.c', 'rules.c', 'run.c', 'signals.c', 'store.c',
  'task.c', 'verify.c',
  dependencies: [core, io, compose, sort], install: true)

completions_generator = executable('completions', 'completions.c', 'option_table.c',
  include_directories: '..', native: true)
