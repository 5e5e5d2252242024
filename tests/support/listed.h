// cmocka, with tests that list themselves, so that none is written and then never run.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    struct CMUnitTest tests[64];
    size_t count;
} TestList;

// Each file has its own.
static inline TestList *test_list(void) {
    static TestList list;
    return &list;
}

static inline void list_test(struct CMUnitTest test) {
    TestList *list = test_list();
    if (list->count == sizeof list->tests / sizeof test) abort();
    list->tests[list->count++] = test;
}

#define TEST_BETWEEN(name, set_up, tear_down)                                                      \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void list_##name(void) {                                   \
        list_test((struct CMUnitTest)cmocka_unit_test_setup_teardown(name, set_up, tear_down));    \
    }                                                                                              \
    static void name(__attribute__((unused)) void **state)

#define TEST(name) TEST_BETWEEN(name, NULL, NULL)

// Either of the group's fixtures may be NULL. A list that is empty fails.
static inline int run_listed(CMFixtureFunction set_up, CMFixtureFunction tear_down) {
    const TestList *list = test_list();
    return !list->count ||
           _cmocka_run_group_tests("tests", list->tests, list->count, set_up, tear_down);
}
