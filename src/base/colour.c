#include "base/colour.h"

#include "base/maths.h"

// Linear light has 24 bits after the point; roots and matrix entries have 20.
enum { LIGHT_BITS = 24, ROOT_BITS = 20, STEP_BITS = 12 };
#define ENTRY(value) ((int32_t)((value) * (1 << ROOT_BITS))) // exact: a power of two

// Linear sRGB to XYZ over the D65 white, and to Björn Ottosson's LMS. Each row adds up to one.
static const int32_t TO_XYZ[3][3] = {{ENTRY(0.433953), ENTRY(0.376219), ENTRY(0.189828)},
                                     {ENTRY(0.212671), ENTRY(0.715160), ENTRY(0.072169)},
                                     {ENTRY(0.017758), ENTRY(0.109477), ENTRY(0.872765)}};
static const int32_t TO_LMS[3][3] = {{ENTRY(0.4122215), ENTRY(0.5363325), ENTRY(0.0514460)},
                                     {ENTRY(0.2119035), ENTRY(0.6806995), ENTRY(0.1073970)},
                                     {ENTRY(0.0883025), ENTRY(0.2817188), ENTRY(0.6299787)}};
static const int32_t TO_OKLAB[3][3] = {{ENTRY(0.2104543), ENTRY(0.7936178), ENTRY(-0.0040720)},
                                       {ENTRY(1.9779985), ENTRY(-2.4285922), ENTRY(0.4505937)},
                                       {ENTRY(0.0259040), ENTRY(0.7827718), ENTRY(-0.8086758)}};

// Coordinates for each 8-bit step. The colour axes are Lab's at middle grey. Lightness is Rec.
// 601's luma at 1.3 times Lab's scale: more would buy contrast with purple shadows and green skies.
static const int32_t TO_OPPONENT[3][3] = {{156, 306, 60}, {413, -614, 201}, {153, 425, -578}};

// v / 12.92 near black, else ((v + 0.055) / 1.055)^2.4.
static int32_t linear_light(uint32_t value) {
    if (value <= 10) return (int32_t)(((uint64_t)value << LIGHT_BITS) * 10 / 32946);
    int64_t log = fixed_log2(value * 1000 + 14025) - fixed_log2(269025);
    return (int32_t)fixed_exp2(LIGHT_BITS * LOG_ONE + log * 12 / 5);
}

void colour_tables_fill(ColourTables *tables, pixsort_space space) {
    tables->space = space;
    tables->is_opponent = false;
    if (space == PIXSORT_SPACE_RGB) return;
    for (uint32_t value = 0; value <= 256; value++) tables->linear[value] = linear_light(value);
    for (uint64_t step = 0; step < CUBE_ROOT_STEPS + 2; step++) {
        // Below (6/29)³, Lab's curve is the line 841 t / 108 + 4 / 29.
        bool straight = space == PIXSORT_SPACE_LAB && step * 24389 < 216ULL * CUBE_ROOT_STEPS;
        uint64_t root = straight
                            ? (step << (ROOT_BITS - STEP_BITS)) * 841 / 108 + (4U << ROOT_BITS) / 29
                            : integer_cbrt(step << (3 * ROOT_BITS - STEP_BITS));
        tables->roots[step] = (int32_t)root;
    }
}

void colour_tables_fill_mixing(ColourTables *tables, pixsort_space space) {
    colour_tables_fill(tables, PIXSORT_SPACE_RGB);
    tables->is_opponent = space != PIXSORT_SPACE_RGB;
}

static inline int64_t light_of(const ColourTables *tables, uint32_t sample) {
    if (sample >> 8 == sample % 256) return tables->linear[sample >> 8]; // it has only 8 bits
    const int32_t *low = tables->linear + sample / 257;
    return low[0] + (low[1] - low[0]) * (int32_t)(sample % 257) / 257;
}

static inline int64_t dot(const int32_t row[3], const int64_t values[3]) {
    return row[0] * values[0] + row[1] * values[1] + row[2] * values[2];
}

static inline int32_t root_of(const ColourTables *tables, bool is_lab, uint32_t light) {
    // A true cube root is too steep near zero to interpolate, so scale by 8³ and back by 8.
    int shift = !is_lab && light < 1U << (LIGHT_BITS - 9) ? 3 : 0;
    light <<= 3 * shift;
    const int32_t *low = tables->roots + (light >> (LIGHT_BITS - STEP_BITS));
    int32_t part = (int32_t)(light % (1U << (LIGHT_BITS - STEP_BITS)));
    return (low[0] + ((low[1] - low[0]) * part >> (LIGHT_BITS - STEP_BITS))) >> shift;
}

// Each step has a loop of its own, in which the work on many colours overlaps.
static inline void convert(const ColourTables *tables, bool is_lab, const Rgba *colours,
                           size_t count, Coordinates *to) {
    const int32_t(*matrix)[3] = is_lab ? TO_XYZ : TO_LMS;
    const int32_t root_unit = (1 << ROOT_BITS) / COLOUR_UNIT;
    for (size_t i = 0; i < count; i++) {
        int64_t light[3] = {light_of(tables, colours[i].r), light_of(tables, colours[i].g),
                            light_of(tables, colours[i].b)};
        for (int c = 0; c < 3; c++) to[i].c[c] = (int32_t)(dot(matrix[c], light) >> ROOT_BITS);
    }
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < 3; c++) to[i].c[c] = root_of(tables, is_lab, (uint32_t)to[i].c[c]);
    for (size_t i = 0; is_lab && i < count; i++) {
        const int32_t *f = to[i].c;
        to[i] = (Coordinates){{116 * f[1] / root_unit - 16 * COLOUR_UNIT,
                               500 * (f[0] - f[1]) / root_unit, 200 * (f[1] - f[2]) / root_unit}};
    }
    for (size_t i = 0; !is_lab && i < count; i++) {
        int64_t f[3] = {to[i].c[0], to[i].c[1], to[i].c[2]};
        for (int c = 0; c < 3; c++)
            to[i].c[c] = (int32_t)(100 * dot(TO_OKLAB[c], f) / (root_unit << ROOT_BITS));
    }
}

void colour_convert(const ColourTables *tables, const Rgba *colours, size_t count,
                    Coordinates *to) {
    if (tables->is_opponent) {
        for (size_t i = 0; i < count; i++) {
            int64_t samples[3] = {colours[i].r, colours[i].g, colours[i].b};
            for (int c = 0; c < 3; c++) to[i].c[c] = (int32_t)dot(TO_OPPONENT[c], samples) / 257;
        }
        return;
    }
    if (tables->space == PIXSORT_SPACE_LAB) {
        convert(tables, true, colours, count, to);
        return;
    }
    if (tables->space == PIXSORT_SPACE_OKLAB) {
        convert(tables, false, colours, count, to);
        return;
    }
    for (size_t i = 0; i < count; i++)
        to[i] = (Coordinates){{colours[i].r * COLOUR_UNIT / 257, colours[i].g * COLOUR_UNIT / 257,
                               colours[i].b * COLOUR_UNIT / 257}};
}

void colour_stress_lightness(pixsort_space space, int32_t sixteenths, Coordinates *points,
                             size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t *point = points[i].c;
        if (space != PIXSORT_SPACE_RGB) {
            point[0] = point[0] * sixteenths / 16;
            continue;
        }
        uint32_t luma =
            luma_times_256((uint32_t)point[0], (uint32_t)point[1], (uint32_t)point[2]) / 256;
        for (int c = 0; c < 3; c++) point[c] += (int32_t)luma * (sixteenths - 16) / 16;
    }
}
