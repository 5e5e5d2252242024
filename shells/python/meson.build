if not has_builtin
  error('The Python package needs clang 13 or later, to compile the device that sorts without',
    'OpenCL. Install clang (on Debian: apt-get install clang), then run this again.')
endif

python = import('python').find_installation()
package = python.get_install_dir(pure: false) / 'pixsort'

# ctypes loads it, so it serves any version of Python. It has an extension module's name so that
# the import system can say where it is.
native = shared_module('_native', 'bridge.c', name_prefix: '',
  name_suffix: system_name == 'windows' ? 'pyd' : 'so',
  objects: engine.extract_all_objects(recursive: false), dependencies: engine_needs,
  c_args: '-DPIXSORT_API=' + export_marker,
  install: true, install_dir: package)

modules = files('pixsort/__init__.py', 'pixsort/_functions.py', 'pixsort/_jobs.py',
  'pixsort/_library.py', 'pixsort/_options.py', 'pixsort/_pictures.py', 'pixsort/_tables.py')
python.install_sources(modules, 'pixsort/py.typed', pure: false, subdir: 'pixsort')

custom_target('stubs', output: '_functions.pyi', input: native, depend_files: modules,
  command: [python, '-B', files('write_stubs.py'), '@INPUT@', '@OUTPUT@'],
  install: true, install_dir: package)
