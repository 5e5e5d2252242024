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

uint8_t *stb_decode(Bytes *file, uint32_t channels) {
    int size = file->failed ? 0 : (int)file->size, ignored;
    uint8_t *samples =
        stbi_load_from_memory(file->data, size, &ignored, &ignored, &ignored, (int)channels);
    bytes_free(file);
    return samples;
}
