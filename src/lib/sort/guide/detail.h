// How finely a guide is followed.
#pragma once

#include "lib/sort/guide/guide.h"

// For Guide's `detail`. `plane` is the guide's finest, on `grid`.
uint32_t detail_of(const GuideOrder *order, const Frame *grid, const uint32_t *plane);
