// A temporary folder for inputs, outputs and kernel caches.
#pragma once

#include "base/image.h"

typedef struct {
    char text[1024];
} Path;

// Makes the folder, in TMPDIR.
bool scratch_open(Path *folder, Error *error);

// Removes it with all that it holds.
void scratch_close(const Path *folder);

// The name must be shorter than 64 bytes.
__attribute__((format(printf, 2, 3))) Path scratch_path(const Path *folder, const char *format,
                                                        ...);

// As a PNG.
bool scratch_save(const Image *image, Path path, Error *error);
