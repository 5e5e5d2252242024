// An image as an array that the library can read.
#pragma once

#include "base/image.h"

typedef struct {
    pixsort_array array;
    void *copy; // NULL where the array is the image's own samples
} View;

// The image must outlive the view.
bool view_open(const Image *image, View *view, Error *error);
void view_close(View *view); // accepts a zeroed one
