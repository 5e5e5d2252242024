// Gathers each rare colour into a glow in one corner, before the passes. To those it is a hole:
// as a neighbour it would print the outlines of their windows on the ground.
#include "lib/sort/rare.h"

#include <stdlib.h>

enum { CORNERS = 4 };

static int by_key(const void *a, const void *b) {
    const Item *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    return (first->place > second->place) - (first->place < second->place);
}

// The movable places that lie farthest along each diagonal.
static void find_corners(const Keys *keys, uint32_t corners[CORNERS]) {
    const Grid *grid = &keys->grid;
    int32_t farthest[CORNERS] = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN};
    for (int32_t y = 0; y < grid->height; y++) {
        const uint32_t *row = keys->keys + grid_cell(grid, 0, y);
        int32_t ends[] = {0, grid->width - 1};
        while (ends[0] < grid->width && !(row[ends[0]] & KEY_MOVABLE)) ends[0]++;
        if (ends[0] == grid->width) continue;
        while (!(row[ends[1]] & KEY_MOVABLE)) ends[1]--;
        for (int i = 0; i < CORNERS; i++) {
            int32_t x = ends[i % 2], along = (i % 2 ? x : -x) + (i / 2 ? y : -y);
            if (along > farthest[i]) farthest[i] = along, corners[i] = place_at(x, y);
        }
    }
}

// In sixteenths of a pixel.
static uint32_t distance_between(uint32_t a, uint32_t b) {
    int64_t x = place_x(a) - place_x(b), y = place_y(a) - place_y(b);
    return integer_sqrt((uint64_t)(256 * (x * x + y * y)));
}

// A hard rim would look stuck on, so places count as farther off by an even dither. Its multipliers
// are those of the R2 sequence.
static uint32_t sprayed(uint32_t distance, uint32_t place) {
    uint64_t dither = ((uint32_t)place_x(place) * 49472 + (uint32_t)place_y(place) * 37345) % 65536;
    return distance + (uint32_t)(distance * dither * dither >> 32);
}

// The `count` movable places around a corner, from the innermost, for the caller to free.
static Item *places_around(const Keys *keys, uint32_t corner, uint32_t count, Error *error) {
    const Grid *grid = &keys->grid;
    for (int32_t radius = (int32_t)integer_sqrt(count) * 3 / 2 + 1;; radius += radius / 4 + 1) {
        int32_t left = MAX(place_x(corner) - radius, 0), top = MAX(place_y(corner) - radius, 0);
        int32_t right = MIN(place_x(corner) + radius + 1, grid->width);
        int32_t bottom = MIN(place_y(corner) + radius + 1, grid->height);
        Item *places =
            allocate((size_t)(right - left) * (size_t)(bottom - top), sizeof *places, error);
        if (!places) return NULL;
        uint32_t found = 0;
        for (int32_t y = top; y < bottom; y++) {
            for (int32_t x = left; x < right; x++) {
                uint32_t place = place_at(x, y);
                if (!(keys->keys[grid_cell(grid, x, y)] & KEY_MOVABLE)) continue;
                places[found] = (Item){sprayed(distance_between(place, corner), place), place};
                found += places[found].key <= 16 * (uint32_t)radius;
            }
        }
        if (found >= count) {
            qsort(places, found, sizeof *places, by_key);
            for (uint32_t i = 0; i < count; i++)
                places[i].key = distance_between(places[i].place, corner);
            qsort(places, count, sizeof *places, by_key);
            return places;
        }
        free(places);
    }
}

typedef struct {
    Gathering *gathering;
    Keys *keys;
    Outlook outlook;
    pixsort_space space;
    uint32_t corners[CORNERS], free_corners;
} Work;

// The mean of some of the items' keys, or else of the outlook at their places.
static uint32_t mean_of(const Item *items, uint32_t count, const Outlook *outlook,
                        const Grid *image) {
    enum { SAMPLES = 4096 };
    uint32_t level = outlook ? outlook->level : 0;
    Grid grid = grid_halved(image, level);
    Mean mean = {0};
    for (uint32_t i = 0; i < count; i += count / SAMPLES + 1) {
        size_t cell =
            grid_cell(&grid, place_x(items[i].place) >> level, place_y(items[i].place) >> level);
        mean_add(&mean, outlook ? outlook->plane[cell] : items[i].key);
    }
    return mean_key(&mean);
}

typedef struct {
    uint32_t corner; // of the free ones
    Item *places;
    uint64_t cost;
    bool falls; // its lightness, outward
} Site;

// A colour glows on a dark ground, and looks like dirt on a light one, so hue only breaks a tie.
// Its lightness goes outward toward the ground's.
static void judge_site(const Work *work, Site *site, uint32_t count, uint32_t colour) {
    uint32_t ground = mean_of(site->places, count, &work->outlook, &work->keys->grid);
    site->cost = keys_squared_distance(ground, colour) + 8 * key_lightness(ground, work->space);
    site->falls = key_lightness(colour, work->space) > key_lightness(ground, work->space);
}

// Whether or not this succeeds, the caller frees its places.
static bool choose_site(const Work *work, Site *best, uint32_t count, uint32_t colour,
                        Error *error) {
    *best = (Site){.cost = UINT64_MAX};
    for (uint32_t i = 0; i < work->free_corners; i++) {
        Site site = {i, .places = places_around(work->keys, work->corners[i], count, error)};
        if (!site.places) return false;
        judge_site(work, &site, count, colour);
        free(site.cost < best->cost ? best->places : site.places);
        if (site.cost < best->cost) *best = site;
    }
    return true;
}

// Lists the movable pixels of that kind, unless `pixels` is NULL, and counts them.
static uint32_t list_kind(const Work *work, uint8_t kind, Item *pixels) {
    const Grid *grid = &work->keys->grid;
    const uint8_t *marks = work->gathering->rare.marks;
    uint32_t count = 0;
    for (uint32_t i = 0, end = grid_pixels(grid); i < end; i++) {
        if (marks[i] != kind) continue;
        uint32_t key = work->keys->keys[index_cell(grid, i)];
        if (!(key & KEY_MOVABLE)) continue;
        if (pixels) pixels[count] = (Item){key, index_place(grid, i)};
        count++;
    }
    return count;
}

// The pixels that are in the way take the places that the rare ones leave. Afterwards `places` has
// the keys of the rare ones.
static void move_pixels(const Work *work, uint8_t kind, Item *pixels, Item *places,
                        uint32_t count) {
    const Grid *grid = &work->keys->grid;
    uint32_t *keys = work->keys->keys, *sources = work->gathering->sources;
    uint8_t *marks = work->gathering->rare.marks;
    for (uint32_t i = 0; i < count; i++) {
        places[i].key = keys[place_cell(grid, pixels[i].place)] | KEY_MOVABLE;
        pixels[i].key = sources[place_index(grid, pixels[i].place)];
        keys[place_cell(grid, places[i].place)] &= ~KEY_MOVABLE;
    }
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t index = place_index(grid, places[i].place), *key = keys + index_cell(grid, index);
        if (marks[index] != kind) {
            while (!(keys[place_cell(grid, pixels[next].place)] & KEY_MOVABLE)) next++;
            uint32_t left = place_index(grid, pixels[next++].place);
            keys[index_cell(grid, left)] = *key | KEY_MOVABLE;
            sources[left] = sources[index];
            marks[left] = marks[index];
        }
        *key = grid->border_key;
        sources[index] = pixels[i].key;
        marks[index] = kind;
    }
    work->keys->movable -= count;
}

// By lightness, and then by the other channels, so that the same colours always lie alike.
static uint32_t shade_of(uint32_t key, pixsort_space space) {
    return key_lightness(key, space) / 256 << 20 | key_channel(key, 1) << 10 | key_channel(key, 2);
}

static bool gather_kind(Work *work, uint8_t kind, Error *error) {
    uint32_t count = list_kind(work, kind, NULL);
    if (!count) return true;
    Item *pixels = allocate(count, sizeof *pixels, error);
    if (!pixels) return false;
    list_kind(work, kind, pixels);
    Site site;
    bool ok =
        choose_site(work, &site, count, mean_of(pixels, count, NULL, &work->keys->grid), error);
    work->gathering->glows[kind - 1] = (Glow){site.places, ok ? count : 0};
    if (ok) {
        for (uint32_t i = 0; i < count; i++)
            pixels[i].key = shade_of(pixels[i].key, work->space) ^ (site.falls ? UINT32_MAX : 0);
        qsort(pixels, count, sizeof *pixels, by_key);
        move_pixels(work, kind, pixels, site.places, count);
        work->corners[site.corner] = work->corners[--work->free_corners];
    }
    free(pixels);
    return ok;
}

bool rare_gather(Gathering *gathering, Keys *keys, Outlook outlook, pixsort_space space,
                 Error *error) {
    gathering->sources = allocate(grid_pixels(&keys->grid), sizeof(uint32_t), error);
    if (!gathering->sources) return false;
    origins_reset(&keys->grid, gathering->sources);
    Work work = {gathering, keys, outlook, space, .free_corners = CORNERS};
    find_corners(keys, work.corners);
    for (uint32_t kind = 1; kind <= gathering->rare.count; kind++)
        if (!gather_kind(&work, (uint8_t)kind, error)) return false;
    return true;
}

void rare_release(Gathering *gathering, Keys *keys) {
    for (; gathering->rare.count; gathering->rare.count--) {
        const Glow *glow = &gathering->glows[gathering->rare.count - 1];
        for (uint32_t i = 0; i < glow->count; i++)
            keys->keys[place_cell(&keys->grid, glow->pixels[i].place)] = glow->pixels[i].key;
        keys->movable += glow->count;
    }
}

void gathering_free(Gathering *gathering) {
    for (size_t i = 0; i < COUNT_OF(gathering->glows); i++) free(gathering->glows[i].pixels);
    free(gathering->rare.marks);
    free(gathering->sources);
}
