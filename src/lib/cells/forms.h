// Pictures on their way between a caller's arrays and the library's images.
#pragma once

#include "base/image.h"

// How a caller's colours differ from an image's.
typedef struct {
    bool is_bgr, is_little_endian;
} Form;

Form form_of(const pixsort_array *array);

// Makes an image of a checked array of colours. It borrows the samples if they will do as they are.
bool image_take(const pixsort_array *array, Image *image, Error *error);

// What a caller gets. It may not move in memory.
typedef struct {
    pixsort_array array;
    Image image;
} Drawn;

// Puts the image in the caller's form, and makes the array show it.
bool drawn_show(Drawn *drawn, Form form, Error *error);
