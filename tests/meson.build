# PoCL's own SIGFPE handler would hide a division by zero.
test_env = {'POCL_SIGFPE_HANDLER': '0'}

subdir('support')
subdir('core')
subdir('io')
subdir('system')
subdir('compose')
subdir('sort')
subdir('streak')
subdir('quality')
subdir('library')
subdir('cli')
subdir('devices')
subdir('bench')
subdir('scripts')
subdir('recipes')
