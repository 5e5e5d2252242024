embed = find_program('embed.sh')

# Each file may use those before it.
kernel_source = custom_target('kernel-source', output: 'kernel_source.c',
  input: ['types.h', 'span.cl', 'subgroup.cl', 'tiling.cl', 'shuffle.cl', 'swap.cl', 'disc.cl',
    'totals.cl', 'wrap.cl', 'mirror.cl', 'boxes.cl', 'far.cl', 'near.cl', 'polish.cl', 'solo.cl'],
  command: [embed, 'kernel_source', '@OUTPUT@', '@INPUT@'])
