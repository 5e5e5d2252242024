# The library's calls are exported as they are. The stack lies first, so that an overflow traps.
linked = executable('linked', 'glue.c', name_suffix: 'wasm', include_directories: '../../include',
  objects: engine.extract_all_objects(recursive: false), dependencies: engine_needs,
  link_args: ['-mexec-model=reactor', '-Wl,--export-dynamic,--export=malloc,--export=free',
    '-Wl,--import-undefined,--stack-first,-z,stack-size=4194304,--strip-debug'])

# Asyncify lets a run pause in its observer, so that a worker can hear that it is cancelled: Chromium
# lets a busy worker that is terminated go on for two seconds. No parallel loop calls the observer.
# A browser optimises a function as a whole, and only for its next call, so kernels stay apart.
custom_target(input: linked, output: 'pixsort.wasm', build_by_default: true,
  command: [find_program('wasm-opt', native: true), '@INPUT@', '-o', '@OUTPUT@', '--asyncify',
    '--pass-arg=asyncify-imports@env.page_observe', '--pass-arg=asyncify-removelist@parallel_for',
    '-O2', '--one-caller-inline-max-function-size=0'])
