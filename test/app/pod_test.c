#include "app/program.h"
#include "support/expect.h"
#include "support/files.h"

#include <stdlib.h>
#include <string.h>

TEST(info_prints_the_mallets_tree_with_kinds_sections_and_pod_indices) {
    size_t size;
    char *mallet = read_whole_file(shared_model("pod/mallet/mallet.pod"), &size);
    expect(mallet);
    scratch_bytes("mallet.pod", mallet, size);
    free(mallet);
    outcome ran = run_limber("info mallet.pod");
    const char *tree = strstr(ran.out, "    resource");
    expect(ran.status == 0 && tree && strstr(ran.err, "\"mallet.png\" is missing"));
    assert_string_equal(tree, "    resource \"mallet\" #0\n"
                              "      mesh \"Box01\" #1, POD index 0\n"
                              "      mesh \"Box02\" #2, POD index 1\n"
                              "      camera \"Camera01\" #3, POD index 3\n"
                              "      node \"Camera01Target\" #4, POD index 4\n"
                              "      soft-body \"mallet.pod-SoftBody\" #5\n"
                              "        skin \"Ellipse01\" #6, 1 section, POD index 2\n"
                              "        bone \"Bone01\" #7, POD index 5\n"
                              "          bone \"Bone02\" #8, POD index 6\n"
                              "            bone \"Bone03\" #9, POD index 7\n"
                              "              bone \"Bone04\" #10, POD index 8\n"
                              "                bone \"Bone05\" #11, POD index 9\n"
                              "                  bone \"Bone06\" #12, POD index 10\n");
}

int main(void) {
    require_shared_models();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_prints_the_mallets_tree_with_kinds_sections_and_pod_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
