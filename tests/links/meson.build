test('links', find_program('check'), args: meson.project_source_root(), suite: 'manual')
