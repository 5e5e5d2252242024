// The JPEGs that the benchmark puts on a sheet.
#pragma once

#include "bench/scratch.h"

enum { ALBUM_SIDE = 10, ALBUM_FILES = ALBUM_SIDE * ALBUM_SIDE };

Path album_path(const Path *folder, uint32_t index);

// Each is another quarter of the photograph, at this size.
bool album_write(const Path *folder, const char *photograph, uint32_t width, uint32_t height,
                 Error *error);
