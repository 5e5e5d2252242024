picture_sources = files('bmp.c', 'exif.c', 'gif.c', 'jpeg.c', 'orient.c',
  'picture.c', 'png_chunk.c', 'png_compress.c', 'png_filter.c', 'png_inflate.c', 'png_read.c',
  'png_write.c', 'profile.c', 'reader.c', 'recolour.c', 'samples.c', 'stb.c', 'tiff.c',
  'tiff_page.c', 'webp.c')
picture_needs = [stb, cc.find_library('deflate', has_headers: 'libdeflate.h')]
foreach name : ['lcms2', 'libjpeg', 'libtiff-4', 'libwebp', 'libwebpdemux', 'zlib']
  picture_needs += dependency(name, include_type: 'system')
endforeach
