#include "lib/api/arguments.h"

#include "base/array.h"
#include "base/base.h"

#include <string.h>

// The size of a struct that ends with this field. Version 1's is the least that a caller can have.
#define SIZE_THROUGH(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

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

// An older caller's struct lacks fields, which take their defaults. A newer one's has more, and is
// understood only if it leaves them at theirs.
static bool copy_struct(const void *given, void *own, size_t own_size, size_t least,
                        const char *type, Error *error) {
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

#define COPY(type, last_of_version_1, given, own, error)                                           \
    copy_struct(given, own, sizeof(type), SIZE_THROUGH(type, last_of_version_1), #type, error)

bool argument_size(uint32_t width, uint32_t height, Error *error) {
    return argument_within(width, 1, PIXSORT_MAX_SIDE, "width", error) &&
           argument_within(height, 1, PIXSORT_MAX_SIDE, "height", error) &&
           (width * height <= PIXSORT_MAX_CELLS ||
            FAIL(error, "%ux%u is past the limit of %u cells; use a smaller array", width, height,
                 PIXSORT_MAX_CELLS));
}

bool argument_settings(const pixsort_settings *given, pixsort_settings *settings, Error *error) {
    if (!COPY(pixsort_settings, reserved, given, settings, error)) return false;
    uint32_t tile = settings->tile;
    return argument_within(settings->device, 0, PIXSORT_DEVICE_INDEX, "device", error) &&
           (settings->device == PIXSORT_DEVICE_INDEX ||
            unused(settings->device_index, "device_index", "with PIXSORT_DEVICE_INDEX", error)) &&
           argument_within(settings->subgroups, 0, PIXSORT_SUBGROUPS_OFF, "subgroups", error) &&
           (tile <= PIXSORT_TILE_OFF || tile == 8 || tile == 16 || tile == 32 ||
            FAIL(error, "tile is %u; it must be PIXSORT_TILE_AUTO, PIXSORT_TILE_OFF, 8, 16 or 32",
                 tile)) &&
           argument_within(settings->build, 0, PIXSORT_BUILD_GENERAL, "build", error) &&
           unused(settings->reserved, "reserved", "in a later version", error);
}

bool argument_items(uint32_t width, uint32_t height, Error *error) {
    return width * height <= PIXSORT_MAX_ITEMS ||
           FAIL(error, "%ux%u is past the limit of %u items; sort fewer at a time", width, height,
                PIXSORT_MAX_ITEMS);
}

static bool check_table(const pixsort_array *array, Error *error) {
    uint32_t cells = array->width * array->height;
    if (!array->items) return argument_within(array->item_count, 0, cells, "item_count", error);
    if (!argument_within(array->item_count, 1, PIXSORT_MAX_ITEMS, "item_count", error))
        return false;
    for (uint32_t i = 0; i < cells; i++)
        if (array->items[i] >= array->item_count && array->items[i] != PIXSORT_EMPTY)
            return FAIL(error, "items[%u] is %u; it must be below %u, or PIXSORT_EMPTY", i,
                        array->items[i], array->item_count);
    return true;
}

static bool check_content(const pixsort_array *array, Error *error) {
    static const char when[] = "with PIXSORT_NUMBERS";
    if (array->content == PIXSORT_COLOURS)
        return argument_within(array->sample_type, 0, PIXSORT_U16, "sample_type", error) &&
               argument_within(array->channels, 1, 4, "channels", error) &&
               unused(array->item_count, "item_count", when, error) &&
               unused(array->items != NULL, "items", when, error);
    return argument_within(array->content, 0, PIXSORT_NUMBERS, "content", error) &&
           argument_within(array->sample_type, 0, PIXSORT_F64, "sample_type", error) &&
           argument_within(array->channels, 1, PIXSORT_MAX_CHANNELS, "channels", error) &&
           argument_items(array->width, array->height, error) && check_table(array, error);
}

bool argument_array(const pixsort_array *given, pixsort_array *array, Error *error) {
    if (!argument_given(given, "the array", error) ||
        !COPY(pixsort_array, channels, given, array, error) ||
        !argument_given(array->samples, "samples", error) ||
        !argument_size(array->width, array->height, error) || !check_content(array, error))
        return false;
    ptrdiff_t stride = array->row_stride, row = (ptrdiff_t)array_row_bytes(array);
    ptrdiff_t most = PTRDIFF_MAX / (ptrdiff_t)MAX(array->height, array->item_count);
    return !stride || (stride >= row && stride <= most) || (stride <= -row && stride >= -most) ||
           FAIL(error,
                "row_stride is %lld, and a row has %lld bytes; give the distance between "
                "rows in bytes",
                (long long)stride, (long long)row);
}

static bool check_radii(const pixsort_options *options, Error *error) {
    bool range = options->mode == PIXSORT_MODE_RANGE;
    return (range || options->mode == PIXSORT_MODE_FIXED
                ? argument_within(options->radius, 1, PIXSORT_MAX_RADIUS, "radius", error)
                : unused(options->radius, "radius", "in PIXSORT_MODE_RANGE and _FIXED", error)) &&
           (range ? argument_within(options->last_radius, 1, options->radius, "last_radius", error)
                  : unused(options->last_radius, "last_radius", "in PIXSORT_MODE_RANGE", error));
}

static bool check_length(const pixsort_options *options, Error *error) {
    return argument_within(options->has_iters, 0, 1, "has_iters", error) &&
           (options->has_iters
                ? argument_within(options->iters, 0, PIXSORT_MAX_ITERS, "iters", error)
                : unused(options->iters, "iters", "with has_iters", error)) &&
           (options->has_iters || options->mode == PIXSORT_MODE_FIXED
                ? unused(options->effort, "effort", "without has_iters or a fixed radius", error)
                : argument_within(options->effort, 0, PIXSORT_EFFORT_BEST, "effort", error));
}

// For a field that is at most `most` where it has a use.
static bool within_if(bool used, uint32_t value, uint32_t most, const char *name, const char *when,
                      Error *error) {
    return used ? argument_within(value, 0, most, name, error) : unused(value, name, when, error);
}

// For a number that is from `least` to `most` where it has a use.
static bool between_if(bool used, double value, double least, double most, const char *name,
                       const char *when, Error *error) {
    if (!used) return unused(value != 0, name, when, error);
    return (value >= least && value <= most) ||
           FAIL(error, "%s is %g; it must be from %g to %g", name, value, least, most);
}

static bool check_direction(const pixsort_options *options, Error *error) {
    static const char in_full[] = "in PIXSORT_MODE_FULL", in_target[] = "in PIXSORT_MODE_TARGET";
    bool full = options->mode == PIXSORT_MODE_FULL, seeks = options->mode == PIXSORT_MODE_TARGET;
    bool streaks = options->mode == PIXSORT_MODE_STREAK;
    return within_if(full, options->layout, PIXSORT_LAYOUT_RANDOM, "layout", in_full, error) &&
           (options->layout != PIXSORT_LAYOUT_LINEAR || options->edges != PIXSORT_EDGES_WRAP ||
            FAIL(error, "a linear layout cannot tile; use other edges, or another layout")) &&
           between_if(options->layout == PIXSORT_LAYOUT_LINEAR || streaks, options->angle,
                      -PIXSORT_MAX_ANGLE, PIXSORT_MAX_ANGLE, "angle",
                      "with PIXSORT_LAYOUT_LINEAR or streaks", error) &&
           within_if(options->layout || streaks, options->reverse, 1, "reverse",
                     "with a layout or streaks", error) &&
           within_if(full, options->has_strength, 1, "has_strength", in_full, error) &&
           within_if(options->has_strength, options->strength, 100, "strength", "with has_strength",
                     error) &&
           within_if(full, options->finish, PIXSORT_FINISH_CLEAN, "finish", in_full, error) &&
           within_if(seeks, options->dither, 1, "dither", in_target, error) &&
           within_if(seeks, options->proximity, 100, "proximity", in_target, error) &&
           unused(options->reserved, "reserved", "in a later version", error);
}

static bool check_host(const pixsort_options *options, Error *error) {
    static const char when[] = "outside PIXSORT_MODE_STREAK";
    if (options->mode != PIXSORT_MODE_STREAK)
        return unused(options->streaks != NULL, "streaks", "in PIXSORT_MODE_STREAK", error);
    return unused(options->effort, "effort", when, error) &&
           unused(options->has_iters, "has_iters", when, error) &&
           unused(options->has_reach, "has_reach", when, error) &&
           unused(options->space, "space", when, error) &&
           unused(options->edges, "edges", when, error);
}

bool argument_options(const pixsort_options *given, pixsort_options *options, Error *error) {
    return COPY(pixsort_options, translucent, given, options, error) &&
           argument_within(options->mode, 0, PIXSORT_MODE_STREAK, "mode", error) &&
           check_host(options, error) && check_radii(options, error) &&
           check_length(options, error) &&
           argument_within(options->has_reach, 0, 1, "has_reach", error) &&
           (options->has_reach || unused(options->reach, "reach", "with has_reach", error)) &&
           argument_within(options->space, 0, PIXSORT_SPACE_RGB, "space", error) &&
           within_if(options->mode != PIXSORT_MODE_TARGET, options->edges, PIXSORT_EDGES_WRAP,
                     "edges", "without a target", error) &&
           within_if(options->mode == PIXSORT_MODE_FIXED, options->window, PIXSORT_WINDOW_BOX,
                     "window", "in PIXSORT_MODE_FIXED", error) &&
           argument_within(options->translucent, 0, PIXSORT_TRANSLUCENT_MOVE, "translucent",
                           error) &&
           check_direction(options, error) &&
           argument_within(options->metric, 0, PIXSORT_METRIC_COSINE, "metric", error) &&
           argument_within(options->scale, 0, PIXSORT_SCALE_RANGE, "scale", error) &&
           argument_within(options->number_channels, 0, PIXSORT_MAX_CHANNELS, "number_channels",
                           error) &&
           unused(options->reserved_too, "reserved_too", "in a later version", error);
}

static bool check_for_numbers(const pixsort_options *options, Error *error) {
    static const char when[] = "for colours";
    return ((options->mode != PIXSORT_MODE_FIXED && options->mode != PIXSORT_MODE_STREAK) ||
            FAIL(error, "a fixed radius and streaks are only for colours; use PIXSORT_MODE_FULL, "
                        "_RANGE or _TARGET")) &&
           (options->edges != PIXSORT_EDGES_DARK ||
            FAIL(error, "dark edges are only for colours; use neutral or wrapped ones")) &&
           unused(options->space, "space", when, error) &&
           unused(options->translucent, "translucent", when, error) &&
           unused(options->guide != NULL, "guide", when, error) &&
           unused(options->fade != NULL, "fade", when, error) &&
           unused(options->layout, "layout", when, error) &&
           unused(options->finish, "finish", when, error) &&
           unused(options->dither, "dither", when, error) &&
           unused(options->proximity, "proximity", when, error);
}

bool argument_content(pixsort_options *options, const pixsort_array *array, Error *error) {
    static const char when[] = "for PIXSORT_NUMBERS";
    uint32_t channels = !array                              ? options->number_channels
                        : array->content == PIXSORT_NUMBERS ? array->channels
                                                            : 0;
    if (!channels)
        return unused(options->metric, "metric", when, error) &&
               unused(options->scale, "scale", when, error) &&
               unused(options->number_channels, "number_channels", when, error);
    if (options->number_channels && options->number_channels != channels)
        return FAIL(error, "number_channels is %u but the array has %u; leave it zero",
                    options->number_channels, channels);
    options->number_channels = channels;
    return check_for_numbers(options, error);
}

// Makes `*given` point to its checked copy.
static bool check_picture(const pixsort_array **given, const char *name, const pixsort_array *array,
                          pixsort_array *own, Error *error) {
    if (!argument_array(*given, own, error)) return FAIL(error, "%s: %s", name, error->message);
    *given = own;
    if (own->content != array->content ||
        (array->content == PIXSORT_NUMBERS && own->channels != array->channels))
        return FAIL(error, "the %s and the array must both hold colours, or as many numbers", name);
    return (own->width == array->width && own->height == array->height) ||
           FAIL(error, "the %s is %ux%u but the array is %ux%u; scale the %s", name, own->width,
                own->height, array->width, array->height, name);
}

bool argument_pictures(pixsort_options *options, const pixsort_array *array, pixsort_array *picture,
                       Error *error) {
    if (options->mode != PIXSORT_MODE_FULL || options->layout)
        if (!unused(options->guide != NULL, "guide", "in PIXSORT_MODE_FULL with no layout", error))
            return false;
    if (options->mode == PIXSORT_MODE_TARGET)
        return argument_given(options->target, "target", error) &&
               check_picture(&options->target, "target", array, picture, error);
    return unused(options->target != NULL, "target", "in PIXSORT_MODE_TARGET", error) &&
           (options->guide ? check_picture(&options->guide, "guide", array, picture, error)
                           : options->layout || unused(options->has_strength, "has_strength",
                                                       "with a guide or a layout", error));
}

static bool check_threshold(pixsort_streaks *streaks, Error *error) {
    static const char when[] = "with has_threshold";
    uint32_t has = streaks->has_threshold;
    bool ok = argument_within(has, 0, 1, "has_threshold", error) &&
              between_if(has, streaks->darkest, 0, 1, "darkest", when, error) &&
              between_if(has, streaks->lightest, streaks->darkest, 1, "lightest", when, error);
    if (!has) streaks->darkest = PIXSORT_DEFAULT_DARKEST;
    if (!has) streaks->lightest = PIXSORT_DEFAULT_LIGHTEST;
    return ok;
}

static bool check_centre(pixsort_streaks *streaks, Error *error) {
    static const char when[] = "with has_centre";
    uint32_t has = streaks->has_centre;
    bool round = streaks->paths == PIXSORT_PATHS_CIRCLES || streaks->paths == PIXSORT_PATHS_RAYS;
    bool ok = within_if(round, has, 1, "has_centre", "with circles or rays", error) &&
              between_if(has, streaks->centre_x, -1, 2, "centre_x", when, error) &&
              between_if(has, streaks->centre_y, -1, 2, "centre_y", when, error);
    if (!has) streaks->centre_x = streaks->centre_y = 0.5;
    return ok;
}

bool argument_streaks(pixsort_options *options, pixsort_streaks *streaks, Error *error) {
    if (options->mode != PIXSORT_MODE_STREAK) return true;
    if (!COPY(pixsort_streaks, unsorted, options->streaks, streaks, error)) return false;
    options->streaks = streaks;
    return argument_within(streaks->paths, 0, PIXSORT_PATHS_FLOW, "paths", error) &&
           (streaks->paths == PIXSORT_PATHS_LINES ||
            unused(options->angle != 0, "angle", "with PIXSORT_PATHS_LINES", error)) &&
           check_centre(streaks, error) && check_threshold(streaks, error) &&
           argument_within(streaks->key, 0, PIXSORT_KEY_MINIMUM, "key", error) &&
           between_if(true, streaks->break_edges, 0, 1, "break_edges", "", error) &&
           argument_within(streaks->break_random, 0, PIXSORT_MAX_SIDE, "break_random", error) &&
           argument_within(streaks->break_waves, 0, PIXSORT_MAX_SIDE, "break_waves", error) &&
           argument_within(streaks->max_length, 0, PIXSORT_MAX_SIDE, "max_length", error) &&
           argument_within(streaks->unsorted, 0, 100, "unsorted", error);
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
