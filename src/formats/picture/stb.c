// Most systems have stb only as headers.
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PNG
#define STBI_NO_LINEAR
#include "formats/picture/stb.h"
