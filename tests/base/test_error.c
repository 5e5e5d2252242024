#include "base/base.h"

#include "images.h"

TEST(a_message_can_quote_the_one_it_replaces) {
    Error error;
    assert_false(FAIL(&error, "line %d", 7));
    error_set(&error, "palette: %s; fix it", error.message);
    assert_string_equal(error.message, "palette: line 7; fix it");
}

TEST(a_long_message_is_cut) {
    Error error;
    error_set(&error, "%5000d", 1);
    assert_int_equal(strlen(error.message), sizeof error.message - 1);
}

int main(void) { return run_listed(NULL, NULL); }
