# Compiles each unit for each instruction set. src/lib/device/builtin/builtin.c lists them too.
clang_target = meson.get_external_property('clang_target', '')
if clang_target == ''
  clang_target = run_command(cc.cmd_array(), '-dumpmachine', check: true).stdout().strip()
endif

# gcc -m32 names a 64-bit target.
instruction_sets = {'baseline': host_machine.cpu_family() == 'x86' ? ['-m32', '-msse2'] : []}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {'avx2': ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']}
endif

# For WebAssembly, a clang before 15 gives `long` 32 bits, so the cross file names a later one.
kernel_compiler = system_name == 'wasi' ? cc.cmd_array() : [clang, '--target=' + clang_target]

# One object without these marks would take them from the whole program.
branch_marks = {'x86_64': '-fcf-protection', 'aarch64': '-mbranch-protection=standard'}
object_flags = system_name in ['windows', 'wasi'] ? [] : ['-fPIC']
if system_name == 'linux'
  object_flags += branch_marks.get(host_machine.cpu_family(), [])
endif

units = {
  'plain': ['-DRADIUS=0', '-DRINGS=0', '-DFEATURES=0'],
  'general': ['-DRADIUS=0', '-DRINGS=0'],
  'rings': ['-DRADIUS=CORE_RADIUS', '-DRINGS=1'],
  'vectors': ['-DVECTORS'],
}
foreach radius : range(1, 7)
  units += {'disc@0@'.format(radius): ['-DRADIUS=@0@'.format(radius), '-DRINGS=0']}
endforeach

foreach unit, defines : units
  foreach file : files('prelude.cl') + (unit == 'vectors' ? vector_kernels : colour_kernels)
    defines += ['-include', file]
  endforeach
  foreach set, flags : instruction_sets
    name = 'pixsort_@0@_@1@'.format(set, unit)
    builtin_units += custom_target(name, input: 'entry.cl', output: name + '.o',
      depfile: name + '.d',
      command: [kernel_compiler, '-x', 'cl', '-cl-std=CL1.2', '-cl-no-stdinc',
        '-O2', '-w', '-fvisibility=hidden', object_flags, flags,
        '-DUNIT=' + name, defines, '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'])
  endforeach
endforeach
