// One JSON object on a line of its own, built field by field.
#pragma once

#include "formats/bytes.h"

// Starts zeroed.
typedef struct {
    Bytes text;
    bool failed; // memory ran out
} Json;

// NULL gives null. A byte that is not UTF-8 becomes U+FFFD.
void json_text(Json *json, const char *name, const char *text);

void json_integer(Json *json, const char *name, uint64_t value);
void json_decimal(Json *json, const char *name, double value, int places);
void json_number(Json *json, const char *name, double value); // of any size, to 15 digits
void json_true(Json *json, const char *name);

// Between these, values have NULL for a name.
void json_open_array(Json *json, const char *name);
void json_close_array(Json *json);

// Writes the line to stdout, and frees it. Gives 0 or an errno.
int json_print(Json *json);
