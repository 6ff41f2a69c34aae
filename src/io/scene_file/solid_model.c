#include "io/scene_file/solid_model.h"

static bool is_solid(const lmb_vertices *part) {
    uint32_t corners[3];
    return part->visible && lmb_vertices_face(part, 0, corners) == 3;
}

static void append_part(const lmb_vertices *part, lmb_vec3 *vertices, uint32_t *triangles, lmb_collider_desc *so_far) {
    for (uint32_t face = 0, corners[3]; lmb_vertices_face(part, face, corners); face++) {
        uint32_t *triangle = triangles + 3 * (size_t)so_far->triangle_count++;
        for (int c = 0; c < 3; c++) triangle[part->mirrored ? 2 - c : c] = so_far->vertex_count + corners[c];
    }
    for (uint32_t v = 0; v < part->count; v++)
        vertices[so_far->vertex_count++] = lmb_mat4_point(&part->transform, part->positions[v]);
}

static bool gather(const lmb_stage *stage, lmb_actor_id actor, lmb_arena *arena, lmb_collider_desc *collider,
                   lmb_error *error) {
    uint64_t vertex_count = 0, triangle_count = 0;
    for (int p = 0; p < lmb_actor_part_count(stage, actor); p++) {
        const lmb_vertices *part = lmb_actor_vertices(stage, actor, p);
        if (is_solid(part)) vertex_count += part->count, triangle_count += lmb_vertices_face_count(part);
    }
    if (!triangle_count) return LMB_FAIL(error, LMB_ERROR_FORMAT, "it has no triangles to collide with");
    uint64_t bytes = (vertex_count + triangle_count) * sizeof(lmb_vec3);
    if (bytes > lmb_context_limits(arena->context).decoded_bytes || bytes > UINT32_MAX)
        return LMB_FAIL(error, LMB_ERROR_LIMIT, "its %.0f triangles are past the limit on decoded bytes",
                        (double)triangle_count);
    lmb_vec3 *vertices = lmb_arena_allocate(arena, (size_t)vertex_count, sizeof *vertices, error);
    uint32_t *triangles = lmb_arena_allocate(arena, (size_t)triangle_count, 3 * sizeof *triangles, error);
    if (!vertices || !triangles) return false;
    for (int p = 0; p < lmb_actor_part_count(stage, actor); p++)
        if (is_solid(lmb_actor_vertices(stage, actor, p)))
            append_part(lmb_actor_vertices(stage, actor, p), vertices, triangles, collider);
    collider->vertices = vertices;
    collider->triangles = triangles;
    return true;
}

bool lmb_load_solid_model(const char *path, const lmb_load_desc *desc, lmb_arena *arena, lmb_collider_desc *collider,
                          lmb_error *error) {
    lmb_load_desc geometry = {.context = desc->context, .asset_root = desc->asset_root, .skip_pixels = true};
    lmb_model *model = lmb_model_load(path, &geometry, error);
    if (!model) return false;
    lmb_stage *stage = lmb_stage_create(&(lmb_stage_desc){.context = desc->context}, error);
    lmb_actor_desc at_rest = {.model = model, .clip = "none", .springs.ignore_model = true};
    lmb_actor_id actor;
    bool loaded =
        stage && lmb_stage_add(stage, &at_rest, &actor, error) && gather(stage, actor, arena, collider, error);
    if (!loaded) lmb_error_prefix(error, "%s", path);
    lmb_stage_destroy(stage);
    lmb_model_unref(model);
    return loaded;
}
