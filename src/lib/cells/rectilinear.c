// Scales a shape whose edges are all level or upright, such as a rectangle, an L or a frame. A
// filter would round its corners, and it has no curve in which to hide the pixels to spare. So its
// edges move to whole pixels, and those to spare come off the end of its last row.
#include "base/base.h"
#include "lib/cells/layout.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_BANDS = 32 }; // along an axis; a shape with more has corners enough to be trimmed
enum { EXACT = 1 << 16, NEAR = EXACT + EXACT / 50 }; // one ratio over another
enum { X, Y };

// The bands between a shape's edges. The first and last cuts are its bounds, so the margins lie
// outside them.
typedef struct {
    uint32_t cuts[MOST_BANDS + 1], bands, canvas;
} Axis;

typedef struct {
    Axis axes[2];
    bool filled[MOST_BANDS][MOST_BANDS]; // by row, then column
} Panels;

static uint32_t span(const Axis *axis) { return MAX(axis->cuts[axis->bands] - axis->cuts[0], 1); }

static uint32_t breadth(const Axis *axis, size_t band) {
    return axis->cuts[band + 1] - axis->cuts[band];
}

// Whether the outline runs between two lines, whose pixels are `step` apart. NULL is beyond the
// canvas. The faint step beside an antialiased corner is no edge.
static bool has_edge(const uint8_t *one, const uint8_t *other, size_t length, size_t step) {
    for (size_t i = 0; i < length * step; i += step)
        if (abs((one ? one[i] : 0) - (other ? other[i] : 0)) >= INSIDE) return true;
    return false;
}

// Edges one pixel apart are the stairs of a slope or a curve, unless they are the only two.
static bool find_cuts(const Plane *plane, int along, Axis *axis) {
    const size_t sides[] = {plane->width, plane->height}, steps[] = {1, plane->stride};
    uint32_t count = 0;
    for (size_t i = 0; i <= sides[along]; i++) {
        const uint8_t *before = i ? plane->bytes + (i - 1) * steps[along] : NULL,
                      *after = i < sides[along] ? plane->bytes + i * steps[along] : NULL;
        if (!has_edge(before, after, sides[!along], steps[!along])) continue;
        if (count > MOST_BANDS) return false;
        axis->cuts[count++] = i;
    }
    if (count < 2) return false;
    axis->bands = count - 1;
    axis->canvas = sides[along];
    for (size_t band = 0; axis->bands > 1 && band < axis->bands; band++)
        if (breadth(axis, band) == 1) return false;
    return true;
}

// Whether all of a panel is `filled`, or all is not. Antialiasing may have cost it its corners. It
// adds the pixels that are inside to `inside`.
static bool is_plain(const Plane *plane, const uint32_t xs[2], const uint32_t ys[2], bool filled,
                     size_t *inside) {
    for (size_t y = ys[0]; y < ys[1]; y++)
        for (size_t x = xs[0]; x < xs[1]; x++) {
            bool is_inside = plane->bytes[y * plane->stride + x] >= INSIDE,
                 is_corner = (x == xs[0] || x + 1 == xs[1]) && (y == ys[0] || y + 1 == ys[1]);
            *inside += is_inside;
            if (is_inside != filled && !is_corner) return false;
        }
    return true;
}

static bool find_panels(const Area *area, Panels *panels) {
    const Plane *plane = &area->plane;
    Axis *across = &panels->axes[X], *down = &panels->axes[Y];
    if (!find_cuts(plane, Y, down) || !find_cuts(plane, X, across)) return false;
    size_t inside = 0;
    for (size_t row = 0; row < down->bands; row++)
        for (size_t column = 0; column < across->bands; column++) {
            const uint32_t *xs = across->cuts + column, *ys = down->cuts + row;
            bool filled = panels->filled[row][column] =
                plane->bytes[(ys[0] + ys[1]) / 2 * plane->stride + (xs[0] + xs[1]) / 2] >= INSIDE;
            if (!is_plain(plane, xs, ys, filled, &inside)) return false;
        }
    return inside == area->count;
}

static Axis stretch(const Axis *axis, uint64_t length) {
    Axis stretched = *axis;
    uint64_t own = span(axis), margin = (axis->cuts[0] * length + own / 2) / own;
    for (size_t i = 0; i <= axis->bands; i++)
        stretched.cuts[i] = margin + ((axis->cuts[i] - axis->cuts[0]) * length + own / 2) / own;
    stretched.canvas =
        margin + length + ((axis->canvas - axis->cuts[axis->bands]) * length + own / 2) / own;
    return stretched;
}

static uint64_t count_row(const Panels *panels, const Axis *across, size_t row) {
    uint64_t count = 0;
    for (size_t column = 0; column < across->bands; column++)
        if (panels->filled[row][column]) count += breadth(across, column);
    return count;
}

static uint64_t count_all(const Panels *panels, const Axis axes[2]) {
    uint64_t count = 0;
    for (size_t row = 0; row < axes[Y].bands; row++)
        count += count_row(panels, &axes[X], row) * breadth(&axes[Y], row);
    return count;
}

// Stretches one axis until it just holds `count`, or as far as it may go.
static void stretch_to_hold(const Panels *panels, Axis axes[2], int along, uint32_t most,
                            size_t count) {
    uint32_t low = 1, high = most;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        axes[along] = stretch(&panels->axes[along], middle);
        if (count_all(panels, axes) >= count)
            high = middle;
        else
            low = middle + 1;
    }
    axes[along] = stretch(&panels->axes[along], low);
}

static bool keeps_every_band(const Axis *axis) {
    for (size_t band = 0; band < axis->bands; band++)
        if (!breadth(axis, band)) return false;
    return true;
}

// The less the better, and UINT64_MAX if it will not do. Near proportions that leave nothing to
// spare come first, and then the nearest. A rectangle's nearest will always do. Another shape's
// will not if they are out by more than NEAR and a pixel, as when its strokes are thin.
static uint64_t judge(const Panels *panels, const Axis axes[2], size_t count) {
    uint64_t held = count_all(panels, axes);
    if (held < count || held - count >= count_row(panels, &axes[X], axes[Y].bands - 1) ||
        !keeps_every_band(&axes[X]) || !keeps_every_band(&axes[Y]))
        return UINT64_MAX;
    uint64_t wide = (uint64_t)span(&axes[X]) * span(&panels->axes[Y]),
             tall = (uint64_t)span(&axes[Y]) * span(&panels->axes[X]),
             skew = MAX(wide, tall) * EXACT / MAX(MIN(wide, tall), 1);
    if (skew <= NEAR) return held == count ? skew : skew + NEAR;
    bool is_rectangle = axes[X].bands * axes[Y].bands == 1;
    uint64_t pixel = EXACT / MIN(span(&axes[X]), span(&axes[Y]));
    return is_rectangle || skew <= NEAR + pixel ? skew + NEAR : UINT64_MAX;
}

// Tries each length of the shorter side that may be NEAR, or is next to the true one.
static bool choose_axes(const Panels *panels, size_t count, Axis best[2]) {
    int shorter = span(&panels->axes[X]) < span(&panels->axes[Y]) ? X : Y;
    uint32_t ideal = area_side_for(span(&panels->axes[shorter]), count_all(panels, panels->axes),
                                   count),
             slack = ideal / 100 + 1;
    uint64_t least = UINT64_MAX;
    for (uint32_t side = MAX(ideal - slack, 1); side <= ideal + slack; side++) {
        Axis axes[2];
        axes[shorter] = stretch(&panels->axes[shorter], side);
        stretch_to_hold(panels, axes, !shorter, IMAGE_MAX_SIDE, count);
        stretch_to_hold(panels, axes, shorter, side, count);
        uint64_t cost = judge(panels, axes, count);
        if (cost < least) memcpy(best, axes, sizeof axes);
        least = MIN(least, cost);
    }
    return least != UINT64_MAX;
}

static void draw(const Panels *panels, const Axis axes[2], size_t count, const Plane *plane) {
    for (size_t row = 0; row < axes[Y].bands; row++)
        for (size_t y = axes[Y].cuts[row]; y < axes[Y].cuts[row + 1]; y++)
            for (size_t column = 0; column < axes[X].bands; column++) {
                size_t length =
                    panels->filled[row][column] ? MIN(breadth(&axes[X], column), count) : 0;
                memset(plane->bytes + y * plane->stride + axes[X].cuts[column], UINT8_MAX, length);
                count -= length;
            }
}

bool rectilinear_scale(const Area *area, size_t count, Plane *scaled, Error *error) {
    Panels panels = {0};
    Axis axes[2] = {0};
    Error unheard;
    *scaled = (Plane){0};
    if (!find_panels(area, &panels) || !choose_axes(&panels, count, axes) ||
        !image_check_size(axes[X].canvas, axes[Y].canvas, &unheard))
        return true;
    *scaled = (Plane){allocate(axes[X].canvas, axes[Y].canvas, error), axes[X].canvas,
                      axes[Y].canvas, axes[X].canvas};
    if (scaled->bytes) draw(&panels, axes, count, scaled);
    return scaled->bytes;
}
