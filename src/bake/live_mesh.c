/* A part's vertices at one moment, as a mesh of their own. */
#include "bake/job.h"

static bool move_vertices(const lmb_vertices *part, const lmb_mat4 *matrix, lmb_arena *scratch, lmb_mesh_desc *desc,
                          lmb_error *error) {
    lmb_vec3 *positions = lmb_arena_allocate(scratch, part->count, 2 * sizeof *positions, error);
    lmb_vec4 *tangents = positions ? lmb_arena_allocate(scratch, part->count, sizeof *tangents, error) : NULL;
    if (!tangents) return false;
    lmb_vec3 *normals = positions + part->count;
    float handedness = lmb_mat4_mirrors(matrix) ? -1 : 1;
    for (uint32_t v = 0; v < part->count; v++) {
        positions[v] = lmb_mat4_point(matrix, part->positions[v]);
        if (part->normals) normals[v] = lmb_mat4_normal(matrix, part->normals[v]);
        if (!part->tangents) continue;
        lmb_vec4 t = part->tangents[v];
        lmb_vec3 along = lmb_v3_unit(lmb_mat4_direction(matrix, lmb_v3(t.x, t.y, t.z)));
        tangents[v] = (lmb_vec4){along.x, along.y, along.z, t.w * handedness};
    }
    desc->attributes[LMB_POSITION] = (lmb_array){.data = positions};
    desc->attributes[LMB_NORMAL] = (lmb_array){.data = part->normals ? normals : NULL};
    desc->attributes[LMB_TANGENT] = (lmb_array){.data = part->tangents ? tangents : NULL};
    return true;
}

static bool turn_faces_over(const lmb_vertices *part, lmb_arena *scratch, lmb_mesh_desc *desc, lmb_error *error) {
    uint32_t count = lmb_vertices_face_count(part), corners[3];
    if (!count || lmb_vertices_face(part, 0, corners) != 3) return true;
    uint32_t(*faces)[3] = lmb_arena_allocate(scratch, count, sizeof *faces, error);
    if (!faces) return false;
    for (uint32_t f = 0; f < count; f++) {
        lmb_vertices_face(part, f, corners);
        for (int c = 0; c < 3; c++) faces[f][c] = corners[2 - c];
    }
    desc->topology = LMB_TRIANGLES;
    desc->indices = (lmb_array){.data = faces, .type = LMB_U32};
    desc->index_count = 3 * count;
    return true;
}

bool lmb_describe_live_part(lmb_job *job, const lmb_vertices *part, const lmb_mat4 *matrix, lmb_arena *scratch,
                            lmb_mesh_desc *desc, lmb_error *error) {
    *desc = lmb_draft_describe_mesh(&job->draft, part->mesh);
    if (part->remeshed)
        *desc = (lmb_mesh_desc){.context = desc->context,
                                .name = desc->name,
                                .vertex_count = part->count,
                                .attributes[LMB_COLOR].data = part->colors,
                                .indices = {.data = part->indices, .type = LMB_U32},
                                .index_count = part->index_count};
    desc->morphs = (lmb_morph_set){0};
    desc->attributes[LMB_BITANGENT] = desc->attributes[LMB_BONE_INDICES] = desc->attributes[LMB_BONE_WEIGHTS] =
        (lmb_array){0};
    bool inside_out = (part->mirrored != lmb_mat4_mirrors(&part->transform)) != lmb_mat4_mirrors(matrix);
    return move_vertices(part, matrix, scratch, desc, error) &&
           (!inside_out || turn_faces_over(part, scratch, desc, error));
}
