subdir('sheet')

formats_sources = sheet_sources + files('bytes.c', 'foreign.c', 'format.c', 'mark.c', 'output.c',
  'read.c', 'source.c', 'triage.c', 'write.c',
  'picture/bmp.c', 'picture/exif.c', 'picture/gif.c', 'picture/jpeg.c', 'picture/jpeg_thin.c',
  'picture/heif.c', 'picture/libheif.c', 'picture/picture.c',
  'picture/png_chunk.c', 'picture/png_read.c', 'picture/png_write.c', 'picture/profile.c',
  'picture/recolour.c', 'picture/stb.c', 'picture/tiff.c', 'picture/webp.c',
  'video/animation.c', 'video/decode.c', 'video/encode.c', 'video/ffmpeg.c', 'video/footage.c',
  'video/nut.c', 'video/pattern.c', 'video/probe.c', 'video/webp.c', 'video/y4m.c',
  'palette/aco.c', 'palette/act.c', 'palette/ase.c', 'palette/gpl.c', 'palette/hex.c',
  'palette/jasc.c', 'palette/palette.c', 'palette/parse.c', 'palette/riff.c',
  'table/csv.c', 'table/csv_fields.c', 'table/csv_layout.c', 'table/npy.c', 'table/survey.c',
  'table/table.c')

formats_needs = [base, stb, cc.find_library('deflate', has_headers: 'libdeflate.h')]
foreach name : ['lcms2', 'libjpeg', 'libtiff-4', 'libwebp', 'libwebpdemux', 'zlib']
  formats_needs += dependency(name, include_type: 'system')
endforeach


# Only its headers are used: the command loads it when a file needs it.
heif = dependency('libheif', version: '>=1.15', method: 'pkg-config', include_type: 'system',
  required: get_option('heif'))
formats_needs += declare_dependency(compile_args: '-DHAS_HEIF=@0@'.format(heif.found().to_int()),
  dependencies: heif.partial_dependency(compile_args: true, includes: true))

formats = declare_dependency(dependencies: formats_needs,
  link_with: static_library('formats', formats_sources, dependencies: formats_needs))
