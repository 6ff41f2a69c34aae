#include "support/expect.h"

#include <stdio.h>

TEST(the_library_gives_the_version_that_cmake_packages) {
    char text[32];
    uint32_t version = lmb_version();
    snprintf(text, sizeof text, "%u.%u.%u", version / 1000000, version / 1000 % 1000, version % 1000);
    assert_string_equal(text, PROJECT_VERSION);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_library_gives_the_version_that_cmake_packages)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
