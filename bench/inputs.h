// The images that the benchmark makes for itself. The same call gives the same pixels.
#pragma once

#include "base/image.h"

// Uniform random RGB.
bool inputs_noise(uint32_t width, uint32_t height, Image *image, Error *error);

// Other noise for each seed.
bool inputs_seeded_noise(uint32_t width, uint32_t height, uint64_t seed, Image *image,
                         Error *error);

// Noise inside the largest ellipse, and transparent outside it.
bool inputs_disc(uint32_t width, uint32_t height, Image *image, Error *error);

// Grey, from black in the first column to white in column `end` and past it.
bool inputs_ramp(uint32_t width, uint32_t height, uint32_t end, Image *image, Error *error);

// Each of 2^bits colours once, shuffled.
bool inputs_all_colours(uint32_t bits, Image *image, Error *error);

// The picture in that file as 8-bit RGB, stretched to the size. A width of 0 keeps its own.
bool inputs_photograph(const char *path, uint32_t width, uint32_t height, Image *image,
                       Error *error);
