#include "support/child.h"
#include "support/expect.h"
#include "support/files.h"

#include <stb_image.h>
#include <stdio.h>

/* Every backdrop and ground is bluish, and every subject has red in it. */
static void expect_subject_in_picture(const char *program) {
    const char *path = scratch_path("sample.png");
    remove(path);
    assert_int_equal(run_to_end((const char *[]){program, path, NULL}), 0);
    int width, height, reddish = 0;
    uint8_t *pixels = stbi_load(path, &width, &height, NULL, 3);
    expect(pixels && width == 800 && height == 600);
    for (const uint8_t *pixel = pixels; pixel < pixels + 3 * width * height; pixel += 3)
        reddish += pixel[0] > pixel[2] + 20;
    expect_between((double)reddish / (width * height), 0.03, 0.6);
    stbi_image_free(pixels);
}

TEST(the_star_is_in_its_picture) { expect_subject_in_picture(LIMBER_SAMPLES "/limber-star"); }

TEST(the_army_is_in_its_picture) { expect_subject_in_picture(LIMBER_SAMPLES "/limber-army"); }

TEST(what_was_skinned_into_a_hosts_buffer_is_in_its_picture) {
    expect_subject_in_picture(LIMBER_SAMPLES "/limber-buffers");
}

TEST(the_flip_book_is_in_its_picture) { expect_subject_in_picture(LIMBER_SAMPLES "/limber-flipbook"); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_star_is_in_its_picture),
        cmocka_unit_test(the_army_is_in_its_picture),
        cmocka_unit_test(what_was_skinned_into_a_hosts_buffer_is_in_its_picture),
        cmocka_unit_test(the_flip_book_is_in_its_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
