# PoCL's own SIGFPE handler would hide a division by zero.
test_env = {'POCL_SIGFPE_HANDLER': '0'}

subdir('support')
subdir('base')
subdir('formats')
subdir('system')
subdir('cells')
subdir('motion')
subdir('sort')
subdir('streak')
subdir('quality')
subdir('library')
subdir('cli')
subdir('pins')
subdir('devices')
subdir('bench')
subdir('scripts')
subdir('recipes')
