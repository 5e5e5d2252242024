foreach name : ['pacing', 'timeline', 'travel']
  test(name, executable('test_' + name, 'test_@0@.c'.format(name),
    dependencies: [library, test_images]), suite: 'motion', timeout: 120)
endforeach
