// Finds an image's rare colours. The clean finish puts a pixel where its lightness fits, and leaves
// its hue as noise. A hue that is far from all the common ones is too strong for that: it would
// clot into stains, one for each of its shades. gather.c takes such pixels out of the sort.
#include "lib/sort/rare.h"

#include "base/array.h"
#include "base/parallel.h"

#include <stdlib.h>

// Colours are counted in cubes of CIELAB, whatever the sort's space and stress, so that the same
// ones are rare at any size. Distances are in its units.
enum { CUBE = 4, SHADES = 100 / CUBE + 1, HUES = 256 / CUBE, CUBES = SHADES * HUES * HUES };

enum {
    SAMPLES = 1 << 15,
    // A cube is common if one sample in so many lies in it, and one in so many within AROUND cubes.
    OWN_SHARE = 4000,
    COMMON_SHARE = 50,
    AROUND = 3,
    RARE_GAP = 30,   // in hue, from a rare colour to the common one that it would lie in
    FRINGE_GAP = 16, // and from a mixture of the two that goes with it
    // A colour holds together by itself if one sample in so many has a hue within KIN_GAP of it.
    // That is over RARE_GAP, so it hardly matters whether those samples just count as common.
    PATCH_SHARE = 100,
    KIN_GAP = 36,
    STAIN_SHARE = 2500, // less than one sample in so many would make no stain
    LEAST_SAMPLES = 8,  // fewer may be chance
    MOTLEY_SHARE = 25,  // if over one sample in so many is rare, the image just has many colours
    CHUNK = 512,
};

typedef struct {
    int32_t lightness, a, b; // none is negative
    uint32_t count;          // of the samples in it
} Cube;

typedef struct {
    const pixsort_array *array;
    const Keys *keys;
    ColourTables tables;
    uint32_t counts[CUBES];
    Cube cubes[SAMPLES]; // those with samples: the common ones, then the rare ones
    uint32_t common, rare, samples;
    uint8_t kinds[CUBES];                   // the number of its rare colour, from 1
    uint8_t mark_of[MOST_RARE_COLOURS + 1]; // each kind; 0 if it is left alone
    uint8_t *marks;
} Census;

static int32_t cube_number(Coordinates point) {
    int32_t number = 0;
    for (int c = 0; c < 3; c++) {
        int32_t step = (point.c[c] + (c ? 128 * COLOUR_UNIT : 0)) / (CUBE * COLOUR_UNIT);
        number = number * HUES + MIN(MAX(step, 0), (c ? HUES : SHADES) - 1);
    }
    return number;
}

static Cube cube_at(const Census *census, int32_t number) {
    return (Cube){number / HUES / HUES * CUBE, number / HUES % HUES * CUBE, number % HUES * CUBE,
                  census->counts[number]};
}

static int32_t number_of(const Census *census, Rgba colour) {
    Coordinates point;
    colour_convert(&census->tables, &colour, 1, &point);
    return cube_number(point);
}

// Both are squared.
static int32_t hue_gap(Cube p, Cube q) {
    return (p.a - q.a) * (p.a - q.a) + (p.b - q.b) * (p.b - q.b);
}

static int32_t gap(Cube p, Cube q) {
    return hue_gap(p, q) + (p.lightness - q.lightness) * (p.lightness - q.lightness);
}

// How far `p` lies on the way between two hues, times the length of that way.
static int32_t hue_along(Cube from, Cube to, Cube p) {
    return (p.a - from.a) * (to.a - from.a) + (p.b - from.b) * (to.b - from.b);
}

static uint32_t count_around(const Census *census, Cube cube) {
    int32_t l = cube.lightness / CUBE, a = cube.a / CUBE, b = cube.b / CUBE;
    uint32_t count = 0;
    for (int32_t i = MAX(l - AROUND, 0); i <= MIN(l + AROUND, SHADES - 1); i++)
        for (int32_t j = MAX(a - AROUND, 0); j <= MIN(a + AROUND, HUES - 1); j++)
            for (int32_t k = MAX(b - AROUND, 0); k <= MIN(b + AROUND, HUES - 1); k++)
                count += census->counts[(i * HUES + j) * HUES + k];
    return count;
}

static Cube nearest_common(const Census *census, Cube cube) {
    Cube nearest = census->cubes[0];
    for (const Cube *common = census->cubes; common < census->cubes + census->common; common++)
        if (gap(cube, *common) < gap(cube, nearest)) nearest = *common;
    return nearest;
}

static bool take_census(Census *census, Error *error) {
    Item *sample = allocate(SAMPLES, sizeof *sample, error);
    if (!sample) return false;
    census->samples = opacity_sample(census->keys, sample, SAMPLES);
    for (uint32_t i = 0; i < census->samples; i++) {
        Rgba colour;
        array_read(census->array, place_index(&census->keys->grid, sample[i].place), 1, &colour);
        census->counts[number_of(census, colour)]++;
    }
    free(sample);
    return true;
}

static void list_cubes(Census *census) {
    uint32_t rare_samples = 0;
    int32_t darkest = INT32_MAX, lightest = 0;
    for (int32_t i = 0; i < CUBES; i++) {
        Cube cube = cube_at(census, i);
        if (!cube.count || cube.count * OWN_SHARE < census->samples ||
            count_around(census, cube) * COMMON_SHARE < census->samples)
            continue;
        census->cubes[census->common++] = cube;
        darkest = MIN(darkest, cube.lightness);
        lightest = cube.lightness;
    }
    // What is darker or lighter than all of those goes to a border by itself.
    for (int32_t i = 0; i < CUBES; i++) {
        Cube cube = cube_at(census, i);
        if (!cube.count || cube.lightness < darkest || cube.lightness > lightest ||
            hue_gap(cube, nearest_common(census, cube)) < RARE_GAP * RARE_GAP)
            continue;
        census->cubes[census->common + census->rare++] = cube;
        rare_samples += cube.count;
    }
    if (rare_samples * MOTLEY_SHARE > census->samples) census->rare = 0;
}

static void cube_add(Cube *sum, Cube cube) {
    int32_t count = (int32_t)cube.count;
    *sum = (Cube){sum->lightness + count * cube.lightness, sum->a + count * cube.a,
                  sum->b + count * cube.b, sum->count + cube.count};
}

static Cube cube_mean(Cube sum) {
    int32_t count = MAX((int32_t)sum.count, 1);
    return (Cube){sum.lightness / count, sum.a / count, sum.b / count, sum.count};
}

// The mean of the rare samples around the hue that has the most.
static Cube most_plentiful_rare(const Census *census) {
    const Cube *rare = census->cubes + census->common, *end = rare + census->rare;
    Cube most = {0};
    for (const Cube *centre = rare; centre < end; centre++) {
        Cube sum = {0};
        for (const Cube *cube = rare; cube < end; cube++)
            if (hue_gap(*cube, *centre) <= RARE_GAP * RARE_GAP) cube_add(&sum, *cube);
        if (sum.count > most.count) most = sum;
    }
    return cube_mean(most);
}

// The sort joins a colour to its kin of any lightness, and blends it in better than a gathering.
static bool holds_together(const Census *census, Cube rare) {
    uint32_t kin = 0;
    for (int32_t i = 0; i < CUBES; i++)
        if (census->counts[i] && hue_gap(cube_at(census, i), rare) <= KIN_GAP * KIN_GAP)
            kin += census->counts[i];
    return kin * PATCH_SHARE >= census->samples;
}

// Whether some of the guide is more like that colour than like any common one.
static bool is_asked_for(const Census *census, const pixsort_array *guide, Cube rare) {
    uint32_t found = 0;
    size_t step = array_cells(guide) / (SAMPLES / 8) | 1;
    for (size_t i = 0; i < array_cells(guide); i += step) {
        Rgba colour;
        array_read(guide, i, 1, &colour);
        Cube cube = cube_at(census, number_of(census, colour));
        found +=
            colour.a > UINT16_MAX / 2 && gap(cube, rare) < gap(cube, nearest_common(census, cube));
    }
    return found >= LEAST_SAMPLES;
}

// Gives that kind to the rare colour's shades, its purer forms and the mixtures that lie toward it.
// Returns the count of their samples.
static uint32_t claim_cubes(Census *census, Cube rare, uint8_t kind) {
    Cube common = nearest_common(census, rare);
    uint32_t claimed = 0;
    int64_t span = hue_gap(rare, common);
    for (int32_t i = 0; i < CUBES; i++) {
        Cube cube = cube_at(census, i);
        int64_t along = hue_along(common, rare, cube);
        // Within 30 degrees of the way from the common colour, or else near.
        bool is_beyond = along > span && 4 * along * along > 3 * span * hue_gap(cube, common);
        if (census->kinds[i] || !(is_beyond || 4LL * hue_gap(cube, rare) < 3 * span)) continue;
        along -= hue_along(common, rare, nearest_common(census, cube));
        if (along <= 0 || along * along < span * FRINGE_GAP * FRINGE_GAP) continue;
        census->kinds[i] = kind;
        claimed += cube.count;
    }
    return claimed;
}

// Its kin go even if they were not claimed, or the same colour would be found again.
static void strike_off(Census *census, Cube rare) {
    for (Cube *cube = census->cubes + census->common;
         cube < census->cubes + census->common + census->rare; cube++)
        if (hue_gap(*cube, rare) <= KIN_GAP * KIN_GAP ||
            census->kinds[(cube->lightness * HUES * HUES + cube->a * HUES + cube->b) / CUBE])
            cube->count = 0;
}

static void mark_band(void *context, size_t band) {
    const Census *census = context;
    const Grid *grid = &census->keys->grid;
    for (size_t first = band_index(grid, band), end = band_index(grid, band + 1); first < end;
         first += CHUNK) {
        Rgba colours[CHUNK];
        Coordinates points[CHUNK];
        size_t count = MIN(end - first, CHUNK);
        array_read(census->array, first, count, colours);
        colour_convert(&census->tables, colours, count, points);
        for (size_t i = 0; i < count; i++)
            census->marks[first + i] = census->mark_of[census->kinds[cube_number(points[i])]];
    }
}

bool rare_find(RareColours *rare, const Keys *keys, const pixsort_array *array,
               const pixsort_array *guide, Error *error) {
    *rare = (RareColours){0};
    Census *census = allocate(1, sizeof *census, error);
    if (!census) return false;
    census->array = array;
    census->keys = keys;
    colour_tables_fill(&census->tables, PIXSORT_SPACE_LAB);
    bool ok = take_census(census, error);
    if (ok) list_cubes(census);
    for (int kind = 1; ok && kind <= MOST_RARE_COLOURS; kind++) {
        Cube colour = most_plentiful_rare(census);
        if (colour.count < MAX(LEAST_SAMPLES, census->samples / STAIN_SHARE)) break;
        uint32_t claimed = claim_cubes(census, colour, (uint8_t)kind);
        strike_off(census, colour);
        if (claimed >= LEAST_SAMPLES && !holds_together(census, colour) &&
            !(guide && is_asked_for(census, guide, colour)))
            census->mark_of[kind] = (uint8_t)++rare->count;
    }
    if (rare->count) {
        census->marks = rare->marks = allocate(array_cells(array), 1, error);
        ok = rare->marks != NULL;
        if (ok) parallel_for(band_count(&keys->grid), mark_band, census);
    }
    free(census);
    return ok;
}
