// Each subgroup operation against its definition: test_subgroup BACKEND.
#include "base/maths.h"
#include "check.h"
#include "device.h"
#include "kernels/types.h"
#include "probe.h"

#include "answers.h"

#include <inttypes.h>

static pixsort_subgroups backend;

enum { EVERY_LANE, NO_LANE, ONE_LANE, ANY_LANES, PATTERNS };

// The pattern says which lanes vote, and which hold a value of their own.
static void ask(Question *subgroup, uint32_t lanes, uint32_t number) {
    Random random = random_for(lanes, number);
    uint32_t pattern = number % PATTERNS, chosen = number / PATTERNS % lanes;
    uint32_t common = (uint32_t)random_next(&random);
    for (uint32_t lane = 0; lane < lanes; lane++) {
        bool vote = pattern == EVERY_LANE || (pattern == ONE_LANE && lane == chosen) ||
                    (pattern == ANY_LANES && random_below(&random, 2));
        // Odd values keep a product from collapsing to zero.
        subgroup[lane] = (Question){.vote = vote, .delta = chosen};
        subgroup[lane].value = (vote ? (uint32_t)random_next(&random) : common) | 1;
        subgroup[lane].fill = (uint32_t)random_next(&random);
        subgroup[lane].from = (uint32_t)random_next(&random);
    }
}

static void define(const Question *subgroup, uint32_t lanes, uint32_t lane, uint64_t *to) {
    Question own = subgroup[lane];
    uint32_t down = lane + own.delta;
    memset(to, 0, ANSWERS * sizeof *to);
    to[ANSWER_LANE] = lane;
    to[ANSWER_SHUFFLE] = subgroup[own.from % lanes].value;
    to[ANSWER_FILL_DOWN] = down < lanes ? subgroup[down].value : subgroup[down - lanes].fill;
    to[ANSWER_BIT] = own.from % 64 < lanes && subgroup[own.from % 64].vote;
    to[ANSWER_LSB] = to[ANSWER_MSB] = UINT64_MAX;
    to[ANSWER_ALL_EQUAL] = true;
    uint32_t sum = 0, product = 1, count = 0;
    for (uint32_t i = 0; i < lanes; i++) {
        uint64_t bit = 1ULL << i;
        if (i == lane) {
            to[ANSWER_EXCLUSIVE_SUM] = sum;
            to[ANSWER_EXCLUSIVE_PRODUCT] = product;
            to[ANSWER_EXCLUSIVE_COUNT] = count;
        }
        sum += subgroup[i].value;
        product *= subgroup[i].value;
        count += subgroup[i].vote;
        if (i == lane) {
            to[ANSWER_INCLUSIVE_SUM] = sum;
            to[ANSWER_INCLUSIVE_PRODUCT] = product;
            to[ANSWER_INCLUSIVE_COUNT] = count;
        }
        if (subgroup[i].vote) {
            to[ANSWER_BALLOT] |= bit;
            to[ANSWER_MSB] = i;
            if (count == 1) to[ANSWER_LSB] = i;
        }
        if (subgroup[i].value != own.value) to[ANSWER_ALL_EQUAL] = false;
        if (i == lane) to[ANSWER_EQ] |= bit;
        if (i >= lane) to[ANSWER_GE] |= bit;
        if (i > lane) to[ANSWER_GT] |= bit;
        if (i <= lane) to[ANSWER_LE] |= bit;
        if (i < lane) to[ANSWER_LT] |= bit;
    }
    to[ANSWER_SUM] = sum;
    to[ANSWER_PRODUCT] = product;
    to[ANSWER_COUNT] = count;
}

static void compare_operations(const Probe *probe) {
    uint32_t lanes = probe->tuning.lanes, group = probe->tuning.group;
    size_t subgroups = (size_t)PATTERNS * (small_run() ? 2 : lanes);
    size_t items = divide_up(subgroups * lanes, group) * group;
    Question *questions = zeroed(items, sizeof *questions);
    uint64_t(*answers)[ANSWERS] = zeroed(items, sizeof *answers);
    for (size_t i = 0; i < items / lanes; i++) ask(questions + i * lanes, lanes, (uint32_t)i);
    DeviceBuffer *in = device_buffer(probe->sorter, items * sizeof *questions, questions);
    DeviceBuffer *out = device_buffer(probe->sorter, items * sizeof *answers, NULL);
    probe_run(probe, "probe_subgroup", items, DEVICE_ARGS(DEVICE_ARG(in), DEVICE_ARG(out)), out,
              answers, items * sizeof *answers);
    for (size_t item = 0; item < items; item++) {
        uint64_t wanted[ANSWERS];
        define(questions + item - item % lanes, lanes, (uint32_t)(item % lanes), wanted);
        for (size_t i = 0; i < ANSWERS; i++)
            CHECK(answers[item][i] == wanted[i],
                  "answer %zu of item %zu is %" PRIx64 ", not %" PRIx64, i, item, answers[item][i],
                  wanted[i]);
    }
    device_free(probe->sorter, in);
    device_free(probe->sorter, out);
    free(questions);
    free(answers);
}

static void compare_at(uint32_t lanes) {
    Probe probe = probe_open(backend);
    uint32_t widest = probe.tuning.group;
    if (backend == PIXSORT_SUBGROUPS_KHR || backend == PIXSORT_SUBGROUPS_PTX)
        widest = MIN(widest, probe.tuning.device_lanes);
    if (lanes <= widest) {
        probe.tuning.lanes = lanes;
        probe_build(&probe);
        compare_operations(&probe);
    }
    probe_close(&probe);
    if (lanes <= widest) return;
    print_message("this back end has at most %u lanes here\n", widest);
    skip();
}

TEST(one_lane) { compare_at(1); }
TEST(four_lanes) { compare_at(4); }
TEST(eight_lanes) { compare_at(8); }
TEST(sixteen_lanes) { compare_at(16); }
TEST(thirty_two_lanes) { compare_at(32); }
TEST(sixty_four_lanes) { compare_at(64); }

int main(int argc, char **argv) {
    backend = backend_named(argc > 1 ? argv[1] : "emulated");
    device_need_backend(backend);
    const struct CMUnitTest alone[] = {cmocka_unit_test(one_lane)};
    const struct CMUnitTest together[] = {
        cmocka_unit_test(four_lanes),       cmocka_unit_test(eight_lanes),
        cmocka_unit_test(sixteen_lanes),    cmocka_unit_test(thirty_two_lanes),
        cmocka_unit_test(sixty_four_lanes),
    };
    return backend == PIXSORT_SUBGROUPS_OFF ? cmocka_run_group_tests(alone, NULL, NULL)
                                            : cmocka_run_group_tests(together, NULL, NULL);
}
