#include "base/base.h"
#include "base/maths.h"
#include "lib/cells/framing.h"
#include "lib/cells/layout.h"

#include <stdlib.h>

// A cut at one level gives a true outline, but only nearly the count: all of a straight edge has
// the same level. The pixels to spare come first from nubs, then from the steps of curves, which
// merely shift. Only a shape with too few of those has a straight edge shortened.

enum { LONGEST_NUB = 3 };

typedef struct {
    int32_t x, y;
} Point;

typedef struct {
    Plane levels;
    size_t spare;
    uint8_t cut; // the level at which the outline was cut
} Trim;

static Point moved(Point from, Point by, int32_t times) {
    return (Point){from.x + by.x * times, from.y + by.y * times};
}

static uint8_t level_at(const Trim *trim, Point at) {
    const Plane *levels = &trim->levels;
    bool within = (uint32_t)at.x < levels->width && (uint32_t)at.y < levels->height;
    return within ? levels->bytes[at.y * levels->stride + at.x] : 0;
}

static void set_run(const Trim *trim, Point first, Point along, int32_t length, uint8_t level) {
    for (int32_t i = 0; i < length; i++) {
        Point at = moved(first, along, i);
        trim->levels.bytes[at.y * trim->levels.stride + at.x] = level;
    }
}

static void drop_run(Trim *trim, Point first, Point along, int32_t length) {
    set_run(trim, first, along, length, 0);
    trim->spare -= length;
}

// It leaves a few pixels more than `count`, if it can, to pay for the nubs.
static void cut_near(Trim *trim, size_t count) {
    uint8_t *bytes = trim->levels.bytes;
    size_t pixels = trim->levels.stride * trim->levels.height, counts[256] = {0}, kept = 0;
    for (size_t i = 0; i < pixels; i++) counts[bytes[i]]++;
    for (int level = 255; level >= INSIDE / 2 && kept < count + integer_sqrt(count) / 8; level--) {
        kept += counts[level];
        if (counts[level]) trim->cut = level;
    }
    for (size_t i = 0; i < pixels; i++) bytes[i] = bytes[i] < trim->cut ? 0 : bytes[i];
    trim->spare = kept - count;
}

static const Point right = {1, 0}, down = {0, 1};

static int neighbours_along(const Trim *trim, Point at, Point axis) {
    return !!level_at(trim, moved(at, axis, -1)) + !!level_at(trim, moved(at, axis, 1));
}

static bool is_corner(const Trim *trim, Point at) {
    return level_at(trim, at) && neighbours_along(trim, at, right) < 2 &&
           neighbours_along(trim, at, down) < 2;
}

// A nub is a short run that stands on a flat, with twice its length bare on either side.
static void drop_if_nub(Trim *trim, Point first, Point along, Point inward) {
    int32_t length = 0;
    while (length <= LONGEST_NUB && level_at(trim, moved(first, along, length))) length++;
    if (length > LONGEST_NUB || (size_t)length > trim->spare) return;
    for (int32_t i = -2 * length; i < 3 * length; i++) {
        Point at = moved(first, along, i);
        if (!level_at(trim, moved(at, inward, 1)) || level_at(trim, moved(at, inward, -1)) ||
            !level_at(trim, at) == (i >= 0 && i < length))
            return;
    }
    drop_run(trim, first, along, length);
}

// Losing it leaves no neighbour hanging by one side, so thin strokes hold together.
static bool is_step(const Trim *trim, Point at) {
    if (!is_corner(trim, at)) return false;
    const Point around[] = {{at.x - 1, at.y}, {at.x + 1, at.y}, {at.x, at.y - 1}, {at.x, at.y + 1}};
    for (const Point *next = around; next < around + COUNT_OF(around); next++)
        if (level_at(trim, *next) &&
            neighbours_along(trim, *next, right) + neighbours_along(trim, *next, down) < 3)
            return false;
    return true;
}

// An edge is a run of pixels at the level of the cut, each of which is bare on one side.
static int32_t edge_length(const Trim *trim, Point at, Point along, Point across) {
    int32_t length = 0;
    for (; level_at(trim, at) == trim->cut && neighbours_along(trim, at, across) < 2; length++)
        at = moved(at, along, 1);
    return length;
}

// An edge goes whole, or keeps for good enough not to look like a nub.
static void drop_edge(Trim *trim, Point first) {
    int32_t wide = edge_length(trim, first, right, down),
            tall = edge_length(trim, first, down, right);
    int32_t length = MAX(wide, tall);
    Point along = wide < tall ? down : right;
    if ((size_t)length > trim->spare) {
        set_run(trim, first, along, length, trim->cut - 1);
        length = MIN((int32_t)trim->spare, length - length / 4);
    }
    drop_run(trim, first, along, length);
}

static void drop_edges(Trim *trim, size_t left_to_steps) {
    for (Point at = {0, 0}; at.y < (int32_t)trim->levels.height; at.y++)
        for (at.x = 0; at.x < (int32_t)trim->levels.width && trim->spare > left_to_steps; at.x++)
            drop_edge(trim, at);
}

// A corner as a number that sorts by level, then in row order.
static uint64_t pack(uint8_t level, Point at) {
    return (uint64_t)level << 32 | (uint64_t)at.y << 16 | (uint64_t)at.x;
}

static Point unpack(uint64_t corner) { return (Point){corner & 0xffff, corner >> 16 & 0xffff}; }

static int compare_corners(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// Counts them, and lists them too unless `corners` is NULL.
static size_t find_corners(const Trim *trim, uint64_t *corners) {
    size_t count = 0;
    for (Point at = {0, 0}; at.y < (int32_t)trim->levels.height; at.y++)
        for (at.x = 0; at.x < (int32_t)trim->levels.width; at.x++) {
            if (!is_corner(trim, at)) continue;
            if (corners) corners[count] = pack(level_at(trim, at), at);
            count++;
        }
    return count;
}

static bool trim_once(Trim *trim, Error *error) {
    uint64_t *corners = allocate(find_corners(trim, NULL), sizeof *corners, error);
    if (!corners) return false;
    size_t count = find_corners(trim, corners);
    qsort(corners, count, sizeof *corners, compare_corners);
    for (size_t i = 0; i < count; i++)
        for (int32_t sign = -1; sign <= 1; sign += 2) {
            drop_if_nub(trim, unpack(corners[i]), right, (Point){0, sign});
            drop_if_nub(trim, unpack(corners[i]), down, (Point){sign, 0});
        }
    drop_edges(trim, count / 2); // the others lie deep within the true outline
    for (size_t i = 0; i < count && trim->spare; i++)
        if (is_step(trim, unpack(corners[i]))) drop_run(trim, unpack(corners[i]), right, 1);
    free(corners);
    return true;
}

bool trim_to_count(const Plane *levels, size_t count, Error *error) {
    Trim trim = {.levels = *levels};
    cut_near(&trim, count);
    // A round takes at most a pixel from each corner, so more would blunt them.
    for (int round = 0; round < 3 && trim.spare; round++)
        if (!trim_once(&trim, error)) return false;
    for (uint8_t *level = levels->bytes; trim.spare; level++) {
        trim.spare -= *level != 0;
        *level = 0;
    }
    return true;
}
