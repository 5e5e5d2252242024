io_sources = files(
  'animation.c', 'animation_path.c', 'apng.c', 'bytes.c', 'deflate_join.c', 'exif.c', 'format.c',
  'input.c', 'jpeg_check.c', 'jpeg_metadata.c', 'jpeg_read.c', 'jpeg_scan.c', 'lines.c', 'orient.c',
  'output.c', 'palette_grid.c', 'palette_parse.c', 'palette_print.c', 'picture.c', 'png_chunk.c',
  'png_compress.c', 'png_filter.c', 'png_read.c', 'png_write.c', 'save.c', 'source.c', 'y4m.c')
io_needs = [core, stb, cc.find_library('deflate', has_headers: 'libdeflate.h'),
  dependency('libexif', include_type: 'system')]
io = declare_dependency(dependencies: io_needs,
  link_with: static_library('io', io_sources, dependencies: io_needs))
