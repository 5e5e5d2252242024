// Checks what a caller hands over, and copies it into this version's structs.
#pragma once

#include "lib/job/job.h"

// Hands a failure back to the caller.
static inline pixsort_status conclude(bool ok, const Error *own, pixsort_error *error) {
    if (ok) return PIXSORT_OK;
    if (error) *error = *own;
    return (pixsort_status)own->status;
}

// Fails, naming the argument, unless it was given.
static inline bool argument_given(bool given, const char *name, Error *error) {
    return given || FAIL(error, "%s is NULL; pass one", name);
}

// Fails unless `value` is from `least` to `most`.
bool argument_within(uint32_t value, uint32_t least, uint32_t most, const char *name, Error *error);

// The size of a struct that ends with this field. Version 1's is the least that a caller can have.
#define SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

// An older caller's struct lacks fields, which take their defaults. A newer one's has more, and is
// understood only if it leaves them at theirs. NULL gives all the defaults.
bool argument_copy(const void *given, void *own, size_t own_size, size_t least, const char *type,
                   Error *error);

#define ARGUMENT_COPY(type, last_of_version_1, given, own, error)                                  \
    argument_copy(given, own, sizeof(type), SIZE_THROUGH(type, last_of_version_1), #type, error)

// Only `size`, the sizes and the content. A table may have no grid.
bool argument_shape(const pixsort_array *given, pixsort_array *array, Error *error);

// All of an array. The second refuses a table that has no grid.
bool argument_input(const pixsort_array *given, pixsort_array *array, Error *error);
bool argument_array(const pixsort_array *given, pixsort_array *array, Error *error);

// Checks that a caller's result can take this version's.
bool argument_result(const pixsort_result *given, Error *error);

// Writes as much as the caller's struct has room for, and zero in the fields of later versions.
void argument_give_result(pixsort_result own, pixsort_result *given);
