// The sort against a plain definition, which has exact fractions for keys and sorts by insertion.
#include "trail.h"

#include "base/maths.h"

enum {
    MAX_PIXELS = 8192,
    MAX_SIDE = 3000,
    MAX_RANKED = 300,
    THOUSAND = 1000,
    KEYS = PIXSORT_KEY_CHROMA + 1
};

typedef struct {
    int64_t over, under;
} Fraction;

typedef struct {
    pixsort_array array, key_picture;
    SortOptions options;
    Streaks streaks;
    int64_t top, darkest, lightest; // the last two in thousandths
    int64_t step;                   // of an edge, in 255ths
    uint16_t wide[4 * MAX_PIXELS], depths[MAX_PIXELS];
    uint8_t narrow[4 * MAX_PIXELS], movable[MAX_PIXELS], map[MAX_PIXELS], loose[MAX_PIXELS];
    uint32_t origins[MAX_PIXELS], draws[MAX_PIXELS];
} Scene;

static Scene scene;

static int64_t sample(uint32_t place, uint32_t channel) {
    uint32_t channels = scene.array.channels;
    if (channel == 3) return channels % 2 ? scene.top : scene.wide[(place + 1) * channels - 1];
    return scene.wide[place * channels + (channels < 3 ? 0 : channel)];
}

static Fraction key_at(uint32_t place, pixsort_key key) {
    int64_t r = sample(place, 0), g = sample(place, 1), b = sample(place, 2);
    int64_t max = MAX(r, MAX(g, b)), min = MIN(r, MIN(g, b)), chroma = max - min;
    if (key == PIXSORT_KEY_LIGHTNESS) return (Fraction){max + min, 2 * scene.top};
    if (key == PIXSORT_KEY_INTENSITY) return (Fraction){r + g + b, 3 * scene.top};
    if (key == PIXSORT_KEY_MINIMUM) return (Fraction){min, scene.top};
    if (key == PIXSORT_KEY_VALUE) return (Fraction){max, scene.top};
    if (key == PIXSORT_KEY_CHROMA) return (Fraction){chroma, scene.top};
    if (key == PIXSORT_KEY_LUMA) return (Fraction){luma_times_256(r, g, b), 256 * scene.top};
    if (key >= PIXSORT_KEY_RED) return (Fraction){sample(place, key - PIXSORT_KEY_RED), scene.top};
    if (!chroma) return (Fraction){0, 1};
    Fraction exact = {chroma, scene.top - llabs(max + min - scene.top)};
    if (key == PIXSORT_KEY_HUE) {
        int64_t sixths = b == max ? 4 * chroma + r - g : g == max ? 2 * chroma + b - r : g - b;
        exact = (Fraction){(sixths + 6 * chroma) % (6 * chroma), 6 * chroma};
    }
    // At 16 bits, hues and saturations within a millionth or so are equal.
    int64_t unit = key == PIXSORT_KEY_HUE ? 6 << 18 : 1 << 20;
    return scene.top == UINT8_MAX ? exact : (Fraction){exact.over * unit / exact.under, unit};
}

// Luma goes by half levels, where white has this level.
static Fraction rounded_key_at(uint32_t place, pixsort_key key, int64_t white) {
    Fraction exact = key_at(place, key);
    return key == PIXSORT_KEY_LUMA ? (Fraction){exact.over * 2 * white / exact.under, 2 * white}
                                   : exact;
}

static Fraction order_at(uint32_t place) {
    return scene.streaks.key_picture ? (Fraction){scene.depths[place], 1}
                                     : rounded_key_at(place, scene.streaks.key, scene.top);
}

static bool goes_before(uint32_t one, uint32_t other) {
    Fraction a = order_at(one), b = order_at(other);
    return scene.options.reverse ? a.over * b.under > b.over * a.under
                                 : a.over * b.under < b.over * a.under;
}

static Fraction tested_at(uint32_t place) {
    return rounded_key_at(place, scene.streaks.threshold_key, UINT16_MAX);
}

static bool lacks_key(uint32_t place) {
    Fraction chroma = key_at(place, PIXSORT_KEY_CHROMA);
    return scene.streaks.threshold_key == PIXSORT_KEY_HUE &&
           chroma.over * (UINT16_MAX / scene.top) < UINT16_MAX / 10;
}

// The share of the visible pixels that have a lower key, and half that of those with the same.
static Fraction rank_at(uint32_t place) {
    Fraction rank = {0}, own = tested_at(place);
    for (uint32_t i = 0; i < scene.array.width * scene.array.height; i++) {
        if (!sample(i, 3) || lacks_key(i)) continue;
        Fraction other = tested_at(i);
        int64_t lead = own.over * other.under - other.over * own.under;
        rank = (Fraction){rank.over + (lead > 0) + (lead >= 0), rank.under + 2};
    }
    return rank;
}

static bool is_within(uint32_t place) {
    if (!scene.darkest && scene.lightest == THOUSAND) return true;
    if (lacks_key(place)) return false;
    Fraction key = scene.streaks.by_rank ? rank_at(place) : tested_at(place);
    bool above = key.over * THOUSAND >= scene.darkest * key.under;
    bool below = key.over * THOUSAND <= scene.lightest * key.under;
    return scene.darkest > scene.lightest ? above || below : above && below;
}

static bool is_loose(uint32_t place) {
    int64_t alpha = sample(place, 3);
    return (scene.options.translucent == PIXSORT_TRANSLUCENT_MOVE ? alpha > 0
                                                                  : alpha == scene.top) &&
           (!scene.array.movable || scene.movable[place]) && is_within(place);
}

// In a byte, as the high byte of its 16 bits.
static int64_t level_at(uint32_t place) {
    if (scene.streaks.break_map) return scene.map[place];
    return key_at(place, PIXSORT_KEY_LIGHTNESS).over * (UINT16_MAX / scene.top) / 2 / 256;
}

static bool continues(uint32_t before, uint32_t place) {
    uint32_t gap = scene.array.width * scene.array.height;
    if (before == gap || place == gap || !scene.loose[before] || !scene.loose[place]) return false;
    if (scene.step) return llabs(level_at(before) - level_at(place)) < scene.step;
    return !scene.streaks.break_map || (scene.map[before] < 128) == (scene.map[place] < 128);
}

// Where the piece that begins at `first` ends: with its segment, if that is near enough, or else at
// the place within reach that draws the least.
static uint32_t piece_end(const uint32_t *places, uint32_t count, uint32_t start, uint32_t first) {
    for (uint32_t i = first + 1, cut = i;; i++) {
        uint32_t place = places[(start + i) % count];
        if (i == count || !continues(places[(start + i - 1) % count], place)) return i;
        if (scene.draws[place] < scene.draws[places[(start + cut) % count]]) cut = i;
        if (i - first == scene.streaks.max_length) return cut;
    }
}

// Goes once along a path from `start`, and slides each pixel back through its piece.
static void sort_path(const uint32_t *places, uint32_t count, uint32_t start) {
    for (uint32_t i = 0, first = 0, end = 0; i < count; i++) {
        if (i == end) end = piece_end(places, count, start, first = i);
        for (uint32_t j = i; j > first; j--) {
            uint32_t *here = scene.origins + places[(start + j) % count], moving = *here;
            uint32_t *back = scene.origins + places[(start + j - 1) % count];
            if (!goes_before(moving, *back)) break;
            *here = *back;
            *back = moving;
        }
    }
}

// Few values make ties, and land on the thresholds: 51 is a fifth of 255.
static void draw_samples(Random *random, uint32_t count) {
    uint32_t style = random_below(random, 3), top = (uint32_t)scene.top;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = style == 0   ? random_below(random, 6) * (top / 5)
                         : style == 1 ? top / 2 + random_below(random, 40)
                                      : random_below(random, top + 1);
        bool alpha = scene.array.channels % 2 == 0 && (i + 1) % scene.array.channels == 0;
        if (alpha) value = random_below(random, 30) ? top : value * random_below(random, 2);
        scene.narrow[i] = (uint8_t)(scene.wide[i] = (uint16_t)value);
    }
}

static void draw_scene(Random *random, uint32_t width, uint32_t height) {
    static const int64_t limits[][2] = {{0, 1000}, {0, 1000},   {250, 800}, {200, 600}, {400, 400},
                                        {1, 999},  {502, 1000}, {800, 200}, {950, 50},  {1000, 0}};
    const int64_t *limit = limits[random_below(random, COUNT_OF(limits))];
    bool wide = random_below(random, 2);
    scene.top = wide ? UINT16_MAX : UINT8_MAX;
    scene.darkest = limit[0];
    scene.lightest = limit[1];
    scene.step = random_below(random, 5) ? 0 : 1 + random_below(random, 255);
    scene.array = (pixsort_array){.samples = wide ? (void *)scene.wide : (void *)scene.narrow,
                                  .width = width,
                                  .height = height,
                                  .sample_type = wide ? PIXSORT_U16 : PIXSORT_U8};
    scene.array.channels = 1 + random_below(random, 4);
    if (!random_below(random, 4)) scene.array.movable = scene.movable;
    scene.streaks = (Streaks){.darkest = (double)limit[0] / THOUSAND,
                              .lightest = (double)limit[1] / THOUSAND,
                              .break_edges = (double)scene.step / 255};
    scene.streaks.key = random_below(random, 3) ? random_below(random, KEYS) : PIXSORT_KEY_LUMA;
    if (random_below(random, 2)) scene.streaks.threshold_key = random_below(random, KEYS);
    scene.streaks.by_rank = width * height < MAX_RANKED && random_below(random, 2);
    scene.key_picture = (pixsort_array){.samples = scene.depths,
                                        .width = width,
                                        .height = height,
                                        .sample_type = PIXSORT_U16,
                                        .channels = 1};
    if (scene.streaks.key == PIXSORT_KEY_LUMA && !random_below(random, 4))
        scene.streaks.key_picture = &scene.key_picture;
    if (!random_below(random, 5)) scene.streaks.break_map = scene.map;
    if (!random_below(random, 5)) scene.streaks.max_length = 1 + random_below(random, 40);
    scene.options = (SortOptions){.streaks = &scene.streaks, .reverse = random_below(random, 2)};
    scene.options.translucent = PIXSORT_TRANSLUCENT_KEEP + random_below(random, 2);
    draw_samples(random, width * height * scene.array.channels);
    for (uint32_t i = 0; i < width * height; i++) {
        scene.movable[i] = (uint8_t)random_below(random, 30);
        scene.map[i] = (uint8_t)(random_below(random, 8) ? 127 : 126 + random_below(random, 130));
        scene.depths[i] = (uint16_t)(4000 + random_below(random, 300));
        scene.origins[i] = i;
    }
    for (uint32_t i = 0; i < width * height; i++) scene.loose[i] = is_loose(i);
}

// test_steadiness.c vouches for the labels.
static void draw_cuts(void) {
    Error error;
    Paths paths;
    SUCCEED(paths_make(&paths, &scene.array, &scene.options, &error));
    for (uint32_t place = 0, label; place < path_gap(&paths); place++) {
        paths.kind->label(&paths, &place, 1, &label);
        scene.draws[place] = chance_at(random_for(scene.options.seed, FOR_CUTS), label);
    }
    paths_free(&paths);
}

static void check_movable(uint32_t round) {
    Error error;
    uint8_t movable[MAX_PIXELS];
    memset(movable, 1, sizeof movable);
    SUCCEED(streak_narrow_movable(&scene.array, &scene.streaks, movable, &error));
    for (uint32_t i = 0; i < scene.array.width * scene.array.height; i++)
        CHECK(!sample(i, 3) || movable[i] == (scene.streaks.max_length != 1 && is_within(i)),
              "round %u: pixel %u is marked %u", round, i, movable[i]);
}

static void compare(uint32_t round) {
    check_movable(round);
    uint32_t *origins = streaked(&scene.array, &scene.options);
    for (uint32_t i = 0; i < scene.array.width * scene.array.height; i++)
        CHECK(origins[i] == scene.origins[i], "round %u: pixel %u came from %u, not %u", round, i,
              origins[i], scene.origins[i]);
    free(origins);
}

static void draw_any_size(Random *random, uint32_t round) {
    uint32_t one = 1 + random_below(random, round % 5 ? 50 : round % 100 ? 600 : MAX_SIDE);
    uint32_t other = round % 5 ? 1 + random_below(random, 30) : 1;
    bool flat = random_below(random, 2);
    draw_scene(random, flat ? one : other, flat ? other : one);
}

TEST(rows_columns_and_diagonals_match) {
    static const int32_t steps[][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                       {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
    Random random = {1};
    for (uint32_t round = 0; round < 1500; round++) {
        draw_any_size(&random, round);
        uint32_t turn = random_below(&random, 8), width = scene.array.width;
        uint32_t height = scene.array.height, dx = steps[turn][0], dy = steps[turn][1];
        scene.options.angle = 45.0 * turn - (round % 3 ? 0 : 360);
        if (scene.streaks.max_length) draw_cuts();
        for (uint32_t i = 0; i < width * height; i++) {
            uint32_t x = i % width, y = i / width, places[MAX_SIDE], count = 0;
            if (x - dx < width && y - dy < height) continue;
            for (; x < width && y < height; x += dx, y += dy) places[count++] = y * width + x;
            sort_path(places, count, 0);
        }
        compare(round);
    }
}

// test_paths.c vouches for the paths themselves.
TEST(other_paths_match) {
    Random random = {2};
    for (uint32_t round = 0; round < 800; round++) {
        draw_any_size(&random, round);
        pixsort_paths kind = scene.streaks.paths = random_below(&random, 4);
        if (kind == PIXSORT_PATHS_LINES) scene.options.angle = random_below(&random, 3600) / 10.0;
        scene.streaks.centre_x = random_below(&random, 15) / 10.0 - 0.2;
        if (kind >= PIXSORT_PATHS_RAYS) { // the trail knows of no breaks
            scene.streaks.break_edges = (double)(scene.step = 0);
            scene.streaks.break_map = NULL;
        }
        // With the centre on the top row, each ring has a gap at which to be opened.
        scene.streaks.centre_y = kind == PIXSORT_PATHS_CIRCLES ? 0 : 0.4;
        if (scene.streaks.max_length) draw_cuts();
        Trail trail;
        trail_walk(&trail, &scene.array, &scene.options, scene.loose, !scene.streaks.max_length);
        for (const Route *route = trail.routes; route < trail.routes + trail.route_count; route++) {
            const uint32_t *places = trail.places + route->first;
            uint32_t start = 0;
            while (route->closed && places[start] != path_gap(&trail.paths)) start++;
            sort_path(places, route->count, start);
        }
        trail_free(&trail);
        compare(round);
    }
}

int main(void) { return run_listed(NULL, NULL); }
