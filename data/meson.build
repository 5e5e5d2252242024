# Each shell's script name, and the folder under datadir in which that shell looks. Debian's zsh
# searches site-functions under /usr/local, but vendor-completions under /usr.
debian_zsh = get_option('prefix') == '/usr' and import('fs').exists('/etc/debian_version')
completion_places = {
  'bash': ['pixsort', 'bash-completion/completions'],
  'zsh': ['_pixsort', debian_zsh ? 'zsh/vendor-completions' : 'zsh/site-functions'],
  'fish': ['pixsort.fish', 'fish/vendor_completions.d'],
}

completions = {}
foreach shell, place : completion_places
  completions += {shell: custom_target(shell + '-completion', output: place[0],
    command: [completions_generator, shell], capture: true,
    install: true, install_dir: get_option('datadir') / place[1])}
endforeach
