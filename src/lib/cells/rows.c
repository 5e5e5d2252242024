#include "base/base.h"
#include "lib/cells/layout.h"

static size_t count_cells(const Seats *seats) { return (size_t)seats->width * seats->height; }

static bool make_room(uint64_t width, uint64_t height, Seats *seats, Error *error) {
    *seats = (Seats){NULL, width, height};
    if (height > PIXSORT_MAX_SIDE || width * height > PIXSORT_MAX_ITEMS)
        return FAIL(error,
                    "a grid of %ux%u is past the limit of %u cells and %u a side; choose another "
                    "--columns or --shape",
                    seats->width, seats->height, PIXSORT_MAX_ITEMS, PIXSORT_MAX_SIDE);
    return (seats->items = allocate(count_cells(seats), sizeof *seats->items, error));
}

bool seats_in_rows(size_t count, uint32_t columns, Seats *seats, Error *error) {
    size_t width = columns ? columns : image_square_width(count);
    if (!make_room(width, divide_up(count, width), seats, error)) return false;
    for (size_t i = 0; i < count_cells(seats); i++) seats->items[i] = i < count ? i : PIXSORT_EMPTY;
    return true;
}

bool seats_in_shape(size_t count, const Image *shape, Seats *seats, Error *error) {
    Area area = {0};
    bool ok = area_find(shape, &area, error) && area_check(&area, error) &&
              (area.count == count || area_scale_to(&area, count, error)) &&
              make_room(area.plane.width, area.plane.height, seats, error);
    for (uint32_t i = 0, next = 0; ok && i < count_cells(seats); i++)
        seats->items[i] = area.plane.bytes[i] >= area.least ? next++ : PIXSORT_EMPTY;
    area_free(&area);
    return ok;
}

bool seats_permute(const Seats *seats, const uint32_t *origins, Seats *moved, Error *error) {
    if (!make_room(seats->width, seats->height, moved, error)) return false;
    for (size_t i = 0; i < count_cells(seats); i++) moved->items[i] = seats->items[origins[i]];
    return true;
}
