#include "stage/decoded.h"

#include "mesh/envelope.h"

static void decode(const lmb_mesh *mesh, lmb_attribute attribute, uint32_t components, void *out) {
    if (!out) return;
    lmb_array array = lmb_mesh_array(mesh, attribute);
    uint32_t count = lmb_mesh_vertex_count(mesh);
    lmb_array_read(&array, 0, count, components, out);
    /* Quantized directions are only roughly unit. Those that are unit already keep their bits. */
    for (size_t v = 0; attribute != LMB_POSITION && v < count; v++) {
        float *d = (float *)out + v * components;
        double square = (double)d[0] * d[0] + (double)d[1] * d[1] + (double)d[2] * d[2];
        if (square == 0 || fabs(square - 1) < 5e-7) continue;
        double scale = 1 / sqrt(square);
        for (int i = 0; i < 3; i++) d[i] = (float)(d[i] * scale);
    }
}

bool lmb_decoded_read(const lmb_context *context, const lmb_mesh *mesh, lmb_contents contents,
                      lmb_decoded_mesh *decoded, lmb_error *error) {
    lmb_vertex_arrays *rest = &decoded->rest;
    uint32_t count = lmb_mesh_vertex_count(mesh);
    contents &= lmb_mesh_residence(mesh).present;
    if (!lmb_mesh_check_readable(mesh, contents, error)) return false;
    if (!rest->positions && !lmb_vertex_arrays_allocate(context, count, contents & LMB_CONTENT(LMB_NORMAL),
                                                        contents & LMB_CONTENT(LMB_TANGENT), rest, error))
        return false;
    decode(mesh, LMB_POSITION, 3, rest->positions);
    decode(mesh, LMB_NORMAL, 3, rest->normals);
    decode(mesh, LMB_TANGENT, 4, rest->tangents);
    lmb_skinner_destroy(decoded->skinner);
    decoded->skinner = NULL;
    if (!(contents & LMB_CONTENT_MORPHS)) return true;
    lmb_morpher_destroy(decoded->morpher);
    decoded->morpher = lmb_morpher_create(&(lmb_morpher_desc){.context = context,
                                                              .vertex_count = count,
                                                              .positions.data = rest->positions,
                                                              .normals.data = rest->normals,
                                                              .tangents.data = rest->tangents,
                                                              .morphs = *lmb_mesh_morphs(mesh)},
                                          error);
    return decoded->morpher != NULL;
}

bool lmb_decoded_make_skinner(const lmb_context *context, const lmb_mesh *mesh, lmb_decoded_mesh *decoded,
                              lmb_error *error) {
    if (!lmb_mesh_check_readable(mesh, LMB_CONTENT_BONES, error) ||
        !lmb_mesh_main_joint(mesh, &decoded->main_joint, error))
        return false;
    decoded->skinner = lmb_skinner_create(&(lmb_skinner_desc){.context = context,
                                                              .vertex_count = lmb_mesh_vertex_count(mesh),
                                                              .positions.data = decoded->rest.positions,
                                                              .normals.data = decoded->rest.normals,
                                                              .tangents.data = decoded->rest.tangents,
                                                              .bone_indices = lmb_mesh_array(mesh, LMB_BONE_INDICES),
                                                              .bone_weights = lmb_mesh_array(mesh, LMB_BONE_WEIGHTS)},
                                          error);
    return decoded->skinner != NULL;
}

void lmb_decoded_free(const lmb_context *context, lmb_decoded_mesh *decoded) {
    lmb_morpher_destroy(decoded->morpher);
    lmb_skinner_destroy(decoded->skinner);
    lmb_vertex_arrays_free(context, &decoded->rest);
    *decoded = (lmb_decoded_mesh){0};
}

static lmb_vec3 shifted(lmb_vec3 value, lmb_vec3 from, lmb_vec3 to) { return lmb_v3_add(value, lmb_v3_sub(to, from)); }

static lmb_vec3 xyz(lmb_vec4 v) { return lmb_v3(v.x, v.y, v.z); }

static void add_dent(const lmb_vertex_arrays *rest, const lmb_vertex_arrays *dented, uint32_t count,
                     const lmb_vertex_arrays *out) {
    for (uint32_t v = 0; v < count; v++) {
        out->positions[v] = shifted(out->positions[v], rest->positions[v], dented->positions[v]);
        if (out->normals) out->normals[v] = lmb_v3_unit(shifted(out->normals[v], rest->normals[v], dented->normals[v]));
        if (!out->tangents) continue;
        lmb_vec3 along = lmb_v3_unit(shifted(xyz(out->tangents[v]), xyz(rest->tangents[v]), xyz(dented->tangents[v])));
        out->tangents[v] = (lmb_vec4){along.x, along.y, along.z, out->tangents[v].w};
    }
}

static bool bend(const lmb_decoded_mesh *decoded, const lmb_vertex_arrays *dented, const lmb_vertices *pose,
                 const lmb_vertex_arrays *out, lmb_error *error) {
    lmb_skin_job job = {.joints = pose->joints,
                        .joint_count = pose->joint_count,
                        .source = lmb_vertex_arrays_streams(dented),
                        .out = lmb_vertex_arrays_streams(out),
                        .unit_normals = true,
                        .dual_quaternions = pose->dual_quaternions};
    if (lmb_pose_morphs(pose)) {
        if (!lmb_morpher_apply(decoded->morpher, pose->weights, pose->weight_count, &job.out, error)) return false;
        if (dented->positions) add_dent(&decoded->rest, dented, pose->count, out);
        job.source = job.out;
    }
    if (!pose->joint_count) return true;
    if (!lmb_skinner_apply(decoded->skinner, &job, error)) return false;
    /* The mirror is in the vertices now, and it turns normal × tangent against the bitangent. */
    if (pose->mirrored && out->tangents)
        for (uint32_t v = 0; v < pose->count; v++) out->tangents[v].w = -out->tangents[v].w;
    return true;
}

bool lmb_decoded_deform(const lmb_context *context, const lmb_decoded_mesh *decoded, const lmb_vertex_arrays *dented,
                        const lmb_vertices *pose, const lmb_vertex_arrays *out, lmb_error *error) {
    bool bends = lmb_pose_bends(pose);
    if (bends && !bend(decoded, dented, pose, out, error)) return false;
    return !pose->waves ||
           lmb_wave_pose_apply(pose->waves,
                               &(lmb_wave_job){.context = context,
                                               .vertex_count = pose->count,
                                               .source = lmb_vertex_arrays_streams(bends ? out : &decoded->rest),
                                               .out = lmb_vertex_arrays_streams(out)},
                               error);
}
