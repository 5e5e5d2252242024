// Checks what a caller hands over, and copies it into this version's structs.
#pragma once

#include "base/base.h"

// Fails, naming the argument, unless it was given.
static inline bool argument_given(bool given, const char *name, Error *error) {
    return given || FAIL(error, "%s is NULL; pass one", name);
}

// Fails unless `value` is from `least` to `most`.
bool argument_within(uint32_t value, uint32_t least, uint32_t most, const char *name, Error *error);

bool argument_size(uint32_t width, uint32_t height, Error *error);

// The lower limit on such a size, for an array of numbers.
bool argument_items(uint32_t width, uint32_t height, Error *error);

bool argument_settings(const pixsort_settings *given, pixsort_settings *settings, Error *error);
bool argument_array(const pixsort_array *given, pixsort_array *array, Error *error);

// It does not look at the target, the guide or the streaks.
bool argument_options(const pixsort_options *given, pixsort_options *options, Error *error);

// Checks that the options suit what the array holds, and sets their `number_channels`. With no
// array, it goes by that field.
bool argument_content(pixsort_options *options, const pixsort_array *array, Error *error);

// Checks the options' target or guide against the array, and points them at its copy in `picture`.
bool argument_pictures(pixsort_options *options, const pixsort_array *array, pixsort_array *picture,
                       Error *error);

// Checks the options' streaks, and points them at a copy in `streaks` with the defaults filled in.
bool argument_streaks(pixsort_options *options, pixsort_streaks *streaks, Error *error);

// Checks that a caller's result can take this version's.
bool argument_result(const pixsort_result *given, Error *error);

// Writes as much as the caller's struct has room for, and zero in the fields of later versions.
void argument_give_result(pixsort_result own, pixsort_result *given);
