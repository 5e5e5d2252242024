// The exact solution of the assignment problem, by the Hungarian method, in cubic time.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The least sum of `count` entries of a square matrix, no two in the same row or column.
int64_t least_assignment(const int32_t *costs, size_t count);
