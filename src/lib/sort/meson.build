sort_includes = include_directories('../../..')
sort = declare_dependency(dependencies: base,
  link_with: static_library('sort',
    'assign.c', 'auction.c', 'bands.c', 'buffers.c', 'cost.c', 'finish.c', 'follow.c', 'gather.c',
    'guide.c', 'job.c', 'keys.c', 'launch.c', 'layout.c', 'lists.c', 'map.c', 'mend.c', 'numbers.c',
    'order.c', 'ordered.c', 'pairing.c', 'passes.c', 'plan.c', 'pyramid.c', 'quantise.c', 'rare.c',
    'run.c', 'schedule.c', 'score.c', 'seams.c', 'split.c', 'survey.c', 'target.c', 'vectors.c',
    'window.c',
    include_directories: sort_includes, dependencies: [base, device]))

# For the tests and the benchmark, which look inside.
sort_internals = declare_dependency(include_directories: sort_includes, dependencies: [sort, device])
