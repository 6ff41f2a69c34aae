#include "support/expect.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double number_after(const char *line, const char *words) {
    const char *at = strstr(line, words);
    expect(at);
    return strtod(at + strlen(words), NULL);
}

TEST(the_mattress_bears_each_balls_weight_and_heavier_ones_sink_further) {
    FILE *out = popen("'" LIMBER_SAMPLE "'", "r"); /* NOLINT(cert-env33-c): the path is the build's own. */
    expect(out);
    double heights[3];
    for (int ball = 0; ball < 3; ball++) {
        char line[200];
        expect(fgets(line, sizeof line, out));
        double weight = 9.81 * strtod(line, NULL);
        expect_near(number_after(line, "borne with"), weight, 0.03 * weight);
        heights[ball] = number_after(line, "height of");
        expect_between(heights[ball], 0.3, 0.46);
    }
    expect(heights[1] < heights[2] && heights[2] < heights[0]);
    expect(pclose(out) == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mattress_bears_each_balls_weight_and_heavier_ones_sink_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
