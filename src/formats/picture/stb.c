// stb_image, which most systems have only as a header. It trusts its input, so it is only given
// files that the readers build from checked parts.
#include "formats/picture/internal.h"

#ifndef __clang_analyzer__ // which would check stb's code as ours
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#if __has_include(<stb_image.h>)
#include <stb_image.h>
#else
#include <stb/stb_image.h>
#endif

uint8_t *stb_decode(const Bytes *file, uint32_t channels) {
    int ignored;
    return stbi_load_from_memory(file->data, (int)file->size, &ignored, &ignored, &ignored,
                                 (int)channels);
}
