// stb_image. It trusts its input, so it is only given files that are built here from checked parts.
#pragma once

#define STBI_NO_STDIO
#if __has_include(<stb_image.h>)
#include <stb_image.h>
#else
#include <stb/stb_image.h>
#endif
