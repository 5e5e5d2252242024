// The colour space that a picture's file states, as an ICC profile.
#include "formats/picture/internal.h"

#include <math.h>

enum { MAX_PROFILE_BYTES = 1 << 26 };
enum { CHRM_UNIT = 100000, CHRM_NUMBERS = 8 };
enum { CURVE_PQ = 16 };

// A space of three primaries and one curve.
typedef struct {
    uint32_t points[CHRM_NUMBERS]; // as in cHRM: x and y of white, red, green and blue
    double gamma;                  // the power that gives light, or 0 for sRGB's curve
    bool is_pq;                    // the curve is HDR's instead
} Primaries;

// By their numbers in ITU-T H.273.
static const struct {
    uint8_t code;
    uint32_t points[CHRM_NUMBERS];
} gamuts[] = {
    {1, {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000}},  // sRGB and BT.709
    {5, {31270, 32900, 64000, 33000, 29000, 60000, 15000, 6000}},  // PAL
    {6, {31270, 32900, 63000, 34000, 31000, 59500, 15500, 7000}},  // NTSC
    {7, {31270, 32900, 63000, 34000, 31000, 59500, 15500, 7000}},  // SMPTE 240
    {9, {31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600}},  // BT.2020
    {11, {31400, 35100, 68000, 32000, 26500, 69000, 15000, 6000}}, // DCI-P3
    {12, {31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000}}, // Display P3
};

// Video's curves (1, 6, 14 and 15) are a camera's and not a screen's. They count as sRGB's, so that
// an ordinary frame stays as it is. So does HLG's (18), which is made to suit such a screen too.
static const struct {
    uint8_t code;
    double gamma;
} curves[] = {{1, 0},  {4, 2.2}, {5, 2.8}, {6, 0},        {8, 1},
              {13, 0}, {14, 0},  {15, 0},  {CURVE_PQ, 0}, {18, 0}};

static const uint8_t *find_data(const Metadata *metadata, const char *type) {
    const uint8_t *chunk = png_chunk_find(&metadata->chunks, type);
    return chunk ? chunk + PNG_CHUNK_HEAD : NULL;
}

static bool read_cicp(const uint8_t *data, Primaries *space) {
    size_t gamut = 0, curve = 0;
    while (gamut < COUNT_OF(gamuts) && gamuts[gamut].code != data[0]) gamut++;
    while (curve < COUNT_OF(curves) && curves[curve].code != data[1]) curve++;
    bool is_full_rgb = data[2] == 0 && data[3] == 1;
    if (gamut == COUNT_OF(gamuts) || curve == COUNT_OF(curves) || !is_full_rgb) return false;
    memcpy(space->points, gamuts[gamut].points, sizeof space->points);
    space->gamma = curves[curve].gamma;
    space->is_pq = data[1] == CURVE_PQ;
    return true;
}

// Many programs write a gamma of 2.2 to mean sRGB. Like Chrome and libpng, this allows it 5%.
// Returns whether the chunks, which may be NULL, state another space.
static bool read_gama_and_chrm(const uint8_t *gama, const uint8_t *chrm, Primaries *space) {
    enum { SLACK = CHRM_UNIT / 1000, GAMA_OF_VIDEO = 50994 }; // ffmpeg's gAMA for video's curves
    bool differs = false;
    for (size_t i = 0; i < CHRM_NUMBERS; i++) {
        int64_t usual = gamuts[0].points[i];
        space->points[i] = chrm ? load32(chrm + 4 * i) : usual;
        differs |= space->points[i] < usual - SLACK || space->points[i] > usual + SLACK;
    }
    uint32_t stated = gama ? load32(gama) : 0;
    space->gamma = stated && stated != GAMA_OF_VIDEO ? (double)CHRM_UNIT / stated : 0;
    return differs || (space->gamma && fabs(2.2 / space->gamma - 1) > 0.05);
}

static cmsCIExyY point_of(const Primaries *space, size_t index) {
    const uint32_t *point = space->points + 2 * index;
    return (cmsCIExyY){(double)point[0] / CHRM_UNIT, (double)point[1] / CHRM_UNIT, 1};
}

cmsToneCurve *profile_srgb_curve(double black) {
    enum { TYPE = 5 }; // (ax + b)^g + e from d up, and cx + f below; the numbers are g, then a to f
    double range = 1 - black, a = pow(range, 1 / 2.4) / 1.055;
    return cmsBuildParametricToneCurve(
        NULL, TYPE, (double[]){2.4, a, 0.055 * a, range / 12.92, 0.04045, black, black});
}

// The light that SMPTE ST 2084 gives, as a share of a white of 203 cd/m², which is ITU-R BT.2408's.
// An ordinary screen has no room above that, so what is over half of it bends toward the top.
static cmsToneCurve *pq_curve(void) {
    enum { POINTS = 4096 };
    uint16_t table[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        double power = pow((double)i / (POINTS - 1), 32.0 / 2523);
        double ratio = MAX(power - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * power);
        double light = pow(ratio, 8192.0 / 1305) * 10000 / 203;
        table[i] = (uint16_t)lround(UINT16_MAX * (light <= 0.5 ? light : 1 - 0.25 / light));
    }
    return cmsBuildTabulatedToneCurve16(NULL, POINTS, table);
}

// Leaves `profile` empty if the numbers make no space.
static void build(const Primaries *space, Bytes *profile) {
    cmsToneCurve *curve = space->is_pq   ? pq_curve()
                          : space->gamma ? cmsBuildGamma(NULL, space->gamma)
                                         : profile_srgb_curve(0);
    profile->failed |= !curve;
    if (!curve) return;
    cmsCIExyY white = point_of(space, 0);
    cmsCIExyYTRIPLE corners = {point_of(space, 1), point_of(space, 2), point_of(space, 3)};
    cmsHPROFILE built =
        white.y > 0 ? cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){curve, curve, curve})
                    : NULL;
    cmsFreeToneCurve(curve);
    cmsUInt32Number size = 0;
    if (built && cmsSaveProfileToMem(built, NULL, &size) && bytes_reserve(profile, size) &&
        cmsSaveProfileToMem(built, profile->data, &size))
        profile->size = size;
    cmsCloseProfile(built);
}

// Leaves `profile` empty if the chunk is damaged.
static void inflate_iccp(const uint8_t *data, Bytes *profile) {
    size_t size = load32(data - PNG_CHUNK_HEAD), head = strnlen((const char *)data, size) + 2;
    if (head > size) return;
    Inflation result = INFLATE_NO_ROOM;
    for (size_t room = 1 << 14; result == INFLATE_NO_ROOM && room <= MAX_PROFILE_BYTES; room *= 4) {
        if (!bytes_reserve(profile, room)) return;
        size_t length = room;
        result = png_inflate(data + head, size - head, false, profile->data, &length);
        if (result == INFLATE_DONE) profile->size = length;
    }
    profile->failed |= result == INFLATE_NO_MEMORY;
}

// A colour profile has an answer for greys, but not the reverse.
static bool fits(const Bytes *profile, bool grey) {
    if (profile->size < PROFILE_HEADER_BYTES) return false;
    const uint8_t *space = profile->data + PROFILE_SPACE;
    return memcmp(space, "RGB ", 4) == 0 || (grey && memcmp(space, "GRAY", 4) == 0);
}

// The chunks rank as the PNG specification's third edition has them. But a profile beside PQ is
// its author's own way of showing it on an ordinary screen.
bool profile_of(const Metadata *metadata, Bytes *profile, const char **warning, Error *error) {
    enum { CICP_UNSPECIFIED = 2 };
    const uint8_t *cicp = find_data(metadata, "cICP"), *iccp = find_data(metadata, "iCCP");
    Primaries space = {0};
    if (cicp && !(iccp && cicp[1] == CURVE_PQ) && read_cicp(cicp, &space)) {
        build(&space, profile);
    } else if (iccp) {
        inflate_iccp(iccp, profile);
    } else {
        if (cicp && cicp[0] != CICP_UNSPECIFIED && cicp[1] != CICP_UNSPECIFIED)
            *warning = "it is in a video colour space that is not converted, so the "
                       "colours may be off; export it as sRGB";
        if (find_data(metadata, "sRGB") ||
            !read_gama_and_chrm(find_data(metadata, "gAMA"), find_data(metadata, "cHRM"), &space))
            return true;
        build(&space, profile);
    }
    if (!bytes_check(profile, error)) return false;
    if (!fits(profile, metadata->grey)) {
        profile->size = 0;
        *warning = PROFILE_IS_UNUSABLE;
    }
    return true;
}

void profile_forget(Metadata *metadata) {
    Bytes *chunks = &metadata->chunks;
    const uint8_t *density = png_chunk_find(chunks, "pHYs"); // the rest all describe the samples
    chunks->size = density ? png_chunk_size(density) : 0;
    if (density) memmove(chunks->data, density, chunks->size);
}

#define WORD(text) ((uint32_t)(text)[0] << 24 | (text)[1] << 16 | (text)[2] << 8 | (text)[3])

// A display profile of ICC version 2.1. Little CMS would write the time, the system and its own
// version into one. The numbers are those of Adobe's specification, in 65536ths.
void profile_append_adobe_rgb(Bytes *profile) {
    enum { TAGS = 9, TEXT = 240, WHITE = 252, RED = 272, GREEN = 292, BLUE = 312, CURVE = 332 };
    enum { NAME = 348, SIZE = 468 };
    static const char name[] = "Compatible with Adobe RGB";
    // clang-format off
    const uint32_t words[SIZE / 4] = {
        SIZE, 0, 0x02100000, WORD("mntr"), WORD("RGB "), WORD("XYZ "),
        2000 << 16 | 1, 1 << 16, 0, WORD("acsp"), // the date, and the signature
        [17] = 0xf6d6, 0x10000, 0xd32d,           // D50
        [PROFILE_HEADER_BYTES / 4] = TAGS,
        WORD("cprt"), TEXT, 12,  WORD("wtpt"), WHITE, 20, WORD("desc"), NAME, 90 + sizeof name,
        WORD("rXYZ"), RED, 20,   WORD("gXYZ"), GREEN, 20, WORD("bXYZ"), BLUE, 20,
        WORD("rTRC"), CURVE, 14, WORD("gTRC"), CURVE, 14, WORD("bTRC"), CURVE, 14,
        [TEXT / 4] = WORD("text"), 0, WORD("n/a"),
        [WHITE / 4] = WORD("XYZ "), 0, 0xf351, 0x10000, 0x116cc,
        [RED / 4] = WORD("XYZ "), 0, 0x9c18, 0x4fa5, 0x04fc,
        [GREEN / 4] = WORD("XYZ "), 0, 0x348d, 0xa02c, 0x0f95,
        [BLUE / 4] = WORD("XYZ "), 0, 0x2631, 0x102f, 0xbe9c,
        [CURVE / 4] = WORD("curv"), 0, 1, 563 << 16, // a gamma of 563/256
        [NAME / 4] = WORD("desc"), 0, sizeof name,
    };
    // clang-format on
    uint8_t bytes[SIZE];
    for (size_t i = 0; i < COUNT_OF(words); i++) store32(bytes + 4 * i, words[i]);
    memcpy(bytes + NAME + 12, name, sizeof name);
    bytes_append(profile, bytes, SIZE);
}
