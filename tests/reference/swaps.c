// The kinds of pass: who is offered whom, and when they swap.
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Pixel *pixel_at(const Reference *sort, Point at) {
    return &sort->pixels[reference_index(sort, at)];
}

static int64_t squared_distance(Shade a, Shade b) {
    int64_t sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (int64_t)(a.channel[c] - b.channel[c]) * (a.channel[c] - b.channel[c]);
    return sum;
}

static int64_t reach_at(const Reference *sort, Point at) {
    return sort->job->reaches[sort->level][grid_cell(&sort->schedule->grid, at.x, at.y)] % 65536;
}

static bool may_go(const Reference *sort, const Pixel *pixel, Point to) {
    const SortOptions *options = &sort->job->plan.options;
    int64_t distance = MAX(abs(pixel->origin.x - to.x), abs(pixel->origin.y - to.y));
    if (sort->schedule->grid.has_fade &&
        distance > MIN(reach_at(sort, pixel->origin), reach_at(sort, to)))
        return false;
    return pixel->movable && (!options->has_reach || distance <= options->reach);
}

static void swap_if_allowed(Reference *sort, Point a, Point b) {
    Pixel from_a = *pixel_at(sort, a), from_b = *pixel_at(sort, b);
    if (!may_go(sort, &from_a, b) || !may_go(sort, &from_b, a)) return;
    *pixel_at(sort, a) = from_b;
    *pixel_at(sort, b) = from_a;
    sort->swaps++;
}

// Whether a pixel fits a goal far worse than the one that it would replace.
static bool spoils(const Reference *sort, Shade arriving, Shade leaving, Shade goal) {
    return sort->schedule->fixed.window.kind == WINDOW_DISC && sort->schedule->grid.has_flats &&
           squared_distance(arriving, goal) >
               SPOIL_TIMES * squared_distance(leaving, goal) + SPOIL_LEAST;
}

static int64_t squared_trip(const Grid *grid, Point from, Point to) {
    int64_t scale = grid->trip_scale;
    int64_t dx = to.x * scale / 65536 - from.x * scale / 65536;
    int64_t dy = to.y * scale / 65536 - from.y * scale / 65536;
    return dx * dx + dy * dy;
}

// What a swap adds to the weighted squares of the two trips, rounded down to an even number.
static int64_t trips_rise(const Reference *sort, Point a, Point b) {
    const Grid *grid = &sort->schedule->grid;
    if (!sort->job->plan.options.proximity) return 0;
    Point from_a = pixel_at(sort, a)->origin, from_b = pixel_at(sort, b)->origin;
    int64_t rise = squared_trip(grid, from_a, b) + squared_trip(grid, from_b, a) -
                   squared_trip(grid, from_a, a) - squared_trip(grid, from_b, b);
    return 2 * (int64_t)floor(ldexp((double)rise, -(int)grid->trip_shift - 1));
}

// Swaps if the cost rises by less than heat / HEAT_ONE of the squared distances to the goals.
static void offer(Reference *sort, Point a, Point b, uint32_t heat) {
    if (sort->axes) {
        if (reference_vectors_gain(sort, a, b, heat)) swap_if_allowed(sort, a, b);
        return;
    }
    Shade shade_a = pixel_at(sort, a)->shade, goal_a = sort->goals[reference_index(sort, a)];
    Shade shade_b = pixel_at(sort, b)->shade, goal_b = sort->goals[reference_index(sort, b)];
    int64_t before = squared_distance(shade_a, goal_a) + squared_distance(shade_b, goal_b);
    int64_t after = squared_distance(shade_b, goal_a) + squared_distance(shade_a, goal_b);
    if (spoils(sort, shade_b, shade_a, goal_a) || spoils(sort, shade_a, shade_b, goal_b)) return;
    if ((after - before + trips_rise(sort, a, b)) * HEAT_ONE < before * heat)
        swap_if_allowed(sort, a, b);
}

static Point listed(const Reference *sort, size_t entry) {
    uint32_t place = sort->lists[entry];
    return (Point){(int)(place % 65536), (int)(place / 65536)};
}

static Point rolled(const Reference *sort, Point at, int roll_x, int roll_y) {
    return reference_wrap(sort, (Point){at.x + roll_x, at.y + roll_y});
}

static int partner_of(int coordinate, int shift, uint32_t mask) {
    return ((coordinate + shift) ^ (int)mask) - shift;
}

static void offer_near(Reference *sort, Point a, Point b, const Near *near, uint32_t round) {
    int step = abs(pixel_at(sort, a)->shade.channel[0] - pixel_at(sort, b)->shade.channel[0]);
    if (near->lattice.most_step && step > (int)near->lattice.most_step) return;
    if (!sort->schedule->grid.has_fade ||
        MIN(reach_at(sort, a), reach_at(sort, b)) >= near->least_reach)
        offer(sort, a, b, near->heat[round]);
}

void reference_near(Reference *sort, const Near *near, uint32_t round) {
    uint32_t mask_x = near->mask_x[round + 1], mask_y = near->mask_y[round + 1];
    if (near->curve_count) {
        for (int rank = 0; rank < (int)near->curve_count; rank++) {
            int other = partner_of(rank, near->shift_x, mask_x);
            if (other > rank && other < (int)near->curve_count)
                offer_near(sort, listed(sort, near->curve_at + (size_t)rank),
                           listed(sort, near->curve_at + (size_t)other), near, round);
        }
        return;
    }
    for (int y = 0; y < sort->height; y++) {
        for (int x = 0; x < sort->width; x++) {
            Point a = {x, y};
            Point b = {partner_of(x, near->shift_x, mask_x), partner_of(y, near->shift_y, mask_y)};
            if (near->lattice.pitch_y) {
                a = reference_lattice_point(&near->lattice, a);
                b = reference_lattice_point(&near->lattice, b);
                if (!reference_contains(sort, a)) continue;
            }
            if (reference_contains(sort, b) && reference_index(sort, a) < reference_index(sort, b))
                offer_near(sort, rolled(sort, a, near->roll_x, near->roll_y),
                           rolled(sort, b, near->roll_x, near->roll_y), near, round);
        }
    }
}

uint32_t reference_shuffle(const Shuffle *shuffle, uint32_t index) {
    uint64_t modulus = 1ULL << shuffle->bits, value = index;
    do {
        for (int step = 0; step < 2; step++) {
            value = (value * shuffle->multiplier[step] + shuffle->increment[step]) % modulus;
            value ^= value / (2ULL << shuffle->bits / 2);
        }
    } while (value >= shuffle->count);
    return (uint32_t)value;
}

void reference_far(Reference *sort, const Far *far) {
    uint64_t length = 1ULL << far->run_bits;
    for (uint32_t pair = 0; pair < far->runs.count / 2; pair++) {
        uint64_t start_a = reference_shuffle(&far->runs, 2 * pair) * length + far->rotation;
        uint64_t start_b = reference_shuffle(&far->runs, 2 * pair + 1) * length + far->rotation;
        uint32_t hash = (pair + far->lane_seed) * 0x9E3779B1U;
        uint64_t mask = hash / 65536 % length;
        for (uint64_t lane = 0; lane < length; lane++)
            offer(sort, listed(sort, (start_a + lane) % far->lut_count),
                  listed(sort, (start_b + (lane ^ mask)) % far->lut_count), 0);
    }
}

// The disc's weighted sums around a place. Its goal stands in for each neighbour that is absent.
static Shade resident_totals(const Reference *sort, const DiscWeights *disc, Point at) {
    int radius = (int)sort->job->plan.options.radius;
    Shade totals = {{0}};
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            const Pixel *pixel = reference_look(sort, (Point){at.x + dx, at.y + dy});
            Shade shade = pixel->present ? pixel->shade : sort->goals[reference_index(sort, at)];
            for (int c = 0; c < 3; c++)
                totals.channel[c] += disc->at[abs(dy)][abs(dx)] * shade.channel[c];
        }
    }
    return totals;
}

// (p1 - p2) · (T1 - T2), with the second factor in 32s, rounded down. The keys break its ties.
static bool resident_wants(const Reference *sort, const DiscWeights *disc, Point a, Point b) {
    Shade own_a = pixel_at(sort, a)->shade, totals_a = resident_totals(sort, disc, a);
    Shade own_b = pixel_at(sort, b)->shade, totals_b = resident_totals(sort, disc, b);
    double score = 0;
    for (int c = 0; c < 3; c++) {
        int apart = own_a.channel[c] - own_b.channel[c];
        score += apart * floor((totals_a.channel[c] - totals_b.channel[c] + apart / 2048.0) / 32);
    }
    return score < 0 && !spoils(sort, own_b, own_a, reference_disc_mean(disc, totals_a)) &&
           !spoils(sort, own_a, own_b, reference_disc_mean(disc, totals_b));
}

bool reference_resident_partner(const Resident *resident, uint32_t pass, int radius, Point at,
                                Point *partner) {
    int mask_x = resident->masks[pass] % 256, mask_y = resident->masks[pass] / 256;
    int x = (at.x - resident->left) % (RESIDENT_WIDTH + radius);
    int y = (at.y - resident->top) % (RESIDENT_HEIGHT + radius);
    *partner = (Point){at.x - x + (x ^ mask_x), at.y - y + (y ^ mask_y)};
    return x < RESIDENT_WIDTH && y < RESIDENT_HEIGHT && !(y & mask_y & -mask_y);
}

// It sums every total afresh.
void reference_resident(Reference *sort, const Resident *resident, uint32_t pass) {
    int radius = (int)sort->job->plan.options.radius;
    DiscWeights disc = reference_disc(radius, DISC_SCALE);
    size_t count = (size_t)sort->width * (size_t)sort->height;
    Reference before = *sort;
    before.pixels = reference_allocate(count, sizeof *before.pixels);
    memcpy(before.pixels, sort->pixels, count * sizeof *before.pixels);
    for (Point a = {0, 0}, b; a.y < sort->height; a.y++)
        for (a.x = 0; a.x < sort->width; a.x++)
            if (reference_resident_partner(resident, pass, radius, a, &b) &&
                reference_contains(sort, b) && resident_wants(&before, &disc, a, b))
                swap_if_allowed(sort, a, b);
    free(before.pixels);
}

static bool polish_wraps(const Reference *sort, int side) {
    return sort->edges == PIXSORT_EDGES_WRAP && side > 2;
}

bool reference_polish_pair(const Reference *sort, const Polish *polish, int column, int row,
                           Point pair[2]) {
    pair[0].x = polish->start_x + column * polish->pitch_x + (row % 2 ? polish->shear_x : 0);
    pair[0].y = polish->start_y + row * polish->pitch_y + (column % 2 ? polish->shear_y : 0);
    pair[1] = (Point){pair[0].x + polish->step_x, pair[0].y + polish->step_y};
    for (int i = 0; i < 2; i++) {
        if (!reference_contains(sort, pair[i])) return false;
        // The last line of a side that wraps is the gap between its two ends.
        if (polish_wraps(sort, sort->width) && pair[i].x == sort->width - 1) return false;
        if (polish_wraps(sort, sort->height) && pair[i].y == sort->height - 1) return false;
        pair[i] = rolled(sort, pair[i], polish->roll_x, polish->roll_y);
    }
    return true;
}

Point reference_polish_neighbour(const Reference *sort, Point at, int dx, int dy) {
    Point plain = {at.x + dx, at.y + dy}, wrapped = reference_wrap(sort, plain);
    return (Point){polish_wraps(sort, sort->width) ? wrapped.x : plain.x,
                   polish_wraps(sort, sort->height) ? wrapped.y : plain.y};
}

int64_t reference_polish_distance(Shade a, Shade b) {
    int apart[3];
    for (int c = 0; c < 3; c++) apart[c] = abs(a.channel[c] - b.channel[c]);
    for (int step = 0; step < 3; step++) { // a bubble sort, greatest first
        int *pair = apart + step % 2, greater = MAX(pair[0], pair[1]);
        pair[1] = MIN(pair[0], pair[1]);
        pair[0] = greater;
    }
    return MAX(16 * apart[0] + 3 * apart[1] + 2 * apart[2],
               12 * apart[0] + 10 * apart[1] + 5 * apart[2]);
}

// The distances from the pixel in `from` to the four neighbours of `at`, other than `partner`.
static int64_t roughness(const Reference *sort, Point from, Point at, Point partner) {
    static const Point SIDES[] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    int64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        Point next = reference_polish_neighbour(sort, at, SIDES[i].x, SIDES[i].y);
        if (next.x == partner.x && next.y == partner.y) continue;
        const Pixel *pixel = reference_contains(sort, next) ? pixel_at(sort, next) : &sort->outside;
        if (!pixel->present) continue;
        sum += sort->axes ? reference_vectors_apart(sort, from, next)
                          : reference_polish_distance(pixel_at(sort, from)->shade, pixel->shade);
    }
    return sum;
}

// What the goals of `a` and `b` add, if they hold the vectors that are now in the `from` places.
static int64_t from_goals(const Reference *sort, const Polish *polish, const Point from[2], Point a,
                          Point b) {
    if (!polish->goal_eighths) return 0;
    int64_t sum =
        reference_vector_from_goal(sort, from[0], a) + reference_vector_from_goal(sort, from[1], b);
    return sum * polish->goal_eighths / 8;
}

void reference_polish(Reference *sort, const Polish *polish) {
    for (int row = 0; row < (int)polish->rows; row++) {
        for (int column = 0; column < (int)polish->columns; column++) {
            Point pair[2];
            if (!reference_polish_pair(sort, polish, column, row, pair)) continue;
            Point a = pair[0], b = pair[1];
            int64_t before = roughness(sort, a, a, b) + roughness(sort, b, b, a);
            int64_t after = roughness(sort, b, a, b) + roughness(sort, a, b, a);
            before += from_goals(sort, polish, pair, a, b);
            after += from_goals(sort, polish, (Point[]){b, a}, a, b);
            if (after != before && (after - before) * SLACK_ONE < before * polish->slack)
                swap_if_allowed(sort, a, b);
        }
    }
}
