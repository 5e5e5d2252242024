#include "lib/api/arguments.h"

#include "base/array.h"

#include <string.h>

enum { LARGEST_STRUCT = 4096 }; // so that a size left unset is not taken for a later version's

bool argument_within(uint32_t value, uint32_t least, uint32_t most, const char *name,
                     Error *error) {
    return (value >= least && value <= most) ||
           FAIL(error, "%s is %u; it must be from %u to %u", name, value, least, most);
}

// For a field that has a use only sometimes. `when` completes "it has a use only ...".
static bool unused(uint32_t value, const char *name, const char *when, Error *error) {
    return !value || FAIL(error, "%s has a use only %s; leave it zero", name, when);
}

static bool sized(size_t size, size_t least, const char *type, Error *error) {
    return (size >= least && size <= LARGEST_STRUCT) ||
           FAIL(error, "%s.size is %zu; set it to sizeof(%s)", type, size, type);
}

bool argument_copy(const void *given, void *own, size_t own_size, size_t least, const char *type,
                   Error *error) {
    size_t size = 0;
    memset(own, 0, own_size);
    if (!given) return true;
    memcpy(&size, given, sizeof size);
    if (!sized(size, least, type, error)) return false;
    memcpy(own, given, MIN(size, own_size));
    for (size_t i = own_size; i < size; i++)
        if (((const uint8_t *)given)[i])
            return FAIL(error, "%s sets a field that pixsort %s lacks; use a later library", type,
                        PIXSORT_VERSION);
    return true;
}

static bool check_size(const pixsort_array *array, Error *error) {
    uint32_t most = array->content ? PIXSORT_MAX_ITEMS : PIXSORT_MAX_CELLS;
    if (array->content && !array->width && !array->height)
        return unused(array->items != NULL, "items", "with a width and a height", error) &&
               argument_within(array->item_count, 1, PIXSORT_MAX_ITEMS, "with no width, item_count",
                               error);
    return argument_within(array->width, 1, PIXSORT_MAX_SIDE, "width", error) &&
           argument_within(array->height, 1, PIXSORT_MAX_SIDE, "height", error) &&
           (array->width * array->height <= most ||
            FAIL(error, "%ux%u is past the limit of %u %s; use a smaller array", array->width,
                 array->height, most, array->content ? "items" : "cells"));
}

bool argument_shape(const pixsort_array *given, pixsort_array *array, Error *error) {
    return argument_given(given, "the array", error) &&
           ARGUMENT_COPY(pixsort_array, channels, given, array, error) &&
           argument_within(array->content, 0, PIXSORT_NUMBERS, "content", error) &&
           check_size(array, error) &&
           (!array->content ||
            argument_within(array->channels, 1, PIXSORT_MAX_CHANNELS, "channels", error));
}

static bool check_table(const pixsort_array *array, Error *error) {
    uint32_t cells = array->width * array->height;
    if (!cells) return true;
    if (!unused(array->left_out != NULL, "left_out", "in a table with no width", error))
        return false;
    if (!array->items) return argument_within(array->item_count, 0, cells, "item_count", error);
    if (!argument_within(array->item_count, 1, PIXSORT_MAX_ITEMS, "item_count", error))
        return false;
    for (uint32_t i = 0; i < cells; i++)
        if (array->items[i] >= array->item_count && array->items[i] != PIXSORT_EMPTY)
            return FAIL(error, "items[%u] is %u; it must be below %u, or PIXSORT_EMPTY", i,
                        array->items[i], array->item_count);
    return true;
}

static bool check_numbers(const pixsort_array *array, Error *error) {
    return argument_within(array->sample_type, 0, PIXSORT_F64, "sample_type", error) &&
           unused(array->palette || array->palette_size || array->clear_colour || array->bits ||
                      array->order || array->is_big_endian,
                  "the form of a picture, such as palette or order,", "with PIXSORT_COLOURS",
                  error) &&
           check_table(array, error);
}

static bool check_colours(const pixsort_array *array, Error *error) {
    static const char one_byte[] = "with one channel of PIXSORT_U8";
    bool is_one_byte = array->channels == 1 && array->sample_type == PIXSORT_U8;
    uint32_t bits = array->bits;
    return argument_within(array->sample_type, 0, PIXSORT_U16, "sample_type", error) &&
           argument_within(array->channels, 1, 4, "channels", error) &&
           unused(array->item_count || array->items || array->left_out,
                  "a table's item_count, items or left_out", "with PIXSORT_NUMBERS", error) &&
           (array->palette
                ? unused(!is_one_byte, "palette", one_byte, error) &&
                      argument_within(array->palette_size, 1, 1U << (bits && bits < 8 ? bits : 8),
                                      "palette_size", error)
                : unused(array->palette_size, "palette_size", "with a palette", error)) &&
           unused(array->clear_colour && (array->palette || array->channels % 2 == 0),
                  "clear_colour", "with no alpha and no palette", error) &&
           unused(bits && !is_one_byte, "bits", one_byte, error) &&
           (bits <= 2 || bits == 4 ||
            FAIL(error, "bits is %u; it must be 1, 2 or 4, or 0 for all", bits)) &&
           argument_within(array->order, 0, PIXSORT_ORDER_BGRA, "order", error) &&
           argument_within(array->is_big_endian, 0, 1, "is_big_endian", error);
}

bool argument_input(const pixsort_array *given, pixsort_array *array, Error *error) {
    if (!argument_shape(given, array, error) || !argument_given(array->samples, "samples", error) ||
        !(array->content ? check_numbers : check_colours)(array, error))
        return false;
    ptrdiff_t stride = array->row_stride, row = (ptrdiff_t)array_row_bytes(array);
    ptrdiff_t most = PTRDIFF_MAX / (ptrdiff_t)MAX(array->height, array->item_count);
    return !stride || (stride >= row && stride <= most) || (stride <= -row && stride >= -most) ||
           FAIL(error,
                "row_stride is %lld, and a row has %lld bytes; give the distance between "
                "rows in bytes",
                (long long)stride, (long long)row);
}

bool argument_array(const pixsort_array *given, pixsort_array *array, Error *error) {
    return argument_input(given, array, error) &&
           argument_within(array->width, 1, PIXSORT_MAX_SIDE, "width", error);
}

bool argument_result(const pixsort_result *given, Error *error) {
    return !given ||
           sized(given->size, SIZE_THROUGH(pixsort_result, seconds), "pixsort_result", error);
}

void argument_give_result(pixsort_result own, pixsort_result *given) {
    if (!given) return;
    own.size = given->size;
    memset(given, 0, own.size);
    memcpy(given, &own, MIN(own.size, sizeof own));
}
