#include "lib/sort/keys/survey.h"

#include "lib/sort/keys/opacity.h"

enum { SAMPLES = 2048 };

static void find_gradient(Spread *spread) {
    enum { LEAST_EVENNESS = EVENNESS_ONE / 2, FLAT = 100 }; // times less variance
    const Vector *covariance = spread->covariance;
    int64_t variances[3];
    for (int c = 0; c < 3; c++) {
        int rank = 0;
        for (int other = 0; other < 3; other++)
            rank += covariance[other].c[other] + (other < c) > covariance[c].c[c];
        spread->widest[rank] = c;
        variances[rank] = covariance[c].c[c];
    }
    int64_t shared = covariance[spread->widest[0]].c[spread->widest[1]];
    spread->is_gradient = spread->evenness >= LEAST_EVENNESS &&
                          FLAT * variances[2] < variances[1] &&
                          FLAT * shared * shared < variances[0] * variances[1];
}

static Spread spread_of(const uint32_t *sample, int64_t count) {
    Spread spread = {0};
    if (!count) return spread;
    Vector sum = {0}, products[3] = {0};
    for (int64_t i = 0; i < count; i++) {
        uint32_t key = sample[i];
        for (int a = 0; a < 3; a++) {
            sum.c[a] += key_channel(key, a);
            for (int b = 0; b < 3; b++)
                products[a].c[b] += (int64_t)key_channel(key, a) * key_channel(key, b);
        }
    }
    for (int a = 0; a < 3; a++) {
        spread.mean.c[a] = sum.c[a] / count;
        for (int b = 0; b < 3; b++)
            spread.covariance[a].c[b] =
                16 * (count * products[a].c[b] - sum.c[a] * sum.c[b]) / count / count;
    }
    int64_t second = 0, fourth = 0;
    for (int64_t i = 0; i < count; i++) {
        int64_t squared = 0;
        for (int c = 0; c < 3; c++) {
            int64_t difference = key_channel(sample[i], c) - spread.mean.c[c];
            squared += difference * difference;
        }
        second += squared;
        fourth += squared * squared;
    }
    if (fourth) spread.evenness = (uint32_t)(second / count * second * EVENNESS_ONE / fourth);
    find_gradient(&spread);
    return spread;
}

static uint64_t target_variance(const Keys *keys, const uint32_t *places, uint32_t count) {
    uint32_t sample[SAMPLES];
    for (uint32_t i = 0; i < count; i++)
        sample[i] = keys->targets[place_cell(&keys->frame, places[i])];
    Spread spread = spread_of(sample, count);
    return spread_variance(&spread);
}

Survey survey_of(const Keys *keys) {
    const Frame *frame = &keys->frame;
    Survey survey = {*frame, keys->movable, keys->pinned, .supply = keys->supply,
                     .sparse = opacity_is_sparse(frame, keys->keys, keys->movable)};
    if (survey.sparse) survey.spacing = opacity_spacing(frame, keys->keys, keys->movable);
    uint32_t sample[SAMPLES]; // places, then their keys
    uint32_t count = opacity_sample(frame, keys->keys, keys->movable, sample, SAMPLES);
    if (keys->targets) survey.target_variance = target_variance(keys, sample, count);
    uint64_t steps = 0, edges = 0; // squared
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *key = keys->keys + place_cell(frame, sample[i]);
        uint32_t next = key[i % 2 ? frame->stride : 1];
        sample[i] = *key;
        edges += (next & KEY_MOVABLE) != 0;
        steps += next & KEY_MOVABLE ? keys_squared_distance(*key, next) : 0;
    }
    survey.spread = spread_of(sample, count);
    // For pixels at random the mean squared step is twice the variance, which is in sixteenths.
    survey.smooth = 16 * steps < spread_variance(&survey.spread) * edges;
    return survey;
}
