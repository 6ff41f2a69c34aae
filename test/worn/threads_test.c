#include "support/watch.h"
#include "worn/outfit.h"

#include <limber/snapshot.h>
#include <stdlib.h>

static lmb_error error;

static uint64_t dance(outfit *worn, int first, int end) {
    for (int i = first; i < end; i++) {
        worn->joints[0] = turned_about(lmb_v3(0, 1, 0.5f), lmb_v3(0.2f, 1, 0), 0.004f * (float)(i * i));
        step(worn);
    }
    draw(worn, 0.3f);
    return hash_bytes(lmb_world_hash(worn->world), worn->drawn, 2 * sizeof(lmb_vec3) * worn->cloth.vertex_count);
}

static uint64_t dance_in_a_dense_cape(const lmb_context *context) {
    outfit worn = caped(48, 80, 0);
    worn.skin = (lmb_soft_skin_desc){.cell_size = 0.024f, .backstop = 0.05f};
    put_on(&worn, context);
    uint64_t hash = dance(&worn, 0, 8);
    expect(strayed(&worn, 0) > 0.01f);
    take_off(&worn);
    return hash;
}

TEST(worn_cloth_has_the_same_bits_everywhere) { expect_same_bits_everywhere(dance_in_a_dense_cape); }

TEST(a_restored_cape_moves_as_it_did) {
    outfit worn = caped(6, 10, 0);
    put_on(&worn, NULL);
    uint64_t at_save = dance(&worn, 0, 20);
    lmb_mat4 pose = worn.joints[0];
    size_t size, room = 1 << 20;
    void *bytes = malloc(room);
    expect_ok(lmb_world_save(worn.world, bytes, room, &size, &error), &error);
    uint64_t first = dance(&worn, 20, 40);
    expect_ok(lmb_world_restore(worn.world, bytes, size, &error), &error);
    worn.joints[0] = pose;
    assert_int_equal(dance(&worn, 20, 20), at_save);
    assert_int_equal(dance(&worn, 20, 40), first);
    assert_int_not_equal(first, at_save);
    free(bytes);
    take_off(&worn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worn_cloth_has_the_same_bits_everywhere),
        cmocka_unit_test(a_restored_cape_moves_as_it_did),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
