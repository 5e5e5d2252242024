// The filter's parameters, and the library's options that they stand for.
#pragma once

#include <frei0r.h>
#include <pixsort.h>
#include <stdbool.h>

// Projects store parameters by their numbers and names, so both are fixed. A new one goes last.
typedef enum {
    AMOUNT, // ffmpeg's expressions can set only the first
    STYLE,
    SIZE,
    ANGLE,
    LOW,
    HIGH,
    REVERSE,
    BY,
    BREAK_EDGES,
    CENTRE_X,
    CENTRE_Y,
    SEED,
    PARAMETER_COUNT
} ParameterId;

// A value is a double whatever its type. A word's is its place in `words`, or UNKNOWN_WORD.
enum { UNKNOWN_WORD = -1 };

typedef struct {
    f0r_param_info_t info;
    double usual, least, most;
    const char *const *words; // of a string; NULL ends them
} Parameter;

extern const Parameter parameters[PARAMETER_COUNT];

// The value of what a host gives, which may be anything of the parameter's type.
double parameter_read(const Parameter *parameter, const void *given);
void parameter_write(const Parameter *parameter, double value, void *wanted);

bool values_move_pixels(const double *values);
bool values_need_device(const double *values);

// Sets the options that the values stand for. No word may be unknown.
bool values_fill_recipe(const double *values, pixsort_recipe *recipe, pixsort_error *error);
