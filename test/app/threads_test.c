#include "app/models.h"
#include "app/program.h"
#include "support/expect.h"

#include <string.h>

TEST(threads_and_instruction_sets_do_not_change_a_byte) {
    const char *kinds[] = {"jelly", "cloth", "balloon"};
    for (int k = 0; k < 3; k++) {
        const char *first = take_pose("lump.obj --soft %s --time 0.41 --threads 1", kinds[k])->text;
        expect(strcmp(first, take_pose("lump.obj --soft %s", kinds[k])->text) != 0);
        for (int threads = 2; threads <= 8; threads *= 4)
            expect(strcmp(first, take_pose("lump.obj --soft %s --time 0.41 --threads %d", kinds[k], threads)->text) ==
                   0);
        for (lmb_simd simd = LMB_SIMD_SCALAR; lmb_simd_name(simd); simd++) {
            const char *name = lmb_simd_name(simd);
            if (lmb_simd_available(simd))
                expect(strcmp(first, take_pose("lump.obj --soft %s --time 0.41 --simd %s", kinds[k], name)->text) == 0);
            else
                expect_failure(run_limber("info lump.obj --simd %s", name), 1, name);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_instruction_sets_do_not_change_a_byte),
    };
    return cmocka_run_group_tests(tests, write_models, NULL);
}
