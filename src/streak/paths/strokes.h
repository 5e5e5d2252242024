// Covers a picture with brush strokes that follow a field. Each bristle's track is a path.
#pragma once

#include "streak/paths/field.h"
#include "streak/paths/paths.h"

// Fills the paths' `links`, which start zeroed, and lists each path in `firsts` as a group.
void strokes_lay(Paths *paths, const Field *field);
