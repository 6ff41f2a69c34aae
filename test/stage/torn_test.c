/* Cloth that is cut on the stage. */
#include "cast.h"
#include "support/watch.h"

#include <stdlib.h>

enum { DIVISIONS = 8, SHEET_VERTICES = 81 };

static const lmb_blade ACROSS = {{{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}}};

/* Three banners side by side. The middle one is mirrored, and the last hangs above the blade. */
static lmb_model *new_banners(void) {
    soup sheet = {0};
    soup_add_sheet(&sheet, lmb_v3(0, 0, 0), lmb_v3(1, 0, 0), lmb_v3(0, 1, 0), DIVISIONS, DIVISIONS);
    lmb_mesh *mesh = soup_mesh(&sheet, NULL), *meshes[3] = {mesh, mesh, mesh};
    lmb_model_node nodes[3] = {lmb_model_node_default(), lmb_model_node_default(), lmb_model_node_default()};
    nodes[1].transform.position.x = 2;
    nodes[1].transform.scale.x = -1;
    nodes[2].transform.position = lmb_v3(4, 1, 0);
    lmb_model *model = model_of_meshes(meshes, nodes, 3);
    lmb_mesh_unref(mesh);
    soup_free(&sheet);
    return model;
}

static lmb_actor_id hang(lmb_stage *stage, const lmb_model *model) {
    static const lmb_bounds rail = {{-9, 0.5f, -9}, {9, 0.5f, 9}};
    return add_actor(stage,
                     (lmb_actor_desc){.model = model, .soft = {.kind = LMB_SOFT_CLOTH, .pins = &rail, .pin_count = 1}});
}

static void expect_same_uvs(const lmb_mesh *torn, const lmb_mesh *whole) {
    expect(lmb_mesh_face_count(torn) == lmb_mesh_face_count(whole));
    for (uint32_t face = 0; face < lmb_mesh_face_count(whole); face++) {
        uint32_t now[3], was[3];
        lmb_mesh_face_vertices(torn, face, now);
        lmb_mesh_face_vertices(whole, face, was);
        for (int k = 0; k < 3; k++) {
            float uv[2], authored[2];
            expect_ok(lmb_mesh_read(torn, LMB_UV0, now[k], 1, uv, &error) &&
                          lmb_mesh_read(whole, LMB_UV0, was[k], 1, authored, &error),
                      &error);
            expect(uv[0] == authored[0] && uv[1] == authored[1]);
        }
    }
}

static bool ray_hits(const lmb_stage *stage, float x, float y) {
    lmb_stage_hit hit;
    expect_ok(lmb_stage_ray_cast(stage, &(lmb_ray){.origin = {x, y, 5}, .direction = {0, 0, -1}}, &hit, &error),
              &error);
    return hit.surface.found;
}

TEST(a_cut_part_gets_a_mesh_with_its_uvs_and_rays_pass_through_the_gap) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_model *model = new_banners();
    lmb_stage *stage = new_stage(watched.context);
    lmb_actor_id actor = hang(stage, model), spared = hang(stage, model);
    lmb_vertices whole = *lmb_actor_vertices(stage, actor, 0);
    expect_ok(lmb_actor_cut(stage, actor, &ACROSS, &error), &error);
    run(stage, 1, 1.0 / 60);
    expect(lmb_actor_vertices(stage, spared, 0)->mesh == whole.mesh);
    lmb_stage_remove(stage, spared);
    size_t allocations = watched.allocations;
    run(stage, 14, 1.0 / 60);
    expect(watched.allocations == allocations);
    for (int p = 0; p < 2; p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, p);
        expect(part->count == SHEET_VERTICES + DIVISIONS + 1 && lmb_mesh_vertex_count(part->mesh) == part->count);
        expect(part->faces_revision > whole.faces_revision);
        expect_same_uvs(part->mesh, whole.mesh);
        expect_sound(part);
        expect(ray_hits(stage, 2.0f * (float)p, 0.2f) && !ray_hits(stage, 2.0f * (float)p, -0.1f) &&
               ray_hits(stage, 2.0f * (float)p, -0.6f));
    }
    expect(lmb_actor_vertices(stage, actor, 2)->mesh == whole.mesh);
    expect_error(lmb_actor_cut(stage, actor, NULL, &error), &error, LMB_ERROR_ARGUMENT, "blade");
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    watch_finish(&watched);
}

TEST(a_restore_shows_the_tears_that_were_saved) {
    enum { ROOM = 100000 };
    lmb_model *model = new_banners();
    lmb_stage *stage = new_stage(NULL);
    lmb_actor_id actor = hang(stage, model);
    char *saved = malloc(2 * (size_t)ROOM);
    uint64_t shown[2];
    size_t sizes[2];
    for (size_t s = 0; s < 2; s++) {
        if (s) expect_ok(lmb_actor_cut(stage, actor, &ACROSS, &error), &error);
        run(stage, 5, 0.02);
        shown[s] = hash_actors(stage);
        expect_ok(lmb_stage_save(stage, saved + s * ROOM, ROOM, &sizes[s], &error), &error);
    }
    for (size_t s = 0; s < 2; s++) {
        uint64_t revision = lmb_actor_vertices(stage, actor, 0)->faces_revision;
        expect_ok(lmb_stage_restore(stage, saved + s * ROOM, sizes[s], &error), &error);
        expect(hash_actors(stage) == shown[s] && lmb_actor_vertices(stage, actor, 0)->faces_revision > revision);
    }
    free(saved);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
}

TEST(a_tear_that_finds_no_memory_is_shown_later) {
    watch watched;
    watch_start(&watched, NULL);
    lmb_model *model = new_banners();
    lmb_stage *stage = new_stage(watched.context);
    lmb_actor_id actor = hang(stage, model);
    expect_ok(lmb_actor_cut(stage, actor, &ACROSS, &error), &error);
    for (size_t n = 1; n < 100 && lmb_actor_vertices(stage, actor, 0)->count == SHEET_VERTICES; n++) {
        watched.refuse_at = watched.allocations + n;
        run(stage, 1, 1.0 / 60);
        expect_sound(lmb_actor_vertices(stage, actor, 0));
    }
    expect(watched.warning_count > 1 && lmb_actor_vertices(stage, actor, 0)->count > SHEET_VERTICES);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    watch_finish(&watched);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_part_gets_a_mesh_with_its_uvs_and_rays_pass_through_the_gap),
        cmocka_unit_test(a_restore_shows_the_tears_that_were_saved),
        cmocka_unit_test(a_tear_that_finds_no_memory_is_shown_later),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
