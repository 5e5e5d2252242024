// Covers a picture with brush strokes that follow a field. Each bristle leaves a track.
#pragma once

#include "lib/streak/paths/field.h"
#include "lib/streak/paths/paths.h"

enum { LONGEST_STROKE = 4097 }; // pixels, less specks

// Fills the paths' `tracks`, which are open and empty.
bool strokes_lay(Paths *paths, const Field *field, Error *error);
