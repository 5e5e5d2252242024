// A uniformly random starting arrangement.
#pragma once

#include "base/base.h"

#include <stddef.h>
#include <stdint.h>

// `count` origins for image_permute, which deal the pixels whose `movable` byte is not zero among
// their own places and leave the rest alone. The caller frees them. NULL on failure.
uint32_t *shuffle_origins(const uint8_t *movable, size_t count, uint64_t seed, Error *error);
