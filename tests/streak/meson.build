foreach name : ['breaks', 'definition', 'paths', 'steadiness']
  test('streak_' + name, executable('test_' + name, 'test_@0@.c'.format(name), 'trail.c',
    dependencies: [streak, test_images]), suite: 'streak', timeout: 120)
endforeach
