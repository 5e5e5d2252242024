// Strokes are laid from the front to the back: broad ones far apart, then finer ones in what is
// left. A bristle takes only bare pixels, and lifts once it has crossed a few that are not. The
// specks that no bristle reaches join a path beside them.
#include "streak/paths/strokes.h"

#include "core/size.h"
#include "streak/chance.h"
#include "streak/paths/kinds.h"
#include "streak/paths/links.h"

#include <stdlib.h>

enum {
    MAX_ARM = 2048,      // pixels from a stroke's middle to either end
    STRIDE = 4,          // pixels from one look at the field to the next
    PATIENCE = 4,        // taken pixels in a row that a bristle crosses
    SHORTEST = 12,       // pixels of a path
    ARMS_A_SIDE = 6,     // the longest arms, end to end
    STROKES_A_SIDE = 64, // the broadest strokes, side by side
    RAG = 4,             // a bristle stops up to one part in this short of its arm
    ONE = 1 << 12,       // a pixel
};

typedef struct {
    int32_t x, y;
} Point;

// Half of a stroke's spine. It is traced only as far as some bristle gets.
typedef struct {
    Point points[MAX_ARM + STRIDE];
    int32_t count, limit;
    Point tip; // in ONEs
    Direction heading;
} Arm;

typedef struct {
    Paths *paths;
    const Field *field;
    Random source;
    Arm arms[2];
    Point track[2 * MAX_ARM + 1]; // of one bristle, which starts in the middle
} Brush;

static inline uint16_t *link_at(const Paths *paths, Point point) {
    return paths->links + paths_place(paths, point.x, point.y);
}

// Each step is a whole pixel along one axis, so that the spine has neither gaps nor corners.
static void extend(const Field *field, Arm *arm) {
    Direction heading = field_heading(field, arm->tip.x / ONE, arm->tip.y / ONE, arm->heading);
    int32_t major = MAX(abs(heading.x), abs(heading.y));
    Point step = {heading.x * ONE / major, heading.y * ONE / major};
    arm->heading = heading;
    for (int i = 0; i < STRIDE; i++) {
        arm->tip = (Point){arm->tip.x + step.x, arm->tip.y + step.y};
        // Rounded down, also a little outside the picture.
        arm->points[arm->count++] = (Point){(arm->tip.x + MAX_ARM * 2 * ONE) / ONE - MAX_ARM * 2,
                                            (arm->tip.y + MAX_ARM * 2 * ONE) / ONE - MAX_ARM * 2};
    }
}

// Takes the bare pixels beside an arm, and lists them from `track` on. Returns the last listed.
static Point *drag(Brush *brush, Arm *arm, Point offset, int32_t length, Point *track, int way) {
    const Paths own = *brush->paths, *paths = &own; // so that no store makes it be read again
    for (int32_t i = 0, crossed = 0; i < length && crossed <= PATIENCE; i++) {
        if (i == arm->count) extend(brush->field, arm);
        Point point = {arm->points[i].x + offset.x, arm->points[i].y + offset.y};
        if (!paths_hold(paths, point.x, point.y)) break;
        uint16_t *link = link_at(paths, point);
        crossed = *link ? crossed + 1 : 0;
        if (*link) continue;
        *link = LINK_TAKEN;
        *(track += way) = point;
    }
    return track;
}

static void lay_bristle(Brush *brush, Point middle, Point offset) {
    Paths *paths = brush->paths;
    Point start = {middle.x + offset.x, middle.y + offset.y}, *track = brush->track + MAX_ARM;
    if (!paths_hold(paths, start.x, start.y) || *link_at(paths, start)) return;
    *link_at(paths, *track = start) = LINK_TAKEN;
    uint32_t chance = chance_at(brush->source, paths_place(paths, start.x, start.y));
    Point *ends[2];
    for (int side = 0; side < 2; side++, chance >>= 8) {
        Arm *arm = brush->arms + side;
        int32_t length = arm->limit - arm->limit * (int32_t)(chance & 255) / (256 * RAG);
        ends[side] = drag(brush, arm, offset, length, track, side ? -1 : 1);
    }
    Point *first = ends[1], *last = ends[0];
    if (last - first + 1 < SHORTEST) {
        for (; first <= last; first++) *link_at(paths, *first) = 0;
        return;
    }
    for (Point *point = first; point < last; point++)
        *link_at(paths, *point) = link_to(point[1].x - point->x, point[1].y - point->y);
    *link_at(paths, *last) = link_to(0, 0);
    paths->firsts[paths->groups++] = paths_place(paths, first->x, first->y);
}

static void lay_stroke(Brush *brush, Point middle, int32_t breadth, Random *random) {
    const Direction forward = field_heading(brush->field, middle.x, middle.y, (Direction){2, 1});
    const int32_t longest = MIN(MAX((int32_t)brush->paths->side / ARMS_A_SIDE, SHORTEST), MAX_ARM);
    const Point tip = {middle.x * ONE + random_below(random, ONE),
                       middle.y * ONE + random_below(random, ONE)};
    for (int side = 0; side < 2; side++) {
        Arm *arm = brush->arms + side;
        arm->count = 0;
        arm->limit = longest - (int32_t)random_below(random, longest / 2);
        arm->tip = tip;
        arm->heading = side ? (Direction){-forward.x, -forward.y} : forward;
    }
    const bool steep = abs(forward.y) > abs(forward.x);
    for (int32_t i = -breadth / 2; i < breadth - breadth / 2; i++)
        lay_bristle(brush, middle, steep ? (Point){i, 0} : (Point){0, i});
}

// Tries one stroke in each square of this pitch.
static void lay_round(Brush *brush, int32_t pitch, int32_t breadth) {
    const Paths *paths = brush->paths;
    for (int32_t y = 0; y < paths->height; y += pitch) {
        for (int32_t x = 0; x < paths->width; x += pitch) {
            Random random = {brush->source.state +
                             ((uint64_t)pitch << 32 | paths_place(paths, x, y))};
            Point middle = {x + random_below(&random, pitch), y + random_below(&random, pitch)};
            if (paths_hold(paths, middle.x, middle.y) && !*link_at(paths, middle))
                lay_stroke(brush, middle, breadth - random_below(&random, breadth / 2 + 1),
                           &random);
        }
    }
}

// Puts a bare pixel on its neighbour's path, just after it.
static bool join(const Paths *paths, Point bare, Point toward) {
    Point beside = {bare.x + toward.x, bare.y + toward.y};
    if (!paths_hold(paths, beside.x, beside.y)) return false;
    uint16_t *link = link_at(paths, beside);
    Point onward = {link_dx(*link) + toward.x, link_dy(*link) + toward.y};
    if (!*link || abs(onward.x) > LINK_REACH || abs(onward.y) > LINK_REACH) return false;
    *link_at(paths, bare) = link_ends(*link) ? link_to(0, 0) : link_to(onward.x, onward.y);
    *link = link_to(-toward.x, -toward.y);
    return true;
}

static void join_specks(Paths *paths, const Field *field) {
    for (Point at = {0, 0}; at.y < paths->height; at.y++) {
        for (at.x = 0; at.x < paths->width; at.x++) {
            if (*link_at(paths, at)) continue;
            Direction heading = field_heading(field, at.x, at.y, (Direction){1, 0});
            Point across = abs(heading.y) > abs(heading.x) ? (Point){1, 0} : (Point){0, 1};
            if (join(paths, at, (Point){-across.x, -across.y}) || join(paths, at, across) ||
                join(paths, at, (Point){-across.y, -across.x}))
                continue;
            *link_at(paths, at) = link_to(0, 0);
            paths->firsts[paths->groups++] = paths_place(paths, at.x, at.y);
        }
    }
}

void strokes_lay(Paths *paths, const Field *field) {
    Brush brush = {.paths = paths, .field = field, .source = random_for(paths->seed, FOR_STROKES)};
    const int32_t broadest = MAX((int32_t)paths->side / STROKES_A_SIDE, 2);
    for (int32_t pitch = MAX((int32_t)paths->side / 4, 2); pitch >= 2; pitch = pitch * 2 / 3)
        lay_round(&brush, pitch, MIN(broadest, 2 * pitch));
    join_specks(paths, field);
}
