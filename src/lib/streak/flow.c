// Paths along the picture's contours, which field.c finds. Brush strokes cover the picture, and
// each bristle leaves a path.
#include "lib/streak/internal.h"

#include <stdlib.h>

// A path is a track, kept as a byte for each step, and the specks that follow its pixels. Walking
// one reads memory in order, which links from pixel to pixel would not.

enum { TRACK_REACH = 7 }; // of a step, along either axis

typedef struct {
    uint32_t place; // of its first pixel
    uint32_t step;  // the index of its first step
} Track;

struct Tracks {
    int32_t width;
    uint32_t count, step_count, speck_count;
    Track *list;
    uint8_t *steps;     // a step of nothing ends a track
    uint8_t *leads;     // a bit a pixel: whether it has any followers. This fits in a cache
    uint8_t *followers; // four bits a pixel: which of its neighbours do
};

static inline bool bit_at(const uint8_t *bits, uint32_t i) { return bits[i / 8] >> i % 8 & 1; }
static inline void bit_flip(uint8_t *bits, uint32_t i) { bits[i / 8] ^= 1 << i % 8; }

enum { NO_STEP = TRACK_REACH << 4 | TRACK_REACH };

static const Direction neighbours[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};

// There is room for a track a pixel, but few of those pages are ever touched.
static bool tracks_open(Paths *paths, Error *error) {
    const size_t pixels = path_gap(paths);
    Tracks *tracks = paths->tracks = allocate(1, sizeof *tracks, error);
    if (!tracks) return false;
    tracks->width = paths->width;
    return (tracks->list = allocate(pixels, sizeof *tracks->list, error)) &&
           (tracks->steps = allocate(pixels, 1, error)) &&
           (tracks->leads = allocate(pixels / 8 + 1, 1, error)) &&
           (tracks->followers = allocate(pixels / 2 + 1, 1, error));
}

void tracks_free(Tracks *tracks) {
    if (!tracks) return;
    free(tracks->list);
    free(tracks->steps);
    free(tracks->leads);
    free(tracks->followers);
    free(tracks);
}

static void tracks_add(Tracks *tracks, const Direction *pixels, size_t count) {
    uint8_t *steps = tracks->steps + tracks->step_count;
    tracks->list[tracks->count++] =
        (Track){pixels->y * tracks->width + pixels->x, tracks->step_count};
    for (size_t i = 1; i < count; i++)
        steps[i - 1] =
            NO_STEP + (pixels[i].y - pixels[i - 1].y) * 16 + pixels[i].x - pixels[i - 1].x;
    steps[count - 1] = NO_STEP;
    tracks->step_count += count;
}

// Puts the pixel at this one of a leader's `neighbours` on the leader's path.
static void tracks_add_speck(Tracks *tracks, uint32_t leader, uint32_t neighbour) {
    if (!bit_at(tracks->leads, leader)) bit_flip(tracks->leads, leader);
    bit_flip(tracks->followers, 4 * leader + neighbour);
    tracks->speck_count++;
}

enum { TILE = 128 }; // pixels on a side

static uint32_t tile_of(const Tracks *tracks, Track track) {
    const uint32_t width = tracks->width;
    return track.place / width / TILE * divide_up(width, TILE) + track.place % width / TILE;
}

// Tracks are laid all over the picture in turn. Walking them tile by tile misses the cache less.
static bool tracks_order(Tracks *tracks, int32_t height, Error *error) {
    const size_t tiles = divide_up(tracks->width, TILE) * divide_up(height, TILE);
    uint32_t *next = allocate(tiles + 1, sizeof *next, error);
    Track *list = next ? allocate(tracks->count, sizeof *list, error) : NULL;
    if (list) {
        for (uint32_t i = 0; i < tracks->count; i++) next[tile_of(tracks, tracks->list[i]) + 1]++;
        for (size_t i = 1; i < tiles; i++) next[i] += next[i - 1];
        for (uint32_t i = 0; i < tracks->count; i++)
            list[next[tile_of(tracks, tracks->list[i])]++] = tracks->list[i];
        free(tracks->list);
        tracks->list = list;
    }
    free(next);
    return list != NULL;
}

// Adds the followers of the last place, then theirs, and so on.
static uint32_t add_followers(const Tracks *tracks, uint32_t *places, uint32_t count) {
    for (uint32_t leader = count - 1; leader < count; leader++)
        for (size_t i = 0; i < COUNT_OF(neighbours); i++)
            if (bit_at(tracks->followers, 4 * places[leader] + i))
                places[count++] =
                    places[leader] + neighbours[i].y * tracks->width + neighbours[i].x;
    return count;
}

// Lists one path's places, and returns how many.
static uint32_t tracks_walk(const Tracks *tracks, uint32_t index, uint32_t *places) {
    const int32_t width = tracks->width;
    uint32_t place = tracks->list[index].place, count = 0;
    for (const uint8_t *step = tracks->steps + tracks->list[index].step;; step++) {
        places[count++] = place;
        if (bit_at(tracks->leads, place)) count = add_followers(tracks, places, count);
        if (*step == NO_STEP) return count;
        place += (*step / 16 - TRACK_REACH) * width + *step % 16 - TRACK_REACH;
    }
}

// Strokes are laid from the front to the back: broad ones far apart, then finer ones in what is
// left. A bristle takes only bare pixels, and lifts once it has crossed a few that are not. The
// specks that no bristle reaches join a path beside them.

enum {
    LONGEST_STROKE = 4097,        // pixels, less specks
    MAX_ARM = LONGEST_STROKE / 2, // pixels from a stroke's middle to either end
    STRIDE = 4,                   // pixels from one look at the field to the next
    PATIENCE = 4,                 // taken pixels in a row that a bristle crosses; under TRACK_REACH
    SHORTEST = 12,                // pixels of a path
    ARMS_A_SIDE = 8,              // the longest arms, end to end; a change carries as far as one
    STROKES_A_SIDE = 64,          // the broadest strokes, side by side
    RAG = 4,                      // a bristle stops up to one part in this short of its arm
    ONE = 1 << 12,                // a pixel
};

typedef Direction Point;

// Half of a stroke's spine. It is traced only as far as some bristle gets.
typedef struct {
    Point points[MAX_ARM + STRIDE];
    int32_t count, limit;
    Point tip, step; // in ONEs
} Arm;

typedef struct {
    Paths *paths;
    const Field *field;
    Random source;
    uint8_t *taken; // a bit a pixel
    Arm arms[2];
    Point track[LONGEST_STROKE]; // of one bristle, which starts in the middle
} Brush;

static inline bool is_bare(const Brush *brush, Point point) {
    return paths_hold(brush->paths, point.x, point.y) &&
           !bit_at(brush->taken, paths_place(brush->paths, point.x, point.y));
}

// Takes a bare pixel, or gives a taken one back.
static inline void toggle(const Brush *brush, Point point) {
    bit_flip(brush->taken, paths_place(brush->paths, point.x, point.y));
}

// The longer of a step's two parts is a whole pixel, so that a spine has neither gaps nor corners.
static Point step_of(Direction heading) {
    const int32_t major = MAX(abs(heading.x), abs(heading.y));
    return (Point){heading.x * ONE / major, heading.y * ONE / major};
}

// The field turns abruptly from cell to cell. A spine eases toward it, and looks as far ahead as it
// eases, so that it rounds each corner without swinging wide.
static void extend(const Field *field, Arm *arm) {
    const int32_t ahead = field->pitch * 2 / 3, ease = ahead + STRIDE / 2; // in pixels
    const Point before = arm->step;
    const Point goal = step_of(field_heading(field, (arm->tip.x + before.x * ahead) / ONE,
                                             (arm->tip.y + before.y * ahead) / ONE, before));
    const Point step = arm->step =
        step_of((Direction){before.x + (goal.x - before.x) * STRIDE / ease,
                            before.y + (goal.y - before.y) * STRIDE / ease});
    for (int i = 0; i < STRIDE; i++) {
        arm->tip = (Point){arm->tip.x + step.x, arm->tip.y + step.y};
        // Rounded down, also a little outside the picture.
        arm->points[arm->count++] = (Point){(arm->tip.x + MAX_ARM * 2 * ONE) / ONE - MAX_ARM * 2,
                                            (arm->tip.y + MAX_ARM * 2 * ONE) / ONE - MAX_ARM * 2};
    }
}

// Takes the bare pixels beside an arm, and lists them from `track` on. Returns the last listed.
static Point *drag(Brush *brush, Arm *arm, Point offset, int32_t length, Point *track, int way) {
    const uint32_t width = brush->paths->width, height = brush->paths->height;
    uint8_t *taken = brush->taken;
    for (int32_t i = 0, crossed = 0; i < length && crossed <= PATIENCE; i++) {
        if (i == arm->count) extend(brush->field, arm);
        Point point = {arm->points[i].x + offset.x, arm->points[i].y + offset.y};
        if ((uint32_t)point.x >= width || (uint32_t)point.y >= height) break;
        uint32_t place = point.y * width + point.x;
        crossed = bit_at(taken, place) ? crossed + 1 : 0;
        if (crossed) continue;
        bit_flip(taken, place);
        *(track += way) = point;
    }
    return track;
}

static void lay_bristle(Brush *brush, Point middle, Point offset) {
    Paths *paths = brush->paths;
    Point start = {middle.x + offset.x, middle.y + offset.y}, *track = brush->track + MAX_ARM;
    if (!is_bare(brush, start)) return;
    toggle(brush, *track = start);
    uint32_t chance = chance_at(brush->source, paths_place(paths, start.x, start.y));
    Point *ends[2];
    for (int side = 0; side < 2; side++, chance >>= 8) {
        Arm *arm = brush->arms + side;
        int32_t length = arm->limit - arm->limit * (int32_t)(chance & 255) / (256 * RAG);
        ends[side] = drag(brush, arm, offset, length, track, side ? -1 : 1);
    }
    Point *first = ends[1], *last = ends[0];
    if (last - first + 1 >= SHORTEST)
        tracks_add(paths->tracks, first, last - first + 1);
    else
        for (; first <= last; first++) toggle(brush, *first);
}

static void lay_stroke(Brush *brush, Point middle, int32_t breadth, int32_t longest,
                       Random *random) {
    const Direction forward = field_heading(brush->field, middle.x, middle.y, (Direction){2, 1});
    const Point tip = {middle.x * ONE + random_below(random, ONE),
                       middle.y * ONE + random_below(random, ONE)};
    for (int side = 0; side < 2; side++) {
        Arm *arm = brush->arms + side;
        arm->count = 0;
        arm->limit = longest - (int32_t)random_below(random, longest / 2);
        arm->tip = tip;
        arm->step = step_of(side ? (Direction){-forward.x, -forward.y} : forward);
    }
    const bool steep = abs(forward.y) > abs(forward.x);
    for (int32_t i = -breadth / 2; i < breadth - breadth / 2; i++)
        lay_bristle(brush, middle, steep ? (Point){i, 0} : (Point){0, i});
}

// Tries one stroke in each square of this pitch.
static void lay_round(Brush *brush, int32_t pitch) {
    const Paths *paths = brush->paths;
    const int32_t side = (int32_t)paths->side;
    const int32_t breadth = MIN(MAX(side / STROKES_A_SIDE, 2), 2 * pitch);
    const int32_t longest = MIN(MAX(side / ARMS_A_SIDE, SHORTEST), MAX_ARM);
    for (int32_t y = 0; y < paths->height; y += pitch) {
        for (int32_t x = 0; x < paths->width; x += pitch) {
            Random random = {brush->source.state +
                             ((uint64_t)pitch << 32 | paths_place(paths, x, y))};
            const uint64_t bits = random_next(&random);
            Point middle = {x + (int32_t)((bits >> 32) * pitch >> 32),
                            y + (int32_t)((bits & UINT32_MAX) * pitch >> 32)};
            if (is_bare(brush, middle))
                lay_stroke(brush, middle, breadth - random_below(&random, breadth / 2 + 1), longest,
                           &random);
        }
    }
}

// The neighbour should lie across the flow, or its path would have taken the speck. Those above and
// to the left are taken by now, so only the very first pixel can be left to begin a path.
static void join_speck(Brush *brush, Point speck) {
    const Direction heading = field_heading(brush->field, speck.x, speck.y, (Direction){1, 0});
    static const uint8_t flat[] = {1, 3, 0, 2}, steep[] = {0, 2, 1, 3}; // of `neighbours`
    const uint8_t *ways = abs(heading.y) > abs(heading.x) ? steep : flat;
    toggle(brush, speck);
    for (const uint8_t *way = ways; way < ways + COUNT_OF(neighbours); way++) {
        int32_t x = speck.x - neighbours[*way].x, y = speck.y - neighbours[*way].y;
        if (!paths_hold(brush->paths, x, y) || is_bare(brush, (Point){x, y})) continue;
        tracks_add_speck(brush->paths->tracks, paths_place(brush->paths, x, y), *way);
        return;
    }
    tracks_add(brush->paths->tracks, &speck, 1);
}

static bool lay_strokes(Paths *paths, const Field *field, Error *error) {
    const uint32_t pixels = path_gap(paths), width = paths->width;
    Brush brush = {.paths = paths,
                   .field = field,
                   .source = random_for(paths->seed, FOR_STROKES),
                   .taken = allocate(pixels / 8 + 1, 1, error)};
    if (!brush.taken) return false;
    for (int32_t pitch = MAX((int32_t)paths->side / 4, 2); pitch >= 2; pitch = pitch * 2 / 3)
        lay_round(&brush, pitch);
    for (uint32_t first = 0; first < pixels; first += 8)
        for (uint32_t i = first; brush.taken[first / 8] < UINT8_MAX && i < MIN(first + 8, pixels);
             i++)
            if (!bit_at(brush.taken, i)) join_speck(&brush, (Point){i % width, i / width});
    free(brush.taken);
    return true;
}

static bool make(Paths *paths, const pixsort_array *array, Error *error) {
    Field field;
    bool ok = field_find(&field, array, paths->side, paths->memory, error) &&
              tracks_open(paths, error) && lay_strokes(paths, &field, error) &&
              tracks_order(paths->tracks, paths->height, error);
    free(field.headings);
    if (!ok) return false;
    paths->groups = paths->tracks->count;
    paths->longest = LONGEST_STROKE + paths->tracks->speck_count;
    return true;
}

// Whether a segment could go straight from one place to another, through those between.
static bool bridges(const Paths *paths, const Walker *walker, int32_t from, int32_t to) {
    const int32_t width = paths->width;
    const int32_t dx = to % width - from % width, dy = to / width - from / width;
    const int32_t steps = MAX(abs(dx), abs(dy));
    for (int32_t i = 1, before = from; steps > 1 && i <= steps; i++) {
        int32_t place = from + dy * i / steps * width + dx * i / steps;
        if (!walker->joins(walker, before, place)) return false;
        before = place;
    }
    return true;
}

// A bristle hops over other strokes' pixels, but must not carry a segment over a thin wall.
static void walk(const Paths *paths, uint32_t group, Walker *walker) {
    const int32_t width = paths->width;
    uint32_t *places = walker->places, count = tracks_walk(paths->tracks, group, places), first = 0;
    for (uint32_t i = 1; i < count; i++) {
        int32_t apart = abs((int32_t)(places[i] - places[i - 1]));
        bool adjoins = (apart == 1) | (abs(apart - width) <= 1); // unless a hop can span a row
        if ((adjoins && width > 2 * TRACK_REACH) ||
            bridges(paths, walker, places[i - 1], places[i]))
            continue;
        walker->visit(walker, places + first, i - first, false);
        first = i;
    }
    walker->visit(walker, places + first, count - first, false);
}

// Strokes run every way, so the bands simply lie aslant.
static int64_t phase(const Paths *paths, int64_t x, int64_t y, uint32_t length) {
    (void)paths;
    return (x + y) * PHASE_ONE / length;
}

const PathKind flow_paths = {make, walk, label_by_offset, phase};
