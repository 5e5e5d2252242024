pixsort = executable('pixsort', 'main.c', 'verify.c',
  'options/command.c', 'options/help.c', 'options/recipe.c', 'options/rules.c', 'options/table.c',
  'options/sheets.c', 'options/streaks.c', 'options/tables.c', 'options/value.c',
  'files/guard.c', 'files/list.c', 'files/paths.c', 'files/uses.c',
  'batch/device.c', 'batch/pipeline.c', 'batch/signals.c', 'batch/thread.c',
  'job/aids.c', 'job/album.c', 'job/arrange.c', 'job/clip.c', 'job/features.c',
  'job/items.c', 'job/journey.c',
  'job/load.c', 'job/recording.c', 'job/run.c', 'job/store.c', 'job/task.c', 'job/thumbnails.c',
  'job/tiles.c',
  'report/advice.c', 'report/console.c', 'report/json.c', 'report/progress.c', 'report/report.c',
  'report/reading.c', 'report/stillness.c',
  dependencies: [base, formats, motion, library], link_args: program_link_args, install: true)

completions_generator = executable('completions', 'options/completions.c', 'options/table.c',
  c_args: '-D_GNU_SOURCE', include_directories: base_includes, native: true)
