// Overrides numbers of the tuning table, for trying other shapes on a new device.
#pragma once

#include "lib/device/device.h"

// `settings` is "name=value,name=value". Returns false at a name that Tuning lacks, or a zero.
bool retune(Tuning *tuning, const char *settings);
