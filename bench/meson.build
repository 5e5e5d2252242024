dpq_source = files('dpq.c')
clip_source = files('clip.c')
bench = executable('pixsort-bench', 'album.c', 'baseline.c', 'cases.c', 'commands.c', dpq_source, 'inputs.c',
  clip_source, 'clips.c', 'main.c', 'process.c', 'score.c', 'scratch.c', 'stage.c', 'trial.c',
  'kernels.c', 'measure.c', 'retune.c', 'vectors.c', '../tests/reference/assignment.c',
  c_args: '-DPIXSORT_PROGRAM="@0@"'.format(pixsort.full_path()), link_depends: pixsort,
  dependencies: [sort_internals, library, formats, motion, dependency('libjpeg')])
