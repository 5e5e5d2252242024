// What probes.cl is asked and answers for each lane. Both it and the host compile this file.
#ifndef PIXSORT_TEST_ANSWERS_H
#define PIXSORT_TEST_ANSWERS_H

typedef struct {
    uint32_t value, fill, vote;
    uint32_t from;  // any number
    uint32_t delta; // below LANES, and the same across a subgroup
} Question;

enum {
    ANSWER_LANE,
    ANSWER_SHUFFLE,
    ANSWER_FILL_DOWN,
    ANSWER_BALLOT,
    ANSWER_BIT,
    ANSWER_LSB,
    ANSWER_MSB,
    ANSWER_COUNT,
    ANSWER_INCLUSIVE_COUNT,
    ANSWER_EXCLUSIVE_COUNT,
    ANSWER_ALL_EQUAL,
    ANSWER_EQ,
    ANSWER_GE,
    ANSWER_GT,
    ANSWER_LE,
    ANSWER_LT,
    ANSWER_SUM,
    ANSWER_INCLUSIVE_SUM,
    ANSWER_EXCLUSIVE_SUM,
    ANSWER_PRODUCT,
    ANSWER_INCLUSIVE_PRODUCT,
    ANSWER_EXCLUSIVE_PRODUCT,
    ANSWER_name,
    ANSWERS,
};

#endif
