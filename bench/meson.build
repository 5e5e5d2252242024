# All but the command line, as tests use the scores and the clips too.
bench_needs = [sort_internals, library, formats, dependency('libjpeg')]
bench_parts = declare_dependency(dependencies: bench_needs,
  link_with: static_library('bench', 'cases.c', 'clips.c', 'commands.c', 'inputs.c', 'kernels.c',
    'process.c', 'rates.c', 'score.c', '../tests/reference/assignment.c', dependencies: bench_needs))

bench = executable('pixsort-bench', 'main.c', dependencies: bench_parts,
  c_args: '-DPIXSORT_PROGRAM="@0@"'.format(pixsort.full_path()), link_depends: pixsort)
