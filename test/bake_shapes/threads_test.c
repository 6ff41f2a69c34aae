#include "booth.h"
#include "support/watch.h"

static uint64_t hash_sea(const lmb_context *context) {
    lmb_model *sheet = new_sheet(30);
    lmb_waves waves = random_waves(&(uint64_t){1}, 4);
    lmb_bake_result *baked = bake_actor(&(lmb_actor_desc){sheet, .waves = &waves},
                                        (lmb_bake_desc){.stage.context = context, .seconds = 0.8});
    const lmb_track *track = find_track(baked, 0, LMB_CHANNEL_WEIGHTS);
    uint64_t hash = hash_bytes(0, track->values, sizeof(float) * track->key_count * track->weight_count);
    const lmb_mesh *mesh = lmb_model_data(baked->model)->meshes[0].primitives[0].mesh;
    const lmb_morph_set *set = lmb_mesh_morphs(mesh);
    expect(set->target_count > 4);
    for (uint32_t t = 0; t < set->target_count; t++) {
        size_t size = lmb_mesh_vertex_count(mesh) * sizeof(lmb_vec3);
        hash = hash_bytes(hash, set->targets[t].positions.data, size);
        if (set->targets[t].normals.data) hash = hash_bytes(hash, set->targets[t].normals.data, size);
    }
    lmb_bake_result_destroy(baked);
    lmb_model_unref(sheet);
    return hash;
}

TEST(shapes_and_weights_are_the_same_bits_everywhere) { expect_same_bits_everywhere(hash_sea); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_and_weights_are_the_same_bits_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
