embed = find_program('embed.sh')
subdir('device')

# Each file may use those before it.
ordering_kernels = files('ordering/team.cl', 'ordering/order.cl', 'ordering/curves.cl',
  'ordering/origins.cl')

colour_kernels = files('types.h',
  'shared/span.cl', 'shared/subgroup.cl', 'shared/tiling.cl', 'shared/shuffle.cl',
  'shared/swap.cl', 'shared/trips.cl',
  'goals/sums.cl', 'goals/wrap.cl', 'goals/square.cl', 'goals/integral.cl', 'goals/boxes.cl',
  'goals/rings.cl', 'goals/totals.cl', 'goals/pull.cl', 'goals/dither.cl',
  'passes/resident.cl', 'passes/resident_lanes.cl', 'passes/resident_vectors.cl', 'passes/far.cl',
  'passes/near.cl', 'passes/near_lanes.cl', 'passes/cliques.cl', 'passes/near_vectors.cl',
  'passes/polish.cl', 'passes/expand.cl', 'passes/solo.cl') + ordering_kernels + files('ordering/blocks.cl')

# A program of its own, which is small and the same for every sort of vectors.
vector_kernels = files('types.h', 'shared/span.cl', 'shared/shuffle.cl',
  'vectors/chunks.cl', 'vectors/sweep.cl', 'vectors/near.cl', 'vectors/polish.cl',
  'vectors/steps.cl') + ordering_kernels

kernel_source = custom_target('kernel-source', output: 'kernel_source.c', input: colour_kernels,
  command: [embed, 'kernel_source', '@OUTPUT@', '@INPUT@'])
vector_source = custom_target('vector-source', output: 'vector_source.c', input: vector_kernels,
  command: [embed, 'vector_source', '@OUTPUT@', '@INPUT@'])

builtin_units = []
if has_builtin
  subdir('builtin')
endif
