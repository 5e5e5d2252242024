// Finds the items' points on a map. Those that evenly fill a parallelogram, as a lattice does, are
// measured along its sides: at any other angle, the layout would keep a twist.
#include "lib/sort/map.h"

#include "base/parallel.h"
#include "lib/sort/numbers.h"

#include <stdlib.h>

enum { LEVELS = MAP_LEVELS, MIDDLE = LEVELS / 2 };

typedef struct {
    int64_t c[2];
} Point;

static Point point_of(uint32_t packed) {
    return (Point){{map_level(packed, 0), map_level(packed, 1)}};
}

static uint32_t pack_centred(const int16_t *values) {
    return (uint32_t)(values[0] + MIDDLE) << 16 | (uint32_t)(values[1] + MIDDLE);
}

typedef struct {
    Quantiser quantiser;
    uint32_t *points;
} Reading;

static void read_part(void *context, size_t part) {
    const Reading *work = context;
    uint32_t end = quantiser_part_start(&work->quantiser, part + 1);
    for (uint32_t item = quantiser_part_start(&work->quantiser, part); item < end; item++) {
        int16_t values[2];
        quantise(&work->quantiser, part, item, values);
        work->points[work->quantiser.cells[item]] = pack_centred(values);
    }
}

// A cell that has neither value is in the middle.
static bool read_columns(uint32_t *points, const pixsort_array *array, const KeySpec *spec,
                         Error *error) {
    for (size_t i = 0; i < array_cells(array); i++) points[i] = pack_centred((int16_t[2]){0});
    Reading work = {.points = points};
    bool ok = quantiser_make(&work.quantiser, array, NULL, spec, error);
    if (ok && work.quantiser.count) parallel_for(work.quantiser.parts, read_part, &work);
    quantiser_free(&work.quantiser);
    return ok;
}

// The points of the items that may move.
typedef struct {
    uint32_t *points;
    uint32_t *cells, count;
} Cloud;

static Point cloud_point(const Cloud *cloud, uint32_t i) {
    return point_of(cloud->points[cloud->cells[i]]);
}

// A constant column leaves its direction free, and the layout would turn or fall into blocks. A
// guided table has its own main axes to fill it with, and a map has only chance.
static void fill_constant_columns(const Cloud *cloud, MapSource source, const Vectors *vectors) {
    for (int c = 0, own = 0; c < MAP_AXES; c++) {
        uint32_t alike = 1;
        while (alike < cloud->count && cloud_point(cloud, alike).c[c] == cloud_point(cloud, 0).c[c])
            alike++;
        if (alike < cloud->count) continue;
        Random random = random_for(0, c);
        for (uint32_t i = 0; i < cloud->count; i++) {
            Point at = cloud_point(cloud, i);
            at.c[c] = source == MAP_OF_GUIDE
                          ? MIDDLE + vectors->items[(size_t)cloud->cells[i] * vectors->axes + own]
                          : (int64_t)random_below(&random, LEVELS);
            cloud->points[cloud->cells[i]] = (uint32_t)(at.c[0] << 16 | at.c[1]);
        }
        own++;
    }
}

// Twice the area of the triangle, with a sign for the way that it turns.
static int64_t turn_of(Point a, Point b, Point c) {
    return (b.c[0] - a.c[0]) * (c.c[1] - a.c[1]) - (b.c[1] - a.c[1]) * (c.c[0] - a.c[0]);
}

// The points lie between two lines that are parallel to an edge of their hull.
typedef struct {
    Point from, to;
    int64_t width; // as turn_of measures it from that edge
} Strip;

typedef struct {
    uint16_t ends[2][LEVELS]; // at each x, the greatest y from either end, counting from 1
    Point corners[2 * LEVELS];
    Strip strips[2 * LEVELS];
    uint32_t count;
} Hull;

// Andrew's monotone chain. The last corner is the first again, and is not counted.
static void hull_find(Hull *hull, const Cloud *cloud) {
    for (uint32_t i = 0; i < cloud->count; i++) {
        Point at = cloud_point(cloud, i);
        uint16_t *least = &hull->ends[0][at.c[0]], *most = &hull->ends[1][at.c[0]];
        *least = (uint16_t)MAX(*least, LEVELS - at.c[1]);
        *most = (uint16_t)MAX(*most, at.c[1] + 1);
    }
    Point *corners = hull->corners;
    uint32_t count = 0;
    for (int back = 0; back < 2; back++) {
        uint32_t first = count;
        for (int64_t i = 0; i < LEVELS; i++) {
            int64_t x = back ? LEVELS - 1 - i : i, end = hull->ends[back][x];
            if (!end) continue;
            Point next = {{x, back ? end - 1 : LEVELS - end}};
            while (count >= first + 2 && turn_of(corners[count - 2], corners[count - 1], next) <= 0)
                count--;
            corners[count++] = next;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        Strip strip = {corners[i], corners[(i + 1) % count], 0};
        for (uint32_t k = 0; k < count; k++)
            strip.width = MAX(strip.width, turn_of(strip.from, strip.to, corners[k]));
        if (strip.width) hull->strips[hull->count++] = strip;
    }
}

// At right angles to a strip, toward its far side, and as long as its edge.
static Point normal_of(Strip strip) {
    return (Point){{strip.from.c[1] - strip.to.c[1], strip.to.c[0] - strip.from.c[0]}};
}

// Finds the two strips that share the least area. Returns how much of that the hull leaves empty.
static double hull_enclose(const Hull *hull, Strip sides[2]) {
    double least = INFINITY;
    int64_t twice_own = 0;
    for (const Strip *a = hull->strips; a < hull->strips + hull->count; a++) {
        twice_own += turn_of(hull->strips->from, a->from, a->to);
        for (const Strip *b = hull->strips; b < a; b++) {
            int64_t sine = llabs(turn_of((Point){0}, normal_of(*a), normal_of(*b)));
            double area = sine ? (double)(a->width * b->width) / (double)sine : INFINITY;
            if (area < least) least = area, sides[0] = *a, sides[1] = *b;
        }
    }
    return 1 - (double)twice_own / 2 / least;
}

// How far the sides are from the axes, as the greater of their slopes.
static double skew_of(const Strip sides[2]) {
    double most = 0;
    for (int i = 0; i < 2; i++) {
        int64_t x = llabs(normal_of(sides[i]).c[0]), y = llabs(normal_of(sides[i]).c[1]);
        most = MAX(most, (double)MIN(x, y) / (double)MAX(x, y));
    }
    return most;
}

// How far across a strip a point is, in `steps`.
static int64_t across(Strip strip, Point at, int64_t steps) {
    return MIN(MAX(turn_of(strip.from, strip.to, at), 0) * steps / strip.width, steps - 1);
}

// By Pearson's chi-squared, with room for a lattice whose rows do not divide among the bins.
static bool is_even(const Cloud *cloud, const Strip sides[2]) {
    enum { STEPS = 4, BINS = STEPS * STEPS, MOST_SAMPLE = 4096, BY_CHANCE = 40, UNEVEN_SHARE = 16 };
    uint32_t size = MIN(cloud->count, MOST_SAMPLE);
    uint64_t counts[BINS] = {0}, squares = 0;
    for (uint32_t i = 0; i < size; i++) {
        Point at = cloud_point(cloud, sample_item(cloud->count, i, size));
        counts[across(sides[0], at, STEPS) * STEPS + across(sides[1], at, STEPS)]++;
    }
    for (size_t i = 0; i < BINS; i++) squares += counts[i] * counts[i];
    return size >= BINS && squares * BINS / size - size <= BY_CHANCE + size / UNEVEN_SHARE;
}

static double squared_length(Point a) { return (double)(a.c[0] * a.c[0] + a.c[1] * a.c[1]); }

static double squared_width(Strip strip) {
    return (double)(strip.width * strip.width) / squared_length(normal_of(strip));
}

// Whether a plane's second strip should be the one across the grid.
static bool is_crosswise(const Strip sides[2], MapSource source, const Grid *grid) {
    Point a = normal_of(sides[0]), b = normal_of(sides[1]);
    if (source != MAP_OF_PLANE) return llabs(a.c[0] * b.c[1]) < llabs(a.c[1] * b.c[0]);
    return (squared_width(sides[0]) > squared_width(sides[1])) != (grid->width >= grid->height);
}

// A plane that would be stretched or sheared much to fit the grid is smoother if it folds.
static bool suits_grid(const Strip sides[2], const Grid *grid) {
    static const double MOST_STRETCH = 2, LEAST_SINE = 0.75;
    Point a = normal_of(sides[0]), b = normal_of(sides[1]);
    double stretch =
        sqrt(squared_width(sides[0]) / squared_width(sides[1])) * grid->height / grid->width;
    return stretch <= MOST_STRETCH && stretch >= 1 / MOST_STRETCH &&
           (double)llabs(turn_of((Point){0}, a, b)) >=
               LEAST_SINE * sqrt(squared_length(a) * squared_length(b));
}

// Whether so many places are nearly all of its rectangle.
static bool fills_grid(uint32_t places, const Grid *grid) {
    return 8 * places >= 7 * grid_pixels(grid);
}

// Returns whether the points fill a parallelogram, and were measured along it.
static bool straighten(Map *map, const Cloud *cloud, Hull *hull, const Grid *grid) {
    static const double MOST_UNFILLED = 1.0 / 32;
    MapSource source = map->spec.source;
    Strip found[2] = {0};
    hull_find(hull, cloud);
    double unfilled = hull_enclose(hull, found);
    if (!found->width || !is_even(cloud, found)) return false;
    map->is_even = source != MAP_OF_GUIDE && fills_grid(cloud->count, grid);
    // Points at random leave their sides in doubt, by about as much as they leave empty.
    if (unfilled > MOST_UNFILLED || (source != MAP_OF_PLANE && skew_of(found) < 2 * unfilled))
        return false;
    bool crosswise = is_crosswise(found, source, grid);
    const Strip sides[] = {found[crosswise], found[!crosswise]};
    if (source == MAP_OF_PLANE && !suits_grid(sides, grid)) return false;
    for (uint32_t i = 0; i < grid_pixels(grid); i++) {
        Point at = point_of(cloud->points[i]);
        for (int c = 0; c < 2; c++) {
            int64_t level = across(sides[c], at, LEVELS);
            if (normal_of(sides[c]).c[c] < 0) level = LEVELS - 1 - level;
            cloud->points[i] = cloud->points[i] << 16 | (uint32_t)level;
        }
    }
    return true;
}

// Whether the vectors hardly leave the plane of their first two axes.
static bool is_flat(const Vectors *vectors) {
    enum { FLAT = 100 }; // times less variance than along either of those
    return FLAT * vectors_variance_past(vectors, MAP_AXES) <
           MIN(vectors->variances[0], vectors->variances[1]);
}

static Mirror find_upright(const Cloud *cloud, const Grid *grid) {
    int64_t trends[2][2] = {{0}}; // of each coordinate, along x and y
    for (uint32_t i = 0; i < cloud->count; i++) {
        uint32_t place = index_place(grid, cloud->cells[i]);
        for (int c = 0; c < 2; c++) {
            int64_t level = cloud_point(cloud, i).c[c] - MIDDLE;
            trends[c][0] += level * (2 * place_x(place) + 1 - grid->width);
            trends[c][1] += level * (2 * place_y(place) + 1 - grid->height);
        }
    }
    bool turns = grid->width == grid->height && llabs(trends[0][1]) + llabs(trends[1][0]) >
                                                    llabs(trends[0][0]) + llabs(trends[1][1]);
    return (Mirror){turns, {trends[turns][0] < 0, trends[!turns][1] < 0}};
}

static bool find_points(Map *map, Cloud *cloud, const pixsort_array *columns,
                        const Vectors *vectors, const KeySpec *spec, Error *error) {
    const Grid *grid = &spec->grid;
    MapSource source = map->spec.source;
    // Each column fills its side, whatever its units. Under the cosine, only directions are mapped.
    KeySpec own = {.scale = PIXSORT_SCALE_RANGE};
    if (source == MAP_OF_COLUMNS && spec->metric) own = *spec;
    Hull *hull = allocate(1, sizeof *hull, error);
    cloud->points = map->points = allocate(grid_pixels(grid), sizeof *map->points, error);
    bool ok = hull && map->points &&
              (source == MAP_OF_PLANE || read_columns(map->points, columns, &own, error));
    for (size_t i = 0; ok && source == MAP_OF_PLANE && i < grid_pixels(grid); i++)
        map->points[i] = pack_centred(vectors->items + i * vectors->axes);
    if (ok) fill_constant_columns(cloud, source, vectors);
    if (ok && !straighten(map, cloud, hull, grid) && source == MAP_OF_PLANE) {
        free(map->points);
        map->points = NULL;
    }
    if (ok && source == MAP_OF_COLUMNS) map->upright = find_upright(cloud, grid);
    free(hull);
    return ok;
}

bool map_make(Map *map, const pixsort_array *array, const pixsort_array *guide,
              const Vectors *vectors, const Keys *keys, const KeySpec *spec, Error *error) {
    if (map->spec.source == MAP_OF_PLANE &&
        !(is_flat(vectors) && fills_grid(keys->movable, &keys->grid)))
        return true;
    Cloud cloud = {.cells = movable_indices(keys, error), .count = keys->movable};
    bool is_guided = map->spec.source == MAP_OF_GUIDE;
    bool ok =
        cloud.cells && find_points(map, &cloud, is_guided ? guide : array, vectors, spec, error);
    free(cloud.cells);
    return ok || (is_guided && FAIL_AS(error, error->status, "guide: %s", error->message));
}
