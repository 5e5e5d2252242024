embed = find_program('embed.sh')
subdir('device')

# Each file may use those before it.
kernel_source = custom_target('kernel-source', output: 'kernel_source.c',
  input: ['types.h',
    'shared/span.cl', 'shared/subgroup.cl', 'shared/tiling.cl', 'shared/shuffle.cl',
    'shared/swap.cl', 'shared/trips.cl',
    'goals/sums.cl', 'goals/wrap.cl', 'goals/square.cl', 'goals/integral.cl', 'goals/boxes.cl',
    'goals/rings.cl', 'goals/totals.cl', 'goals/pull.cl', 'goals/dither.cl',
    'passes/mirror.cl', 'passes/mirror_lanes.cl', 'passes/mirror_vectors.cl', 'passes/far.cl',
    'passes/near.cl', 'passes/polish.cl', 'passes/expand.cl', 'passes/solo.cl'],
  command: [embed, 'kernel_source', '@OUTPUT@', '@INPUT@'])

# A program of its own, which is small and the same for every sort of vectors.
vector_source = custom_target('vector-source', output: 'vector_source.c',
  input: ['types.h', 'shared/span.cl',
    'vectors/chunks.cl', 'vectors/sweep.cl', 'vectors/near.cl', 'vectors/polish.cl',
    'vectors/steps.cl'],
  command: [embed, 'vector_source', '@OUTPUT@', '@INPUT@'])
