#include "sort/spread.h"

#include "sort/opacity.h"

enum { SAMPLES = 2048 };

Spread spread_of(const Keys *keys) {
    uint32_t sample[SAMPLES]; // places, then their keys
    int64_t count = opacity_sample(&keys->frame, keys->keys, keys->movable, sample, SAMPLES);
    Spread spread = {0};
    if (!count) return spread;
    Vector sum = {0}, products[3] = {0};
    for (int64_t i = 0; i < count; i++) {
        uint32_t key = sample[i] = keys->keys[place_cell(&keys->frame, sample[i])];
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
    return spread;
}
