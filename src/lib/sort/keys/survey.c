#include "lib/sort/keys.h"

enum { SAMPLES = 2048 };

static void find_gradient(Moments *moments) {
    enum { LEAST_EVENNESS = EVENNESS_ONE / 2, FLAT = 100 }; // times less variance
    const Vec3 *covariance = moments->covariance;
    int64_t variances[3];
    for (int c = 0; c < 3; c++) {
        int rank = 0;
        for (int other = 0; other < 3; other++)
            rank += covariance[other].c[other] + (other < c) > covariance[c].c[c];
        moments->widest[rank] = c;
        variances[rank] = covariance[c].c[c];
    }
    int64_t shared = covariance[moments->widest[0]].c[moments->widest[1]];
    moments->is_gradient = moments->evenness >= LEAST_EVENNESS &&
                           FLAT * variances[2] < variances[1] &&
                           FLAT * shared * shared < variances[0] * variances[1];
}

static Moments moments_of(const uint32_t *sample, int64_t count) {
    Moments moments = {0};
    if (!count) return moments;
    Vec3 sum = {0}, products[3] = {0};
    for (int64_t i = 0; i < count; i++) {
        uint32_t key = sample[i];
        for (int a = 0; a < 3; a++) {
            sum.c[a] += key_channel(key, a);
            for (int b = 0; b < 3; b++)
                products[a].c[b] += (int64_t)key_channel(key, a) * key_channel(key, b);
        }
    }
    for (int a = 0; a < 3; a++) {
        moments.mean.c[a] = sum.c[a] / count;
        for (int b = 0; b < 3; b++)
            moments.covariance[a].c[b] =
                16 * (count * products[a].c[b] - sum.c[a] * sum.c[b]) / count / count;
    }
    int64_t second = 0, fourth = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t squared = 0;
        for (int c = 0; c < 3; c++) {
            int64_t difference = key_channel(sample[i], c) - moments.mean.c[c];
            squared += difference * difference;
        }
        second += squared;
        fourth += squared * squared;
    }
    if (fourth) moments.evenness = (uint32_t)(second / count * second * EVENNESS_ONE / fourth);
    find_gradient(&moments);
    return moments;
}

static uint64_t target_variance(const Keys *keys, const uint32_t *places, uint32_t count) {
    uint32_t sample[SAMPLES];
    for (uint32_t i = 0; i < count; i++)
        sample[i] = keys->targets[place_cell(&keys->grid, places[i])];
    Moments moments = moments_of(sample, count);
    return total_variance(&moments);
}

Survey survey_of(const Keys *keys) {
    const Grid *grid = &keys->grid;
    Survey survey = {*grid, keys->movable, keys->pinned, .supply = keys->supply,
                     .sparse = opacity_is_sparse(grid, keys->keys, keys->movable)};
    if (survey.sparse) survey.spacing = opacity_spacing(grid, keys->keys, keys->movable);
    uint32_t sample[SAMPLES]; // places, then their keys
    uint32_t count = opacity_sample(grid, keys->keys, keys->movable, sample, SAMPLES);
    if (keys->targets) survey.target_variance = target_variance(keys, sample, count);
    uint64_t steps = 0, edges = 0; // squared
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *key = keys->keys + place_cell(grid, sample[i]);
        uint32_t next = key[i % 2 ? grid->stride : 1];
        sample[i] = *key;
        edges += (next & KEY_MOVABLE) != 0;
        steps += next & KEY_MOVABLE ? keys_squared_distance(*key, next) : 0;
    }
    survey.moments = moments_of(sample, count);
    // For pixels at random the mean squared step is twice the variance, which is in sixteenths.
    survey.smooth = 16 * steps < total_variance(&survey.moments) * edges;
    return survey;
}
